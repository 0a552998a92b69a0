//! `oc mirrorgate` and `kubectl mirrorgate`.

use super::{WHY_DENIED, denied_subscription, good_repository};
use crate::render::repository::Repository;
use crate::support::*;

fn assert_is_a_plugin_of(host: &str) {
    let repository = good_repository();
    repository.link(&format!("{host}-mirrorgate"));
    let run =
        |args: &[&str], input: &str| execute(repository.tool(host).arg("mirrorgate").args(args), input.as_bytes());

    let (usage, example) = (format!("Usage: {host} mirrorgate "), format!("\n  {host} mirrorgate doctor"));
    assert_has(run(&["--help"], "").exits(0).out, &[&usage, &example, &format!("| {host} mirrorgate check -")]);
    assert_has(run(&["doctor", "--help"], "").exits(0).out, &[&format!("{usage}doctor"), &example]);
    assert_has(run(&["check"], "").exits(2).err, &[&format!("{usage}check")]);
    assert_eq!(run(&["--version"], "").exits(0).out, mirrorgate(&["--version"], "").out);

    let check = ["check", "-", "-c", "mirrorgate.yaml", "--from", "cluster-resources"];
    assert_has(run(&check, &objects::pod("web", &["nginx:1"]).to_string()).exits(0).out, &[&mirrored("library/nginx")]);
    assert_has(run(&check, &denied_subscription().to_string()).exits(1).out, &[WHY_DENIED]);
}

#[test]
#[ignore = "needs kubectl; scripts/test runs it"]
fn kubectl_runs_it_as_a_plugin() {
    assert_is_a_plugin_of("kubectl");
}

#[test]
#[ignore = "needs oc; scripts/test runs it"]
fn oc_runs_it_as_a_plugin() {
    assert_is_a_plugin_of("oc");
}

#[test]
#[ignore = "needs oc and an API server; scripts/test runs it"]
fn oc_leaves_it_the_kubeconfig_and_the_flags() {
    let (repository, cluster) = (Repository::new(), Cluster::bare(&[]));
    repository.link("oc-mirrorgate");
    cluster.put(&objects::pod("web", &["quay.io/acme/web:1"]));
    let mut oc = repository.tool("oc");
    oc.env("KUBECONFIG", cluster.folder.path("admin"));
    oc.args(["mirrorgate", "audit", "--context=test", "-n", "default", "--mirror", ROOT, "-o", "json"]);
    assert_eq!(execute(&mut oc, b"").exits(0).row("web")["to"], mirrored("acme/web:1"));
}

#[test]
fn under_any_other_name_it_is_no_plugin() {
    let repository = Repository { folder: Folder::new() };
    repository.folder.write("bin/.keep", "");
    repository.link("old-mirrorgate");
    let help = execute(std::process::Command::new(repository.folder.path("bin/old-mirrorgate")).arg("--help"), b"");
    assert_has(help.exits(0).out, &["Usage: old-mirrorgate ", "\n  mirrorgate doctor"]);
}
