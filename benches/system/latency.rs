//! The time that each kind of admission adds to a Pod create, through a real API server.

use std::time::Instant;

use base64::Engine;

use crate::load::body;
use crate::measure::{Goals, interleaved, median};
use crate::opa::Opa;
use crate::support::objects::{labelled, namespace, object, within};
use crate::support::*;

const ARMS: [&str; 4] = ["none", "ours", "opa", "map"];

pub fn through_the_api_server(goals: &mut Goals) {
    let flags =
        ["--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true"];
    let (cluster, opa) = (Cluster::bare(&flags), Opa::start());
    for arm in ARMS {
        let mode = if arm == "ours" { "enforce" } else { "off" };
        cluster.put(&labelled(labelled(namespace(arm), "arm", arm), "mirrorgate.io/mode", mode));
    }
    let _server = cluster.install(json!({"mirror": ROOT, "outside": ["*"]}));
    cluster.kubectl(&["create", "-f", "benches/data/mirror-map.yaml"], "").exits(0);
    let bundle = base64::engine::general_purpose::STANDARD.encode(&opa.target.pki.ca);
    let webhook = json!({
        "name": "opa.mirror.example", "admissionReviewVersions": ["v1"], "sideEffects": "None",
        "clientConfig": {"url": format!("https://127.0.0.1:{}/", opa.target.port), "caBundle": bundle},
        "namespaceSelector": {"matchLabels": {"arm": "opa"}},
        "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}],
    });
    let configuration =
        object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "", "opa", Value::Null);
    cluster.put(&with(configuration, json!({"webhooks": [webhook]})));

    for (size, count) in [("typical", 1200), ("large", 240)] {
        let sent = serde_json::from_slice::<Value>(&body(size)).unwrap()["request"]["object"].take();
        let sent = ARMS.map(|arm| within(arm, with(sent.clone(), json!({"metadata": {"managedFields": null}}))));
        eventually("all arms rewrite alike", || {
            let [none, ours, opa, cel] = sent.each_ref().map(|pod| cluster.dry_run(pod).body["spec"].take());
            none.is_object() && none != ours && ours == opa && ours == cel
        });
        let rounds = interleaved::<4>(count, |arm| {
            let start = Instant::now();
            assert_eq!(cluster.dry_run(&sent[arm]).status, 201);
            start.elapsed().as_secs_f64() * 1e3
        });
        let [none, ours, opa, cel] = [0, 1, 2, 3].map(|arm| median(rounds.iter().map(|round| round[arm])));
        let [ours, opa, cel] = [ours, opa, cel].map(|total| total - none);
        println!("{size} Pod, {none:.2} ms with no admission. Added: mirrorgate {ours:.2}, OPA {opa:.2}, CEL {cel:.2}");
        goals.at_most(&format!("{size} Pod, added latency over OPA's"), ours / opa, 1.0);
        goals.at_most(&format!("{size} Pod, added latency over CEL's"), ours / cel, 1.1);
    }
}
