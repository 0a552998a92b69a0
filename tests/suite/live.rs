//! The main job, behind a real API server and with kubectl as the client.

use crate::support::objects::*;
use crate::support::*;

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn objects_are_correct_at_birth_and_stay_put() {
    let cluster = Cluster::new();
    let older = pod("older", &["quay.io/a/b:1"]);
    let dead =
        with(subscription("dead", "community-operators"), json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    let runtime =
        with(object("node.k8s.io/v1", "RuntimeClass", "", "kata-cc", Value::Null), json!({"handler": "kata"}));
    cluster.apply(&runtime, &[]).exits(0);
    cluster.put_all(&[older.clone(), dead.clone(), red_hat_catalog(22)]);
    let server = cluster.install_example();

    let image = format!("registry.redhat.io/ubi9/httpd-24@{DIGEST}");
    let mut born = Vec::new();
    for (name, flags) in [("client", &[][..]), ("server", &["--server-side"])] {
        let guest = with(pod(name, &[&image]), json!({"spec": {"runtimeClassName": "kata-cc"}}));
        let sent = [subscription(name, "redhat-operators"), guest, acm(name, "redhat-operators")];
        let [subscribed, guest, chart] = sent.clone().map(|sent| cluster.apply(&sent, flags).exits(0).json());
        assert_eq!(subscribed["spec"]["source"], RED_HAT);
        assert_eq!(guest["spec"]["containers"][0]["image"], mirrored(&format!("ubi9/httpd-24@{DIGEST}")));
        assert_eq!(chart["spec"]["source"]["repoURL"], mirrored("validatedpatterns"));
        assert_eq!(chart["spec"]["source"]["helm"]["parameters"][0]["value"], RED_HAT);
        born.extend(sent.into_iter().zip([subscribed, guest, chart]).map(|(sent, stored)| (sent, stored, flags)));
    }
    let reapply_all = || {
        for (sent, stored, flags) in &born {
            let again = cluster.apply(sent, flags).exits(0).json();
            assert_eq!(
                again["metadata"]["resourceVersion"], stored["metadata"]["resourceVersion"],
                "{flags:?}\n{stored}\n{again}"
            );
        }
    };
    reapply_all();
    cluster.put(&red_hat_catalog(23));
    eventually("the newer catalog", || {
        text(&cluster.dry_run(&subscription("n", "redhat-operators")).body["spec"]["source"]).ends_with("23")
    });
    reapply_all();

    let rejected = cluster.apply(&subscription("new", "community-operators"), &[]).exits(1);
    assert_has(rejected.err, &["community-operators", RED_HAT, "catalogs.map"]);

    cluster.kubectl(&["debug", "client", "--image=busybox", "--profile=general"], "").exits(0);
    assert_eq!(
        cluster.get(&pod("client", &[]))["spec"]["ephemeralContainers"][0]["image"],
        mirrored("library/busybox")
    );
    cluster.kubectl(&["label", "pod", "older", "new=label"], "").exits(0);
    assert_eq!(cluster.get(&older)["spec"]["containers"][0]["image"], "quay.io/a/b:1");

    let calls = || server.metric("requests_total", &[]);
    let before = calls();
    cluster
        .request(
            "merge",
            &Cluster::path(&acm("client", "")),
            Some(&json!({"status": {"health": {"status": "Healthy"}}})),
        )
        .accepted();
    cluster.put(&with(patterns_config(json!({})), json!({"metadata": {"name": "other"}})));
    cluster.put(&within("kube-system", pod("system", &["a:1"])));
    assert_eq!(calls(), before, "a status write, another ConfigMap or a system Pod reached the webhook");

    // While it is down, Pods and deletions go through, and a dead catalog does not.
    drop(server);
    cluster.apply(&pod("unseen", &["a:1"]), &[]).exits(0);
    cluster.apply(&subscription("unseen", "redhat-operators"), &[]).exits(1);
    cluster.delete(&dead);
    cluster
        .kubectl(&["patch", "subscription", "dead", "--type=merge", "-p", r#"{"metadata":{"finalizers":null}}"#], "")
        .exits(0);
    assert_eq!(cluster.get(&dead)["code"], 404);
    cluster.put(&labelled(namespace("lenient"), "mirrorgate.io/mode", "audit"));
    cluster.apply(&within("lenient", subscription("unseen", "redhat-operators")), &[]).exits(0);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn audit_mode_stores_what_was_sent_and_records_events() {
    let cluster = Cluster::new();
    cluster.put(&in_state(red_hat_catalog(22), "CONNECTING"));
    cluster.put(&labelled(namespace("strict"), "mirrorgate.io/mode", "enforce"));
    let _server = cluster.install(json!({"mirror": ROOT, "mode": "audit"}));
    let dry_run = cluster.dry_run(&subscription("dry", "community-operators"));
    assert_has(&dry_run.warnings, &["would reject"]);
    dry_run.accepted();
    for (sent, warning) in [
        (subscription("moved", "redhat-operators"), "would rewrite"),
        (subscription("dead", "community-operators"), "would reject"),
        (acm("chart", "own"), "would rewrite"),
    ] {
        let applied = cluster.apply(&sent, &["--server-side"]).exits(0);
        assert_eq!(applied.json()["spec"], sent["spec"]);
        assert!(applied.json()["metadata"]["annotations"].is_null());
        assert_has(applied.err, &[warning]);
    }
    let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web-1", "uid": "u", "controller": true});
    for replica in 0..20 {
        let sent = with(pod(&format!("web-{replica}"), &["a:1"]), json!({"metadata": {"ownerReferences": [owner]}}));
        assert_eq!(cluster.put(&sent)["spec"]["containers"][0]["image"], "a:1");
    }
    cluster.apply(&within("strict", subscription("refused", "community-operators")), &[]).exits(1);

    let about = |reason, name: &str| {
        cluster.events(reason).into_iter().filter(|event| event["involvedObject"]["name"] == name).collect::<Vec<_>>()
    };
    eventually("one Event for all replicas", || {
        about("WouldRewrite", "web-1").iter().map(|event| &event["count"]).eq([20].iter())
    });
    for (reason, name) in
        [("WouldRewrite", "moved"), ("CatalogNotReady", "moved"), ("WouldReject", "dead"), ("Rejected", "refused")]
    {
        eventually(reason, || about(reason, name).len() == 1);
    }
    assert_has(cluster.kubectl(&["describe", "subscription", "dead"], "").out, &["WouldReject"]);
    assert!(about("WouldReject", "dry").is_empty());
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn with_nothing_mirrored_nothing_changes() {
    let cluster = Cluster::new();
    cluster.put(&stock_catalog());
    let all = [pod("p", &["nginx"]), subscription("s", "redhat-operators"), acm("a", "redhat-operators"), pattern()];
    // With the API server's own defaults, and no webhook yet.
    let untouched = all.each_ref().map(|sent| cluster.dry_run(sent).accepted());
    let server = cluster.install(json!({}));
    for (sent, untouched) in all.into_iter().zip(untouched) {
        let calls = || server.metric("requests_total", &["mutate"]);
        let calls_before = calls();
        let applied = cluster.apply(&sent, &["--server-side"]).exits(0);
        let stored = applied.json();
        assert_eq!(applied.err, "");
        assert!(stored["metadata"]["annotations"].is_null(), "{stored}");
        assert_eq!(stored["spec"], untouched["spec"]);
        assert!(calls() > calls_before, "the webhook never saw {sent}");
    }
}
