//! `audit` and `repoint` on a real API server.

use crate::support::objects::*;
use crate::support::*;

const OLD: &str = "cs-redhat-operator-index-v4-21";
const REFRESH: &str = "argocd.argoproj.io/refresh";

fn source(cluster: &Cluster, name: &str) -> Value {
    cluster.get(&subscription(name, ""))["spec"]["source"].take()
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_cluster_older_than_the_webhook_is_audited_and_repointed() {
    let cluster = Cluster::new();
    let certified = in_state(
        catalog("cs-certified-operator-index-v4-22", &mirrored("certified-operator-index:v4.22")),
        "CONNECTING",
    );
    let hub = application("hub", json!({"repoURL": "https://git.corp.example/hub"}));
    cluster.put_all(&[red_hat_catalog(22), certified.clone(), hub.clone(), acm("chart", "redhat-operators")]);
    cluster.put_all(&["plain", "managed", "labelled", "frozen", "pinned"].map(|name| package(name, RED_HAT)));
    cluster.put_all(&[
        subscription("plain", "redhat-operators"),
        subscription("frozen", "redhat-operators"),
        tracked(subscription("managed", "redhat-operators"), "hub"),
        labelled(subscription("labelled", "redhat-operators"), "argocd.argoproj.io/instance", "hub"),
        with(subscription("pinned", "redhat-operators"), json!({"spec": {"startingCSV": "pinned.v0"}})),
        subscription("waiting", "certified-operators"),
        subscription("unmirrored", "community-operators"),
    ]);
    let owner =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web-5d4", "uid": "u", "controller": true});
    let replica = |index| {
        with(
            pod(&format!("web-{index}"), &["nginx:1"]),
            json!({"metadata": {"ownerReferences": [owner], "labels": {"pod-template-hash": "5d4"}}}),
        )
    };
    cluster.put_all(&(0..300).map(replica).collect::<Vec<_>>());

    let report = cluster.mirrorgate(&["audit", "--mirror", ROOT]).exits(1).out;
    assert_has(&report, &["Deployment web (300 Pods) in default", "Subscription unmirrored", "1 denied"]);
    assert_eq!(report.matches("nginx:1 ->").count(), 1);
    cluster.put(&labelled(namespace("typo"), "mirrorgate.io/mode", "Enforce"));
    assert_has(
        cluster.mirrorgate(&["audit", "-n", "typo"]).exits(0).err,
        &["Namespace typo", "enforce, audit or off", "no object"],
    );
    for command in ["audit", "repoint"] {
        assert_has(cluster.mirrorgate(&[command, "-n", "nosuch"]).exits(2).err, &["nosuch does not exist"]);
    }
    let checked = execute(
        command().args(["check", "examples/gitops", "--cluster", "--kubeconfig", &cluster.folder.path("admin")]),
        b"",
    );
    assert_has(checked.out, &[RED_HAT]);

    let plan = cluster.mirrorgate(&["repoint", "--mirror", ROOT, "-o", "json"]).exits(0);
    assert_eq!(plan.json()["summary"], json!({"planned": 3, "repointed": 0, "skipped": 5, "failed": 0}));
    for (name, reason) in [
        ("managed", "in Git, set /spec/source to cs-"),
        ("labelled", "hub"),
        ("pinned", "pinned.v0"),
        ("waiting", "not READY"),
        ("unmirrored", "nothing mirrors it"),
    ] {
        assert_has(&plan.row(name)["reason"], &[reason]);
    }
    assert_eq!(source(&cluster, "plain"), "redhat-operators");

    let audit_only = cluster.install(json!({"mirror": ROOT, "mode": "audit"}));
    assert_eq!(cluster.mirrorgate(&["repoint", "-o", "json"]).row("managed")["status"], "skipped");
    drop(audit_only);
    let _server = cluster.install_example();
    let freeze = cluster.kubectl(&["apply", "-f", "tests/fixtures/freeze-policy.yaml"], "").exits(0);
    eventually(&freeze.out, || cluster.dry_run(&subscription("frozen", RED_HAT)).status == 422);
    let applied = cluster.mirrorgate(&["repoint", "--apply", "-o", "json"]).exits(1);
    assert_eq!(applied.json()["summary"], json!({"planned": 0, "repointed": 4, "skipped": 3, "failed": 1}));
    assert_has(&applied.row("frozen")["reason"], &["is frozen"]);
    assert_eq!(["plain", "managed", "labelled"].map(|name| source(&cluster, name)), [RED_HAT; 3]);
    assert_eq!(applied.json()["refreshed"], json!(["default/hub"]));
    assert_eq!(cluster.get(&hub)["metadata"]["annotations"][REFRESH], "normal");

    cluster.kubectl(&["delete", "-f", "tests/fixtures/freeze-policy.yaml"], "").exits(0);
    eventually("the thaw", || cluster.dry_run(&subscription("frozen", RED_HAT)).status == 409);
    cluster.put(&in_state(certified, "READY"));
    cluster.kubectl(&["delete", "crd", "packagemanifests.packages.operators.coreos.com"], "").exits(0);
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(1).out, &["--skip-package-check", "0 repointed"]);
    assert_has(
        cluster.mirrorgate(&["repoint", "--apply", "--skip-package-check"]).exits(0).out,
        &["3 repointed, 1 skipped, 0 failed"],
    );
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out, &["0 repointed, 1 skipped"]);

    let mut left = cluster.mirrorgate(&["audit", "-o", "json"]).results();
    left.retain(|row| row["outcome"] != "unchanged" && row["kind"] != "Pod");
    assert_eq!(left.iter().map(|row| text(&row["name"])).collect::<Vec<_>>(), ["unmirrored"]);
    assert_eq!(cluster.get(&replica(0))["spec"]["containers"][0]["image"], "nginx:1");

    let limited = cluster.kubeconfig_of("mirrorgate", "mirrorgate");
    let refused = cluster.mirrorgate(&["audit", "--mirror", ROOT, "--kubeconfig", &limited]).exits(2);
    assert_has(
        refused.err + &refused.out,
        &["subscriptions.operators.coreos.com not checked", "forbidden", "only the flags count", "inputs not checked"],
    );
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_upgrade_moves_what_the_new_catalog_can_serve() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(21));
    let _server = cluster.install_example();
    cluster.put_all(&[
        subscription("automatic", "redhat-operators"),
        subscription("missing", "redhat-operators"),
        patterns_config(json!({})),
        // Each chart turns its value into a Subscription.
        acm("good", "redhat-operators"),
        tracked(subscription("follower", OLD), "good"),
        acm("held", "redhat-operators"),
        tracked(subscription("dropped", OLD), "held"),
        tracked(subscription("sibling", OLD), "held"),
        tracked(subscription("literal", OLD), "elsewhere"),
        tracked(subscription("default", "redhat-operators"), "elsewhere"),
    ]);
    let served = ["automatic", "follower", "sibling", "literal", "default"];
    cluster.put(&package_with("openshift-gitops-operator", RED_HAT, "gitops-1.21", &["1.21.0"]));
    cluster.put_all(&served.map(|name| package(name, RED_HAT)));
    cluster.put(&red_hat_catalog(22));
    eventually("the webhook sees 4.22", || {
        cluster.dry_run(&subscription("n", "redhat-operators")).body["spec"]["source"] == RED_HAT
    });
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out, &["0 repointed, 0 skipped"]);

    let applied = cluster.mirrorgate(&["repoint", "--to", "4.22", "--apply", "-o", "json"]).exits(0);
    assert_eq!(["automatic", "follower", "default"].map(|name| source(&cluster, name)), [RED_HAT; 3]);
    for (name, reason) in [
        ("missing", "has no package missing"),
        ("held", "dropped would follow it"),
        ("sibling", "in Git"),
        ("literal", "in Git"),
    ] {
        assert_has(&applied.row(name)["reason"], &[reason]);
    }
    assert_eq!(["missing", "dropped", "sibling", "literal"].map(|name| source(&cluster, name)), [OLD; 4]);

    // The owners send their originals again, and nothing moves back or forth.
    let value =
        |name| cluster.put(&acm(name, "redhat-operators"))["spec"]["source"]["helm"]["parameters"][0]["value"].take();
    assert_eq!(["good", "held"].map(value), [RED_HAT, OLD]);
    assert_eq!(
        ["default", "missing"]
            .map(|name| cluster.put(&subscription(name, "redhat-operators"))["spec"]["source"].take()),
        [RED_HAT, OLD]
    );
    assert_eq!(cluster.get(&patterns_config(json!({})))["data"]["gitops.catalogSource"], RED_HAT);
}
