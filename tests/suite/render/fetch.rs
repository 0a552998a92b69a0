//! `--fetch`, against Git, chart and registry servers on loopback.

use std::process::Command;

use super::repository::*;
use crate::support::objects::object;
use crate::support::registry::{HTPASSWD, LOGIN, Registry};
use crate::support::web::{WebServer, git_daemon};
use crate::support::*;

/// Packs `web` in three versions into `../charts`. Its image's tag is the version.
fn pack(repo: &Repository) {
    for version in ["1.1.0", "1.2.0", "2.0.0"] {
        repo.chart("../work/web", version, version).helm(&["package", "../work/web", "-d", "../charts"]);
    }
}

fn chart(url: &str, version: &str) -> Value {
    application("web", json!({"repoURL": url, "chart": "web", "targetRevision": version}))
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_git_repository_is_fetched_at_a_branch_a_tag_a_range_or_a_commit() {
    let (repo, remote) = (Repository::new(), Repository::new());
    let first = remote
        .write("api/kustomization.yaml", "resources: [pod.yaml]")
        .write("api/pod.yaml", pod("api", "first"))
        .commit();
    remote.git(&["tag", "--annotate", "--message", "test", "v1.0.0"]);
    remote.git(&["branch", "old"]);
    remote.git(&["update-ref", "refs/pull/1/head", &first]);
    remote.write("api/pod.yaml", pod("api", "second")).commit();
    let (_daemon, base) = git_daemon(&remote.folder.path(""));
    let url = format!("{base}/repo");
    let render = |revision: &str| {
        repo.write("app.yaml", application("api", json!({"repoURL": url, "path": "api", "targetRevision": revision})));
        repo.render(&["--fetch"])
    };
    for revision in ["old", "v1.0.0", ">=1.0.0", "refs/pull/1/head", &first, &first[..8]] {
        render(revision).deploys(&["api:first"]);
    }
    let row = render("HEAD").deploys(&["api:second"]).row_of_image("api:second");
    assert_eq!(row["file"], "./app.yaml");
    assert_eq!(
        list(&row["via"]).last().unwrap(),
        &format!("api/pod.yaml of {url} at {}", &remote.git(&["rev-parse", "HEAD"])[..12])
    );
    remote.write("api/pod.yaml", pod("api", "third")).commit();
    render("HEAD").deploys(&["api:third"]);
    render("absent").lacks(&["no branch or tag for absent"]);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_remote_base_and_a_remote_file_are_fetched_with_gits_own_credentials() {
    let (repo, remote) = (Repository::new(), Repository::new());
    remote.write("api/kustomization.yaml", "resources: [pod.yaml]").write("api/pod.yaml", pod("api", "1")).commit();
    remote.git(&["clone", "--bare", ".", "../served/lib.git"]);
    remote.git(&["-C", "../served/lib.git", "update-server-info"]);
    remote.write("../open/pod.yaml", pod("file", "1"));
    let (private, open) =
        (WebServer::start(remote.folder.path("served"), LOGIN), WebServer::start(remote.folder.path("open"), ""));
    let resources = [format!("{}/lib.git//api?ref=main", private.url), format!("{}/pod.yaml", open.url)];
    repo.write("kustomization.yaml", json!({"resources": resources}));
    assert_eq!(repo.render(&["--fetch"]).lacks(&["cannot fetch"]).images(), ["file:1"]);
    repo.git(&["config", "--global", "credential.helper", "store"]);
    repo.folder.write("home/.git-credentials", private.url.replace("://", &format!("://{LOGIN}@")) + "\n");
    repo.render(&["--fetch"]).deploys(&["api:1", "file:1"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn an_http_chart_is_resolved_logged_in_to_and_cached() {
    let repo = Repository::new();
    pack(&repo);
    repo.helm(&["repo", "index", "../charts"]);
    let server = WebServer::start(repo.folder.path("charts"), LOGIN);
    repo.write("app.yaml", chart(&server.url, "1.x"));
    repo.render(&["--fetch"]).lacks(&["refused access; store a login with `helm repo add --username`"]);
    repo.helm(&["repo", "add", "own", &server.url, "--username", "tester", "--password", "test-password"]);
    server.take_requests();
    for expected in [&["/index.yaml", "/web-1.2.0.tgz"][..], &["/index.yaml"]] {
        assert!(!repo.render(&["--fetch"]).deploys(&["web:1.2.0"]).out.contains("test-password"));
        assert_eq!(server.take_requests(), expected);
    }
    repo.write("app.yaml", chart(&server.url, "3.x")).render(&["--fetch"]).lacks(&["no version 3.x of web"]);

    repo.write("app.yaml", chart(&server.url, "1.x")).chart("shop", "1.0.0", "1");
    repo.write(
        "shop/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: web, version: 2.0.0, repository: '@own'}]}",
    );
    repo.render(&["--fetch"]).deploys(&["shop:1", "web:1.2.0", "web:2.0.0"]);
    drop(server);
    let output = repo.render(&["--fetch"]).deploys(&["shop:1", "web:1.2.0", "web:2.0.0"]);
    assert_eq!(list(&output.json()["warnings"]).len(), 1);
    assert_has(output.err, &["web 1.x was taken from the cache"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_was_deleted_from_the_cache_is_fetched_again() {
    let (repo, remote) = (Repository::new(), Repository::new());
    remote.write("api/pod.yaml", pod("api", "1")).write("api/other.yaml", pod("other", "1")).commit();
    let (_daemon, base) = git_daemon(&remote.folder.path(""));
    pack(&repo);
    repo.helm(&["repo", "index", "../charts"]);
    let server = WebServer::start(repo.folder.path("charts"), "");
    let from_git = application("api", json!({"repoURL": format!("{base}/repo"), "path": "api"}));
    repo.write("all.yaml", stream(&[from_git, chart(&server.url, "1.x")]));
    repo.render(&["--fetch"]).deploys(&["api:1", "other:1", "web:1.2.0"]);
    let mut delete = Command::new("find");
    let deleted = execute(delete.args([&repo.folder.path("home"), "-name", "pod.yaml", "-print", "-delete"]), b"");
    assert_ne!(deleted.exits(0).out, "");
    repo.render(&["--fetch"]).deploys(&["api:1", "other:1", "web:1.2.0"]);
}

#[test]
#[ignore = "needs helm and docker-registry; scripts/test runs it"]
fn an_index_may_lead_to_a_registry() {
    let (repo, registry) = (Repository::new(), Registry::start(|_| json!({})));
    pack(&repo);
    repo.helm(&["push", "../charts/web-1.2.0.tgz", &format!("oci://{}", registry.host), "--plain-http"]);
    let entry = json!({"name": "web", "version": "1.2.0", "urls": [format!("oci://{}/web:1.2.0", registry.host)]});
    repo.write("../served/index.yaml", json!({"apiVersion": "v1", "entries": {"web": [entry]}}));
    let server = WebServer::start(repo.folder.path("served"), "");
    repo.write("app.yaml", chart(&server.url, "1.x")).render(&["--fetch"]).deploys(&["web:1.2.0"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_that_differs_from_its_index_is_refused() {
    let repo = Repository::new();
    pack(&repo);
    repo.helm(&["repo", "index", "../charts"]);
    std::fs::copy(repo.folder.path("charts/web-1.1.0.tgz"), repo.folder.path("charts/web-2.0.0.tgz")).unwrap();
    let server = WebServer::start(repo.folder.path("charts"), "");
    repo.write("app.yaml", chart(&server.url, "*")).render(&["--fetch"]).lacks(&["does not have the digest"]);
}

#[test]
#[ignore = "needs helm and docker-registry; scripts/test runs it"]
fn an_oci_chart_is_resolved_with_helms_login_and_the_given_ca() {
    let (repo, pki) = (Repository::new(), Pki::new());
    let registry = Registry::start(|folder| {
        let tls =
            json!({"certificate": folder.write("tls.crt", &pki.certificate), "key": folder.write("tls.key", &pki.key)});
        json!({"http": {"tls": tls}, "auth": {"htpasswd": {"realm": "test", "path": folder.write("htpasswd", HTPASSWD)}}})
    });
    let (ca, charts) = (repo.folder.write("ca.pem", &pki.ca), format!("{}/charts", registry.host));
    repo.write("app.yaml", chart(&charts, "^1.0"));
    repo.render(&["--fetch"]).lacks(&["give its CA with --ca-file"]);
    repo.render(&["--fetch", "--ca-file", &ca]).lacks(&["run `helm registry login`, or give --auth-file"]);
    pack(&repo);
    repo.helm(&[
        "registry",
        "login",
        &registry.host,
        "--ca-file",
        &ca,
        "--username",
        "tester",
        "--password",
        "test-password",
    ]);
    for version in ["1.1.0", "1.2.0", "2.0.0"] {
        repo.helm(&["push", &format!("../charts/web-{version}.tgz"), &format!("oci://{charts}"), "--ca-file", &ca]);
    }
    let native = application(
        "native",
        json!({"repoURL": format!("oci://{charts}/web"), "targetRevision": "1.1.0", "path": "."}),
    );
    repo.write("native.yaml", native);
    repo.write(
        "kustomization/kustomization.yaml",
        json!({"helmCharts": [{"name": "web", "repo": format!("oci://{charts}")}]}),
    );
    repo.render(&["--fetch", "--ca-file", &ca]).deploys(&["web:1.1.0", "web:1.2.0", "web:2.0.0"]);
}

#[test]
#[ignore = "needs kustomize and docker-registry; scripts/test runs it"]
fn a_flux_artifact_is_fetched_without_tls_at_the_version_and_layer_that_flux_takes() {
    let (repo, registry) = (Repository::new(), Registry::start(|_| json!({})));
    let layer = |media_type: &'static str, tag: &str| {
        repo.write("../artifact/deploy/pod.yaml", pod("api", tag));
        (
            media_type,
            execute(Command::new("tar").args(["-czC", &repo.folder.path("artifact"), "."]), b"").exits(0).bytes,
        )
    };
    let (usual, other) = ("application/vnd.cncf.flux.content.v1.tar+gzip", "application/vnd.acme.other.v1.tar+gzip");
    for tag in ["1.0.0-prod.1", "1.0.0-test.2", "1.3", "1.3.1"] {
        registry.push("manifests", tag, &[layer(usual, tag), layer(other, "other")]);
    }
    for (settings, image) in [
        (json!({"ref": {"tag": "1.3"}}), "api:1.3"),
        (json!({"ref": {"semver": "1.3"}}), "api:1.3.1"),
        (json!({"ref": {"semver": ">=1.0.0-0", "semverFilter": "prod"}}), "api:1.0.0-prod.1"),
        (json!({"ref": {"tag": "1.3"}, "layerSelector": {"mediaType": other}}), "api:other"),
    ] {
        let source = with(settings, json!({"url": format!("oci://{}/manifests", registry.host)}));
        let spec = json!({"path": "./deploy", "sourceRef": {"kind": "OCIRepository", "name": "api"}});
        let objects = [
            object("source.toolkit.fluxcd.io/v1", "OCIRepository", "flux", "api", source),
            object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux", "api", spec),
        ];
        repo.write("all.yaml", stream(&objects)).render(&["--fetch"]).deploys(&[image]);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_terminal_shows_progress() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1");
    let line = format!("{BINARY} check --render --fetch . -o json > /dev/null");
    let mut terminal = Command::new("script");
    terminal
        .current_dir(repo.path(""))
        .env("HOME", repo.folder.path("home"))
        .env("TERM", "xterm")
        .env("SHELL", "/bin/sh");
    assert_has(execute(terminal.args(["-qec", &line, "/dev/null"]), b"").exits(0).out, &["fetching and rendering"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_servers_429_is_waited_out_within_the_timeout() {
    use crate::support::between::{Between, Response};

    let repo = Repository::new();
    pack(&repo);
    let files = WebServer::start(repo.folder.path("charts"), "");
    let index = json!({"entries": {"web": [{"version": "1.2.0", "urls": [format!("{}/web-1.2.0.tgz", files.url)]}]}});
    let is_first = std::sync::atomic::AtomicBool::new(true);
    let once = Between::http(move |_| match is_first.swap(false, std::sync::atomic::Ordering::Relaxed) {
        true => Response::too_many_requests("1"),
        false => Response { body: index.clone(), ..Response::with_status(200) },
    });
    repo.write("app.yaml", chart(&format!("http://127.0.0.1:{}", once.port), "1.x"));
    let plan = ["plan", ".", "--fetch", "--out=../plan", "--mirror", ROOT, "--cluster-version", "4.22"];
    execute(repo.mirrorgate().args(plan), b"").exits(0);
    assert_has(repo.folder.read("plan/imageset.yaml"), &["web:1.2.0"]);
    assert_eq!(once.take_seen(), ["GET /index.yaml"; 2], "one is refused, and one serves the whole plan");

    let always = Between::http(|_| Response::too_many_requests("30"));
    repo.write("app.yaml", chart(&format!("http://127.0.0.1:{}", always.port), "1.x"));
    repo.render(&["--fetch", "--render-timeout", "10"]).lacks(&["keeps answering 429"]);
    assert_eq!(always.take_seen().len(), 1);
}
