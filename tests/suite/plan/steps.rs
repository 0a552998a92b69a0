//! steps.md. The tutorial's test runs one, on a real node.

use std::process::Command;

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

fn headings(page: &str) -> Vec<&str> {
    page.lines().filter_map(|line| line.strip_prefix("### ")).collect()
}

/// Runs every block with programs that only write their arguments down, one to a line.
fn arguments_of_all_commands(workspace: &Workspace, answers: &[(&str, &str)]) -> String {
    let page = workspace.folder.read("out/steps.md");
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let programs =
        ["oc", "oc-mirror", "skopeo", "helm", "mirrorgate", "install", "cp", "ls", "jq", "git", "out/extras.sh"];
    let stand_ins = programs.map(|name| {
        format!(
            "{name}() {{ printf '%s\\n' {name} \"$@\" >>called; [[ $* != *'get configmap argocd'* ]] || echo it; }}"
        )
    });
    let script = format!("set -e\n{}\n{}", stand_ins.join("\n"), Vec::from_iter(blocks).join("\n"));
    let mut bash = Command::new("bash");
    bash.current_dir(workspace.folder.path(""))
        .arg(workspace.folder.write("all.sh", script))
        .env("DISK", "the disk")
        .envs(answers.iter().copied());
    execute(&mut bash, "hunter2\n".repeat(20).as_bytes()).exits(0);
    workspace.folder.read("called")
}

#[test]
fn only_the_steps_that_the_checkout_needs_are_there() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/b:1"])]);
    workspace.plan(&[]).exits(0);
    let page = workspace.folder.read("out/steps.md");
    let expected = [
        "Copy the images",
        "Copy mirrorgate",
        "Log in to the mirror",
        "Push the images",
        "Point the cluster at the mirror",
        "Prove that all is there",
        "See what the webhook will meet",
        "Install mirrorgate",
        "Deploy",
        "Prove that it works",
    ];
    assert_eq!(headings(&page), expected);
    assert!(["operatorhub", "helm ", "Argo", "## Delete"].iter().all(|word| !page.contains(word)), "{page}");
}

#[test]
fn each_server_has_its_own_login_and_users_text_stays_one_word() {
    let hostile = "a b'; touch ran; $(touch ran) `touch ran`";
    let source = |name: &str| json!({"repoURL": format!("https://github.com/{name}/r"), "path": "."});
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/b:1"])]);
    let applications = [application("web", source("web")), within("", application(hostile, source("ssh")))];
    workspace.folder.write(&format!("in/{hostile}.yaml"), stream(&applications));
    let rules = json!([
        {"source": "https://github.com/web", "mirror": "https://git.corp.example:8443/web"},
        {"source": "https://github.com/ssh", "mirror": "ssh://git@vault.corp.example/ssh"},
    ]);
    workspace.folder.write("config.yaml", json!({"repositories": rules}).to_string());
    workspace.plan(&["-c", "config.yaml", "--exclude", hostile]).exits(1);
    assert_has(
        workspace.folder.read("out/steps.md"),
        &["This plan is incomplete", "ask SERVER_GIT_CORP_EXAMPLE_8443_", "ask SERVER_VAULT_CORP_EXAMPLE_"],
    );
    let called = arguments_of_all_commands(&workspace, &[]);
    let file = format!("\n-f\nin/{hostile}.yaml\n");
    assert_has(
        &called,
        &[&file, &format!("\n--exclude\n{hostile}\n"), "--from-file=git.corp.example=", "sshPrivateKey"],
    );
    assert!(!std::path::Path::new(&workspace.folder.path("ran")).exists());
    assert!(!called.contains("password=hunter2"), "{called}");
}

#[test]
fn of_several_files_with_root_applications_only_the_chosen_one_is_applied() {
    let workspace = Workspace::with(&[]);
    for name in ["prod", "test"] {
        let source = json!({"repoURL": "https://git.corp.example/r", "path": name});
        workspace.folder.write(&format!("in/{name}.yaml"), application("root", source).to_string());
    }
    workspace.plan(&[]).exits(1);
    let page = workspace.folder.read("out/steps.md");
    let variable = page.split_whitespace().find(|word| word.starts_with("APPLY_IN_PROD")).unwrap();
    let called = arguments_of_all_commands(&workspace, &[(variable, "yes")]);
    assert!(called.contains("-f\nin/prod.yaml") && !called.contains("-f\nin/test.yaml"), "{called}");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_pattern_is_installed_with_its_own_chart_before_its_argo_cd_is_set_up() {
    let workspace = Workspace::with(&[]);
    let example = |name: &str| format!("{}/examples/render/{name}", env!("CARGO_MANIFEST_DIR"));
    let repositories = [
        format!("--repo=https://github.com/acme/shop.git={}", example("pattern")),
        format!("--repo=https://charts.validatedpatterns.io={}", example("charts")),
    ];
    workspace
        .run(&["plan", &example("pattern"), "--mirror", ROOT, "--out", "out", &repositories[0], &repositories[1]])
        .exits(0);
    let page = workspace.folder.read("out/steps.md");
    assert!(headings(&page).ends_with(&["Install the pattern", "Let Argo CD use the mirror", "Prove that it works"]));
    let chart = format!("helm\ntemplate\noci://{ROOT}/validatedpatterns/pattern-install\n--name-template\nshop\n");
    assert_has(
        arguments_of_all_commands(&workspace, &[]),
        &[&chart, "main.git.repoURL=https://github.com/acme/shop.git"],
    );
}
