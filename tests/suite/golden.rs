//! Whole outputs, pinned in tests/golden. `MIRRORGATE_UPDATE_GOLDEN=1` writes the files instead of comparing.

use crate::support::*;

const UPDATE: &str = "MIRRORGATE_UPDATE_GOLDEN";
const OBJECTS: &str = "tests/golden/input/objects.yaml";
const SETTINGS: [&str; 4] = ["-c", "tests/golden/input/config.yaml", "--from", "examples/cluster-resources"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Compares each named output with its file, and reports every difference at once.
#[track_caller]
fn assert_golden(outputs: &[(&str, String)]) {
    let mut failures = Vec::new();
    for (name, actual) in outputs {
        let path = format!("tests/golden/{name}");
        if std::env::var(UPDATE).as_deref() == Ok("1") {
            std::fs::write(&path, actual).unwrap();
            continue;
        }
        match std::fs::read_to_string(&path) {
            Ok(pinned) if pinned == *actual => {}
            Ok(pinned) => failures.push(format!("{path} differs:\n{}", diffy::create_patch(&pinned, actual))),
            Err(error) => failures.push(format!("{path}: {error}:\n{}", diffy::create_patch("", actual))),
        }
    }
    assert!(failures.is_empty(), "{}\nIf that is meant, run again with {UPDATE}=1.", failures.join("\n"));
}

/// Only where the version is mirrorgate's: an input may hold the same number.
fn without_version(output: &str) -> String {
    ["mirrorgate:", "\"version\": \"", "app.kubernetes.io/version: "]
        .iter()
        .fold(output.into(), |text, before| text.replace(&format!("{before}{VERSION}"), &format!("{before}VERSION")))
}

fn check_as(format: &str) -> String {
    let output = mirrorgate(&[&["check", OBJECTS, "-o", format], &SETTINGS[..]].concat(), "").exits(1);
    assert_eq!(output.err, "");
    without_version(&output.out)
}

#[test]
fn check_prints_each_format_as_pinned() {
    assert_golden(&[
        ("check.txt", check_as("text")),
        ("check.json", check_as("json")),
        ("check.sarif", check_as("sarif")),
        ("check.junit.xml", check_as("junit")),
    ]);
}

#[test]
fn rewrite_prints_its_diff_and_what_it_left_as_pinned() {
    let output = mirrorgate(&[&["rewrite", OBJECTS, "--diff"], &SETTINGS[..]].concat(), "").exits(1);
    assert_golden(&[("rewrite.diff", output.out), ("rewrite.stderr.txt", output.err)]);
}

/// One session at a terminal: each command, what it printed, and its exit status.
fn explain_as(format: &str) -> String {
    let by_digest = format!("registry.redhat.io/ubi9/ubi@{DIGEST}");
    let release = format!("quay.io/openshift-release-dev/ocp-v4.0-art-dev@{DIGEST}");
    let questions: [&[&str]; 20] = [
        &["nginx:1.27"],
        &["ubi9:9.6"],
        &["ghcr.io/kyverno/kyverno:v1.15.0"],
        &[&by_digest, "-n", "openshift-logging"],
        &[&release],
        &[&release, "--runtime-class", "kata-cc"],
        &["old.corp.example/mirror/shop/api:1"],
        &["quay.example:443/mirror/shop/api:1"],
        &["registry.corp.example/shop/api:1"],
        &["quay.io/Shop/API:1", "--type", "image"],
        &["redhat-operators"],
        &["community-operators"],
        &["partner-operators", "--type", "catalog"],
        &[RED_HAT, "--type", "catalog"],
        &["quay.io/validatedpatterns", "--chart", "acm"],
        &["https://charts.validatedpatterns.io", "--chart", "clustergroup"],
        &["oci://ghcr.io/shop/charts/web"],
        &["git@github.com:validatedpatterns/shop.git"],
        &["https://git.corp.example/shop/web.git"],
        &["https://gitlab.com/shop/values.git"],
    ];
    let answers = questions.map(|question| {
        let output = mirrorgate(&[&["explain", "-o", format], question, &SETTINGS[..]].concat(), "");
        assert_eq!(output.err, "", "{question:?}");
        format!("$ mirrorgate explain {}\n{}exit {}\n", question.join(" "), output.out, output.code)
    });
    answers.join("\n")
}

#[test]
fn explain_prints_its_steps_as_pinned() {
    assert_golden(&[("explain.txt", explain_as("text")), ("explain.json.txt", explain_as("json"))]);
}

/// The default installation, which `install::generated` keeps up to date.
const BASE: &str = "manifests/kustomize/mirrorgate.yaml";

fn manifests(flags: &[&str]) -> String {
    mirrorgate(&[&["manifests"], flags].concat(), "").exits(0).out
}

/// The objects with their keys sorted, since the order has no meaning. The embedded configuration is parsed for that
/// too.
fn canonical(yaml: &str) -> String {
    let mut sorted = String::new();
    for mut object in documents(yaml) {
        if let Some(config) = object.pointer_mut("/data/config.yaml") {
            *config = documents(text(config)).remove(0);
        }
        object.sort_all_objects();
        sorted += &format!("---\n{}", serde_saphyr::to_string(&object).unwrap());
    }
    without_version(&sorted)
}

/// How the output with these flags differs from the base. The two together pin every line of it.
fn diff_from_base(flags: &[&str]) -> String {
    let base = canonical(&std::fs::read_to_string(BASE).unwrap());
    let printed = canonical(&manifests(flags));
    diffy::DiffOptions::new().set_context_len(2).create_patch(&base, &printed).to_string()
}

#[test]
fn manifests_prints_the_kustomize_base_by_default() {
    let base = std::fs::read_to_string(BASE).unwrap();
    let (_notice, base) = base.split_once('\n').unwrap();
    let printed = manifests(&["--image", &format!("mirrorgate:{VERSION}")]);
    assert!(printed == base, "{BASE} differs:\n{}", diffy::create_patch(base, &printed));
}

#[test]
fn manifests_prints_each_install_as_pinned() {
    let audit = ["--mirror", ROOT, "--mode", "audit", "--tls", "service-ca", "--monitoring"];
    let strict = ["-c", "tests/golden/input/strict.yaml", "--tls", "cert-manager", "--network-policy"];
    assert_golden(&[
        ("manifests-mirror.diff", diff_from_base(&["--mirror", ROOT])),
        ("manifests-audit.diff", diff_from_base(&audit)),
        ("manifests-strict.diff", diff_from_base(&strict)),
        ("manifests-modes.diff", diff_from_base(&["-c", "tests/golden/input/modes.yaml"])),
    ]);
}
