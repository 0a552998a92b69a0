//! Every wait has an end, and every program ends with the command that has started it.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::render::repository::*;
use crate::support::between::{Between, Response};
use crate::support::*;

/// A script that never ends, and has a child whose id it writes to this file.
fn hanging(ids: &str) -> String {
    format!("sleep 600 & echo $! >> {ids}; wait")
}

fn await_end_of(ids: &str) {
    for id in std::fs::read_to_string(ids).unwrap().lines() {
        let state = || std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or(") Z".into());
        eventually("the child has ended", || state().contains(") Z"));
    }
}

fn with_hanging_helm() -> (Repository, String) {
    let repo = Repository::new();
    let ids = repo.folder.path("ids");
    repo.program("helm", &format!("[ $1 = --help ] && exit\n{}", hanging(&ids)));
    repo.chart("web", "1.0.0", "1").write("web/values.yaml", "image: quay.io/a/b:1");
    (repo, ids)
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_timeout_ends_the_children_of_a_program_too() {
    let (repo, ids) = with_hanging_helm();
    repo.render(&["--render-timeout", "1"]).lacks(&["helm was stopped after 1 s"]);
    await_end_of(&ids);
    repo.program("helm", &format!("[ $1 = --help ] && exit\nexec >&- 2>&-\n{}", hanging(&ids)));
    repo.render(&["--render-timeout", "1"]).lacks(&["helm was stopped after 1 s"]);
    await_end_of(&ids);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_signal_ends_every_program_and_leaves_no_copies() {
    let commands = [["check", "--render"], ["rewrite", "--diff"], ["plan", "--out=../plan"]];
    for (arguments, signal) in commands.into_iter().zip([Signal::TERM, Signal::HUP, Signal::TERM]) {
        let (repo, ids) = with_hanging_helm();
        // A test runner in the background may have been told to ignore signals.
        let mut command = Command::new("env");
        let own = repo.mirrorgate();
        command.arg("--default-signal").arg(own.get_program()).current_dir(repo.path(""));
        command.envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.args(arguments).args([".", "--mirror", ROOT, "--cluster-version", "4.22"]);
        let mut running = Process::start(command.stdout(Stdio::null()));
        eventually("helm starts", || std::fs::read_to_string(&ids).is_ok_and(|ids| ids.ends_with('\n')));
        kill_process(Pid::from_child(&running.0), signal).unwrap();
        assert_eq!(running.0.wait().unwrap().signal(), Some(signal.as_raw()));
        await_end_of(&ids);
        assert_eq!(std::fs::read_dir(repo.folder.path("tmp")).unwrap().count(), 0);
    }
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn renders_that_all_hang_end_together() {
    let (repo, _) = with_hanging_helm();
    let count = 20 * std::thread::available_parallelism().unwrap().get();
    (1..count).for_each(|index| _ = repo.chart(&format!("web{index}"), "1.0.0", &index.to_string()));
    let gaps = repo.render(&["--render-timeout", "1"]).exits(1).gaps();
    let unstarted = gaps.iter().filter(|gap| text(&gap["message"]).contains("the time for all renders is up")).count();
    assert!(gaps.len() == count && unstarted > count / 2, "{unstarted} of {gaps:?}");

    let mut rewrite = repo.mirrorgate();
    rewrite.args(["rewrite", "--uncovered", "--diff", ".", "--mirror", ROOT, "--render-timeout", "1"]);
    let output = execute(rewrite.current_dir(repo.path("")), b"").exits(2);
    assert_has(&output.err, &["cannot try the edits of Helm values: the time for all renders is up"]);
    assert_eq!(output.out, "");
}

fn kubeconfig(folder: &Folder, port: u16, users: &[(&str, Value)]) -> String {
    let config = json!({
        "clusters": [{"name": "a", "cluster": {"server": format!("http://127.0.0.1:{port}")}}],
        "users": Vec::from_iter(users.iter().map(|(name, user)| json!({"name": name, "user": user}))),
        "contexts": Vec::from_iter(users.iter().map(|(name, _)| json!({"name": name, "context": {"cluster": "a", "user": name}}))),
    });
    folder.write("kubeconfig", config.to_string())
}

/// The status of each cluster, and the errors.
fn audit_all(kubeconfig: &str) -> (Vec<Value>, String) {
    let mut audit = command();
    audit.env("PATH", "/usr/bin:/bin").args([
        "audit",
        "--all-contexts",
        "-ojson",
        "--mirror",
        ROOT,
        "--kubeconfig",
        kubeconfig,
    ]);
    let output = execute(&mut audit, b"").exits(2);
    (list(&output.json()["clusters"]).iter().map(|cluster| cluster["status"].clone()).collect(), output.err)
}

#[test]
#[ignore = "waits for 30 s; scripts/test runs it"]
fn clusters_that_stall_are_not_checked_and_the_rest_is_reported() {
    let folder = Folder::new();
    let server = Between::http(|request| match request.headers["authorization"].as_str() {
        "Bearer limited" => Response::too_many_requests("1"),
        "Bearer unwell" => Response { retry_after: Some("2".into()), ..Response::with_status(503) },
        _ => Response::with_status(403),
    });
    let login =
        |script: String| json!({"exec": {"command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"}});
    let expired = json!({"status": {"token": "a", "expirationTimestamp": "2000-01-01T00:00:00Z"}});
    let (ids, runs) = (folder.path("ids"), folder.path("runs"));
    let users = [
        ("a-limited", json!({"token": "limited"})),
        ("b-waits", login(hanging(&ids))),
        (
            "c-waits-later",
            login(format!(
                "echo >> {runs}; [ $(wc -l < {runs}) -lt 4 ] && echo '{expired}' && exit; {}",
                hanging(&ids)
            )),
        ),
        ("d-unwell", json!({"token": "unwell"})),
        ("e-answers", json!({"token": "forbidden"})),
    ];
    let (statuses, errors) = audit_all(&kubeconfig(&folder, server.port, &users));
    assert_eq!(statuses, ["not checked", "not checked", "not checked", "incomplete", "incomplete"]);
    assert_has(
        errors,
        &["a-limited: not checked: the API server keeps answering 429", "login program has not ended in 30 s"],
    );
    await_end_of(&ids);
}

#[test]
fn a_token_that_is_no_line_of_text_is_an_error_and_a_final_newline_is_none() {
    let folder = Folder::new();
    let server = Between::http(|request| {
        Response::with_status(if request.headers["authorization"] == "Bearer a" { 403 } else { 401 })
    });
    let users = [
        ("a", json!({"token": "a\n"})),
        ("b", json!({"token": "hunter2\nb"})),
        ("c", json!({"token": "hunter2\u{1}"})),
    ];
    let (statuses, errors) = audit_all(&kubeconfig(&folder, server.port, &users));
    assert_eq!(statuses, ["incomplete", "not checked", "not checked"]);
    assert_has(&errors, &["b: not checked: cannot use the kubeconfig's token: it is not one line of text"]);
    assert!(!errors.contains("hunter2") && !errors.contains("panicked"), "{errors}");
}
