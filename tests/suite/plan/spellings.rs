//! HTTP charts on their way into a registry: their versions' spellings, their bytes and their logins.

use super::extras::{extras, plan};
use crate::render::repository::{Repository, application};
use crate::support::registry::{HTPASSWD, LOGIN, Registry};
use crate::support::web::WebServer;
use crate::support::*;

/// A chart, its version, and what an Application asks for.
pub const SPELLINGS: [(&str, &str, &str); 9] = [
    ("same", "1.0.0", "1.0.0"),
    ("with-v", "v1.15.1", "1.15.1"),
    ("without-v", "2.0.0", "v2.0.0"),
    ("build", "3.1.0+up1.2", "3.1.0"),
    ("whole-build", "3.1.0+up1.2", "3.1.0+up1.2"),
    ("partial", "1.5.2", "1.5"),
    ("range-with-v", "v1.1.8", "1.1.x"),
    ("two-parts", "1.3", "1.x"),
    ("any", "v4.0.0+b1", "*"),
];

pub struct Carried {
    pub repo: Repository,
    pub outside: WebServer,
    /// Where the charts are now, as Argo CD spells it.
    pub mirror: String,
    pub pki: Pki,
    _registry: Registry,
}

/// The tag of its Pod's image is its version.
fn pack(repo: &Repository, folder: &str, name: &str, version: &str) {
    let source = format!("../work/{name}");
    repo.chart(&source, &format!("'{version}'"), r#"{{ .Chart.Version | replace "+" "_" }}"#);
    repo.helm(&["package", &source, "-d", &format!("../{folder}")]);
}

fn serve(repo: &Repository, folder: &str, login: &str) -> WebServer {
    repo.helm(&["repo", "index", &format!("../{folder}")]);
    WebServer::start(repo.folder.path(folder), login)
}

fn deploy(repo: &Repository, server: &WebServer, name: &str, version: &str) {
    repo.write(
        &format!("{name}.yaml"),
        application(name, json!({"repoURL": server.url, "chart": name, "targetRevision": version})),
    );
}

/// Loopback is inside the gap, unless a rule says otherwise.
fn plan_with_mirror(repo: &Repository, servers: &[&WebServer], mirror: &str) -> Value {
    let rules = Vec::from_iter(servers.iter().map(|server| json!({"source": server.url, "mirror": mirror})));
    let config = repo.folder.write("config.yaml", json!({"mirror": ROOT, "repositories": rules}).to_string());
    plan(repo, &["--fetch", "-c", &config]).exits(0).json()
}

/// Into a registry with TLS and a login.
pub fn carry_each_spelling() -> Carried {
    let (repo, pki) = (Repository::new(), Pki::new());
    let registry = Registry::start(|folder| {
        let tls =
            json!({"certificate": folder.write("tls.crt", &pki.certificate), "key": folder.write("tls.key", &pki.key)});
        json!({"http": {"tls": tls}, "auth": {"htpasswd": {"realm": "test", "path": folder.write("htpasswd", HTPASSWD)}}})
    });
    for (name, version, _) in SPELLINGS {
        pack(&repo, "charts", name, version);
    }
    let (outside, host) = (serve(&repo, "charts", ""), registry.host.replace("127.0.0.1", "localhost"));
    for (name, _, asked) in SPELLINGS {
        deploy(&repo, &outside, name, asked);
    }
    let (mirror, ca) = (format!("{host}/charts"), repo.folder.write("ca.crt", &pki.ca));
    plan_with_mirror(&repo, &[&outside], &mirror);
    let (user, password) = LOGIN.split_once(':').unwrap();
    repo.helm(&["registry", "login", &host, "--username", user, "--password", password, "--ca-file", &ca]);
    extras(&repo, &["outside", "disk"]).exits(0);
    extras(&repo, &["inside", "disk", "--ca-file", &ca]).exits(0);
    Carried { repo, outside, mirror, pki, _registry: registry }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn helm_finds_the_very_file_inside_under_each_spelling() {
    let Carried { repo, mirror, _registry, .. } = carry_each_spelling();
    assert!(documents(&repo.folder.read("plan/imageset.yaml"))[0]["mirror"]["helm"].is_null());
    for (name, version, asked) in SPELLINGS {
        let (url, into) = (format!("oci://{mirror}/{name}"), repo.folder.path(&format!("pulled/{name}")));
        std::fs::create_dir_all(&into).unwrap();
        repo.helm(&["pull", &url, "--version", asked, "--ca-file", "../ca.crt", "-d", &into]);
        let pulled = std::fs::read_dir(into).unwrap().next().unwrap().unwrap().path();
        let original = repo.folder.path(&format!("charts/{name}-{version}.tgz"));
        assert!(std::fs::read(pulled).unwrap() == std::fs::read(original).unwrap(), "{name}");
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_that_has_changed_or_gone_since_the_plan_is_refused() {
    let repo = Repository::new();
    pack(&repo, "charts", "changed", "1.0.0");
    pack(&repo, "charts", "gone", "1.0.0");
    let server = serve(&repo, "charts", "");
    deploy(&repo, &server, "changed", "1.0.0");
    deploy(&repo, &server, "gone", "1.0.0");
    plan_with_mirror(&repo, &[&server], &mirrored("charts"));
    repo.write("../work/changed/values.yaml", "new: true");
    std::fs::remove_file(repo.folder.path("charts/gone-1.0.0.tgz")).unwrap();
    pack(&repo, "charts", "changed", "1.0.0");
    pack(&repo, "charts", "gone", "1.0.0+other");
    repo.helm(&["repo", "index", "../charts"]);
    let said = extras(&repo, &["outside", "disk"]).exits(1).err;
    assert_has(said, &["not the changed 1.0.0 that was planned", "not the gone 1.0.0 that was planned"]);
    assert_eq!(std::fs::read_dir(repo.folder.path("disk")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn each_server_gets_its_own_login_and_no_other() {
    let repo = Repository::new();
    let servers = ["first", "second"].map(|name| {
        pack(&repo, name, name, "1.0.0");
        let server = serve(&repo, name, &format!("me:{name}"));
        repo.helm(&["repo", "add", name, &format!("{}/", server.url), "--username", "me", "--password", name]);
        deploy(&repo, &server, name, "1.0.0");
        server
    });
    plan_with_mirror(&repo, &servers.each_ref(), &mirrored("charts"));
    extras(&repo, &["outside", "disk"]).exits(0);
    servers.iter().for_each(|server| drop(server.take_requests()));
    assert_has(
        extras(&repo, &["outside", "disk", "--username", "me", "--password=first"]).exits(2).err,
        &["several servers"],
    );
    assert!(servers.iter().all(|server| server.take_requests().is_empty()));
}

#[test]
#[ignore = "needs helm and docker-registry; scripts/test runs it"]
fn a_registry_with_a_token_service_gets_each_spelling_too() {
    let (repo, (registry, _service)) = (Repository::new(), Registry::with_token_service());
    pack(&repo, "charts", "web", "v1.0.0");
    let server = serve(&repo, "charts", "");
    deploy(&repo, &server, "web", "1.0.0");
    plan_with_mirror(&repo, &[&server], &format!("{}/charts", registry.host));
    extras(&repo, &["outside", "disk"]).exits(0);
    let (user, password) = LOGIN.split_once(':').unwrap();
    let flags = ["--plain-http", "--username", user, "--password", password];
    extras(&repo, &[&["inside", "disk"], &flags[..]].concat()).exits(0);
    let url = format!("oci://{}/charts/web:1.0.0", registry.host);
    assert_has(repo.helm(&[&["show", "chart", &url], &flags[..]].concat()), &["version: v1.0.0"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_dependency_that_lies_in_its_chart_gets_the_tag_that_is_asked_for() {
    for asked in ["1.0.0", "1.x"] {
        let repo = Repository::new();
        pack(&repo, "repo/shop/charts", "web", "v1.0.0");
        let dependency = json!({"name": "web", "version": asked, "repository": "https://charts.acme.io"});
        repo.write(
            "shop/Chart.yaml",
            json!({"apiVersion": "v2", "name": "shop", "version": "1.0.0", "dependencies": [dependency]}),
        );
        let chart = plan(&repo, &["--mirror", ROOT]).exits(0).json()["charts"][0].take();
        assert_eq!(json!([chart["version"], chart["tags"]]), json!(["v1.0.0", ["1.0.0"]]));
    }
}
