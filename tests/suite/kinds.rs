//! Runs each case of tests/cases/kinds through the webhook, `check`, `rewrite` and `audit`, which all have to agree
//! with it. A new kind needs a file there, and no change here.

mod batches;

use std::collections::BTreeMap;

use batches::{Batch, Trial, for_each_batch};

use crate::support::cases::*;
use crate::support::*;

const ORIGINAL: &str = "mirrorgate.io/original";

/// The results of a report that are about one case.
fn results_of(trial: &Trial<'_>, results: &[Value]) -> Vec<Value> {
    results.iter().filter(|result| trial.is_subject_of(result)).cloned().collect()
}

#[track_caller]
fn assert_each_is_of_a_case(batch: &Batch<'_>, results: &[Value]) {
    for result in results {
        assert!(batch.trials.iter().any(|trial| trial.is_subject_of(result)), "this is about no case: {result}");
    }
}

#[track_caller]
fn assert_same(expected: &str, actual: &str) {
    assert!(expected == actual, "- is expected, + is what happened:\n{}", diffy::create_patch(expected, actual));
}

#[track_caller]
fn assert_same_object(expected: Value, actual: Value) {
    let [expected, actual] = [expected, actual].map(|mut object| {
        object.sort_all_objects();
        format!("{object:#}\n")
    });
    assert_same(&expected, &actual);
}

/// In any order.
#[track_caller]
fn assert_results(expected: &[Row], results: &[Value]) {
    let actual = results.iter().map(|result| {
        let field = |name: &str| result[name].as_str().map(str::to_owned);
        let [path, code, outcome] = ["path", "code", "outcome"].map(|name| field(name).unwrap());
        Row { path, inner_path: field("innerPath"), code, outcome, to: field("to"), edited: None }
    });
    let [expected, actual] = [expected.to_vec(), actual.collect()].map(|mut rows| {
        rows.iter_mut().for_each(|row| row.edited = None);
        rows.sort();
        rows.iter().map(|row| format!("{row:?}\n")).collect::<String>()
    });
    assert_same(&expected, &actual);
}

/// The names under `properties`, through references and alternatives.
fn property_names(root: &Value, schema: &Value) -> Vec<String> {
    let referred = schema["$ref"].as_str().map(|reference| root.pointer(reference.trim_start_matches('#')).unwrap());
    let alternatives = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| list(&schema[key]));
    let inherited = referred.into_iter().chain(alternatives).flat_map(|part| property_names(root, part));
    schema["properties"].as_object().into_iter().flat_map(|map| map.keys().cloned()).chain(inherited).collect()
}

#[test]
fn every_kind_has_a_case_that_points_outside() {
    let (schema, files) = (mirrorgate(&["schema"], "").exits(0).json(), case_files());
    let keys = property_names(&schema, &schema["properties"]["modes"]);
    assert!(keys.iter().any(|key| key == "pods"), "the schema lists no kinds under modes: {keys:?}");
    for key in keys {
        assert!(files.contains_key(&key), "the kind {key} has no cases; write {FOLDER}/{key}.yaml");
    }
    let entries = mirrorgate(&["manifests", "--mirror", ROOT], "").exits(0).out;
    for (key, file) in files {
        let has = |outcome| file.cases.iter().any(|case| case.has(outcome));
        let is_admitted = entries.contains(&format!("{}.mirrorgate.io", key.to_lowercase()));
        assert!(has("rewritten") || !is_admitted, "{FOLDER}/{key}.yaml rewrites nothing");
        assert!(has("rewritten") || has("deferred") || has("uncovered"), "{FOLDER}/{key}.yaml finds nothing");
    }
}

#[test]
fn check_gives_each_case_its_results() {
    for_each_batch(|batch| {
        let output = batch.run(&["check", "-", "-o", "json"]);
        let results = output.results();
        batch.for_each(|_, trial| assert_results(&trial.case.results, &results_of(trial, &results)));
        assert_each_is_of_a_case(batch, &results);
        output.exits(batch.exit_status());
    });
}

#[test]
fn rewrite_makes_each_cases_edits_and_no_other() {
    for_each_batch(|batch| {
        let written = documents(&batch.run(&["rewrite", "-"]).exits(batch.exit_status()).out);
        assert_eq!(written.len(), batch.trials.len());
        batch.for_each(|index, trial| {
            assert_same_object(trial.case.object_after(&["rewritten", "deferred"]), written[index].clone());
        });
    });
}

/// Takes the annotation off, and returns the new values that it records.
fn take_recorded_values(object: &mut Value) -> Vec<String> {
    let metadata = object["metadata"].as_object_mut().unwrap();
    let Some(annotations) = metadata.get_mut("annotations").and_then(Value::as_object_mut) else { return Vec::new() };
    let Some(recorded) = annotations.remove(ORIGINAL) else { return Vec::new() };
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    let changes: BTreeMap<String, Value> = serde_json::from_str(text(&recorded)).unwrap();
    changes.values().map(|change| text(&change["to"]).to_owned()).collect()
}

fn assert_admitted_as_it_says(server: &Server, case: &Case) {
    let mutated = server.ask("/mutate", &review(&case.object));
    assert_eq!(mutated["allowed"], true, "only /validate may reject");
    let mut stored = patched(&case.object, &mutated);
    assert_eq!(patched(&stored, &server.ask("/mutate", &review(&stored))), stored, "a second pass changed it");
    let validated = server.ask("/validate", &review(&stored));
    assert_eq!(validated["allowed"], !case.has("denied"), "{validated}");

    let recorded = take_recorded_values(&mut stored);
    let mut expected = case.object_after(&["rewritten"]);
    case.webhook_writes.iter().for_each(|(pointer, value)| set(&mut expected, pointer, value.clone()));
    assert_same_object(expected, stored);
    assert_eq!(recorded.is_empty(), !case.has("rewritten"), "{ORIGINAL} records {recorded:?}");
    // An Application's operation does not last, so it is not recorded.
    for row in case.results.iter().filter(|row| row.outcome == "rewritten" && !row.path.starts_with("/operation/")) {
        assert!(recorded.contains(row.to.as_ref().unwrap()), "{ORIGINAL} lacks {row:?}: {recorded:?}");
    }
}

#[test]
fn the_webhook_makes_each_cases_edits_and_no_other() {
    for_each_batch(|batch| {
        let server = batch.serve();
        batch.for_each(|_, trial| assert_admitted_as_it_says(&server, trial.case));
    });
}

fn collection_of(Trial { case, plural, .. }: &Trial<'_>) -> String {
    let (api_version, namespace) = (text(&case.object["apiVersion"]), case.object["metadata"]["namespace"].as_str());
    let scope = namespace.map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    format!("/{}/{api_version}{scope}/{plural}", if api_version == "v1" { "api" } else { "apis" })
}

/// Makes the case's namespace, and a schemaless CRD if its kind is not served yet.
fn prepare(cluster: &Cluster, trial: &Trial<'_>) {
    let object = &trial.case.object;
    let namespace = object["metadata"]["namespace"].as_str();
    if let Some(name) = namespace {
        cluster.put(&objects::namespace(name));
    }
    if cluster.request("GET", &collection_of(trial), None).status == 404 {
        let (group, version) = text(&object["apiVersion"]).split_once('/').unwrap();
        cluster.define_as(group, version, text(&object["kind"]), &trial.plural, namespace.is_some());
    }
}

/// Returns the object's path.
fn store(cluster: &Cluster, trial: &Trial<'_>) -> String {
    let (case, collection) = (trial.case, collection_of(trial));
    // A Pod gets ephemeral containers only once it exists.
    let mut created = case.object.clone();
    let ephemeral = created.get_mut("spec").and_then(|spec| spec.as_object_mut()?.remove("ephemeralContainers"));
    cluster.request("POST", &collection, Some(&created)).accepted();
    let path = format!("{collection}/{}", text(&case.object["metadata"]["name"]));
    if let Some(containers) = ephemeral {
        let patch = json!({"spec": {"ephemeralContainers": containers}});
        cluster.request("merge", &format!("{path}/ephemeralcontainers"), Some(&patch)).accepted();
    }
    path
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn audit_gives_each_stored_case_its_results() {
    let cluster = Cluster::bare(&["--feature-gates=ImageVolume=true"]);
    // All first, since the API server holds each write of a kind that is under five seconds old for two.
    for_each_batch(|batch| batch.for_each(|_, trial| prepare(&cluster, trial)));
    for_each_batch(|batch| {
        let paths = Vec::from_iter(batch.trials.iter().map(|trial| store(&cluster, trial)));
        let output = batch.run(&["audit", "-o", "json", "--kubeconfig", &cluster.folder.path("admin")]);
        for path in paths {
            cluster.request("DELETE", &path, None).accepted();
        }
        let results = output.results();
        batch.for_each(|_, trial| {
            assert_results(if trial.is_audited() { &trial.case.results } else { &[] }, &results_of(trial, &results));
        });
        assert_each_is_of_a_case(batch, &results);
        output.exits(if batch.trials.iter().all(Trial::is_audited) { batch.exit_status() } else { 0 });
    });
}
