//! The replicas heal Pods by themselves. The tests play the kubelet.

use super::images;
use crate::support::objects::*;
use crate::support::*;

const ORIGINAL: &str = "quay.io/shop/web:1";

fn scheduled(name: &str, image: &str) -> Value {
    with(pod(name, &[image]), json!({"spec": {"nodeName": "node"}}))
}

fn set_status(cluster: &Cluster, name: &str, image: &str, state: Value) {
    let status = on_node(pod(name, &[image]), &[state])["status"].take();
    let path = Cluster::path(&pod(name, &[])) + "/status";
    cluster.request("merge", &path, Some(&json!({"status": status}))).accepted();
}

fn image_of(cluster: &Cluster, name: &str) -> String {
    text(&cluster.get(&pod(name, &[]))["spec"]["containers"][0]["image"]).into()
}

fn fail_pull(cluster: &Cluster, name: &str) {
    let image = image_of(cluster, name);
    set_status(cluster, name, &image, waiting("ImagePullBackOff", &format!("Back-off pulling image \"{image}\"")));
}

#[track_caller]
fn await_image(cluster: &Cluster, name: &str, image: &str) {
    eventually(&format!("{name} has {image}"), || image_of(cluster, name) == image);
}

/// Once a Pod that failed later is healed, the replica has seen all that came before.
fn let_replicas_catch_up(cluster: &Cluster, name: &str) {
    cluster.put(&scheduled(name, ORIGINAL));
    fail_pull(cluster, name);
    await_image(cluster, name, ORIGINAL);
    fail_pull(cluster, name);
    await_image(cluster, name, &mirrored("shop/web:1"));
}

fn annotation(cluster: &Cluster, name: &str, key: &str) -> Value {
    let json = cluster.get(&pod(name, &[]))["metadata"]["annotations"][format!("mirrorgate.io/{key}")].take();
    json.as_str().map_or(Value::Null, |json| serde_json::from_str(json).unwrap())
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn two_replicas_take_each_step_once_and_then_rest() {
    let (cluster, config, rewrite) = (Cluster::bare(&[]), json!({"mirror": ROOT}), mirrored("shop/web:1"));
    cluster.put(&stuck("missed", ORIGINAL, "no such host"));
    let _servers = (cluster.install(config.clone()), cluster.replica(&config, &["--tls-self-managed"]).ready());
    await_image(&cluster, "missed", &rewrite);
    assert_eq!(annotation(&cluster, "missed", "original"), json!({"containers/c0": {"from": ORIGINAL, "to": rewrite}}));
    fail_pull(&cluster, "missed");

    cluster.put(&scheduled("web", ORIGINAL));
    fail_pull(&cluster, "web");
    await_image(&cluster, "web", ORIGINAL);
    assert_eq!(annotation(&cluster, "web", "original"), Value::Null);
    // The kubelet first repeats the old error under the new name.
    set_status(&cluster, "web", ORIGINAL, waiting("ErrImagePull", &format!("failed to pull image \"{rewrite}\"")));
    let_replicas_catch_up(&cluster, "first");
    assert_eq!(image_of(&cluster, "web"), ORIGINAL);
    assert_eq!(cluster.mirrorgate(&["audit", "-ojson"]).row("web")["code"], "image-restored");

    fail_pull(&cluster, "web");
    await_image(&cluster, "web", &rewrite);
    fail_pull(&cluster, "web");
    // Its owner sends the original again.
    cluster.put(&scheduled("web", ORIGINAL));
    let_replicas_catch_up(&cluster, "second");
    assert_eq!([image_of(&cluster, "web"), image_of(&cluster, "missed")], [rewrite.as_str(); 2]);
    assert_eq!(annotation(&cluster, "web", "failed-pulls"), json!({"containers/c0": [rewrite, ORIGINAL]}));
    assert_eq!(annotation(&cluster, "missed", "failed-pulls"), json!({"containers/c0": [ORIGINAL]}));
    for (reason, name) in [("ImageMirrored", "missed"), ("ImageRestored", "web"), ("ImageAwaited", "web")] {
        let is_it = |event: &Value| event["involvedObject"]["name"] == name && event["count"] == 1;
        eventually(reason, || cluster.events(reason).iter().any(is_it));
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn what_must_not_be_healed_is_left() {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["ImageTagMirrorSet"]);
    cluster.define_schemaless("ClusterImagePolicy");
    cluster.put(&openshift("ClusterImagePolicy", "signed", json!({"scopes": [mirrored("signed")]})));
    let mut never = tag_mirror("bank", "quay.io/bank", &mirrored("bank"));
    never["spec"]["imageTagMirrors"][0]["mirrorSourcePolicy"] = "NeverContactSource".into();
    let class = json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "kata-cc"}});
    let forged = json!({"containers/c0": {"from": "quay.io/evil/miner:1", "to": mirrored("shop/web:1")}});
    cluster.put(&never);
    let classes = "/apis/node.k8s.io/v1/runtimeclasses";
    cluster.request("POST", classes, Some(&with(class, json!({"handler": "kata"})))).accepted();
    cluster.put(&labelled(namespace("trial"), "mirrorgate.io/mode", "audit"));
    cluster.put_all(&[
        within("trial", stuck("audited", ORIGINAL, "")),
        within("kube-system", stuck("system", ORIGINAL, "")),
        labelled(stuck("exempt", ORIGINAL, ""), "mirrorgate.io/mode", "off"),
        restarted(stuck("restarted", ORIGINAL, "")),
        stuck("unknown", "10.1.2.3:5000/shop/web:1", ""),
        scheduled("waiting", ORIGINAL),
        annotated(stuck("forged", &mirrored("shop/web:1"), ""), "mirrorgate.io/original", &forged.to_string()),
    ]);
    let _server = cluster.install(json!({"mirror": ROOT}));
    cluster.put_all(&[guest(scheduled("guest", ORIGINAL)), scheduled("never", "quay.io/bank/web:1")]);
    cluster.put(&scheduled("throttled", ORIGINAL));
    set_status(&cluster, "throttled", &mirrored("shop/web:1"), waiting("ErrImagePull", "pull QPS exceeded"));
    cluster.put_all(&[scheduled("signed", "quay.io/signed/web:1"), scheduled("refused", ORIGINAL)]);
    set_status(&cluster, "refused", &mirrored("shop/web:1"), waiting("SignatureValidationFailed", ""));
    ["guest", "never", "signed"].iter().for_each(|name| fail_pull(&cluster, name));
    let_replicas_catch_up(&cluster, "healed");
    let pods = cluster.request("GET", "/api/v1/pods", None).accepted();
    let healed =
        list(&pods["items"]).iter().filter(|pod| pod["metadata"]["annotations"].to_string().contains("failed"));
    assert_eq!(Vec::from_iter(healed.map(|pod| text(&pod["metadata"]["name"]))), ["healed"]);
}

#[test]
fn the_webhook_lets_an_original_back_only_where_a_replica_would_restore_it() {
    let failed = json!({"containers/c0": [mirrored("shop/web:1")]}).to_string();
    for (settings, sent, expected) in [
        (json!({}), pod("p", &[ORIGINAL]), ORIGINAL.to_owned()),
        (json!({}), pod("p", &["quay.io/shop/web:2"]), mirrored("shop/web:2")),
        (json!({}), guest(pod("p", &[ORIGINAL])), mirrored("shop/web:1")),
        (json!({"requireMirror": true}), pod("p", &[ORIGINAL]), mirrored("shop/web:1")),
    ] {
        let server = Server::with_facts(json!({"mirror": ROOT, "images": settings}), &[], &[]);
        let (stored, sent) =
            (server.create(&pod("p", &[ORIGINAL])), annotated(sent, "mirrorgate.io/failed-pulls", &failed));
        assert_eq!(server.admit(&update(&stored, &sent)).unwrap().0["spec"]["containers"][0]["image"], expected);
        assert!(server.first_image(&sent).starts_with(ROOT), "a new Pod has failed no pull");
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_corrected_configuration_reaches_the_pods_that_wait_but_only_so_often() {
    let cluster = Cluster::bare(&[]);
    let server = cluster.install(json!({"mirror": "quay.example:443/mirorr"}));
    cluster.put(&scheduled("web", ORIGINAL));
    for next in [ORIGINAL, "quay.example:443/mirorr/shop/web:1"] {
        fail_pull(&cluster, "web");
        await_image(&cluster, "web", next);
    }
    for root in ["quay.example:443/miror", ROOT] {
        fail_pull(&cluster, "web");
        server.folder.write("config.yaml", json!({"mirror": root}).to_string());
        await_image(&cluster, "web", &format!("{root}/shop/web:1"));
    }
    let recorded = json!({"containers/c0": {"from": ORIGINAL, "to": mirrored("shop/web:1")}});
    assert_eq!(annotation(&cluster, "web", "original"), recorded);

    fail_pull(&cluster, "web");
    cluster.put(&scheduled("fresh", ORIGINAL));
    server.folder.write("config.yaml", json!({"mirror": "quay.example:443/last"}).to_string());
    server.await_log("quay.example:443/last");
    fail_pull(&cluster, "fresh");
    await_image(&cluster, "fresh", "quay.example:443/last/shop/web:1");
    assert_eq!(images(&cluster, "web"), ["ROOT/shop/web:1"]);
    cluster.mirrorgate(&["repoint", "--pods", "--apply", "--mirror", "quay.example:443/last"]).exits(0);
    assert_eq!(image_of(&cluster, "web"), "quay.example:443/last/shop/web:1");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn doctor_notices_that_enforcing_by_an_edit_has_brought_no_right_to_heal() {
    let cluster = Cluster::bare(&[]);
    let _server = cluster.install(json!({"mirror": ROOT, "mode": "audit"}));
    let status = || {
        let report = cluster.mirrorgate(&["doctor", "--mode", "enforce", "-ojson"]).json();
        list(&report["checks"]).iter().find(|check| check["check"] == "healing").unwrap()["status"].clone()
    };
    assert_eq!(status(), "warn");
    cluster.prepare(&json!({"mirror": ROOT}));
    assert_eq!(status(), "pass");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn replicas_that_disagree_rename_a_container_that_has_not_failed_only_once() {
    let cluster = Cluster::bare(&[]);
    let init = json!({"spec": {"initContainers": [{"name": "i", "image": "inside.example/i:1"}]}});
    let states = [waiting("ErrImagePull", ""), waiting("PodInitializing", "")];
    let sent = cluster.put(&on_node(with(pod("behind", &[ORIGINAL]), init), &states));
    cluster.prepare(&json!({"mirror": ROOT}));
    let _servers = ["a.example/m", "b.example/m"].map(|root| cluster.replica(&json!({"mirror": root}), &[]).ready());
    eventually("it is renamed", || image_of(&cluster, "behind") != ORIGINAL);
    for name in ["first", "second", "third"] {
        cluster.put(&stuck(name, ORIGINAL, ""));
        eventually("a later Pod is healed", || image_of(&cluster, name) != ORIGINAL);
    }
    assert_eq!(cluster.get(&sent)["metadata"]["generation"], 2);
}
