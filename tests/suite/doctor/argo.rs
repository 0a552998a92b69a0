//! Repository Secrets and projects, matched as Argo CD matches them.

use super::{assert_results, results_of};
use crate::support::objects::*;
use crate::support::*;

const CHARTS: &str = "quay.example:443/mirror/validatedpatterns";

fn secret(sort: &str, namespace: &str, name: &str, data: Value) -> Value {
    let secret = with(object("v1", "Secret", namespace, name, Value::Null), json!({"stringData": data}));
    labelled(secret, "argocd.argoproj.io/secret-type", sort)
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_secret_serves_only_its_own_argo_cd_and_project() {
    let cluster = Cluster::new();
    cluster.put_all(&[namespace("other"), project("default", &["*"]), acm("a", "own")]);
    for (sort, namespace, data, status) in [
        ("repository", "default", json!({"url": CHARTS}), "pass"),
        ("repository", "default", json!({"url": CHARTS, "project": "default"}), "pass"),
        ("repo-creds", "default", json!({"url": ROOT.to_uppercase() + "\n"}), "pass"),
        ("repository", "other", json!({"url": CHARTS}), "warn"),
        ("repo-creds", "other", json!({"url": ROOT}), "warn"),
        ("repository", "default", json!({"url": CHARTS, "project": "another"}), "warn"),
        ("repository", "default", json!({"url": ROOT}), "warn"),
        ("repo-creds", "default", json!({"url": format!("oci://{ROOT}")}), "warn"),
    ] {
        let stored = secret(sort, namespace, "s", data);
        cluster.put(&stored);
        let results = results_of(&cluster, &["--mirror", ROOT], "argocd-credentials");
        assert!(results[0].starts_with(status), "{stored}: {results:?}");
        cluster.delete(&stored);
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_secret_with_the_upstream_url_is_named_and_the_printed_one_takes_its_place() {
    let cluster = Cluster::new();
    let flags = ["-c", "examples/config.yaml"];
    let old = |name: &str, url: &str| secret("repository", "default", name, json!({"url": url, "password": "SECRET"}));
    cluster.put_all(&[
        old("git", "https://me:SECRET@github.com/validatedpatterns/shop.git"),
        old("charts", "quay.io/validatedpatterns"),
        old("inside", "https://git.corp.example/a"),
    ]);
    let stale = "upstream URL: default/charts (quay.io/validatedpatterns), default/git (https://***@github.com/validatedpatterns/shop.git).";
    assert_results(&results_of(&cluster, &flags, "argocd-credentials"), &[&["warn", stale]]);

    let doctor = |format: &str| cluster.mirrorgate(&[&["doctor", "-o", format], &flags[..]].concat());
    let checks = doctor("json").json()["checks"].take();
    let manifest = text(&list(&checks).iter().find(|it| it["check"] == "argocd-credentials").unwrap()["manifest"]);
    assert!(doctor("text").out.contains(manifest) && !doctor("text").out.contains("SECRET"));
    assert_has(doctor("html").out, &["<pre>---\napiVersion: v1"]);
    let for_charts =
        json!({"type": "helm", "enableOCI": "true", "url": ROOT, "username": "FILL-IN", "password": "FILL-IN"});
    assert_eq!(documents(manifest)[1]["stringData"], for_charts);
    cluster.kubectl(&["apply", "-f", "-"], manifest).exits(0);
    assert_results(&results_of(&cluster, &flags, "argocd-credentials"), &[&["pass"]]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_project_permits_by_alternatives_and_by_its_own_repositories() {
    let cluster = Cluster::new();
    let expect = |source_repos: &[&str], status: &str| {
        cluster.put(&project("default", source_repos));
        let results = results_of(&cluster, &["-c", "examples/config.yaml"], "projects-permit-mirror");
        assert!(results[0].starts_with(status), "{source_repos:?}: {results:?}");
    };
    cluster.put(&acm("a", "own"));
    assert_results(&results_of(&cluster, &["--mirror", ROOT], "projects-permit-mirror"), &[&["warn: not checked"]]);
    expect(&[&mirrored("{shop,validatedpatterns}")], "pass");
    expect(&[&mirrored("[t-w]alidated*")], "pass");
    expect(&[&mirrored("{shop,other}")], "fail");
    cluster.put(&secret("repository", "default", "s", json!({"url": CHARTS, "project": "default"})));
    expect(&[], "pass");
    expect(&["!**"], "fail");
    cluster.put(&application("b", json!({"repoURL": "https://github.com/validatedpatterns/shop"})));
    expect(&["https://git.corp.example/**"], "pass");
    expect(&["https://git.corp.example/{**,other}"], "warn");
    expect(&["!https://git.corp.example/{**,other}"], "pass");
}
