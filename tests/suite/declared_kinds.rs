//! Kinds that only the configuration knows. tests/cases/kinds/declared.yaml has what each field can hold.

use crate::support::objects::*;
use crate::support::*;

const CONFIG: &str = "tests/fixtures/config-v1-kinds.yaml";
const SETTINGS: [&str; 4] = ["-c", CONFIG, "--from", "examples/cluster-resources"];
const IMAGE: &str = "quay.io/acme/engine:1";

fn config() -> Value {
    documents(&std::fs::read_to_string(CONFIG).unwrap()).remove(0)
}

fn server(config: &Value) -> Server {
    Server::spawn(command(), &config.to_string(), &SETTINGS[2..], None).ready()
}

fn acme(kind: &str, name: &str, spec: Value) -> Value {
    object("acme.example/v1", kind, "default", name, spec)
}

fn widget(name: &str) -> Value {
    acme("Widget", name, json!({"engine": {"image": IMAGE}, "workers": [{"image": "nginx:1"}]}))
}

fn run(args: &[&str], object: &Value) -> Output {
    mirrorgate(&[args, &SETTINGS].concat(), &serde_saphyr::to_string(object).unwrap())
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn one_is_rewritten_on_the_api_server_found_by_audit_and_moved_by_repoint() {
    let cluster = Cluster::new();
    // The declaration names no version.
    cluster.define_other("acme.example", "v2beta1", "Widget", true);
    let widget = |name| with(widget(name), json!({"apiVersion": "acme.example/v2beta1"}));
    let older = with(widget("older"), json!({"settings": {"web": {"image": IMAGE}}}));
    cluster.put_all(&[older.clone(), red_hat_catalog(22)]);
    let server = cluster.install(config());

    let born = cluster.apply(&widget("new"), &["--server-side"]).exits(0).json();
    assert_eq!(born["spec"]["engine"]["image"], mirrored("acme/engine:1"));
    assert_eq!(born["spec"]["workers"][0]["image"], "nginx:1");
    let again = cluster.apply(&widget("new"), &["--server-side"]).exits(0).json();
    assert_eq!(again["metadata"]["resourceVersion"], born["metadata"]["resourceVersion"]);
    assert!(server.metric("requests_total", &[r#"kind="widgets""#, "patched"]) >= 2.0);

    let outcomes = || {
        let results = cluster.mirrorgate(&["audit", "-n", "default", "-o", "json"]).exits(0).results();
        let of_older = results.iter().filter(|row| row["name"] == "older");
        Vec::from_iter(of_older.map(|row| format!("{} {}", text(&row["path"]), text(&row["outcome"]))))
    };
    assert_eq!(
        outcomes(),
        ["/spec/engine/image rewritten", "/settings/web/image rewritten", "/spec/workers/0/image deferred"]
    );
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out, &["repointed  Widget default/older"]);
    assert_eq!(
        outcomes(),
        ["/spec/engine/image unchanged", "/settings/web/image unchanged", "/spec/workers/0/image deferred"]
    );

    drop(server);
    assert_eq!(cluster.apply(&widget("unseen"), &[]).exits(0).json()["spec"]["engine"]["image"], IMAGE);
}

#[test]
fn each_admitted_one_gets_one_entry_that_fails_open() {
    let folder = Folder::new();
    let file = folder.write("config.yaml", with(config(), json!({"modes": {"runs": "off"}})).to_string());
    let printed = mirrorgate(&["manifests", "-c", &file, "-o", "json"], "").exits(0).json();
    let entries = list(&printed["items"]).iter().flat_map(|item| list(&item["webhooks"]));
    let keys = Vec::from_iter(list(&config()["kinds"]).iter().map(|kind| text(&kind["key"]).to_lowercase()));
    let is_declared = |entry: &&Value| keys.iter().any(|key| text(&entry["name"]).starts_with(key));
    let declared = entries.filter(is_declared).map(|entry| {
        let rule = &entry["rules"][0];
        let parts =
            [&entry["name"], &entry["clientConfig"]["service"]["path"], &entry["failurePolicy"], &rule["scope"]];
        format!("{} {}/{}", parts.map(text).join(" "), text(&rule["apiGroups"][0]), text(&rule["resources"][0]))
    });
    assert_eq!(
        Vec::from_iter(declared),
        [
            "widgets.mirrorgate.io /mutate Ignore Namespaced acme.example/widgets",
            "gadgets.mirrorgate.io /mutate Ignore Cluster acme.example/gadgets",
            "helmrepositories.mirrorgate.io /mutate Ignore Namespaced source.toolkit.fluxcd.io/helmrepositories",
        ]
    );
    let installed = list(&printed["items"]).iter().find(|item| item["kind"] == "ConfigMap").unwrap();
    assert_eq!(documents(text(&installed["data"]["config.yaml"]))[0]["kinds"], config()["kinds"]);
}

#[test]
fn they_come_and_go_with_a_reload_and_have_a_mode() {
    let server = server(&json!({"mirror": ROOT}));
    let engine = || server.create(&widget("w"))["spec"]["engine"]["image"].take();
    assert_eq!(engine(), IMAGE);
    server.folder.write("config.yaml", config().to_string());
    eventually("the kind is known", || engine() == mirrored("acme/engine:1"));

    let gadget = annotated(object("acme.example/v1", "Gadget", "", "g", Value::Null), "acme.example/image", IMAGE);
    let (stored, warnings) = server.admit(&review(&gadget)).unwrap();
    assert!(stored == gadget && warnings.contains("would rewrite"), "{warnings}");

    server.folder.write("config.yaml", json!({"mirror": ROOT}).to_string());
    eventually("the kind is gone", || engine() == IMAGE);
}

#[test]
fn one_that_is_not_admitted_is_reported_and_fixed_only_in_git() {
    let blueprint = acme("Blueprint", "b", json!({"base": IMAGE, "source": "https://github.com/other/a"}));
    assert_eq!(server(&config()).create(&blueprint), blueprint);
    let results = run(&["check", "-", "-o", "json"], &blueprint).exits(0).results();
    let rows = Vec::from_iter(results.iter().map(|row| ["outcome", "code", "to"].map(|key| text(&row[key]))));
    let to = mirrored("acme/engine:1");
    assert_eq!(rows, [["uncovered", "outside-image", &to], ["uncovered", "repository-unmapped", ""]]);
    let rewritten = run(&["rewrite", "-"], &blueprint).exits(0);
    assert_eq!(documents(&rewritten.out), [with(blueprint, json!({"spec": {"base": to}}))]);
    assert_has(rewritten.err, &["1 reference in 1 file", "1 uncovered"]);
}

#[test]
fn an_immutable_one_keeps_what_is_stored_whatever_is_sent_again() {
    let spec = json!({"images": [IMAGE, mirrored("acme/engine:1")], "catalog": "redhat-operators"});
    let (sent, first) = (acme("Run", "r", spec), server(&config()));
    let stored = first.create(&sent);
    let images = [mirrored("acme/engine:1"), mirrored("acme/engine:1")];
    assert_eq!(stored["spec"], json!({"images": images, "catalog": RED_HAT, "catalogNamespace": MARKETPLACE}));

    let moved = server(&with(config(), json!({"mirror": "new.example/m", "previousMirrors": [ROOT]})));
    let unannotated = with(stored.clone(), json!({"metadata": {"annotations": null}}));
    let spec_after =
        |server: &Server, old: &Value, new: &Value| server.admit(&update(old, new)).unwrap().0["spec"].take();
    assert_eq!(spec_after(&moved, &stored, &sent), stored["spec"], "the rules have changed");
    assert_eq!(spec_after(&moved, &stored, &stored), stored["spec"], "nothing new is sent");
    assert_eq!(spec_after(&first, &unannotated, &sent), stored["spec"], "the annotation is lost");
    assert_eq!(spec_after(&first, &sent, &sent), sent["spec"], "it is older than the webhook");
    let changed = with(stored.clone(), json!({"spec": {"images": ["quay.io/acme/other:1"]}}));
    assert_eq!(spec_after(&first, &stored, &changed), changed["spec"], "the change is its validator's to refuse");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replica_that_has_lost_the_declaration_undoes_no_rewrite() {
    let operator = json!({"catalog": "redhat-operators", "catalogNamespace": "olm"});
    let sent = with(widget("w"), json!({"settings": {"web": {"image": IMAGE}}, "spec": {"operator": operator}}));
    let stored = server(&config()).create(&sent);
    assert_eq!(stored["spec"]["operator"], json!({"catalog": RED_HAT, "catalogNamespace": MARKETPLACE}));
    let cluster = Cluster::bare(&[]);
    cluster.prepare(&config());
    let replica = cluster.replica(&with(config(), json!({"miror": 1})), &[]).ready();
    assert_eq!(replica.admit(&update(&stored, &sent)).unwrap().0, stored);
    assert_eq!(replica.create(&sent), sent);
}

#[test]
fn a_declared_field_of_a_known_template_is_reported_once() {
    let field = json!({"path": "spec.template.spec.containers[*].image", "holds": "image"});
    let kind = json!({"key": "deployments", "group": "apps", "kind": "Deployment", "plural": "deployments", "fields": [field]});
    let folder = Folder::new();
    let file = folder.write("config.yaml", json!({"mirror": ROOT, "kinds": [kind]}).to_string());
    let results =
        mirrorgate(&["check", "-", "-c", &file, "-o", "json"], &deployment("d", &[IMAGE]).to_string()).results();
    assert_eq!(Vec::from_iter(results.iter().map(|row| &row["outcome"])), ["rewritten"]);
}

#[test]
fn an_image_after_a_prefix_is_looked_for_in_the_image_set() {
    let sent = acme("Widget", "w", json!({"plugins": [{"url": format!("oci://{IMAGE}")}]}));
    let report = run(&["check", "-", "--imageset", "examples/imageset.yaml"], &sent).exits(1);
    assert_has(report.out, &[&format!("name: {IMAGE}")]);
}

#[test]
fn the_image_set_is_not_said_to_hold_what_a_field_does_not_name_in_full() {
    let untagged = acme("Widget", "w", json!({"plugins": [{"url": "oci://quay.io/acme/engine"}]}));
    let charts =
        object("source.toolkit.fluxcd.io/v1", "HelmRepository", "default", "h", json!({"url": "oci://quay.io/acme"}));
    for sent in [untagged, charts] {
        let results = run(&["check", "-", "-o", "json", "--imageset", "examples/imageset.yaml"], &sent).results();
        assert_has(&results[0]["imageset"], &["unknown"]);
    }
}

#[test]
fn a_bad_declaration_is_refused_with_its_line_and_a_remedy() {
    const GOOD: [&str; 8] = [
        "kinds:",
        "  - key: widgets",
        "    group: acme.example",
        "    kind: Widget",
        "    plural: widgets",
        "    fields:",
        "      - {path: spec.a, holds: image}",
        "      - {path: spec.b, holds: git}",
    ];
    let explain = |changes: &[(usize, &str)]| {
        let (mut lines, folder) = (GOOD.map(str::to_owned), Folder::new());
        for (line, new) in changes {
            let indent = GOOD[line - 1].find(|c: char| !matches!(c, ' ' | '-')).unwrap();
            lines[line - 1] = [&GOOD[line - 1][..indent], new].concat();
        }
        mirrorgate(&["explain", "nginx", "-c", &folder.write("config.yaml", lines.join("\n"))], "")
    };
    explain(&[(5, "plural: widgets\n    admit: no\n    immutable: yes")]).exits(0);
    let cases: &[(&[(usize, &str)], &str)] = &[
        (&[(3, "group: ''"), (4, "kind: Secret")], "must never see them"),
        (&[(3, "group: ''"), (5, "plural: secrets")], "must never see them"),
        (&[(3, "group: '*'")], "would send everything"),
        (&[(4, "kind: '*'")], "would send everything"),
        (&[(5, "plural: '*/*'")], "would send everything"),
        (&[(5, "plural: widgets/status")], "such as widgets"),
        (&[(5, "plural: Widgets")], "such as widgets"),
        (&[(3, "group: acme.example/v1")], "with no version"),
        (&[(3, "group: v1")], "for the core group"),
        (&[(4, "kind: widget")], "such as Widget"),
        (&[(2, "key: my widgets")], "letters, digits and dashes"),
        (&[(2, "key: appprojects")], "is taken"),
        (&[(2, "key: configMaps")], "is taken"),
        (&[(2, "key: config")], "is taken"),
        (&[(3, "group: argoproj.io"), (4, "kind: Application")], "is built in, under the key applications"),
        (&[(3, "group: argoproj.io"), (5, "plural: applications")], "is built in, under the key applications"),
        (&[(8, "{path: spec.b[*].c, holds: git}")], "put quotes around"),
        (&[(5, "plurals: widgets")], "unknown key `plurals`"),
        (&[(5, "traits: {failsClosed: true}")], "unknown key `traits`"),
        (&[(8, "{path: spec.b, holds: helm}")], "expected one of `image`"),
        (&[(8, "{path: 'spec.b.*', holds: catalog, beside: {namespace: ns}}")], "take it out of beside"),
        (
            &[
                (7, "{path: spec.a, holds: catalog, beside: {namespace: ns}}"),
                (8, "{path: spec.b, holds: catalog, beside: {namespace: ns}}"),
            ],
            "take it out of beside",
        ),
        (&[(8, "{path: spec.b}")], "missing key `holds`"),
        (&[(8, "{path: spec.a, holds: git}")], "declared twice"),
        (&[(8, "{path: 'spec.b[0]', holds: git}")], "write [*] for each item"),
        (&[(8, "{path: /spec/b, holds: git}")], "join keys by dots"),
        (&[(8, "{path: '*.image', holds: image}")], "every part of the object"),
        (&[(8, "{path: status.image, holds: image}")], "name a field under spec"),
        (&[(8, "{path: metadata.name, holds: image}")], "only an annotation"),
        (&[(8, "{path: 'metadata.annotations.*', holds: image}")], "only an annotation"),
        (&[(8, "{path: spec.b, holds: git, prefix: 'oci://'}")], "holds an image; remove it"),
        (&[(8, "{path: spec.b, holds: git, beside: {namespace: ns}}")], "holds a catalog; remove it"),
        (&[(8, "{path: spec.b, holds: chart, registryPrefix: 'https://'}")], "correct it"),
    ];
    for (changes, remedy) in cases {
        let line = changes.last().unwrap().0;
        assert_has(explain(changes).exits(2).err, &[&format!("config.yaml:{line}: "), remedy]);
    }
    let unknown_mode = explain(&[(1, "modes: {widget: audit}\nkinds:")]).exits(2).err;
    assert_has(unknown_mode, &["config.yaml:1: ", "unknown key `widget`", "`widgets`"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn doctor_and_audit_name_a_kind_that_the_webhook_would_never_be_called_for() {
    let cluster = Cluster::bare(&[]);
    let mut webhooks = cluster.prepare(&config());
    cluster.put_all(&webhooks);
    let verdict = || {
        let report = cluster.mirrorgate(&["doctor", "-o", "json"]).json();
        let check = list(&report["checks"]).iter().find(|check| check["check"] == "kinds-served").unwrap().clone();
        format!("{}: {}", text(&check["status"]), text(&check["message"]))
    };
    assert_has(verdict(), &["warn: ", "the declared kind widgets"]);
    assert_has(cluster.mirrorgate(&["audit"]).err, &["does not serve the declared kind widgets"]);

    cluster.define_other("argoproj.io", "v1", "Application", true);
    assert_has(verdict(), &["fail: ", "not called for applications, which are served at v1"]);
    // The API server still converts to a version that the CRD has, even if it does not serve it.
    let definition = crds::schemaless_at("argoproj.io", "v1", "Application", true);
    let served = &definition["spec"]["versions"][0];
    let retired = with(served.clone(), json!({"name": "v1alpha1", "served": false, "storage": false}));
    cluster.put(&with(definition.clone(), json!({"spec": {"versions": [served, retired]}})));
    assert_has(verdict(), &["warn: "]);
    cluster.put(&definition);
    for entry in webhooks[0]["webhooks"].as_array_mut().unwrap() {
        entry["rules"][0]["apiVersions"] = json!(["v1"]);
    }
    cluster.put_all(&webhooks);
    assert_has(verdict(), &["warn: "]);

    cluster.define_other("acme.example", "v1", "Widget", false);
    let misdeclared = "widgets with kind Widget and scope Cluster";
    assert_has(verdict(), &["fail: ", misdeclared]);
    assert_has(cluster.mirrorgate(&["audit", "-n", "default"]).exits(2).err, &[misdeclared]);
    assert_has(cluster.mirrorgate(&["repoint"]).exits(1).err, &[misdeclared]);

    // The declaration is mended, but its entry is not.
    let mut mended = config();
    mended["kinds"][0]["scope"] = "Cluster".into();
    let report = cluster.mirrorgate(&["doctor", "-c", &cluster.folder.write("mended.yaml", mended.to_string())]);
    assert_has(report.exits(1).out, &["widgets.mirrorgate.io is for another resource or scope"]);
}
