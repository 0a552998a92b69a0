//! What a report finds beyond the declared fields, and the advice that it gives. These tests need a command's output;
//! those that need only the findings are in src/commands/rule_tests.

mod containers;
mod dockerfiles;
mod split_images;
mod unknowns;
mod urls;

use crate::support::objects::*;
use crate::support::*;

const IMAGE: &str = "quay.io/a/b:1";

/// `settings` are merged into a configuration that maps every image, GitHub, and one chart repository.
fn run(args: &[&str], settings: Value, input: &Value) -> Output {
    let repositories = json!([
        {"source": "https://github.com", "mirror": "https://git.corp.example"},
        {"source": "https://charts.example", "mirror": mirrored("charts")},
    ]);
    let config = with(json!({"mirror": ROOT, "reachable": ["*.corp.example"], "repositories": repositories}), settings);
    let folder = Folder::new();
    let config = folder.write("config.yaml", config.to_string());
    mirrorgate(&[args, &["-", "-c", &config, "--from", "examples/cluster-resources"]].concat(), &input.to_string())
}

fn results_with(settings: Value, input: &Value) -> Vec<Value> {
    run(&["check", "-o", "json"], settings, input).results()
}

/// Each result as `outcome from to`, with `M` for the root.
fn advice_with(settings: Value, input: &Value) -> Vec<String> {
    let line = |row: &Value| ["outcome", "from", "to"].map(|key| text(&row[key])).join(" ").trim().replace(ROOT, "M");
    results_with(settings, input).iter().map(line).collect()
}

fn advice(input: &Value) -> Vec<String> {
    advice_with(json!({}), input)
}

fn codes(input: &Value) -> Vec<String> {
    results_with(json!({}), input).iter().map(|row| text(&row["code"]).into()).collect()
}

fn rewritten(input: &Value) -> Value {
    yaml(&run(&["rewrite"], json!({}), input).out)
}

/// The images that `--imageset` asks to add to an empty set.
fn needed_images(input: &Value) -> Vec<String> {
    let folder = Folder::new();
    let set = json!({"apiVersion": "mirror.openshift.io/v2alpha1", "kind": "ImageSetConfiguration", "mirror": {}});
    let report = run(&["check", "--imageset", &folder.write("set.yaml", set.to_string())], json!({}), input).out;
    report.lines().filter_map(|line| line.trim().strip_prefix("- name: ")).map(str::to_owned).collect()
}

/// The object with the `to` of each result in place of its `from`.
fn with_advice_taken(input: &Value) -> Value {
    let mut changed = input.clone();
    for row in results_with(json!({}), input) {
        let field = changed.pointer_mut(text(&row["path"])).unwrap();
        *field = text(field).replace(text(&row["from"]), text(&row["to"])).into();
    }
    changed
}

#[track_caller]
fn assert_advice_works(input: &Value) {
    let after = codes(&with_advice_taken(input));
    assert!(after.iter().all(|code| code == "already-mirrored"), "{input}: {after:?}");
}
