//! The repositories in examples/render, as the manual runs them.

use crate::support::*;

/// Each `console` block of the pages is a command, and what it prints.
#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn the_manuals_commands_print_what_it_shows() {
    let page = ["docs/check.md", "docs/plan.md"].map(|page| std::fs::read_to_string(page).unwrap()).concat();
    let folder = Folder::new();
    let page = page.replace("target/plan", &folder.path("plan"));
    let blocks: Vec<&str> =
        page.split("```console\n$ ").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let block = block.replace("\\\n", "");
        let (line, shown) = block.split_once('\n').unwrap();
        let output =
            run(&line.split_whitespace().skip(1).collect::<Vec<_>>()).exits(shown.contains("[not-rendered]").into());
        assert_has(&output.out, &shown.split("...\n").collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn the_readmes_renders_leave_nothing_out() {
    let folder = Folder::new();
    let page =
        std::fs::read_to_string("README.md").unwrap().replace("\\\n", "").replace("target/plan", &folder.path("plan"));
    let commands: Vec<&str> =
        page.lines().filter(|line| line.starts_with("mirrorgate") && line.contains("examples/render")).collect();
    assert_eq!(commands.len(), 2);
    for line in commands {
        let output = run(&line.split_whitespace().skip(1).collect::<Vec<_>>()).exits(0);
        assert!(!output.out.contains("not-rendered"), "{}", output.out);
    }
}

fn run(arguments: &[&str]) -> Output {
    execute(command().env("PATH", std::env::var("PATH").unwrap()).args(arguments), b"")
}

fn example(name: &str, flags: &[&str]) -> Output {
    let folder = format!("examples/render/{name}");
    let repositories = [
        format!("--repo=https://git.corp.example/shop.git={folder}"),
        "--repo=quay.io/acme/charts=examples/render/charts".into(),
        "--repo=https://charts.validatedpatterns.io=examples/render/charts".into(),
    ];
    let own = ["check", "--render", &folder, "-c", "examples/config.yaml", "--cluster-version=4.22", "-ojson"];
    run(&[&own[..], &repositories.each_ref().map(String::as_str), flags].concat())
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn the_argo_example_gives_each_image_once_with_its_file_and_its_way() {
    let output = example("argo", &[]).deploys(&["api:2.7.0", "web:1.4.2"]);
    let api = output.row_of_image("api:2.7.0");
    assert_eq!((&api["file"], &api["line"]), (&json!("examples/render/argo/base/api.yaml"), &json!(14)));
    assert_eq!(api["namespace"], "billing");
    let via = [
        "Application argocd/root in examples/render/argo/root.yaml",
        "folder examples/render/argo/apps",
        "ApplicationSet argocd/teams",
        "Application argocd/billing",
        "kustomization examples/render/argo/teams/billing",
    ];
    assert_eq!(api["via"], json!(via));
    assert_eq!(output.row("root")["via"], json!([]));
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn the_flux_example_gives_its_image_and_its_chart_to_the_image_set() {
    example("flux", &[]).deploys(&["web:1.4.7"]);
    let output = example("flux", &["--imageset", "examples/imageset.yaml"]).exits(1);
    assert_has(
        text(&output.json()["imageset"]["additions"]),
        &["quay.io/acme/web:1.4.7", "quay.io/acme/charts/web:1.4.0"],
    );
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn the_pattern_example_gives_the_operators_of_its_platform_and_its_managed_group() {
    let operators = |flags| Vec::from_iter(example("pattern", flags).deploys(&["till:3.0"]).names_of("Subscription"));
    assert_eq!(operators(&[]), ["advanced-cluster-management", "openshift-gitops-operator", "patterns-operator"]);
    assert!(operators(&["--cluster-platform", "BareMetal"]).contains(&"lvms-operator".into()));
}
