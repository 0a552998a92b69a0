//! The pull policy of a guest whose image is rewritten.

use crate::support::objects::*;
use crate::support::*;

const IMAGE: &str = "ghcr.io/acme/web:1";

fn pulling(name: &str, image: &str, policy: &str) -> Value {
    with(pod(name, &[]), json!({"spec": {"containers": [{"name": "a", "image": image, "imagePullPolicy": policy}]}}))
}

fn image_and_policy(pod: &Value) -> [&str; 2] {
    ["image", "imagePullPolicy"].map(|key| text(&pod["spec"]["containers"][0][key]))
}

#[test]
fn only_a_rewritten_guest_gets_always() {
    let rule = json!({"images": {"rules": [{"source": "ghcr.io/acme", "mirror": mirrored("acme")}]}});
    let (server, on_mirror) = (Server::with_facts(rule, &[red_hat_catalog(22)], &[]), mirrored("acme/web:1"));
    for (sent, policy) in [
        (guest(pulling("p", IMAGE, "IfNotPresent")), "Always"),
        (guest(pulling("p", IMAGE, "Never")), "Never"),
        (guest(pulling("p", &on_mirror, "IfNotPresent")), "IfNotPresent"),
        (pulling("p", IMAGE, "IfNotPresent"), "IfNotPresent"),
    ] {
        assert_eq!(image_and_policy(&server.create(&sent)), [&on_mirror, policy], "{sent}");
    }
    let stored = server.create(&guest(pulling("p", IMAGE, "IfNotPresent")));
    let recorded: Value =
        serde_json::from_str(text(&stored["metadata"]["annotations"]["mirrorgate.io/original"])).unwrap();
    let policy = json!({"/spec/containers/0/imagePullPolicy": {"from": "IfNotPresent", "to": "Always"}});
    assert_eq!(recorded, json!({"containers/a": {"from": IMAGE, "to": on_mirror, "with": policy}}));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_api_server_takes_every_update_of_a_guest() {
    let cluster = Cluster::bare(&[]);
    let class = object("node.k8s.io/v1", "RuntimeClass", "", "kata-cc", Value::Null);
    cluster
        .request("POST", "/apis/node.k8s.io/v1/runtimeclasses", Some(&with(class, json!({"handler": "kata"}))))
        .accepted();
    let applied = |name: &str, image: &str, flags: &[&str]| {
        let sent = guest(pulling(name, image, "IfNotPresent"));
        cluster.apply(&sent, flags).exits(0);
        cluster.get(&sent)
    };
    applied("older", IMAGE, &[]);
    let _server = cluster.install(json!({"mirror": ROOT}));
    for (name, flags) in [("client", &[][..]), ("server", &["--server-side"])] {
        for tag in [1, 1, 2] {
            let stored = applied(name, &format!("ghcr.io/acme/web:{tag}"), flags);
            assert_eq!(image_and_policy(&stored), [&mirrored(&format!("acme/web:{tag}")), "Always"]);
        }
    }
    let older = applied("older", "ghcr.io/acme/web:2", &[]);
    assert_eq!(image_and_policy(&older), [&mirrored("acme/web:2"), "IfNotPresent"]);

    let patch = json!({"spec": {"ephemeralContainers": [{"name": "debug", "image": IMAGE}]}});
    let debugged = cluster.request("merge", &(Cluster::path(&older) + "/ephemeralcontainers"), Some(&patch)).accepted();
    assert_eq!(debugged["spec"]["ephemeralContainers"][0]["imagePullPolicy"], "Always");
}

#[test]
fn rewrite_writes_the_policy_with_the_name() {
    let of_guests =
        |pod: Value| with(deployment("d", &[]), json!({"spec": {"template": {"spec": guest(pod)["spec"]}}}));
    let sent = serde_saphyr::to_string(&of_guests(pod("p", &[IMAGE]))).unwrap();
    let rewritten = mirrorgate(&["rewrite", "-", "--mirror", ROOT], &sent).exits(0).out;
    assert_eq!(image_and_policy(&documents(&rewritten)[0]["spec"]["template"]), [&mirrored("acme/web:1"), "Always"]);
}
