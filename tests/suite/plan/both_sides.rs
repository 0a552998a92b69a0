//! A source is found under its address outside and under that on the mirror.

use super::extras::{extras, plan};
use crate::render::repository::{CHARTS, Repository, URL, application, pod};
use crate::support::objects::{self, object};
use crate::support::registry::Registry;
use crate::support::web::WebServer;
use crate::support::*;

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_plan_after_rewrite_equals_the_plan_before_it() {
    let same_flags = ["-c", "../config.yaml"];
    for flags in [&same_flags[..], &["-c", "../plan/config.yaml", "--imageset", "../plan/imageset.yaml"]] {
        let repo = Repository::new();
        repo.chart("../charts/queue", "1.0.0", "1")
            .chart("../charts/cache", "2.0.0", "1")
            .write("web/pod.yaml", pod("web", "1"));
        let catalog = json!({"sourceType": "grpc", "image": "quay.io/acme/index:v1"});
        let objects = [
            application("web", json!({"path": "web"})),
            application("queue", json!({"repoURL": CHARTS, "chart": "queue", "targetRevision": "1.x"})),
            application("cache", json!({"repoURL": "ghcr.io/acme/charts", "chart": "cache", "targetRevision": "2.x"})),
            objects::pod("p", &["nginx", "quay.io/team/tool:1", "ghcr.io/team/tool:1"]),
            objects::subscription("db", "redhat-operators"),
            objects::subscription("own", "own"),
            object("operators.coreos.com/v1alpha1", "CatalogSource", "openshift-marketplace", "own", catalog),
        ];
        repo.write("all.yaml", stream(&objects));
        let rules = json!([{"source": URL, "mirror": "https://git.corp.example/shop.git"}]);
        repo.folder.write(
            "config.yaml",
            json!({"mirror": ROOT, "repositories": rules, "catalogs": {"rewriteImages": true}}).to_string(),
        );
        let charts = [&format!("--repo={CHARTS}=../charts"), "--repo=ghcr.io/acme/charts=../charts"];
        let files = || {
            ["imageset.yaml", "config.yaml", "extras.sh"]
                .map(|name| repo.folder.read(&format!("plan/{name}")).lines().skip(2).collect::<Vec<_>>().join("\n"))
        };
        plan(&repo, &[&same_flags[..], &charts].concat()).leaves(&[]);
        let before = files();
        let rewrite = ["rewrite", ".", "-c", "../plan/config.yaml", "--cluster-version=4.22", "--in-place"];
        execute(repo.mirrorgate().args(rewrite).args(charts), b"").exits(0);
        assert!(!std::fs::read_to_string(repo.path("all.yaml")).unwrap().contains(".io/acme"));
        plan(&repo, &[flags, &charts, &["--prune"]].concat()).leaves(&[]);
        assert_eq!(files(), before);

        repo.write("web/pod.yaml", objects::pod("web", &[&mirrored("acme/web:2")]));
        assert_has(
            &plan(&repo, &[flags, &charts].concat()).exits(0).json()["changes"]["added"],
            &["quay.io/acme/web:2"],
        );
    }
}

#[test]
#[ignore = "needs helm and docker-registry; scripts/test runs it"]
fn outside_only_the_source_is_asked_and_inside_the_mirror_whatever_the_cache_has() {
    let (repo, registry) = (Repository::new(), Registry::start(|_| json!({})));
    repo.chart("../work/web", "1.0.0", "1").helm(&["package", "../work/web", "-d", "../charts"]);
    repo.helm(&["repo", "index", "../charts"]);
    let server = WebServer::start(repo.folder.path("charts"), "");
    let mirror = format!("{}/charts", registry.host);
    let config = json!({"mirror": ROOT, "repositories": [{"source": server.url, "mirror": mirror}]});
    let flags = ["--fetch", "-c", &repo.folder.write("config.yaml", config.to_string())];
    let deploy = |url: &str| {
        repo.write("web.yaml", application("web", json!({"repoURL": url, "chart": "web", "targetRevision": "1.0.0"})))
    };

    assert_eq!(plan(deploy(&mirror), &flags).exits(0).json()["images"], json!(["quay.io/acme/web:1"]));
    assert_eq!(registry.folder.read("access"), "");
    extras(&repo, &["outside", "disk"]).exits(0);
    assert_has(
        deploy(&server.url).render(&flags).deploys(&["web:1"]).err,
        &["was fetched from outside, since the mirror"],
    );
    drop(server);
    repo.render(&flags).lacks(&[&format!("the mirror {mirror} does not give it")]).exits(1);
    extras(&repo, &["inside", "disk", "--plain-http"]).exits(0);
    assert_eq!(repo.render(&flags).deploys(&["web:1"]).err, "");
    // With no mirror and no source to ask, the cache serves.
    drop(registry);
    repo.render(&flags).deploys(&["web:1"]);
}
