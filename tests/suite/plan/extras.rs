//! extras.sh, against Git, chart and registry servers on loopback.

use std::process::Command;

use crate::render::repository::{Repository, application, pod};
use crate::support::objects;
use crate::support::registry::Registry;
use crate::support::web::{WebServer, git_daemon};
use crate::support::*;

pub fn extras(repo: &Repository, arguments: &[&str]) -> Output {
    let mut script = Command::new(repo.folder.path("plan/extras.sh"));
    script.env_clear().env("PATH", std::env::var("PATH").unwrap()).env("HOME", repo.folder.path("home"));
    execute(script.current_dir(repo.folder.path("")).args(arguments), b"")
}

pub fn plan(repo: &Repository, flags: &[&str]) -> Output {
    execute(
        repo.mirrorgate().args(["plan", ".", "--out", "../plan", "--cluster-version", "4.22", "-ojson"]).args(flags),
        b"",
    )
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn charts_and_repositories_are_carried_to_where_the_configuration_looks() {
    let (repo, outside, registry) = (Repository::new(), Repository::new(), Registry::start(|_| json!({})));
    for version in ["1.1.0", "1.2.0+b7", "2.0.0"] {
        repo.chart("../work/web", version, "1").helm(&["package", "../work/web", "-d", "../charts"]);
    }
    repo.helm(&["repo", "index", "../charts"]);
    let commit = outside.write("api/pod.yaml", pod("api", "1")).commit();
    outside.git(&["tag", "v1"]);
    outside.git(&["init", "--bare", "--initial-branch=main", "../inside/lib.git"]);
    outside.git(&["-C", "../inside/lib.git", "config", "daemon.receivepack", "true"]);
    let (charts, (outer_git, outer)) =
        (WebServer::start(repo.folder.path("charts"), ""), git_daemon(&outside.folder.path("")));
    let (_inner_git, inner) = git_daemon(&outside.folder.path("inside"));
    repo.write("web.yaml", application("web", json!({"repoURL": charts.url, "chart": "web", "targetRevision": "1.x"})));
    repo.write("api.yaml", application("api", json!({"repoURL": format!("{outer}/repo"), "path": "api"})));
    // Loopback is inside the gap, unless a rule says otherwise.
    let root = format!("{}/mirror", registry.host);
    let rules = json!([{"source": charts.url, "mirror": format!("{root}/charts")}, {"source": format!("{outer}/repo"), "mirror": format!("{inner}/lib.git")}]);
    let config = repo.folder.write("config.yaml", json!({"mirror": root, "repositories": rules}).to_string());
    plan(&repo, &["--fetch", "-c", &config]).exits(0);

    let status = || {
        let flags = ["check", "web.yaml", "-c", "../plan/config.yaml", "--registry", "--plain-http", "-ojson"];
        execute(repo.mirrorgate().args(flags), b"").row("web")["registry"]["status"].take()
    };
    extras(&repo, &["outside", "the disk"]).exits(0);
    drop((charts, outer_git));
    assert_eq!(status(), "missing");
    for _ in 0..2 {
        let said = extras(&repo, &["inside", "the disk", "--plain-http"]).exits(0).err;
        assert!(!said.contains("warning"), "{said}");
    }
    assert_eq!(status(), "present");
    assert_eq!(outside.git(&["-C", "../inside/lib.git", "rev-parse", "main", "v1"]), format!("{commit}\n{commit}"));
    // The chart has arrived, so its server is not asked again.
    assert_has(extras(&repo, &["outside", "the disk"]).exits(1).err, &["1 not carried"]);
    extras(&repo, &["inside", "the disk", "--plain-http"]).exits(0);
}

#[test]
fn a_repositorys_text_stays_text() {
    let repo = Repository::new();
    let urls = ["https://git.example/a';touch${IFS}ran;'", "https://git.example/`>ran`", "https://git.example/a;>ran"];
    for (index, url) in urls.iter().enumerate() {
        repo.write(
            &format!("{index}.yaml"),
            application("a\ntouch ran", json!({"repoURL": url.replace("${IFS}", "\\\\"), "path": "."})),
        );
    }
    repo.write(
        "chart.yaml",
        application(
            "c",
            json!({"repoURL": "https://charts.example/`>ran`", "chart": "web", "targetRevision": "1.0.0"}),
        ),
    );
    repo.write("model.yaml", objects::object("a.example/v1", "Model", "a", "m\n>ran", json!({"uri": "s3://b/`>ran`"})));
    plan(&repo, &["--mirror", ROOT]).exits(1);
    // These only note their arguments, so nothing is contacted.
    let log = repo.folder.path("arguments");
    let stand_ins = ["git", "helm"].map(|name| repo.program(name, &format!("printf '%s\\n' \"$@\" >> {log}; exit 1")));
    let mut script = Command::new(repo.folder.path("plan/extras.sh"));
    let path = format!("{}:/usr/bin:/bin", stand_ins[0].trim_end_matches("/git"));
    let output = execute(script.env("PATH", path).current_dir(repo.folder.path("tmp")).args(["outside", "disk"]), b"");
    assert_has(output.exits(1).err, &["4 not carried"]);
    assert_has(
        repo.folder.read("arguments"),
        &[&format!("--\n{}\n", urls[1]), "a';touch", "--repo=https://charts.example/`>ran`\n"],
    );
    assert!(!std::fs::exists(repo.folder.path("tmp/ran")).unwrap());
}
