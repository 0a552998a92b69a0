//! Flux's Kustomizations and HelmReleases.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::repository::*;
use crate::support::objects::{annotated, object};
use crate::support::*;

fn kustomization(name: &str, spec: Value) -> Value {
    let spec = with(json!({"sourceRef": {"kind": "GitRepository", "name": "flux-system"}}), spec);
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux-system", name, spec)
}

fn source(kind: &str, name: &str, spec: Value) -> Value {
    object("source.toolkit.fluxcd.io/v1", kind, "flux-system", name, spec)
}

/// Of the chart `web` in the HelmRepository `charts`.
fn release(name: &str, spec: Value) -> Value {
    let chart = json!({"chart": {"spec": {"chart": "web", "sourceRef": {"kind": "HelmRepository", "name": "charts"}}}});
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "flux-system", name, with(chart, spec))
}

fn data(kind: &str, name: &str, data: Value) -> Value {
    with(object("v1", kind, "flux-system", name, Value::Null), json!({"data": data}))
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_bootstrapped_cluster_is_followed_once_with_its_options_and_variables() {
    let repo = Repository::new();
    let sync = [
        source("GitRepository", "flux-system", json!({"url": "ssh://git@git.example/shop"})),
        kustomization("flux-system", json!({"path": "./cluster"})),
    ];
    repo.write("cluster/flux-system/kustomization.yaml", "resources: [sync.yaml]")
        .write("cluster/flux-system/sync.yaml", stream(&sync));
    let post_build = json!({
        "substitute": {"b": "inline"},
        "substituteFrom": [{"kind": "ConfigMap", "name": "vars"}, {"kind": "Secret", "name": "vars"}, {"kind": "Secret", "name": "none", "optional": true}],
    });
    let images = json!([{"name": "quay.io/acme/whole", "newTag": "pinned"}]);
    let apps = kustomization(
        "apps",
        json!({"path": "./apps", "targetNamespace": "shop", "images": images, "postBuild": post_build}),
    );
    let variables = [
        data("ConfigMap", "vars", json!({"a": "map", "b": "map", "c": "map"})),
        data("Secret", "vars", json!({"c": STANDARD.encode("secret")})),
    ];
    repo.write("cluster/apps.yaml", apps).write("cluster/vars.yaml", stream(&variables));
    repo.write("apps/deep/pod.yaml", pod("api", "${a}-${b}-${c}-${d:=default}"))
        .write("apps/values.yaml", "no: object");
    repo.write("apps/whole/kustomization.yaml", "resources: [pod.yaml]")
        .write("apps/whole/pod.yaml", pod("whole", "1"));
    repo.write(
        "apps/out.yaml",
        annotated(documents(&pod("out", "${a}")).remove(0), "kustomize.toolkit.fluxcd.io/substitute", "disabled"),
    );
    let output = repo.render(&[]).deploys(&["api:map-inline-***-default", "out:${a}", "whole:pinned"]);
    let row = output.row("api");
    assert_eq!(json!([row["file"], row["namespace"]]), json!(["./apps/deep/pod.yaml", "shop"]));
    assert_eq!(output.results().iter().filter(|row| row["kind"] == "GitRepository").count(), 1);
    assert_eq!(output.err, "");
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn each_cluster_has_its_own_objects_of_one_name() {
    let repo = Repository::new();
    repo.chart("../charts/web", "1.0.0", "{{ .Values.tag }}{{ .Values.extra }}");
    let from =
        json!([{"kind": "ConfigMap", "name": "values"}, {"kind": "ConfigMap", "name": "extra", "optional": true}]);
    repo.write("apps/web.yaml", release("web", json!({"valuesFrom": from})));
    repo.write("sources/nested/charts.yaml", source("HelmRepository", "charts", json!({"url": CHARTS})));
    repo.write("infrastructure/sources.yaml", kustomization("sources", json!({"path": "sources"})));
    for cluster in ["prod", "staging"] {
        let deployers = ["apps", "infrastructure"].map(|name| kustomization(name, json!({"path": name})));
        repo.write(&format!("clusters/{cluster}/sync.yaml"), stream(&deployers));
        repo.write(
            &format!("clusters/{cluster}/values.yaml"),
            data("ConfigMap", "values", json!({"values.yaml": format!("tag: {cluster}")})),
        );
    }
    repo.write("clusters/staging/extra.yaml", data("ConfigMap", "extra", json!({"values.yaml": "extra: -debug"})));
    repo.render_with_charts().deploys(&["web:prod", "web:staging-debug"]);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn a_helm_release_takes_its_chart_name_values_and_post_renderers() {
    let repo = Repository::new();
    let tag = "{{ .Release.Name }}-{{ .Release.Namespace }}-{{ .Values.a }}-{{ .Values.b }}";
    repo.chart("../charts/web", "1.0.0", tag).chart("charts/own", "1.0.0", "{{ .Values.a }}-{{ .Values.b }}");
    repo.write("charts/own/values.yaml", "{a: default, b: default}").write("prod.yaml", "a: prod");
    let from = json!([
        {"kind": "ConfigMap", "name": "values", "valuesKey": "one", "targetPath": "b"},
        {"kind": "ConfigMap", "name": "values"},
    ]);
    let in_git = json!({"chart": "./charts/own", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}, "valuesFiles": ["prod.yaml"]});
    let by_reference = |kind: &str| json!({"chart": null, "chartRef": {"kind": kind, "name": "web"}, "releaseName": kind.to_lowercase()});
    let objects = [
        source("HelmRepository", "charts", json!({"url": CHARTS})),
        source("OCIRepository", "web", json!({"url": "oci://charts.example/web", "ref": {"semver": "1.x"}})),
        source("HelmChart", "web", json!({"chart": "web", "sourceRef": {"kind": "HelmRepository", "name": "charts"}})),
        data("ConfigMap", "values", json!({"values.yaml": "{a: map, b: map}", "one": "path"})),
        release("a", json!({"targetNamespace": "shop", "valuesFrom": from, "values": {"a": "own", "b": "own"}})),
        release("git", json!({"chart": {"spec": in_git}})),
        release("oci", by_reference("OCIRepository")),
        release("named", by_reference("HelmChart")),
        release(
            "post",
            json!({"postRenderers": [{"kustomize": {"images": [{"name": "quay.io/acme/web", "newTag": "post"}]}}]}),
        ),
    ];
    let patch = json!({"target": {"kind": "Pod"}, "patch": [{"op": "replace", "path": "/spec/containers/0/image", "value": "quay.io/acme/web:older"}]});
    repo.write("older.yaml", release("older", json!({"postRenderers": [{"kustomize": {"patchesJson6902": [patch]}}]})));
    repo.write("all.yaml", stream(&objects));
    let images = [
        "own:prod-",
        "web:helmchart-flux-system--",
        "web:ocirepository-flux-system--",
        "web:older",
        "web:post",
        "web:shop-a-shop-own-own",
    ];
    let output = repo.render_with_charts().deploys(&images);
    assert_eq!(output.row_of_image("web:post")["file"], "../charts/web/templates/pod.yaml");
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn an_artifact_generator_leads_back_to_the_files_in_git() {
    let repo = Repository::new();
    repo.write("apps/base/kustomization.yaml", "resources: [pod.yaml]").write("apps/base/pod.yaml", pod("api", "1"));
    repo.write(
        "apps/prod/kustomization.yaml",
        "resources: [../shared/base]\nimages: [{name: quay.io/acme/api, newTag: prod}]",
    );
    let copy = json!([{"from": "@git/apps/base", "to": "@artifact/shared/"}, {"from": "@git/apps/prod/**", "to": "@artifact/prod/"}]);
    let spec = json!({"sources": [{"alias": "git", "kind": "GitRepository", "name": "flux-system"}], "artifacts": [{"name": "apps", "copy": copy}]});
    repo.write(
        "cluster/artifacts.yaml",
        object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system", "all", spec),
    );
    repo.write(
        "cluster/apps.yaml",
        kustomization("apps", json!({"path": "./prod", "sourceRef": {"kind": "ExternalArtifact", "name": "apps"}})),
    );
    assert_eq!(repo.render(&[]).deploys(&["api:prod"]).row("api")["file"], "./apps/base/pod.yaml");
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn what_is_missing_or_encrypted_is_named_and_no_secret_is_shown() {
    let repo = Repository::new();
    repo.chart("../charts/web", "1.0.0", "{{ if .Values.password }}{{ fail .Values.password }}{{ end }}1");
    repo.write("apps/pod.yaml", pod("api", "${tag}"));
    let from = |name: &str| json!({"valuesFrom": [{"kind": "Secret", "name": name}]});
    let objects = [
        source("HelmRepository", "charts", json!({"url": CHARTS})),
        source("Bucket", "bucket", json!({})),
        with(data("Secret", "sealed", json!({"values.yaml": "ENC[...]"})), json!({"sops": {"version": "3"}})),
        data("Secret", "plain", json!({"values.yaml": STANDARD.encode("password: hunter2-hunter2")})),
        release("sealed", from("sealed")),
        release("plain", from("plain")),
        release("lost", json!({"chart": {"spec": {"sourceRef": {"name": "lost"}}}})),
        kustomization("bucket", json!({"sourceRef": {"kind": "Bucket", "name": "bucket"}})),
        kustomization(
            "vars",
            json!({"path": "apps", "postBuild": {"substitute": {"a": "b"}, "substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}}),
        ),
    ];
    repo.write("all.yaml", stream(&objects));
    let causes = [
        "sealed is encrypted",
        "***",
        "HelmRepository flux-system/lost is in none",
        "Bucket flux-system/bucket",
        "variables were not filled in",
    ];
    let output = repo.render_with_charts().lacks(&causes);
    assert_eq!(output.images(), ["api:${tag}", "web:1"]);
    assert!(!output.out.contains("hunter2"));
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_cluster_waits_for_its_own_variables_and_never_takes_anothers() {
    let repo = Repository::new();
    repo.write("apps/pod.yaml", pod("api", "${tag}"));
    let apps = json!({"path": "apps", "postBuild": {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}});
    for cluster in ["prod", "staging"] {
        let deployers =
            [kustomization("apps", apps.clone()), kustomization("vars", json!({"path": format!("vars/{cluster}")}))];
        repo.write(&format!("clusters/{cluster}/sync.yaml"), stream(&deployers));
        repo.write(&format!("vars/{cluster}/vars.yaml"), data("ConfigMap", "vars", json!({"tag": cluster})));
    }
    repo.render(&[]).deploys(&["api:prod", "api:staging"]);
    repo.write("clusters/bare/sync.yaml", kustomization("apps", apps));
    let output = repo.render(&[]).lacks(&["vars is in none of this cluster's files"]);
    assert_eq!(output.images(), ["api:${tag}", "api:prod", "api:staging"]);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn equal_releases_with_other_values_are_each_followed_and_a_tie_is_named() {
    let repo = Repository::new();
    repo.chart("../charts/web", "1.0.0", "{{ .Values.tag | default 0 }}");
    let web = release("web", json!({"valuesFrom": [{"kind": "ConfigMap", "name": "values"}]}));
    let objects = stream(&[source("HelmRepository", "charts", json!({"url": CHARTS})), web]);
    for name in ["prod", "staging"] {
        repo.write(&format!("{name}/web.yaml"), &objects);
        repo.write(
            &format!("{name}/values.yaml"),
            data("ConfigMap", "values", json!({"values.yaml": format!("tag: {name}")})),
        );
    }
    repo.write("hub/sync.yaml", stream(&["prod", "staging"].map(|name| kustomization(name, json!({"path": name})))));
    repo.render_with_charts().deploys(&["web:prod", "web:staging"]);
    std::fs::remove_dir_all(repo.path("hub")).unwrap();
    repo.write("third/web.yaml", objects).render_with_charts().lacks(&["values is there several times"]);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn an_unset_variable_is_named_and_one_from_a_secret_is_masked() {
    let repo = Repository::new();
    repo.chart("../charts/web", "1.0.0", "{{ fail .Values.password }}");
    let web = release("web", json!({"values": {"password": "${password}", "other": "a${unset}"}}));
    repo.write("apps/web.yaml", stream(&[source("HelmRepository", "charts", json!({"url": CHARTS})), web]));
    let apps = kustomization(
        "apps",
        json!({"path": "apps", "postBuild": {"substituteFrom": [{"kind": "Secret", "name": "vars"}]}}),
    );
    repo.write(
        "cluster/sync.yaml",
        stream(&[apps, data("Secret", "vars", json!({"password": STANDARD.encode("hunter2-hunter2")}))]),
    );
    let output = repo.render_with_charts().lacks(&["***"]);
    assert!(!output.out.contains("hunter2") && output.err.contains("does not set unset"), "{}", output.err);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_pin_takes_what_it_leaves_out_from_the_kustomizations_own() {
    let repo = Repository::new();
    let own =
        json!({"resources": ["pod.yaml"], "images": [{"name": "quay.io/acme/web", "newName": "quay.io/acme/shop"}]});
    let images = json!([{"name": "quay.io/acme/web", "newTag": "2"}]);
    repo.write("app/pod.yaml", pod("web", "1")).write("app/kustomization.yaml", own);
    repo.write("flux.yaml", kustomization("app", json!({"path": "app", "images": images})));
    repo.render(&[]).deploys(&["shop:2"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn values_and_labels_mean_what_they_mean_to_flux() {
    let single = |more: Value| {
        with(json!({"kind": "ConfigMap", "name": "values", "valuesKey": "one", "targetPath": "tag"}), more)
    };
    let file = json!({"kind": "ConfigMap", "name": "values"});
    for (spec, tag) in [
        (json!({"valuesFrom": [single(json!({})), file]}), "file"),
        (json!({"valuesFrom": [file, single(json!({}))]}), "a"),
        (json!({"valuesFrom": [single(json!({"literal": true}))]}), "a-b-c"),
        (json!({"values": {"tag": "BARE"}}), "1.1"),
    ] {
        let repo = Repository::new();
        repo.chart("../charts/web", "1.0.0", r#"{{ .Values.tag | toString | replace "," "-" | replace "=" "-" }}"#);
        let values = data("ConfigMap", "values", json!({"values.yaml": "tag: file", "one": "a,b=c"}));
        let objects = [source("HelmRepository", "charts", json!({"url": CHARTS})), values, release("a", spec)];
        repo.write("all.yaml", stream(&objects).replace("\"BARE\"", "1.10"));
        repo.render_with_charts().deploys(&[&format!("web:{tag}")]);
    }
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn what_a_source_ignores_is_not_deployed() {
    let repo = Repository::new();
    for name in ["web", "old/by-spec", "by-file"] {
        repo.write(&format!("../other/{name}.yaml"), pod(name.trim_start_matches("old/"), "1"));
    }
    repo.write("../other/.sourceignore", "by-file.yaml");
    let objects = [
        source("GitRepository", "other", json!({"url": "https://git.example/other", "ignore": "/old/"})),
        kustomization("apps", json!({"path": ".", "sourceRef": {"name": "other"}})),
    ];
    repo.write("all.yaml", stream(&objects)).render(&["--repo=https://git.example/other=../other"]).deploys(&["web:1"]);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn post_renderers_pass_hooks_by_if_they_are_told_to() {
    let repo = Repository::new();
    let hook = pod("web", "hook").replace("name: web", "name: hook\n  annotations: {helm.sh/hook: pre-install}");
    repo.chart("../charts/web", "1.0.0", "1").write("../charts/web/templates/hook.yaml", hook);
    let pin = json!([{"kustomize": {"images": [{"name": "quay.io/acme/web", "newTag": "post"}]}}]);
    let objects = [
        source("HelmRepository", "charts", json!({"url": CHARTS})),
        release("a", json!({"postRenderers": pin, "postRenderStrategy": "nohooks"})),
    ];
    repo.write("all.yaml", stream(&objects)).render_with_charts().deploys(&["web:hook", "web:post"]);
}
