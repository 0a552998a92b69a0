//! `manifests`, the Helm chart and the kustomize base agree.

mod placement;

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::*;

const IMAGE: &str = "a.example/b:1";

fn by_name(yaml: &str) -> BTreeMap<String, Value> {
    let entries = documents(yaml).into_iter().map(|mut object| {
        if object["data"]["config.yaml"].is_string() {
            object["data"]["config.yaml"] = documents(text(&object["data"]["config.yaml"])).remove(0);
            // It is a hash of the spelling. The tests of hand edits show that each way of installing has the right one.
            object["metadata"]["annotations"]["mirrorgate.io/generated-sha256"].take();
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
    helm_with(&["-n", namespace], &values.to_string())
}

fn helm_with(flags: &[&str], values: &str) -> Output {
    let args = ["template", "mirrorgate", "manifests/helm/mirrorgate", "--kube-version=1.34.0", "-f", "-"];
    execute(Command::new("helm").args(args).args(flags), values.as_bytes())
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_chart_renders_what_manifests_prints() {
    let path = "tests/fixtures/config-v1.yaml";
    let config = documents(&std::fs::read_to_string(path).unwrap()).remove(0);
    let folder = Folder::new();
    let strict = folder.write("strict.yaml", format!("mirror: {ROOT}\nobjectExemptions: false\n"));
    let with_kind = json!({"mirror": ROOT, "kinds": [widgets(json!({}))]});
    let declaring = folder.write("declaring.yaml", with_kind.to_string());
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
            vec!["-c", &declaring, "--monitoring", "user-workload", "--audit-schedule", " */5 * * * 1-5"],
            json!({"config": with_kind, "monitoring": "user-workload", "auditSchedule": " */5 * * * 1-5"}),
        ),
        (
            "mirrorgate",
            vec!["--image", IMAGE, "--monitoring=cluster", "--no-dashboard", "--audit-schedule=@hourly"],
            json!({"image": IMAGE, "monitoring": "cluster", "dashboard": false, "auditSchedule": "@hourly"}),
        ),
        ("gate", vec!["--image", IMAGE, "--no-network-policy"], json!({"image": IMAGE, "networkPolicy": false})),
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
        ours.remove("Namespace mirrorgate");
        assert_same(ours, by_name(&helm(namespace, &values).exits(0).out));
    }
    for values in
        [json!({}), json!({"mirror": "MIRROR_REGISTRY_HOST:8443"}), json!({"mirror": ROOT, "config": {"miror": 1}})]
    {
        helm("mirrorgate", &values).exits(1);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_is_no_schedule_is_refused() {
    for schedule in ["hourly", "* * * *", "0 * * * *\nsuspend: true", "TZ=UTC 0 * * * *"] {
        let refused = mirrorgate(&["manifests", "--mirror", ROOT, "--audit-schedule", schedule], "").exits(2);
        assert_has(refused.err, &["write five fields"]);
        helm("mirrorgate", &json!({"mirror": ROOT, "auditSchedule": schedule})).exits(1);
    }
}

#[test]
fn user_workload_monitoring_leaves_openshifts_own_alone() {
    let printed = |which: &str| mirrorgate(&["manifests", "--mirror", ROOT, "--monitoring", which], "").exits(0).out;
    for part in ["openshift.io/cluster-monitoring", "prometheus-k8s", "MirrorgateFailingOpen"] {
        assert!(printed("cluster").contains(part) && !printed("user-workload").contains(part), "{part}");
    }
    assert_has(printed("user-workload"), &["kind: ServiceMonitor", "MirrorgateDown", "console.openshift.io/dashboard"]);
}

#[test]
#[ignore = "needs helm and an API server; scripts/test runs it"]
fn the_chart_installs_its_dashboard_only_where_the_console_is() {
    let cluster = Cluster::bare(&[]);
    ["ServiceMonitor", "PrometheusRule"]
        .iter()
        .for_each(|kind| cluster.define_other("monitoring.coreos.com", "v1", kind, true));
    let flags = ["--dry-run=server", "--kubeconfig", &cluster.folder.path("admin")];
    let has_dashboard = || {
        let rendered = helm_with(&flags, &json!({"mirror": ROOT, "monitoring": true}).to_string()).exits(0);
        by_name(&rendered.out).contains_key("ConfigMap mirrorgate-dashboard")
    };
    assert!(!has_dashboard());
    cluster.put(&objects::namespace("openshift-config-managed"));
    assert!(has_dashboard());
}

#[test]
fn each_printed_object_starts_by_saying_what_it_is() {
    let args = ["manifests", "--mirror", ROOT, "--tls=cert-manager", "--monitoring", "--network-policy"];
    let printed = mirrorgate(&args, "").exits(0).out;
    for document in printed.strip_prefix("---\n").unwrap().split("\n---\n") {
        let keys = Vec::from_iter(document.lines().take(3).map(|line| line.split(':').next().unwrap()));
        assert_eq!(keys, ["apiVersion", "kind", "metadata"], "{document}");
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

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn helm_refuses_the_configurations_that_the_binary_refuses() {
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
        json!({"reachable": ["a,b:hunter2@git.corp.example"]}),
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
    assert_both_accept_only(&good, &bad);
}

/// The binary and the chart take each good configuration and refuse each bad one, and Helm prints no password.
#[track_caller]
fn assert_both_accept_only(good: &[Value], bad: &[Value]) {
    let folder = Folder::new();
    for (config, is_good) in good.iter().map(|config| (config, true)).chain(bad.iter().map(|config| (config, false))) {
        let by_binary = mirrorgate(&["explain", "a", "-c", &folder.write("config.yaml", config.to_string())], "");
        let by_helm = helm("mirrorgate", &json!({"image": IMAGE, "config": config}));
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

/// What `manifests` prints for the text of a configuration, less the Namespace, which Helm leaves to the user.
fn printed_for(namespace: &str, config: &str) -> BTreeMap<String, Value> {
    let folder = Folder::new();
    let args = ["manifests", "-n", namespace, "--image", IMAGE, "-c", &folder.write("config.yaml", config)];
    let mut objects = by_name(&mirrorgate(&args, "").exits(0).out);
    objects.remove("Namespace mirrorgate");
    objects
}

/// What the chart renders with the same text, indented, under `config`.
fn rendered_for(namespace: &str, config: &str) -> BTreeMap<String, Value> {
    let values = format!("image: {IMAGE}\nconfig:\n  {}", config.replace('\n', "\n  "));
    by_name(&helm_with(&["-n", namespace], &values).exits(0).out)
}

/// The entries of the mutating configuration that are not those of built-in kinds.
fn declared_entries(objects: &BTreeMap<String, Value>) -> Vec<&Value> {
    let entries = list(&objects["MutatingWebhookConfiguration mirrorgate"]["webhooks"]).iter();
    let built_in = printed_for("gate", "version: 1");
    let built_in = list(&built_in["MutatingWebhookConfiguration mirrorgate"]["webhooks"]);
    let is_built_in = |entry: &Value| built_in.iter().any(|known| known["name"] == entry["name"]);
    entries.filter(|entry| entry["rules"][0]["apiVersions"] == json!(["*"]) && !is_built_in(entry)).collect()
}

fn declared_names(objects: &BTreeMap<String, Value>) -> Vec<&str> {
    declared_entries(objects).into_iter().map(|entry| text(&entry["name"])).collect()
}

/// A good declaration, with some of its keys changed.
fn widgets(changes: Value) -> Value {
    let mut declaration = json!({
        "key": "widgets", "group": "acme.example", "kind": "Widget", "plural": "widgets",
        "fields": [{"path": "spec.image", "holds": "image"}],
    });
    declaration.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    declaration
}

/// A configuration that declares one kind.
fn declaring(changes: Value) -> Value {
    json!({"kinds": [widgets(changes)]})
}

const SEVERAL_KINDS: &str = r#"
modes: {bigGadgets: audit, dials: "off"}
kinds:
  - key: widgets
    group: acme.example
    kind: Widget
    plural: widgets
    immutable: true
    fields:
      - {path: "spec.plugins[*].url", holds: image, prefix: "oci://"}
      - {path: spec.repository, holds: chart, registryPrefix: "", beside: {chart: name}}
  - {key: bigGadgets, group: acme.example, kind: Gadget, plural: gadgets, scope: Cluster, fields: [{path: spec.url, holds: git}]}
  - {key: otherWidgets, group: other.example, kind: Widget, plural: widgets, fields: [{path: spec.url, holds: url}]}
  - {key: templates, group: "", kind: PodTemplate, plural: podtemplates, fields: [{path: template.image, holds: podImage}]}
  - {key: levers, group: acme.example, kind: Lever, plural: levers, admit: false, fields: [{path: spec.url, holds: git}]}
  - {key: dials, group: acme.example, kind: Dial, plural: dials, fields: [{path: spec.url, holds: git}]}
"#;

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn declared_kinds_get_the_entries_that_manifests_gives_them() {
    for settings in ["", "mode: audit", "objectExemptions: false"] {
        let config = format!("{settings}{SEVERAL_KINDS}");
        let rendered = rendered_for("gate", &config);
        let names = ["widgets", "biggadgets", "otherwidgets", "templates"].map(|key| format!("{key}.mirrorgate.io"));
        assert_eq!(declared_names(&rendered), names);
        let entries = declared_entries(&rendered);
        assert!(entries.iter().all(|entry| entry["failurePolicy"] == "Ignore"), "{entries:?}");
        assert_eq!(entries[1]["rules"][0]["scope"], "Cluster");
        assert_same(printed_for("gate", &config), rendered);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn each_built_in_kind_follows_its_mode_and_its_switches() {
    let schema = mirrorgate(&["schema"], "").exits(0).json();
    let keys = schema["$defs"]["Modes"]["properties"].as_object().unwrap();
    assert!(keys.contains_key("pods"));
    for (mode, of_each_kind) in [("enforce", "audit"), ("audit", "enforce"), ("enforce", "off")] {
        let modes: BTreeMap<_, _> = keys.keys().map(|key| (key, of_each_kind)).collect();
        let switches = json!({"images": {"requireMirror": true}, "catalogs": {"rewriteImages": true}});
        for mut config in [json!({}), switches] {
            (config["mode"], config["modes"]) = (json!(mode), json!(modes));
            assert_same(printed_for("gate", &config.to_string()), rendered_for("gate", &config.to_string()));
        }
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn values_as_people_write_them_mean_the_same_to_the_chart_and_the_binary() {
    let widgets_with = |more: &str| {
        let names = "key: widgets, group: acme.example, kind: Widget, plural: widgets";
        format!(
            "kinds:\n  - {{{names}, fields: [{{path: spec.image, holds: image, prefix: null, beside: null}}], {more}}}"
        )
    };
    for (config, has_entry) in [
        ("kinds:\nmodes:\nreachable:\nrepositories:\ncatalogs:\nimages:\n  rules:\n".into(), false),
        ("kinds: []\nimages: {requireMirror: 'no'}\ncatalogs: {rewriteImages: 'off'}".into(), false),
        ("images: {requireMirror: 'yes'}\ncatalogs: {rewriteImages: on}".into(), false),
        (widgets_with("admit: no"), false),
        (widgets_with("admit: 'no'"), false),
        (widgets_with("admit: 'yes', immutable: no, scope: Namespaced"), true),
        (widgets_with("admit: true") + "\nmodes: {widgets: off, pods: off}", false),
        (widgets_with("admit: on") + "\nmodes:", true),
    ] {
        let mut rendered = rendered_for("gate", &config);
        assert_eq!(declared_names(&rendered).len(), usize::from(has_entry), "{config}");
        // The chart's ConfigMap keeps defaults that are spelt out, so it is compared by what the binary makes of it.
        let stored = rendered["ConfigMap mirrorgate"]["data"]["config.yaml"].to_string();
        rendered.insert("ConfigMap mirrorgate".into(), printed_for("gate", &stored)["ConfigMap mirrorgate"].clone());
        assert_same(printed_for("gate", &config), rendered);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn declared_text_stays_text() {
    let fields = [
        json!({"path": r#"spec["{{ fail `evaluated` }}"]"#, "holds": "image", "prefix": "{{ .Release.Name }}"}),
        json!({"path": "spec[\"a\n---\nkind: Other\"]", "holds": "image", "prefix": "$RELEASE_NAMESPACE"}),
        json!({"path": "spec['a: #b']", "holds": "catalog", "beside": {"namespace": "null", "package": "no"}}),
    ];
    let config = json!({"modes": {"123": "audit"}, "kinds": [
        widgets(json!({"key": "123", "group": "1.5", "plural": "no", "fields": fields})),
        widgets(json!({"key": "true", "group": "null", "plural": "1e3"})),
        widgets(json!({"key": "examples", "group": "off", "plural": "010"})),
    ]});
    let rendered = rendered_for("123", &config.to_string());
    assert_eq!(rendered["ConfigMap mirrorgate"]["data"]["config.yaml"]["kinds"], config["kinds"]);
    assert_same(printed_for("123", &config.to_string()), rendered);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_must_not_reach_the_webhook_is_refused_even_without_the_schema() {
    let second = |changes: Value| json!({"kinds": [widgets(json!({})), widgets(changes)]});
    for (config, cause) in [
        (declaring(json!({"group": "", "plural": "secrets"})), "would send Secrets"),
        (declaring(json!({"group": "", "kind": "SECRET", "admit": false})), "would send Secrets"),
        (declaring(json!({"group": "*"})), "would send everything"),
        (declaring(json!({"kind": "*"})), "would send everything"),
        (declaring(json!({"plural": "*/*"})), "would send everything"),
        (declaring(json!({"key": "APPprojects"})), "is taken"),
        (declaring(json!({"key": "configMaps"})), "is taken"),
        (declaring(json!({"key": "Pod"})), "is taken"),
        (declaring(json!({"key": "Config"})), "is taken"),
        (declaring(json!({"key": "other"})), "is taken"),
        (second(json!({"key": "Widgets", "group": "other.example"})), "is taken"),
        (declaring(json!({"group": "", "plural": "configmaps"})), "under the key patternsConfig"),
        (declaring(json!({"group": "argoproj.io", "kind": "Application"})), "under the key applications"),
        (second(json!({"key": "gadgets", "kind": "Gadget"})), "under the key widgets"),
        (json!({"modes": {"widgets": "off"}}), "unknown key"),
        (json!({"modes": {"Widgets": "audit"}, "kinds": [widgets(json!({}))]}), "unknown key"),
    ] {
        let folder = Folder::new();
        let by_binary = mirrorgate(&["explain", "a", "-c", &folder.write("config.yaml", config.to_string())], "");
        // `mode` drops the kinds' own modes, which must not hide an unknown key.
        let values = json!({"image": IMAGE, "mode": "audit", "config": config}).to_string();
        helm_with(&[], &values).exits(1);
        for refusal in [by_binary.exits(2).err, helm_with(&["--skip-schema-validation"], &values).exits(1).err] {
            assert!(refusal.contains(cause), "{config}: {refusal}");
        }
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn helm_refuses_the_names_of_kinds_that_the_binary_refuses() {
    let many = |count: usize| {
        let kind = |index| widgets(json!({"key": format!("k{index}"), "group": format!("g{index}.example")}));
        json!({"kinds": Vec::from_iter((0..count).map(kind))})
    };
    let good = [
        json!({"key": "pod", "group": "v1.example", "kind": "Secret", "plural": "secrets"}),
        json!({"key": "A-1", "group": "velero", "plural": "w".repeat(63)}),
    ];
    let bad = [
        json!({"key": ""}),
        json!({"key": "my.widgets"}),
        json!({"key": "w".repeat(64)}),
        json!({"group": "v1"}),
        json!({"group": "acme.example/v1"}),
        json!({"group": null}),
        json!({"group": "https://bob:hunter2@acme.example"}),
        json!({"kind": "widget"}),
        json!({"plural": "Widgets"}),
        json!({"plural": "pods/exec"}),
        json!({"scope": "cluster"}),
        json!({"admit": "never"}),
        json!({"traits": {"failsClosed": true}}),
        json!({"fields": []}),
        json!({"fields": null}),
    ];
    assert_both_accept_only(&good.map(declaring), &bad.map(declaring));
    assert_both_accept_only(&[many(200)], &[many(201), json!({"kinds": [null]}), json!({"kinds": {"a": 1}})]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn helm_refuses_the_fields_that_the_binary_refuses() {
    let with_fields = |fields: Value| declaring(json!({"fields": fields}));
    let at = |path: &str| json!({"path": path, "holds": "image"});
    let good = json!([
        at(" $.spec.a[].*['b'] "),
        at(r#"["data"]["a.b/c]"]"#),
        at("spec.größe"),
        at("statuses.kind"),
        at(r#"metadata.annotations["a.example/b"]"#),
        at(&["a"; 32].join(".")),
        at("spec.url"),
        {"path": "spec.url", "holds": "image", "prefix": "oci://"},
        {"path": "spec.chart", "holds": "chart", "registryPrefix": "oci://", "beside": {"chart": "a", "version": "b"}},
        {"path": "spec.source", "holds": "catalog", "beside": {"namespace": "d", "package": "b", "channel": "c"}},
    ]);
    let bad_paths = [
        "",
        "spec..a",
        "spec.a[0]",
        "spec.a[*]b",
        "/spec/a",
        "*.image",
        "status.image",
        "$['kind']",
        "metadata.name",
        "metadata.annotations.*",
        r#"metadata.annotations["mirrorgate.io/original"]"#,
        "https://bob:hunter2@acme.example",
        &["a"; 33].join("."),
    ];
    let bad_fields = [
        json!([{"path": "spec.a"}]),
        json!([{"path": "spec.a", "holds": "picture"}]),
        json!([{"path": "spec.a", "holds": "git", "prefix": "oci://"}]),
        json!([{"path": "spec.a", "holds": "image", "prefix": ""}]),
        json!([{"path": "spec.a", "holds": "image", "registryPrefix": ""}]),
        json!([{"path": "spec.a", "holds": "chart", "registryPrefix": "https://"}]),
        json!([{"path": "spec.a", "holds": "chart", "beside": {"namespace": "b"}}]),
        json!([{"path": "spec.a", "holds": "chart", "beside": {"chart": ""}}]),
        json!([{"path": "spec.a[*]", "holds": "chart", "beside": {"chart": "b"}}]),
        json!([at("spec.a[*].b"), at(r#"$.spec["a"][].b"#)]),
        Value::from_iter((0..101).map(|index| at(&format!("spec.a{index}")))),
    ];
    let bad = bad_paths.into_iter().map(|path| json!([at(path)])).chain(bad_fields);
    assert_both_accept_only(&[with_fields(good)], &Vec::from_iter(bad.map(with_fields)));
}
