//! No value of a Secret reaches a report or a plan.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::repository::*;
use crate::support::objects::object;
use crate::support::*;

const TOKEN: &str = "S3cr3t-Value";

fn secret(data: Value) -> Value {
    let encoded = data.as_object().unwrap().iter().map(|(key, value)| (key.clone(), STANDARD.encode(text(value))));
    let metadata = json!({"name": "vars", "namespace": "shop"});
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": Value::from_iter(encoded)})
}

fn own_source() -> Value {
    json!({"kind": "GitRepository", "name": "flux-system"})
}

fn release(chart: Value, more: Value) -> Value {
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop", "web", with(json!({"chart": {"spec": chart}}), more))
}

/// Deploys these objects, with the Secret's values as variables.
fn with_variables(variables: Value, objects: &[Value]) -> Repository {
    let from = json!({"substituteFrom": [{"kind": "Secret", "name": "vars"}]});
    let spec = json!({"path": "app", "sourceRef": own_source(), "postBuild": from});
    let app = object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "shop", "app", spec);
    let repo = Repository::new();
    repo.write("flux.yaml", stream(&[app, secret(variables)])).write("app/all.yaml", stream(objects));
    repo
}

/// Returns the plan's summary.
#[track_caller]
fn assert_hidden(repo: &Repository, flags: &[&str]) -> Value {
    let plan = ["plan", ".", "--out", "../plan", "--mirror", ROOT, "--cluster-version", "4.22", "-ojson"];
    let plan = execute(repo.mirrorgate().args(plan).args(flags), b"");
    let mut shown = ["imageset.yaml", "config.yaml", "extras.sh", "steps.md"]
        .map(|it| repo.folder.read(&format!("plan/{it}")))
        .concat();
    for format in ["text", "json", "sarif", "junit", "html"] {
        let output = repo.render(&[flags, &["-o", format, "--imageset", "../plan/imageset.yaml"]].concat());
        shown += &(output.out + &output.err);
    }
    shown += &(plan.out.clone() + &plan.err);
    assert!(!shown.to_lowercase().contains("s3cr3t"), "{shown}");
    plan.json()
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_reference_that_a_variable_completes_is_masked_and_left_to_the_user() {
    let source = |kind: &str, url: &str| object("source.toolkit.fluxcd.io/v1", kind, "shop", "a", json!({"url": url}));
    let cases = [
        (source("HelmRepository", "https://dl.example/${T}/helm/"), "https://dl.example/***/helm/"),
        (source("HelmRepository", "https://${T,,}.dl.example"), "https://***.dl.example"),
        (source("GitRepository", "https://github.com/${T:0:8}/a.git"), "https://github.com/***/a.git"),
        (objects::pod("p", &["quay.io/acme/web:${T}"]), "quay.io/acme/web:***"),
    ];
    for (object, masked) in cases {
        let plan = assert_hidden(&with_variables(json!({"T": TOKEN}), &[object]), &[]);
        assert_eq!((list(&plan["byHand"]).len(), &plan["byHand"][0]["from"]), (1, &json!(masked)), "{plan}");
    }
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_value_that_kustomize_copies_out_of_a_secret_is_masked() {
    let metadata = json!({"name": "a", "annotations": {"config.kubernetes.io/local-config": "true"}});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"tag": TOKEN}});
    let target = json!({"select": {"kind": "Pod"}, "fieldPaths": ["spec.containers.0.image"], "options": {"delimiter": ":", "index": 1}});
    let replacement = json!({"source": {"kind": "Secret", "fieldPath": "stringData.tag"}, "targets": [target]});
    for entry in [replacement.clone(), json!({"path": "replacement.yaml"})] {
        let repo = Repository::new();
        repo.write("secret.yaml", &secret).write("pod.yaml", pod("web", "1")).write("replacement.yaml", &replacement);
        repo.write("kustomization.yaml", json!({"resources": ["secret.yaml", "pod.yaml"], "replacements": [entry]}));
        assert_eq!(assert_hidden(&repo, &[])["byHand"][0]["from"], "quay.io/acme/web:***");
    }
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn a_value_stays_masked_in_what_is_rendered_from_it() {
    let url = json!({"url": "https://dl.example/${T}"});
    let repository = object("source.toolkit.fluxcd.io/v1", "HelmRepository", "shop", "vendor", url);
    let chart = json!({"chart": "web", "sourceRef": {"kind": "HelmRepository", "name": "vendor"}});
    let repo = with_variables(json!({"T": TOKEN}), &[repository]);
    repo.write("release.yaml", release(chart, json!({}))).chart("../charts/web", "1.0.0", "1");
    assert_has(&assert_hidden(&repo, &[])["unresolved"], &["https://dl.example/***"]);
    let plan = assert_hidden(&repo, &["--repo", &format!("https://dl.example/{TOKEN}=../charts")]);
    assert_eq!(plan["images"], json!(["quay.io/acme/web:1"]));

    let chart = json!({"chart": "web", "sourceRef": own_source()});
    let repo = with_variables(json!({"T": TOKEN}), &[release(chart, json!({"values": {"tag": "${T}"}}))]);
    repo.chart("web", "1.0.0", "{{ .Values.tag | lower }}");
    assert_has(&assert_hidden(&repo, &[])["byHand"], &["quay.io/acme/web:***"]);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn a_value_hides_no_image_that_it_had_no_part_in() {
    let mut database = objects::pod("p", &["quay.io/acme/postgres:16"]);
    database["spec"]["containers"][0]["env"] = json!([{"name": "USER", "value": "${USER}"}]);
    with_variables(json!({"USER": "postgres"}), &[database]).render(&[]).deploys(&["postgres:16"]);

    let repo = Repository::new();
    let values = json!({"values.yaml": format!("user: postgres\nregistry: quay.io\ntag: {TOKEN}")});
    let from = json!({"valuesFrom": [{"kind": "Secret", "name": "vars"}]});
    repo.write(
        "flux.yaml",
        stream(&[secret(values), release(json!({"chart": "postgres", "sourceRef": own_source()}), from)]),
    );
    repo.chart("postgres", "1.0.0", "{{ .Values.tag }}").chart("other", "1.0.0", "1");
    let plan = assert_hidden(&repo, &[]);
    assert_eq!(plan["images"], json!(["quay.io/acme/other:1"]));
    assert_eq!(plan["byHand"][0]["from"], "***/acme/postgres:***");
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn a_renderers_error_quotes_no_value() {
    let secret =
        |value: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData:\n  p: {value}\n");
    let repo = Repository::new();
    for (index, value) in ["*s3cr3t", "!!int s3cr3t", "{[s3cr3t]: a}"].into_iter().enumerate() {
        repo.write(&format!("k{index}/kustomization.yaml"), "resources: [secret.txt]");
        repo.write(&format!("k{index}/secret.txt"), secret(value));
        repo.chart(&format!("c{index}"), "1.0.0", "1").write(&format!("c{index}/templates/secret.yaml"), secret(value));
    }
    repo.write("latin/kustomization.yaml", "secretGenerator: [{name: a, envs: [a.env]}]");
    repo.folder.write("repo/latin/a.env", b"A=s3cr3t\xe9\n");
    let source = json!({"kind": "Secret", "fieldPath": "stringData.p", "options": {"delimiter": ":", "index": 3}});
    let replacement = json!({"source": source, "targets": [{"select": {"kind": "Secret"}}]});
    repo.write("cut/kustomization.yaml", json!({"resources": ["secret.yaml"], "replacements": [replacement]}));
    repo.write("cut/secret.yaml", secret("s3cr3t"));
    let unresolved = assert_hidden(&repo, &[])["unresolved"].to_string();
    assert_has(&unresolved, &["starts with *", "is not UTF-8", "cannot decode", "invalid map key", "out of bounds"]);
    assert!(!unresolved.contains("115 51 99"), "{unresolved}");
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn no_part_of_a_secret_that_is_a_whole_reference_is_shown() {
    for image in ["quay.io/s3cr3t/web:1", "s3cr3t.vendor.example/shop/web:1"] {
        assert_hidden(&with_variables(json!({"T": image}), &[objects::pod("p", &["${T}"])]), &[]);
    }
}
