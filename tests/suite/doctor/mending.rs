//! The commands that `audit` and `doctor` print mend what they were printed for.

use std::process::Command;

use crate::support::objects::*;
use crate::support::*;

/// Each stands alone on the line after the one that says to run it.
fn commands_in(report: &str) -> Vec<String> {
    let lines = Vec::from_iter(report.lines());
    let mut commands = Vec::new();
    for pair in lines.windows(2).filter(|pair| pair[0].ends_with(" run") && pair[0].contains("Remedy:")) {
        if !commands.contains(&pair[1].trim().to_owned()) {
            commands.push(pair[1].trim().to_owned());
        }
    }
    commands
}

#[test]
#[ignore = "needs an API server and oc; scripts/test runs it"]
fn a_broken_cluster_ends_clean_after_each_printed_command() {
    let cluster = Cluster::new();
    let no_route = "pinging container registry quay.io: dial tcp: lookup quay.io: no such host";
    cluster.put_all(&[red_hat_catalog(22), project("default", &["https://git.corp.example/*", "quay.io/*"])]);
    for name in (0..8).map(|index| format!("s{index}")) {
        cluster.put_all(&[subscription(&name, "redhat-operators"), package(&name, RED_HAT)]);
    }
    cluster.put_all(&[acm("hub", "redhat-operators"), stuck("web", "quay.io/a/web:1", no_route)]);
    let _server = cluster.install(json!({"mirror": ROOT, "images": {"heal": false}}));
    let deployment = object("apps/v1", "Deployment", "mirrorgate", "mirrorgate", Value::Null);
    cluster.request("merge", &Cluster::path(&deployment), Some(&json!({"spec": {"replicas": 0}}))).accepted();

    // Only the flags say which cluster, so a command that lacks them fails.
    let own_folder = std::path::Path::new(BINARY).parent().unwrap().display().to_string();
    let shell = |line: &str| {
        let mut bash = Command::new("bash");
        bash.env_clear().env("PATH", format!("{own_folder}:{}", std::env::var("PATH").unwrap())).env("COLUMNS", "60");
        execute(bash.env("HOME", cluster.folder.path("")).args(["-o", "pipefail", "-c", line]), b"")
    };
    let report = |name: &str| shell(&format!("mirrorgate {name} --kubeconfig {}", cluster.folder.path("admin")));
    let [audit, doctor] = ["audit", "doctor"].map(|name| report(name).exits(1).out);
    assert_has(&audit, &["repoint --pods --apply", "repoint --apply", "Not ready"]);
    assert_has(&doctor, &["scale deployment/mirrorgate", "repoint --apply", "and 3 more", "Not ready"]);
    assert_has(report("doctor -v").out, &["default/s7"]);
    // To doctor, -n names mirrorgate's own namespace, and to audit and repoint the only one to look at.
    assert_eq!(commands_in(&report("doctor -n mirrorgate").out), commands_in(&doctor));
    let of_one = report("audit -n default").out;
    assert!(commands_in(&of_one).iter().all(|command| command.contains(" -n default")), "{of_one}");
    assert_has(of_one, &["repoint --apply -n default", "Only the"]);
    for line in audit.lines().chain(doctor.lines()).filter(|line| !line.contains("--kubeconfig")) {
        assert!(line.len() <= 60 || line.split_whitespace().count() == 1, "{line}");
    }
    for command in commands_in(&(audit + &doctor)) {
        shell(&command).exits(0);
    }

    // What the controllers and the kubelet would do now.
    let wanted = cluster.get(&deployment)["spec"]["replicas"].take();
    let status = json!({"status": {"replicas": wanted, "readyReplicas": wanted}});
    cluster.request("merge", &(Cluster::path(&deployment) + "/status"), Some(&status)).accepted();
    let healed = cluster.get(&pod("web", &[]));
    assert_eq!(healed["spec"]["containers"][0]["image"], mirrored("a/web:1"));
    cluster.request("PUT", &(Cluster::path(&healed) + "/status"), Some(&on_node(healed, &[running()]))).accepted();
    for name in ["audit", "doctor"] {
        let after = report(name).exits(0).out;
        assert!(after.contains("\nReady.") && commands_in(&after).is_empty(), "{after}");
    }
}

#[test]
#[ignore = "needs an API server and oc; scripts/test runs it"]
fn enforcing_is_offered_only_after_a_whole_audit_of_the_installed_configuration() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(22));
    let registry = between::Between::http(|_| between::Response {
        body: json!({"schemaVersion": 2}),
        ..between::Response::with_status(200)
    });
    let root = format!("127.0.0.1:{}/mirror", registry.port);
    let _server = cluster.install(json!({"mirror": root, "mode": "audit"}));
    let audit = |flags: &[&str]| {
        let own = ["audit", "--registry", "--plain-http", "--kubeconfig", &cluster.folder.path("admin")];
        mirrorgate(&[&own, flags].concat(), "").out
    };
    assert_has(audit(&[]), &["Ready to enforce", "manifests --cluster --mode enforce --kubeconfig"]);
    for flags in [["-n", "mirrorgate"], ["--mirror", &root]] {
        let said = audit(&flags);
        assert!(said.contains("Ready to enforce") && !said.contains("--mode enforce"), "{said}");
    }
}
