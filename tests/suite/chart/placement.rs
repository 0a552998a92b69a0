//! The values and flags that get the Pods scheduled and pulled, and the chart's other usual values.

use super::{assert_same, by_name, helm, helm_with};
use crate::support::*;

const REPLICAS: [&str; 2] = ["Deployment mirrorgate", "/spec/template"];
const AUDIT: [&str; 2] = ["CronJob mirrorgate-audit", "/spec/jobTemplate/spec/template"];
const FLAGS: [&str; 7] = [
    "--node-selector=node-role.kubernetes.io/infra=,zone=1",
    "--toleration=node-role.kubernetes.io/infra:NoSchedule",
    "--toleration=dedicated=true",
    "--image-pull-secret=one",
    "--image-pull-secret=two",
    "--tls-min-version=1.3",
    "--audit-schedule=@hourly",
];

fn placement() -> Value {
    json!({
        "nodeSelector": {"node-role.kubernetes.io/infra": "", "zone": "1"},
        "tolerations": [
            {"key": "node-role.kubernetes.io/infra", "operator": "Exists", "effect": "NoSchedule"},
            {"key": "dedicated", "operator": "Equal", "value": "true"},
        ],
        "imagePullSecrets": [{"name": "one"}, {"name": "two"}],
    })
}

fn pod_of(yaml: &str, [name, pointer]: [&str; 2]) -> Value {
    by_name(yaml)[name].pointer(pointer).unwrap().clone()
}

fn printed() -> String {
    mirrorgate(&[&["manifests", "--mirror", ROOT], &FLAGS[..]].concat(), "").exits(0).out
}

#[test]
fn the_flags_reach_the_replicas_and_the_audit() {
    for spec in [REPLICAS, AUDIT].map(|owner| pod_of(&printed(), owner)["spec"].take()) {
        assert_eq!(with(spec.clone(), placement()), spec);
    }
    assert_has(&pod_of(&printed(), REPLICAS)["spec"]["containers"][0]["args"], &["--tls-min-version=1.3"]);
}

#[test]
fn a_flag_that_the_api_server_would_refuse_is_refused_here() {
    for (flag, remedy) in [
        ("--node-selector=infra", "KEY=VALUE"),
        ("--node-selector=a=b c", "KEY=VALUE"),
        ("--node-selector=Example.com/a=b", "KEY=VALUE"),
        ("--node-selector=a=b,a=c", "a has two values"),
        ("--toleration=a:noschedule", "NoSchedule, PreferNoSchedule or NoExecute"),
        ("--toleration=a:NoSchedule-", "NoSchedule, PreferNoSchedule or NoExecute"),
        ("--toleration==b", "KEY[=VALUE][:EFFECT]"),
        ("--image-pull-secret=shop/pull", "without its namespace"),
        ("--tls-min-version=1.1", "1.2, 1.3"),
    ] {
        assert_has(mirrorgate(&["manifests", "--mirror", ROOT, flag], "").exits(2).err, &[remedy]);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_values_give_what_the_flags_give() {
    let more = json!({"mirror": ROOT, "auditSchedule": "@hourly", "tlsMinVersion": 1.3, "imagePullSecrets": ["one", {"name": "two"}]});
    let mut ours = by_name(&printed());
    ours.remove("Namespace mirrorgate").unwrap();
    assert_same(ours, by_name(&helm("mirrorgate", &with(placement(), more)).exits(0).out));
}

#[test]
#[ignore = "needs helm and an API server; scripts/test runs it"]
fn the_usual_values_add_to_what_the_chart_needs() {
    let text = "a: b # \"c\"\n{{ d }}";
    let term = json!({"matchExpressions": [{"key": "zone", "operator": "Exists"}]});
    let node_affinity = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
    let values = json!({
        "mirror": ROOT, "auditSchedule": "@hourly", "tls": "service-ca", "networkPolicy": true,
        "resources": {"limits": {"memory": "256Mi", "cpu": null}}, "affinity": {"nodeAffinity": node_affinity},
        "commonLabels": {"team": "007", "empty": ""}, "commonAnnotations": {"note": text},
        "podLabels": {"tier": "true"}, "podAnnotations": {"scrape": text},
    });
    let values = with(values, placement()).to_string();
    let everything = helm_with(&["--set=monitoring=true,tls=cert-manager"], &values).exits(0).out;
    let rendered = helm_with(&["-n", "default"], &values).exits(0).out;
    for (name, object) in by_name(&everything).into_iter().chain(by_name(&rendered)) {
        let metadata = &object["metadata"];
        let wanted = json!({"labels": {"team": "007", "empty": "", "app.kubernetes.io/name": "mirrorgate"}, "annotations": {"note": text}});
        assert_eq!(&with(metadata.clone(), wanted), metadata, "{name}");
    }
    assert_has(&by_name(&rendered)["Service mirrorgate"]["metadata"], &["serving-cert-secret-name"]);
    for (owner, name) in [(REPLICAS, "mirrorgate"), (AUDIT, "mirrorgate-audit")] {
        let pod = pod_of(&rendered, owner);
        let labels = json!({"app.kubernetes.io/name": name, "team": "007", "empty": "", "tier": "true"});
        assert_eq!(pod["metadata"], json!({"labels": labels, "annotations": {"scrape": text}}));
        assert_eq!(pod["spec"]["affinity"]["nodeAffinity"], node_affinity);
        assert_eq!(pod["spec"]["affinity"]["podAntiAffinity"].is_object(), owner == REPLICAS);
    }
    assert_eq!(
        pod_of(&rendered, REPLICAS)["spec"]["containers"][0]["resources"],
        json!({"requests": {"cpu": "10m", "memory": "24Mi"}, "limits": {"memory": "256Mi"}})
    );
    Cluster::bare(&[]).kubectl(&["apply", "--dry-run=server", "--validate=strict", "-f", "-"], &rendered).exits(0);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_value_that_would_break_the_installation_or_do_nothing_is_refused() {
    for values in [
        json!({"podLabels": {"app.kubernetes.io/name": "other"}}),
        json!({"commonLabels": {"app.kubernetes.io/name": "other"}}),
        json!({"nodeSelector": {"zone": 1}}),
        json!({"resources": {"limit": {}}}),
        json!({"affinity": {"node": {}}}),
        json!({"tolerations": [{"efect": "NoSchedule"}]}),
        json!({"imagePullSecrets": [{"secret": "a"}]}),
        json!({"tolerations": [{"key": "a", "value": true}]}),
        json!({"imagePullSecrets": [{"name": 123}]}),
        json!({"tlsMinVersion": "1.1"}),
    ] {
        let key = values.as_object().unwrap().keys().next().unwrap().clone();
        assert_has(helm("mirrorgate", &with(values, json!({"mirror": ROOT}))).exits(1).err, &[&key]);
    }
}

/// A key with nothing after it is null, which makes Helm drop the chart's default too.
#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_value_that_is_null_counts_as_empty() {
    let keys = "nodeSelector tolerations imagePullSecrets affinity commonLabels commonAnnotations podLabels \
                podAnnotations tlsMinVersion";
    let mut unset = Value::from_iter(keys.split(' ').map(|key| (key, Value::Null)));
    unset["mirror"] = ROOT.into();
    let rendered = |values: &Value| by_name(&helm("mirrorgate", values).exits(0).out);
    assert_same(rendered(&unset), rendered(&json!({"mirror": ROOT})));
}
