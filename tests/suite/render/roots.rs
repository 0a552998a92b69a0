//! What is rendered when nothing says so, with which programs, and where results point.

use proptest::prelude::*;

use super::repository::*;
use crate::support::*;

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn only_what_nothing_else_includes_is_a_root() {
    let repo = Repository::new();
    repo.write("base/kustomization.yaml", "resources: [pod.yaml]").write("base/pod.yaml", pod("api", "dev"));
    repo.write("prod/kustomization.yaml", "resources: [../base]\nimages: [{name: quay.io/acme/api, newTag: prod}]");
    repo.chart("alone", "1.0.0", "default").chart("used", "1.0.0", "{{ required \"no tag\" .Values.tag }}");
    repo.write("apps/kustomization.yaml", "resources: [used.yaml]").write("loose.yaml", pod("loose", "1"));
    repo.write("apps/used.yaml", application("used", json!({"path": "used", "helm": {"values": "tag: set"}})));
    repo.count_calls("helm");
    repo.count_calls("kustomize");
    repo.render(&[]).deploys(&["alone:default", "api:prod", "loose:1", "used:set"]);
    assert_eq!((repo.calls("helm"), repo.calls("kustomize")), (2, 2));
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn a_render_that_several_ask_for_runs_once_and_is_reported_for_each() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1")
        .write("api/kustomization.yaml", "resources: [pod.yaml]")
        .write("api/pod.yaml", pod("api", "1"));
    for name in ["a", "b", "c"] {
        let chart = application(&format!("web-{name}"), json!({"path": "web", "helm": {"releaseName": "web"}}));
        repo.write(&format!("{name}.yaml"), stream(&[chart, application(name, json!({"path": "api"}))]));
    }
    repo.count_calls("helm");
    repo.count_calls("kustomize");
    repo.render(&[]).deploys(&["api:1", "api:1", "api:1", "web:1", "web:1", "web:1"]);
    assert_eq!((repo.calls("helm"), repo.calls("kustomize")), (1, 1));
}

/// Application `n` deploys folder `n`, which holds a Pod. Each Application lies in some folder, or in none.
#[test]
#[ignore = "needs git; scripts/test runs it"]
fn however_applications_nest_or_circle_each_pod_is_found_once() {
    let holds = |homes: Vec<usize>| {
        let repo = Repository::new();
        for (index, home) in homes.iter().enumerate() {
            repo.write(&format!("{index}/pod.yaml"), pod("p", &index.to_string()));
            repo.write(
                &format!("{home}/app-{index}.yaml"),
                application(&format!("a{index}"), json!({"path": index.to_string()})),
            );
        }
        let expected: Vec<String> = (0..homes.len()).map(|index| format!("p:{index}")).collect();
        let output = repo.render(&[]).deploys(&expected.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert!(output.results().iter().all(|row| row["kind"] != "Pod" || !list(&row["via"]).is_empty()));
        prop_assert_eq!(output.results().iter().filter(|row| row["kind"] == "Application").count(), homes.len());
        Ok(())
    };
    runner(40).run(&prop::collection::vec(0..8_usize, 1..7), holds).unwrap();
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn dependencies_come_from_the_chart_the_checkout_or_repo_and_a_missing_one_hides_nothing_else() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1").chart("web/charts/held", "1.0.0", "1").chart("common", "1.0.0", "1");
    for version in ["1.1.0", "1.2.0", "2.0.0"] {
        for name in ["ranged", "locked"] {
            repo.chart(&format!("../work/{name}"), version, version).helm(&[
                "package",
                &format!("../work/{name}"),
                "-d",
                "../charts",
            ]);
        }
    }
    let dependencies = json!([
        {"name": "held", "version": "1.0.0", "repository": "https://elsewhere.example"},
        {"name": "common", "alias": "shared", "version": "1.0.0", "repository": "file://../common"},
        {"name": "ranged", "version": "^1", "repository": CHARTS},
        {"name": "locked", "version": "^1", "repository": "@named"},
        {"name": "absent", "version": "1.0.0", "repository": "oci://ghcr.io/acme"},
    ]);
    repo.write(
        "web/Chart.yaml",
        json!({"apiVersion": "v2", "name": "web", "version": "1.0.0", "dependencies": dependencies}),
    );
    repo.write("web/Chart.lock", "dependencies: [{name: locked, version: 1.1.0, repository: '@named'}]");
    let output =
        repo.render_with_charts().lacks(&["absent 1.0.0 is not here; give --fetch, or --repo oci://ghcr.io/acme=DIR"]);
    assert_eq!(output.images(), ["common:1", "held:1", "locked:1.1.0", "ranged:1.2.0", "web:1"]);
    let files = ["common:1", "held:1", "ranged:1.2.0"].map(|image| output.row_of_image(image)["file"].clone());
    assert_eq!(files, ["./common/templates/pod.yaml", "./web/charts/held/templates/pod.yaml", "./web/Chart.yaml"]);
    let fetched = output.results().into_iter().find(|row| row["from"] == CHARTS).unwrap();
    assert!(fetched["outcome"] == "uncovered" && !text(&fetched["message"]).contains("not looked at"), "{fetched}");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_packed_chart_is_a_root_and_one_that_fails_says_why() {
    let repo = Repository::new();
    repo.chart("../work/packed", "1.0.0", "1").helm(&["package", "../work/packed"]);
    repo.chart("strict", "1.0.0", "{{ required \"set the tag\" .Values.tag }}").chart("garbled", "1.0.0", "1");
    repo.write("garbled/Chart.yaml", "name: garbled");
    let output = repo.render(&[]).lacks(&["set the tag", "version is required"]).exits(1);
    assert_eq!(output.images(), ["packed:1"]);
    repo.render(&["--fail-on", "uncovered"]).exits(1);
    execute(repo.command().args(["--render", "packed-1.0.0.tgz"]), b"").deploys(&["packed:1"]);
}

#[test]
#[ignore = "needs kubectl; scripts/test runs it"]
fn kubectl_or_oc_stands_in_for_kustomize_and_a_missing_program_is_an_error() {
    let repo = Repository::new();
    repo.write("api/kustomization.yaml", "resources: [pod.yaml]\nimages: [{name: quay.io/acme/api, newTag: '2'}]");
    repo.write("api/pod.yaml", pod("api", "1"));
    let with_only =
        |folder: &str| execute(repo.command().env("PATH", repo.folder.path(folder)).args(["--render", "."]), b"");
    for name in ["kubectl", "oc"] {
        let script =
            repo.program(name, &format!("PATH={} exec {} \"$@\"", std::env::var("PATH").unwrap(), which("kubectl")));
        with_only("bin").deploys(&["api:2"]);
        std::fs::remove_file(script).unwrap();
    }
    repo.chart("web", "1.0.0", "1");
    let output = with_only("home").exits(2);
    assert_has(&output.err, &["install Helm 3 or 4", "install it, or kubectl or oc"]);
    assert_eq!((output.gaps().len(), output.images()), (2, vec!["api:1".into()]));
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn helms_output_on_standard_input_points_at_the_templates() {
    let repo = Repository::new();
    repo.chart("deploy/web", "1.0.0", "{{ .Chart.Version }}").chart("../web2", "1.0.0", "2");
    let rendered = [
        repo.helm(&["template", "deploy/web"]),
        repo.helm(&["template", "../web2"]),
        format!("---\n{}", pod("own", "3")),
    ];
    for (flags, line_end) in [(&["-"][..], "\n"), (&["-", "--render"], "\r\n")] {
        let output = execute(repo.command().args(flags), rendered.concat().replace('\n', line_end).as_bytes());
        let places: Vec<_> =
            output.results().iter().map(|row| format!("{}:{}", text(&row["file"]), row["line"])).collect();
        assert_eq!(places[..2], ["deploy/web/templates/pod.yaml:8", "web2/templates/pod.yaml:1"]);
        assert!(places[2].starts_with("-:"), "{places:?}");
        assert_eq!(output.row("web")["via"], json!(["helm's output at -:3", "web/templates/pod.yaml"]));
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn every_format_says_how_a_result_came_about() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1").write("app.yaml", application("web", json!({"path": "web"})));
    for format in ["text", "sarif"] {
        let output = repo.render(&["-v", "-o", format]);
        assert_has(
            output.out,
            &["via Application argocd/web in ./app.yaml > chart web 1.0.0 in ./web", "web/templates/pod.yaml"],
        );
    }
}

#[test]
fn a_mistaken_flag_is_refused_without_repeating_a_password() {
    let cases = [
        (&["--render", "--repo", "https://me:hunter2@git.example/a.git=nowhere"][..], "nowhere is no folder"),
        (&["--render", "--repo", "https://me:hunter2@git.example/a.git"], "write URL=DIR"),
        (&["--render", "--repo", "shop=examples"], "is no Git, HTTP or OCI URL"),
        (&["--fetch"], "--render"),
        (&["--render", "--plain-http"], "--fetch"),
        (&["--render", "--cluster-domain", "a b"], "write a domain"),
    ];
    for (flags, remedy) in cases {
        let output = mirrorgate(&[&["check", "examples/gitops"], flags].concat(), "").exits(2);
        assert!(output.err.contains(remedy) && !output.err.contains("hunter2"), "{}", output.err);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_needs_neither_what_it_ignores_nor_what_is_switched_off_and_a_stale_dependency_is_named() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1")
        .chart("web/charts/held", "1.0.0", "old")
        .write("web/.helmignore", "# Local\nvenv/\n");
    repo.write("web/venv/README", "");
    std::os::unix::fs::symlink("/bin/sh", repo.path("web/venv/python")).unwrap();
    let dependencies = json!([
        {"name": "held", "version": "2.0.0", "repository": CHARTS},
        {"name": "cache", "version": "1.0.0", "repository": CHARTS, "condition": "cache.enabled"},
    ]);
    repo.write(
        "web/Chart.yaml",
        json!({"apiVersion": "v2", "name": "web", "version": "1.0.0", "dependencies": dependencies}),
    );
    let output = repo.write("web/values.yaml", "cache: {enabled: false}").render(&[]).deploys(&["held:old", "web:1"]);
    assert_has(output.err, &["the held 1.0.0 that it holds, though it asks for 2.0.0"]);
    repo.write("web/values.yaml", "cache: {enabled: true}").render(&[]).lacks(&["cache 1.0.0 is not here"]);
    repo.write("set.yaml", "{kind: ImageSetConfiguration, apiVersion: mirror.openshift.io/v2alpha1, mirror: {}}");
    assert_has(
        repo.render(&["--imageset", "set.yaml", "-o", "text"]).out,
        &["1 source not rendered, so the image set may lack more"],
    );
}
