//! Git inside the gap has the commits that were planned, or extras.sh refuses.

use std::process::Command;

use super::extras::{extras, plan};
use crate::render::repository::{Repository, URL, application, pod, which};
use crate::support::objects::object;
use crate::support::*;

const INSIDE: &str = "https://git.corp.example/shop.git";

/// A checkout with an Application for each revision, in which folders stand for both servers.
fn checkout(revisions: &[&str]) -> Repository {
    let repo = Repository::new();
    for (url, folder) in [(URL, "outside.git"), (INSIDE, "inside.git")] {
        repo.git(&["init", "--bare", "--initial-branch=main", &repo.folder.path(folder)]);
        repo.git(&["config", "--global", &format!("url.{}.insteadOf", repo.folder.path(folder)), url]);
    }
    for (index, revision) in revisions.iter().enumerate() {
        repo.write(
            &format!("app-{index}.yaml"),
            application("web", json!({"path": "web", "targetRevision": revision})),
        );
    }
    repo.folder
        .write("config.yaml", json!({"mirror": ROOT, "repositories": [{"source": URL, "mirror": INSIDE}]}).to_string());
    repo
}

/// Commits this tag of the image, and pushes that to each ref.
fn publish(repo: &Repository, tag: &str, refs: &[&str]) -> String {
    let commit = repo.write("web/pod.yaml", pod("web", tag)).commit();
    for name in refs {
        repo.git(&["push", "--force", "origin", &format!("HEAD:refs/{name}")]);
    }
    repo.git(&["fetch", "--tags", "origin"]);
    commit
}

fn planned(repo: &Repository) -> Output {
    plan(repo, &["-c", "../config.yaml"])
}

fn carry(repo: &Repository) {
    extras(repo, &["outside", "disk"]).exits(0);
    extras(repo, &["inside", "disk"]).exits(0);
}

fn inside(repo: &Repository, arguments: &[&str]) -> String {
    repo.git(&[&["-C", "../inside.git"], arguments].concat())
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn what_is_merged_or_tagged_after_the_plan_stays_outside() {
    let repo = checkout(&["HEAD", "prod", "1.x", "refs/pull/1/head"]);
    let tagged = publish(&repo, "tagged", &["tags/v1.0.0", "pull/1/head"]);
    let prod = publish(&repo, "prod", &["heads/prod"]);
    let main = publish(&repo, "main", &["heads/main"]);
    let summary = plan(&repo, &["-c", "../config.yaml", "--fetch"]).exits(0).json();
    assert_eq!(summary["images"], json!(["quay.io/acme/web:main", "quay.io/acme/web:prod", "quay.io/acme/web:tagged"]));
    assert_eq!(summary["repositories"][0]["revisions"][0], json!({"ref": "HEAD", "commit": main}));
    publish(&repo, "later", &["heads/main", "heads/prod", "tags/v1.1.0"]);
    carry(&repo);
    assert_eq!(
        inside(&repo, &["rev-parse", "HEAD", "prod", "v1.0.0", "refs/pull/1/head"]),
        [main, prod, tagged.clone(), tagged].join("\n")
    );
    assert_eq!(inside(&repo, &["tag"]), "v1.0.0");
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_commit_that_the_server_lacks_and_a_disk_of_another_plan_are_refused() {
    let repo = checkout(&["main", "v1"]);
    publish(&repo, "1", &["heads/main", "tags/v1"]);
    planned(&repo).exits(0);
    extras(&repo, &["outside", "disk"]).exits(0);
    publish(&repo, "unpushed", &[]);
    planned(&repo).exits(0);
    assert_has(extras(&repo, &["outside", "disk"]).exits(1).err, &["refs/heads/main is not at", "push or merge"]);
    assert_has(extras(&repo, &["inside", "disk"]).exits(1).err, &["is of another plan"]);
    assert_eq!(inside(&repo, &["for-each-ref"]), "");
    repo.git(&["push", "--force", "origin", "HEAD:main", "HEAD:refs/tags/v1"]);
    assert_has(extras(&repo, &["outside", "disk"]).exits(1).err, &["refs/tags/v1 is not at"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn the_servers_branch_beats_a_stale_one_and_a_missing_tag_is_unresolved() {
    let repo = checkout(&["prod"]);
    publish(&repo, "stale", &[]);
    repo.git(&["branch", "prod"]);
    publish(&repo, "deployed", &["heads/prod"]);
    assert_eq!(planned(&repo).exits(0).json()["images"], json!(["quay.io/acme/web:deployed"]));
    repo.write("app-0.yaml", application("web", json!({"path": "web", "targetRevision": "v9"})));
    planned(&repo).leaves(&["finds no revision v9"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn an_edit_that_a_render_has_used_has_to_be_committed() {
    let repo = checkout(&["main"]);
    repo.write("web/other.yaml", pod("other", "1")).write("README", "");
    publish(&repo, "1", &["heads/main", "tags/v1"]);
    repo.write("README", "edited").write("notes.txt", "new");
    planned(&repo).leaves(&[]);
    repo.write("web/pod.yaml", pod("web", "edited")).write("web/new.yaml", pod("new", "1"));
    std::fs::remove_file(repo.path("web/other.yaml")).unwrap();
    planned(&repo).leaves(&["differs in ./web/other.yaml, ./web/pod.yaml, ./web/new.yaml"]);

    repo.write("app-0.yaml", application("web", json!({"path": "web", "targetRevision": "v1"})));
    assert_has(&planned(&repo).exits(0).json()["images"], &["acme/web:1", "acme/other:1"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn what_git_does_not_hold_is_by_hand() {
    let repo = checkout(&["main"]);
    repo.write("web/pod.yaml", pod("web", "1"));
    assert_has(&planned(&repo).exits(0).json()["byHand"], &["has no commit of its own"]);
    repo.write(".gitmodules", "").write(".gitattributes", "*.bin filter=lfs diff=lfs").commit();
    assert_has(&planned(&repo).exits(0).json()["byHand"], &["submodules are not carried", "Git LFS are not carried"]);
}

#[test]
#[ignore = "needs git and kustomize; scripts/test runs it"]
fn an_ignored_file_and_a_link_count_too_but_not_what_flux_only_passes_by() {
    let repo = checkout(&["main"]);
    for tag in ["1", "2"] {
        repo.write(&format!("v{tag}/pod.yaml"), pod("web", tag));
    }
    let link = |target: &str| execute(Command::new("ln").args(["-sfn", target, &repo.path("web")]), b"").exits(0);
    link("v1");
    let source = object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        "f",
        "g",
        json!({"url": URL, "ref": {"branch": "main"}}),
    );
    let spec = json!({"path": "v2", "sourceRef": {"kind": "GitRepository", "name": "g"}});
    repo.write(
        "flux.yaml",
        stream(&[source, object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "f", "k", spec)]),
    );
    repo.write(".gitignore", "local.yaml").write("notes/old.txt", "").commit();
    std::fs::remove_file(repo.path("notes/old.txt")).unwrap();
    planned(&repo).leaves(&[]);
    repo.write("v1/local.yaml", pod("local", "1"));
    planned(&repo).leaves(&["differs in ./v1/local.yaml"]);
    std::fs::remove_file(repo.path("v1/local.yaml")).unwrap();
    link("v2");
    planned(&repo).leaves(&["differs in ./web"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn no_branch_is_planned_from_the_files_of_another() {
    let repo = checkout(&["main", "master"]);
    let first = publish(&repo, "master", &["heads/master"]);
    publish(&repo, "main", &["heads/main"]);
    assert_eq!(planned(&repo).exits(0).json()["images"], json!(["quay.io/acme/web:main", "quay.io/acme/web:master"]));
    repo.git(&["checkout", "-b", "prod", &first]);
    planned(&repo).leaves(&["is on prod, and was rendered for main"]);
    repo.program(
        "git",
        &format!("case $* in *ls-remote*) echo dubious >&2; exit 1;; esac; exec {} \"$@\"", which("git")),
    );
    planned(&repo).leaves(&["is not known: git"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_commit_beyond_its_branch_crosses_and_a_builds_tag_is_named() {
    let repo = checkout(&["main", "1.x"]);
    let build = json!({"source": {"git": {"uri": URL, "ref": "tools-v3"}}});
    repo.write("build.yaml", object("build.openshift.io/v1", "BuildConfig", "shop", "b", build));
    let first = publish(&repo, "1", &["tags/v1.0.0", "tags/stable"]);
    let later = publish(&repo, "2", &["heads/main"]);
    repo.git(&["checkout", "--detach", &first]);
    let pinned =
        repo.folder.write("app.yaml", application("a", json!({"path": "web", "targetRevision": later})).to_string());
    let summary = plan(&repo, &[&pinned, "-c", "../config.yaml"]).exits(0).json();
    assert_has(&summary["byHand"], &["any other tag that BuildConfig shop/b needs"]);
    carry(&repo);
    assert_eq!(
        inside(&repo, &["rev-parse", "main", "stable", &format!("planned-{later}")]),
        [&*first, &first, &later].join("\n")
    );
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn only_what_the_inside_has_confirmed_is_left_out_of_the_next_trip() {
    let repo = checkout(&["main"]);
    execute(Command::new("sh").args(["-c", "head -c 100000 /dev/urandom > \"$0\"", &repo.path("large")]), b"").exits(0);
    let trip = |disk: &str| {
        planned(&repo).exits(0);
        extras(&repo, &["outside", disk]).exits(0);
        std::fs::read_dir(repo.folder.path(disk))
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    publish(&repo, "1", &["heads/main"]);
    assert!(trip("never-carried") > 100_000);
    let second = publish(&repo, "2", &["heads/main"]);
    assert!(trip("first") > 100_000);
    extras(&repo, &["inside", "first"]).exits(0);

    repo.git(&["tag", "--annotate", "--message=old", "v2", &second]);
    repo.git(&["push", "origin", "v2", "HEAD:refs/heads/same"]);
    let third = publish(&repo, "3", &["heads/main"]);
    assert!(trip("second") < 2_000);
    for _ in 0..2 {
        extras(&repo, &["inside", "second"]).exits(0);
    }
    assert_eq!(inside(&repo, &["rev-parse", "main", "same", "v2^{commit}"]), [&*third, &second, &second].join("\n"));

    let later = repo.write("inside", "").commit();
    repo.git(&["push", INSIDE, "HEAD:main"]);
    repo.git(&["reset", "--hard", &third]);
    assert!(trip("unchanged") < 500);
    assert_has(extras(&repo, &["inside", "unchanged"]).exits(0).err, &["has later commits inside"]);
    assert_eq!(inside(&repo, &["rev-parse", "main"]), later);

    std::fs::remove_dir_all(repo.folder.path("inside.git")).unwrap();
    repo.git(&["init", "--bare", "--initial-branch=main", "../inside.git"]);
    assert_has(
        extras(&repo, &["inside", "second"]).exits(1).err,
        &["lacks what has crossed before", "remove received.txt"],
    );
}
