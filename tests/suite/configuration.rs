//! The configuration file, and what users have stored with a release.

use crate::support::objects::*;
use crate::support::*;

fn explain(config: &[u8], flags: &[&str]) -> Output {
    let folder = Folder::new();
    mirrorgate(&[&["explain", "nginx", "-o", "json", "-c", &folder.write("config.yaml", config)], flags].concat(), "")
}

#[test]
fn a_mistake_is_refused_with_file_line_and_cause() {
    for (line, cause) in [
        ("mirror: ''", "is empty"),
        ("mirror:", "is empty"),
        ("mirror: MIRROR_REGISTRY_HOST:8443", "placeholder"),
        ("mirror: __MIRROR_REGISTRY__", "placeholder"),
        ("mirror: <host>", "placeholder"),
        ("mirror: ${X}", "placeholder"),
        ("mirror: {{ x }}", "placeholder"),
        ("mirror: quay.example/mirror:v1", "carries a tag"),
        ("mirror: bob:hunter2@quay.example/mirror", "credentials"),
        ("miror: quay.example", "unknown key `miror`"),
        ("images: {scope: most}", "images.scope"),
        ("previousMirrors: [old.example/m]", "set mirror"),
        ("previousMirrors: ['old.example/m:1']", "carries a tag"),
        ("images: {skipPodLabels: [!cnpg.io/cluster]}", "put quotes around"),
        ("version: 2", "upgrade mirrorgate"),
    ] {
        let said = explain(format!("mode: audit\n{line}\n").as_bytes(), &[]).exits(2).err;
        assert!(!said.contains("hunter2"), "{said}");
        assert_has(said, &["config.yaml:2", cause]);
    }
}

#[test]
fn harmless_spellings_are_accepted_and_flags_win() {
    let utf16: Vec<u8> = format!("\u{feff}mirror: {ROOT}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spelled = [
        format!("' {ROOT}/ '"),
        format!("docker://{ROOT}"),
        format!("https://{ROOT}"),
        format!("a.example\nmirror: {ROOT}\nimages:"),
    ];
    for config in spelled.map(|root| format!("mirror: {root}").into_bytes()).into_iter().chain([utf16]) {
        assert_eq!(explain(&config, &[]).exits(0).json()["to"], mirrored("library/nginx"));
    }
    assert_has(explain(b"", &[]).exits(0).err, &["config.yaml:1: it is empty"]);
    assert_eq!(
        explain(b"version: '1'\nmirror: a.example", &["--mirror", ROOT]).json()["to"],
        mirrored("library/nginx")
    );
}

#[test]
fn a_version_1_configuration_opens_whole_and_matches_the_schema() {
    let path = "tests/fixtures/config-v1.yaml";
    let written = documents(&std::fs::read_to_string(path).unwrap()).remove(0);
    let installed = mirrorgate(&["manifests", "-c", path], "").exits(0).out;
    let map = documents(&installed).into_iter().find(|object| object["kind"] == "ConfigMap").unwrap();
    assert_eq!(documents(text(&map["data"]["config.yaml"])).remove(0), written);
    let schema = mirrorgate(&["schema"], "").exits(0).json();
    let known = schema["properties"].as_object().unwrap().keys();
    assert!(
        known
            .filter(|key| !matches!(
                key.as_str(),
                "previousMirrors" | "objectExemptions" | "kinds" | "outside" | "mirrorSecrets"
            ))
            .eq(written.as_object().unwrap().keys())
    );
    assert_eq!(schema["additionalProperties"], false);
}

#[test]
fn a_version_1_annotation_still_keeps_a_stored_image() {
    let original = r#"{"containers/c0":{"from":"nginx:1","to":"old.example/m/library/nginx:1"}}"#;
    let stored = annotated(pod("p", &["old.example/m/library/nginx:1"]), "mirrorgate.io/original", original);
    let resent = with(pod("p", &["nginx:1"]), json!({"metadata": stored["metadata"]}));
    assert_eq!(Server::example(&[]).admit(&update(&stored, &resent)).unwrap().0, stored);
}

#[test]
fn every_command_has_examples_and_completions() {
    let completions = mirrorgate(&["completions", "bash"], "").exits(0).out;
    for name in ["serve", "check", "rewrite", "explain", "audit", "repoint", "doctor", "manifests"] {
        assert_has(mirrorgate(&[name, "--help"], "").exits(0).out, &[&format!("  mirrorgate {name}"), "Examples:"]);
        assert_has(&completions, &[name]);
    }
}
