//! The files of examples/ci. No CI service runs here, so their commands are taken out of the files and run.

use std::fs::read_to_string;
use std::process::Command;

use super::{WHY_DENIED, denied_subscription, good_repository};
use crate::render::repository::Repository;
use crate::support::*;

fn example(service: &str) -> Value {
    documents(&read_to_string(format!("examples/ci/{service}.yaml")).unwrap()).remove(0)
}

/// Runs a gate on a good repository and on bad ones. `gate` returns how it ended, and leaves `report` in the checkout.
fn assert_gates(report: &str, failure_mark: &str, gate: impl Fn(&Repository) -> Output) {
    let report_of = |repository: &Repository, status| {
        gate(repository).exits(status);
        read_to_string(repository.path(report)).unwrap()
    };
    let good = report_of(&good_repository(), 0);
    assert_has(&good, &[RED_HAT]);
    assert!(!good.contains(failure_mark), "{good}");

    let denied = report_of(good_repository().write("apps/bad.yaml", denied_subscription()), 1);
    assert_has(denied, &[failure_mark, "apps/bad.yaml", WHY_DENIED]);
    let unseen = report_of(good_repository().write("apps/template.yaml", "{{ if .on }}\nkind: Pod\n{{ end }}\n"), 1);
    assert_has(unseen, &["not-rendered"]);
    assert_has(
        report_of(good_repository().write("apps/broken.yaml", "kind: Pod\napiVersion: [v1\n"), 2),
        &["broken.yaml"],
    );
}

/// A shell that stops at the first failure, as those of GitHub and GitLab do.
fn shell(repository: &Repository, script: &str, variables: &Value) -> Command {
    let mut shell = repository.tool("bash");
    shell.args(["-ec", script]).envs(variables.as_object().unwrap().iter().map(|(name, value)| (name, text(value))));
    shell
}

/// The variables that a user fills in, for an archive that holds a link to the binary.
fn archive() -> (Folder, Value) {
    let folder = Folder::new();
    std::os::unix::fs::symlink(command().get_program(), folder.path("mirrorgate")).unwrap();
    let script = "tar -czf archive.tar.gz mirrorgate && sha256sum archive.tar.gz";
    let sum = execute(Command::new("sh").args(["-c", script]).current_dir(folder.path("")), b"").exits(0).out;
    let variables =
        json!({"ARCHIVE_URL": format!("file://{}", folder.path("archive.tar.gz")), "ARCHIVE_SHA256": sum[..64]});
    (folder, variables)
}

#[test]
#[ignore = "needs actionlint; scripts/test runs it"]
fn actionlint_accepts_the_github_workflow() {
    execute(Command::new("actionlint").arg("examples/ci/github.yaml"), b"").exits(0);
}

#[test]
#[ignore = "needs curl, helm and kustomize; scripts/test runs it"]
fn the_github_workflow_gates() {
    let ((_folder, archive), workflow) = (archive(), example("github"));
    let [_, install, check, upload] = list(&workflow["jobs"]["gate"]["steps"]) else {
        panic!("the steps have changed")
    };
    let run_job = |repository: &Repository, archive: &Value| {
        let added = repository.folder.write("github-path", "");
        let mut installing = shell(repository, text(&install["run"]), &with(install["env"].clone(), archive.clone()));
        let installed = execute(installing.env("GITHUB_PATH", &added), b"");
        if installed.code != 0 {
            return installed;
        }
        let path = format!("{}:{}", read_to_string(added).unwrap().trim(), std::env::var("PATH").unwrap());
        execute(shell(repository, text(&check["run"]), &check["env"]).env("PATH", path), b"")
    };
    assert_gates(text(&upload["with"]["path"]), r#""level": "error""#, |repository| run_job(repository, &archive));

    let log = run_job(good_repository().write("apps/bad.yaml", denied_subscription()), &archive).exits(1).out;
    assert_has(log, &[WHY_DENIED]);
    let swapped = with(archive, json!({"ARCHIVE_SHA256": "0".repeat(64)}));
    assert_has(run_job(&good_repository(), &swapped).exits(1).out, &["mirrorgate.tar.gz: FAILED"]);
}

#[test]
#[ignore = "needs curl, helm and kustomize; scripts/test runs it"]
fn the_gitlab_job_gates() {
    let ((_folder, archive), job) = (archive(), example("gitlab")["mirrorgate"].take());
    let script = Vec::from_iter(list(&job["before_script"]).iter().chain(list(&job["script"])).map(text)).join("\n");
    let run_job = |repository: &Repository, archive: &Value| {
        execute(&mut shell(repository, &script, &with(job["variables"].clone(), archive.clone())), b"")
    };
    assert_gates(text(&job["artifacts"]["reports"]["junit"]), "<failure", |repository| run_job(repository, &archive));

    let swapped = with(archive, json!({"ARCHIVE_SHA256": "0".repeat(64)}));
    assert_has(run_job(&good_repository(), &swapped).exits(1).out, &["mirrorgate.tar.gz: FAILED"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn the_tekton_step_gates_with_nothing_but_the_binary() {
    let step = example("tekton")["spec"]["steps"][0].take();
    assert_eq!(step["command"], json!(["/mirrorgate"]));
    let report = text(&step["stdoutConfig"]["path"]).strip_prefix(&format!("{}/", text(&step["workingDir"]))).unwrap();
    // As in the image, there is no PATH and no HOME.
    let run_step = |repository: &Repository| {
        let mut binary = command();
        binary.envs(list(&step["env"]).iter().map(|variable| (text(&variable["name"]), text(&variable["value"]))));
        let output = execute(binary.args(list(&step["args"]).iter().map(text)).current_dir(repository.path("")), b"");
        repository.write(report, &output.out);
        output
    };
    assert_gates(report, "<failure", run_step);
    assert_has(run_step(good_repository().chart("web", "1.0.0", "1")).exits(1).out, &["not-rendered"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_api_server_accepts_the_tekton_task() {
    let (cluster, task) = (Cluster::bare(&[]), objects::within("default", example("tekton")));
    cluster.define_kind_of(&task);
    assert_eq!(cluster.apply(&task, &["--validate=strict"]).exits(0).json()["spec"], task["spec"]);

    // Upstream's CRD of a TaskRun has the schema of a Task too, but only in its status.
    let run =
        objects::object("tekton.dev/v1", "TaskRun", "default", "gate", json!({"taskRef": {"name": "mirrorgate"}}));
    let is_upstream = cluster.define_kind_of(&run);
    cluster.put(&run);
    let record = |spec: Value| {
        let status = json!({"status": {"podName": "gate", "taskSpec": spec}});
        cluster.request("merge", &format!("{}/status?fieldValidation=Strict", Cluster::path(&run)), Some(&status))
    };
    assert_eq!(record(task["spec"].clone()).accepted()["status"]["taskSpec"], task["spec"]);
    let misspelt = record(json!({"steps": [{"name": "check", "stdoutConfg": {}}]}));
    assert_eq!(misspelt.status >= 400, is_upstream, "{}", misspelt.body);
}
