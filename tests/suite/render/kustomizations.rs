//! A kustomization is built from a copy, which has to give what the original gives.

use std::process::Command;

use super::repository::*;
use crate::support::*;

/// Less the fields that say where a result stands.
fn decisions(output: &Output) -> Vec<Value> {
    let rows = output.results().into_iter().filter(|row| row["kind"] != "Kustomization");
    let mut rows: Vec<Value> = rows.map(|row| with(row, json!({"file": null, "line": null, "via": null}))).collect();
    rows.sort_by_key(Value::to_string);
    rows
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn every_field_that_reads_a_file_gives_what_kustomize_itself_gives() {
    let repo = Repository::new();
    let names = ["merged", "inline", "json", "plugged", "replaced", "built"];
    repo.write("base/Kustomization", "Resources: [pods.yaml]")
        .write("base/pods.yaml", names.map(|name| pod(name, "1")).join("---\n"));
    let set_image =
        |tag: &str| format!("- {{op: replace, path: /spec/containers/0/image, value: 'quay.io/acme/set:{tag}'}}");
    let plugin = |name: &str| json!({"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": name}, "path": format!("{name}.yaml")});
    let replacement = json!({
        "source": {"kind": "ConfigMap", "name": "settings", "fieldPath": "data.TAG"},
        "targets": [{"select": {"name": "replaced"}, "fieldPaths": ["spec.containers.0.image"], "options": {"delimiter": ":", "index": 1}}],
    });
    let chart = |release: &str, merge: &str| json!({"name": "web", "releaseName": release, "valuesFile": "values.yaml", "valuesInline": {"a": "inline"}, "valuesMerge": merge});
    let kustomization = json!({
        "bases": ["../base"],
        "namePrefix": "prod-",
        "patchesStrategicMerge": [pod("inline", "2")],
        "patches": [{"path": "merged.yaml"}],
        "patchesJson6902": [{"path": "json.yaml", "target": {"version": "v1", "kind": "Pod", "name": "json"}}],
        "configMapGenerator": [{"name": "settings", "envs": ["settings.env"], "files": ["files/image.txt", "other=files/image.txt"]}],
        "transformers": [plugin("plugged").to_string(), "plugins"],
        "replacements": [{"path": "replacement.yaml"}],
        "helmCharts": [chart("a", "override"), chart("b", "merge"), chart("c", "replace")],
    });
    repo.write("prod/kustomization.yaml", kustomization).write("prod/replacement.yaml", replacement);
    repo.write("prod/json.yaml", set_image("json")).write("prod/settings.env", "TAG=from-env\n");
    repo.write("prod/files/image.txt", "quay.io/acme/in-file:1").write("prod/values.yaml", "{a: file, b: file}");
    repo.write("prod/plugins/kustomization.yaml", "resources: [plugin.yaml]")
        .write("prod/plugins/plugin.yaml", plugin("built"));
    for name in ["merged", "plugged", "built"] {
        repo.write(&format!("prod/{name}.yaml"), pod(name, "2"));
    }
    repo.chart("prod/charts/web", "1.0.0", "").write("prod/charts/web/values.yaml", "{a: own, b: own}");
    repo.write("prod/charts/web/templates/pod.yaml", pod("{{ .Release.Name }}", "{{ .Values.a }}-{{ .Values.b }}"));
    let built = execute(Command::new("kustomize").args(["build", "--enable-helm", &repo.path("prod")]), b"").exits(0);
    let expected = execute(repo.command().arg("-"), &built.bytes);
    let images = [
        "a:inline-file",
        "b:file-file",
        "built:2",
        "c:inline-own",
        "inline:2",
        "merged:2",
        "plugged:2",
        "replaced:from-env",
        "set:json",
    ];
    let output = repo.render(&[]).deploys(&images);
    assert_eq!(decisions(&output), decisions(&expected));
    assert_eq!(output.row("prod-a")["file"], "./prod/charts/web/templates/pod.yaml");
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn remote_bases_files_and_charts_come_from_repo_and_are_results_themselves() {
    let repo = Repository::new();
    repo.write("../lib/deploy/kustomization.yaml", "resources: [pod.yaml]")
        .write("../lib/deploy/pod.yaml", pod("base", "1"));
    repo.write("../lib/file.yaml", pod("file", "1")).chart("../charts/web", "1.0.0", "1");
    let resources = ["https://git.example/acme/lib//deploy?ref=v1", "https://raw.example/lib/v1/file.yaml", "own.yaml"];
    let charts = [json!({"name": "web", "repo": CHARTS, "version": "1.0.0"})];
    repo.write("kustomization.yaml", json!({"resources": resources, "helmCharts": charts}))
        .write("own.yaml", pod("own", "1"));
    let flags = [
        "https://git.example/acme/lib=../lib",
        "https://raw.example/lib/v1=../lib",
        "https://charts.example=../charts",
    ];
    let output =
        repo.render(&flags.map(|flag| ["--repo", flag]).concat()).deploys(&["base:1", "file:1", "own:1", "web:1"]);
    let fetched = output.results().into_iter().filter(|row| row["kind"] == "Kustomization");
    assert_eq!(fetched.map(|row| row["from"].clone()).collect::<Vec<_>>(), [resources[0], resources[1], CHARTS]);
    let output = repo.render(&[]).lacks(&flags.map(|flag| flag.split_once("..").unwrap().0));
    assert_eq!(output.images(), ["own:1"]);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_failed_build_names_the_real_file_and_its_files_are_checked_as_they_lie() {
    let repo = Repository::new();
    repo.write("twice/kustomization.yaml", "resources: [a.yaml, b.yaml]");
    repo.write("twice/a.yaml", pod("a", "1")).write("twice/b.yaml", pod("a", "2"));
    repo.write("typo/kustomization.yaml", "namespace: a\nresorces: [a.yaml]");
    repo.write("one/kustomization.yaml", "resources: [../two]").write("two/kustomization.yaml", "resources: [../one]");
    let causes = [
        "./twice/b.yaml",
        "./typo/kustomization.yaml:2: resorces is no known field",
        "./one includes itself",
        "./two includes itself",
    ];
    let output = repo.render(&[]).lacks(&causes);
    assert_eq!(output.images(), ["a:1", "a:2"]);
    assert!(!output.out.contains("copy-") && !output.out.contains("mirrorgate-"), "{}", output.out);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn files_saved_on_windows_render_the_same() {
    let repo = Repository::new();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    repo.write("api/kustomization.yaml", saved("resources:\n- pod.yaml\n"))
        .write("api/pod.yaml", saved(&pod("api", "1")));
    repo.chart("web", "1.0.0", "").write("web/templates/pod.yaml", saved(&pod("web", "{{ .Values.tag }}")));
    repo.write("web/Chart.yaml", saved("apiVersion: v2\nname: web\nversion: 1.0.0\n"));
    let utf16: Vec<u8> = saved("tag: wide\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.folder.write("repo/web/prod.yaml", utf16);
    repo.write(
        "app.yaml",
        saved(&stream(&[application("web", json!({"path": "web", "helm": {"valueFiles": ["prod.yaml"]}}))])),
    );
    assert_eq!(
        repo.render(&[]).deploys(&["api:1", "web:wide"]).row_of_image("web:wide")["file"],
        "./web/templates/pod.yaml"
    );
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_failure_does_not_repeat_a_secrets_values() {
    let repo = Repository::new();
    let broken = [
        json!({"secretGenerator": [{"name": "a", "literals": ["password: hunter2", "token=hunter2"]}]}),
        json!({"patches": [{"patch": "kind: Secret\nstringData: {password: hunter2}"}]}),
        json!({"patchesStrategicMerge": ["kind: Secret\nstringData: {password: hunter2}"]}),
        json!({"secretGenerator": [{"name": "a", "literals": ["a=hunter2"], "behavior": "merge"}]}),
    ];
    for (index, kustomization) in broken.iter().enumerate() {
        repo.write(&format!("{index}/kustomization.yaml"), kustomization);
    }
    let output = repo.render(&[]);
    assert!(output.gaps().len() == broken.len() && !output.out.contains("hunter2"), "{}", output.out);
}
