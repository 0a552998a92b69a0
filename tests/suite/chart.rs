//! `manifests`, the Helm chart and the kustomize base agree.

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::*;

fn by_name(yaml: &str) -> BTreeMap<String, Value> {
    let entries = documents(yaml).into_iter().map(|mut object| {
        if object["kind"] == "ConfigMap" {
            object["data"]["config.yaml"] = documents(text(&object["data"]["config.yaml"])).remove(0);
        }
        (format!("{} {}", text(&object["kind"]), text(&object["metadata"]["name"])), object)
    });
    entries.collect()
}

#[track_caller]
fn assert_same(ours: BTreeMap<String, Value>, theirs: BTreeMap<String, Value>) {
    assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>());
    ours.values().zip(theirs.values()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}

fn helm(namespace: &str, values: &Value) -> Output {
    let args =
        ["template", "mirrorgate", "manifests/helm/mirrorgate", "--kube-version=1.34.0", "-n", namespace, "-f", "-"];
    execute(Command::new("helm").args(args), values.to_string().as_bytes())
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_chart_renders_what_manifests_prints() {
    let path = "tests/fixtures/config-v1.yaml";
    let config = documents(&std::fs::read_to_string(path).unwrap()).remove(0);
    for (namespace, flags, values) in [
        ("mirrorgate", vec!["--mirror", ROOT], json!({"mirror": format!("https://{ROOT}/")})),
        (
            "gate",
            vec!["-c", path, "--tls=service-ca", "--monitoring"],
            json!({"config": config, "tls": "service-ca", "monitoring": true}),
        ),
        (
            "mirrorgate",
            vec![
                "-c",
                path,
                "--mode=enforce",
                "--tls=cert-manager",
                "--image=a.example/b:1",
                "--replicas=3",
                "--max-unavailable=1",
            ],
            json!({"config": config, "mode": "enforce", "tls": "cert-manager", "image": "a.example/b:1", "replicas": 3, "maxUnavailable": 1}),
        ),
    ] {
        let mut ours = by_name(&mirrorgate(&[&["manifests", "-n", namespace], &flags[..]].concat(), "").exits(0).out);
        ours.remove(&format!("Namespace {namespace}")).unwrap();
        assert_same(ours, by_name(&helm(namespace, &values).exits(0).out));
    }
    for values in
        [json!({}), json!({"mirror": "MIRROR_REGISTRY_HOST:8443"}), json!({"mirror": ROOT, "config": {"miror": 1}})]
    {
        helm("mirrorgate", &values).exits(1);
    }
}

#[test]
#[ignore = "needs kubectl; scripts/test runs it"]
fn the_kustomize_base_and_its_example_build_what_manifests_prints() {
    let image = format!("mirrorgate:{}", env!("CARGO_PKG_VERSION"));
    for (folder, flags) in [("manifests/kustomize", ["--image", &image]), ("examples/kustomize", ["--mirror", ROOT])] {
        let built = execute(Command::new("kubectl").args(["kustomize", folder]), b"").exits(0).out;
        assert_same(by_name(&mirrorgate(&[&["manifests"], &flags[..]].concat(), "").out), by_name(&built));
    }
}
