//! `manifests`, the Helm chart and the kustomize base agree.

use std::collections::{BTreeMap, BTreeSet};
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
    let folder = Folder::new();
    let strict = folder.write("strict.yaml", format!("mirror: {ROOT}\nobjectExemptions: false\n"));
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
        (
            "gate",
            vec!["-c", &strict, "--network-policy", "--api-server-cidrs=10.0.0.0/28,fd00::/64"],
            json!({
                "mirror": ROOT, "config": {"objectExemptions": false},
                "networkPolicy": true, "apiServerCidrs": ["10.0.0.0/28", "fd00::/64"],
            }),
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

/// The key of each setting, as a path from the top of the file.
fn keys_in(schema: &Value, root: &Value) -> BTreeSet<String> {
    let referred = schema["$ref"].as_str().map(|pointer| root.pointer(&pointer[1..]).unwrap());
    let mut keys =
        BTreeSet::from_iter(referred.into_iter().chain(schema.get("items")).flat_map(|inner| keys_in(inner, root)));
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        keys.extend(keys_in(inner, root).iter().map(|below| format!("{key}.{below}")).chain([key.clone()]));
    }
    keys
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn helm_refuses_the_configurations_that_the_binary_refuses() {
    let ours = mirrorgate(&["schema"], "").json();
    let theirs: Value =
        serde_json::from_slice(&std::fs::read("manifests/helm/mirrorgate/values.schema.json").unwrap()).unwrap();
    assert_eq!(keys_in(&ours, &ours), keys_in(&theirs["properties"]["config"], &theirs));

    let rule = |source: &str, mirror: &str| json!([{"source": source, "mirror": mirror}]);
    let good = [
        json!({"version": "1", "images": null, "modes": {"pods": "off"}, "objectExemptions": false}),
        json!({"mirror": " docker://localhost/a__b/c--d// ", "previousMirrors": ["10.0.0.1:5000"]}),
        json!({"reachable": ["*.Corp.example", "git:8443"], "images": {"requireMirror": "yes", "pullSecret": "a.b"}}),
        json!({"images": {"rules": rule("*.example.com", "m.example/a")}, "catalogs": {"map": {"a/b": "c", "c": "c"}}}),
        json!({"repositories": rule("git@github.com:team", "ssh://git@git.corp.example:2222/team")}),
        json!({"repositories": rule("HTTPS://charts.example/", "quay.example:443/mirror/charts")}),
    ];
    let bad = [
        json!({"imagez": {}}),
        json!({"version": 2}),
        json!({"modes": {"pod": "audit"}}),
        json!({"modes": {"pods": "dry"}}),
        json!({"mirror": ""}),
        json!({"mirror": "quay.example/Mirror"}),
        json!({"mirror": "quay.example/mirror:v1"}),
        json!({"mirror": "https://bob:hunter2@quay.example/mirror"}),
        json!({"previousMirrors": ["old.example"]}),
        json!({"mirror": ROOT, "previousMirrors": [ROOT]}),
        json!({"reachable": "git.corp.example"}),
        json!({"reachable": ["https://git.corp.example"]}),
        json!({"objectExemptions": "never"}),
        json!({"images": {"requireMiror": true}}),
        json!({"images": {"scope": "most"}}),
        json!({"images": {"pullSecret": "My Secret"}}),
        json!({"images": {"skipPodLabels": [1]}}),
        json!({"images": {"rules": [{"source": "quay.io"}]}}),
        json!({"images": {"rules": rule("library/nginx", "m.example/a")}}),
        json!({"images": {"rules": rule("quay.io/a", "bob:hunter2@m.example/a")}}),
        json!({"catalogs": {"map": {"a": "B"}}}),
        json!({"catalogs": {"map": {"a": "ns/b", "b": "c"}}}),
        json!({"repositories": rule("https://github.com/a", "https://hunter2@git.corp.example/a")}),
        json!({"repositories": rule("https://github.com/a?x=1", "https://git.corp.example/a")}),
        json!({"repositories": rule("https://github.com/a", "https://git.corp.example/${TEAM}")}),
        json!({"repositories": rule("ftp://github.com/a", "https://git.corp.example/a")}),
        json!({"applications": {"serverSideDiff": "maybe"}}),
    ];
    let folder = Folder::new();
    for (config, is_good) in good.iter().map(|config| (config, true)).chain(bad.iter().map(|config| (config, false))) {
        let by_binary = mirrorgate(&["explain", "a", "-c", &folder.write("config.yaml", config.to_string())], "");
        let by_helm = helm("mirrorgate", &json!({"image": "a.example/b:1", "config": config}));
        assert!(!by_helm.err.contains("hunter2"), "{}", by_helm.err);
        assert_eq!(
            [by_binary.code != 2, by_helm.code == 0],
            [is_good; 2],
            "{config}: {}{}",
            by_binary.err,
            by_helm.err
        );
    }
}
