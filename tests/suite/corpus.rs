//! Other projects' manifests, read in place from MIRRORGATE_TEST_CORPUS.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::objects::*;
use crate::support::*;

fn corpus(path: &str) -> String {
    format!("{}/{path}", std::env::var("MIRRORGATE_TEST_CORPUS").expect("MIRRORGATE_TEST_CORPUS is not set"))
}

/// As kubectl reads them; a file that it refuses has none.
fn objects_in(path: &str) -> Vec<Value> {
    let args = ["label", "--local", "-o", "json", "-f", path, "unused-"];
    let printed = execute(Command::new("kubectl").args(args), b"").out;
    serde_json::Deserializer::from_str(&printed).into_iter().map(Result::unwrap).collect()
}

fn with_namespace(cluster: &Cluster, object: Value) -> Value {
    let name = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default").to_owned();
    let reply = cluster.request("POST", "/api/v1/namespaces", Some(&namespace(&name)));
    // Many objects share a namespace, and some name a placeholder.
    assert!(matches!(reply.status, 201 | 409 | 422), "{name}: {}", reply.body);
    within(&name, object)
}

#[test]
#[ignore = "needs the corpus; scripts/test runs it"]
fn rewrite_twice_equals_rewrite_once_and_leaves_nothing_to_do() {
    let folder = Folder::new();
    execute(Command::new("cp").args(["-rL", "--no-preserve=mode", &corpus("manifests"), &folder.path("copy")]), b"")
        .exits(0);
    let run = |args: &[&str]| mirrorgate(&[args, &[&folder.path("copy")], &EXAMPLES[..]].concat(), "");
    let before = run(&["check", "-o", "json"]).exits(1).json()["summary"].take();
    let fixable = before["rewritten"].as_u64().unwrap() + before["deferred"].as_u64().unwrap();
    assert!(fixable > 300, "{before}");
    assert_has(run(&["rewrite", "--in-place"]).err, &[&format!("{fixable} references"), "0 left"]);
    assert_eq!(run(&["rewrite", "--diff"]).out, "");
    let after = run(&["check", "-o", "json"]).exits(1).json()["summary"].take();
    assert_eq!([&after["rewritten"], &after["deferred"], &after["denied"]], [&json!(0), &json!(0), &before["denied"]]);
}

#[test]
#[ignore = "needs the corpus; scripts/test runs it"]
fn check_agrees_with_a_server_side_dry_run() {
    let cluster = Cluster::new();
    cluster.kubectl(&["create", "--validate=false", "-f", "examples/cluster-resources"], "").exits(0);
    let _server = cluster.install_example();
    let is_compared = |object: &Value, kind| object["kind"] == kind;
    let found = mirrorgate(&[&["check", &corpus("manifests"), "-o", "json"], &EXAMPLES[..]].concat(), "").results();
    let found =
        found.iter().filter(|row| ["Pod", "Subscription", "Application"].iter().any(|kind| is_compared(row, *kind)));
    let (mut accepted, mut rejected, mut invalid) = (0, 0, 0);
    for file in found.map(|row| text(&row["file"])).collect::<BTreeSet<_>>() {
        let groups =
            [("v1", "Pod"), ("operators.coreos.com/v1alpha1", "Subscription"), ("argoproj.io/v1alpha1", "Application")];
        let own = |object: &Value| {
            groups.iter().any(|(version, kind)| object["apiVersion"] == *version && is_compared(object, kind))
        };
        for sent in objects_in(file).into_iter().filter(own).map(|object| with_namespace(&cluster, object)) {
            let (reply, rows) = (cluster.dry_run(&sent), check(&sent.to_string(), &[]).results());
            let is_denied = rows.iter().any(|row| row["outcome"] == "denied");
            if text(&reply.body["message"]).contains("mirrorgate.io\" denied") {
                assert!(is_denied, "{file}: {}", reply.body["message"]);
                rejected += 1;
            } else if reply.status == 201 {
                assert!(!is_denied, "{file}");
                let rewritten =
                    documents(&mirrorgate(&[&["rewrite", "-"], &EXAMPLES[..]].concat(), &sent.to_string()).out)
                        .remove(0);
                for row in &rows {
                    let path = text(&row["path"]);
                    assert_eq!(reply.body.pointer(path), rewritten.pointer(path), "{file} {path}");
                    assert!(
                        row["outcome"] != "rewritten"
                            || text(reply.body.pointer(path).unwrap()).contains(text(&row["to"]))
                    );
                }
                let originals =
                    text(&reply.body["metadata"]["annotations"]["mirrorgate.io/original"]).matches("\"from\"").count();
                assert_eq!(originals, rows.iter().filter(|row| row["outcome"] == "rewritten").count(), "{file}");
                accepted += 1;
            } else {
                // Only a fault of the object itself may keep it out of the comparison.
                let exempt = cluster.dry_run(&labelled(sent, "mirrorgate.io/mode", "off"));
                assert!((400..500).contains(&reply.status), "{file}: {} {}", reply.status, reply.body);
                assert_eq!(exempt.status, reply.status, "{file} is refused only once rewritten: {}", reply.body);
                invalid += 1;
            }
        }
    }
    println!("{accepted} accepted and {rejected} rejected objects agree; the API server refuses {invalid} by itself");
    assert!(accepted > 100 && rejected > 0);
}

#[test]
#[ignore = "needs the corpus; scripts/test runs it"]
fn a_whole_pattern_install_points_inside_the_gap() {
    let cluster = Cluster::new();
    let indexes = ["redhat-operator", "certified-operator", "community-operator"];
    cluster.put_all(
        &indexes.map(|index| {
            catalog(&format!("cs-{index}-index-v4-22"), &mirrored(&format!("redhat/{index}-index:v4.22")))
        }),
    );
    let repositories = json!([
        {"source": "https://github.com", "mirror": "https://git.corp.example/github"},
        {"source": "https://charts.validatedpatterns.io", "mirror": mirrored("validatedpatterns")},
        {"source": "quay.io/validatedpatterns", "mirror": mirrored("validatedpatterns")},
        {"source": "https://kyverno.github.io/kyverno", "mirror": mirrored("kyverno/charts")},
    ]);
    let _server = cluster.install(json!({"mirror": ROOT, "repositories": repositories}));
    let files = [
        "pattern-install-chart/coco.yaml",
        "coco-pattern/clustergroup-baremetal-connected.yaml",
        "acm-chart/acm-hub-mce-source.yaml",
    ];
    let mut pending: Vec<Value> =
        files.iter().rev().flat_map(|file| objects_in(&corpus(&format!("manifests/{file}")))).collect();
    while let Some(object) = pending.pop() {
        let (spec, metadata) = (&object["spec"], &object["metadata"]);
        let pod_from = |template: &Value| json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]});
        // Stands in for the controllers that turn one object into the next.
        match text(&object["kind"]) {
            "Job" | "Deployment" => pending.push(pod_from(&spec["template"])),
            "CronJob" => pending.push(pod_from(&spec["jobTemplate"]["spec"]["template"])),
            "MultiClusterHub" => {
                let wanted =
                    text(&metadata["annotations"]["installer.open-cluster-management.io/mce-subscription-spec"]);
                pending.push(with(
                    subscription("multicluster-engine", ""),
                    json!({"spec": serde_json::from_str::<Value>(wanted).unwrap()}),
                ));
            }
            "Subscription" | "Application" | "AppProject" | "Pattern" | "Pod" | "ConfigMap" => {
                drop(cluster.put(&with_namespace(&cluster, object)))
            }
            _ => {}
        }
    }
    let rows = cluster.mirrorgate(&["audit", "-o", "json"]).exits(0).results();
    for kind in ["Subscription", "Application", "Pattern", "Pod", "ConfigMap"] {
        assert!(rows.iter().any(|row| row["kind"] == kind), "no {kind} was replayed");
    }
    // These Jobs were rendered with the public URL in a script. A real install renders them from the fixed Pattern.
    let is_script =
        |row: &&Value| row["kind"] == "Pod" && row["type"] == "git" && text(&row["path"]).contains("/command/");
    // Intel's attestation service is no repository, and has no mirror.
    let is_service = |row: &&Value| text(&row["from"]).starts_with("https://api.trustedservices.intel.com/");
    let outside: Vec<String> = rows
        .iter()
        .filter(|row| row["outcome"] != "unchanged" && !is_script(row) && !is_service(row))
        .map(Value::to_string)
        .collect();
    assert!(outside.is_empty(), "{}", outside.join("\n"));
}
