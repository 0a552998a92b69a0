//! Runs each case of tests/cases/kinds through the webhook, `check`, `rewrite` and `audit`, which all have to agree
//! with it. A new kind needs a file there, and no change here.

use std::collections::BTreeMap;

use crate::support::cases::*;
use crate::support::*;

const ORIGINAL: &str = "mirrorgate.io/original";

/// A case with its configuration and facts in files.
struct Trial<'a> {
    case: &'a Case,
    plural: String,
    folder: Folder,
}

impl Trial<'_> {
    fn new<'a>(file: &CaseFile, case: &'a Case) -> Trial<'a> {
        let folder = Folder::new();
        folder.write("config.yaml", config_of(file, case).to_string());
        for entry in std::fs::read_dir("examples/cluster-resources").unwrap().map(Result::unwrap) {
            folder.write(&format!("facts/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
        for (index, fact) in file.facts.iter().chain(&case.facts).enumerate() {
            folder.write(&format!("facts/added-{index}.json"), fact.to_string());
        }
        let plural = file.plural.clone().unwrap_or_else(|| crds::plural(text(&case.object["kind"])));
        Trial { case, plural, folder }
    }

    /// Gives the object as YAML on standard input.
    fn run(&self, args: &[&str]) -> Output {
        let settings = ["-c", &self.folder.path("config.yaml"), "--from", &self.folder.path("facts")];
        mirrorgate(&[args, &settings].concat(), &serde_saphyr::to_string(&self.case.object).unwrap())
    }
}

/// Runs every case, and names all that fail.
fn for_each_case(test: impl Fn(&Trial<'_>)) {
    let mut failed = Vec::new();
    for (key, file) in case_files() {
        for case in &file.cases {
            let title = format!("{FOLDER}/{key}.yaml: {}", case.name);
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&Trial::new(&file, case)))).is_err() {
                println!("That was {title}");
                failed.push(title);
            }
        }
    }
    assert!(failed.is_empty(), "these cases failed:\n{}", failed.join("\n"));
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
    for_each_case(|trial| {
        let output = trial.run(&["check", "-", "-o", "json"]);
        assert_results(&trial.case.results, &output.results());
        output.exits(trial.case.exit_status());
    });
}

#[test]
fn rewrite_makes_each_cases_edits_and_no_other() {
    for_each_case(|trial| {
        let output = trial.run(&["rewrite", "-"]).exits(trial.case.exit_status());
        assert_same_object(trial.case.object_after(&["rewritten", "deferred"]), documents(&output.out).remove(0));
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

#[test]
fn the_webhook_makes_each_cases_edits_and_no_other() {
    for_each_case(|Trial { case, folder, .. }| {
        let server = Server::spawn(command(), &folder.read("config.yaml"), &["--from", &folder.path("facts")], None);
        let server = server.ready();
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
        for row in case.results.iter().filter(|row| row.outcome == "rewritten" && !row.path.starts_with("/operation/"))
        {
            assert!(recorded.contains(row.to.as_ref().unwrap()), "{ORIGINAL} lacks {row:?}: {recorded:?}");
        }
    });
}

/// Stores the case's object, under a schemaless CRD if its kind is not served yet. Returns the object's path.
fn store(cluster: &Cluster, Trial { case, plural, .. }: &Trial<'_>) -> String {
    let (api_version, namespace) = (text(&case.object["apiVersion"]), case.object["metadata"]["namespace"].as_str());
    let scope = namespace.map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    let collection = format!("/{}/{api_version}{scope}/{plural}", if api_version == "v1" { "api" } else { "apis" });
    if let Some(name) = namespace {
        cluster.put(&objects::namespace(name));
    }
    if cluster.request("GET", &collection, None).status == 404 {
        let (group, version) = api_version.split_once('/').unwrap();
        cluster.define_as(group, version, text(&case.object["kind"]), plural, namespace.is_some());
    }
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
    for_each_case(|trial| {
        let path = store(&cluster, trial);
        let output = trial.run(&["audit", "-o", "json", "--kubeconfig", &cluster.folder.path("admin")]);
        cluster.request("DELETE", &path, None).accepted();
        let is_audited = trial.case.audited.unwrap_or(true);
        assert_results(if is_audited { &trial.case.results } else { &[] }, &output.results());
        output.exits(if is_audited { trial.case.exit_status() } else { 0 });
    });
}
