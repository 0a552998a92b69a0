//! ApplicationSets.

use super::repository::*;
use crate::support::objects::object;
use crate::support::*;

/// Its Applications are named by the template `name`. They all deploy one empty folder.
fn set(is_go: bool, generators: Value, name: &str) -> Value {
    let template = json!({"metadata": {"name": name}, "spec": {"source": {"repoURL": URL, "path": "empty"}}});
    let spec = json!({"goTemplate": is_go, "generators": generators, "template": template});
    object("argoproj.io/v1alpha1", "ApplicationSet", "argocd", "set", spec)
}

fn repository() -> Repository {
    let repo = Repository::new();
    repo.write("empty/README", "")
        .write("apps/Web_1/README", "")
        .write("apps/skipped/README", "")
        .write("apps/api/deep/README", "");
    repo.write("envs/eu/prod/config.json", json!({"cluster": {"name": "eu", "size": 3}}));
    repo.write(
        "envs/us/config.json",
        json!([{"cluster": {"name": "us1", "size": 1}}, {"cluster": {"name": "us2", "size": 2}}]),
    );
    repo
}

/// Each generator is tried in both syntaxes: the flat name, the Go name, and the Applications that both give.
#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn each_generator_gives_the_same_in_both_syntaxes() {
    let list = |elements: Value| json!({"list": {"elements": elements}});
    let git = |more: Value| json!({"git": with(json!({"repoURL": URL, "revision": "HEAD"}), more)});
    let folders = git(json!({"directories": [{"path": "apps/*"}, {"path": "apps/skip*", "exclude": true}]}));
    let files = git(json!({"files": [{"path": "envs/*/config.json"}], "pathParamPrefix": "env"}));
    let selected = with(
        list(json!([{"a": "1", "b": "x"}, {"a": "2", "b": "x"}, {"a": "3", "b": "y"}])),
        json!({"selector": {"matchLabels": {"b": "x"}, "matchExpressions": [{"key": "a", "operator": "NotIn", "values": ["2"]}]}}),
    );
    let merge = json!({"merge": {"mergeKeys": ["a"], "generators": [
        list(json!([{"a": "1", "b": "old"}, {"a": "2", "b": "old"}])), list(json!([{"a": "2", "b": "new"}, {"a": "3", "b": "new"}])),
    ]}});
    let matrix = json!({"matrix": {"generators": [
        list(json!([{"top": "apps"}])), git(json!({"directories": [{"path": "{{DOTtop}}/api/*"}], "values": {"v": "{{DOTtop}}"}})),
    ]}});
    let cases = [
        (
            list(json!([{"a": "x", "values": {"b": "y"}}])),
            "{{a}}-{{ values.b }}",
            "{{.a}}-{{ .values.b }}",
            &["x-y"][..],
        ),
        (json!({"list": {"elementsYaml": "[{a: x}, {a: z}]"}}), "{{a}}", "{{ .a | lower }}", &["x", "z"]),
        (selected, "n{{a}}", "n{{.a}}", &["n1"]),
        (
            folders,
            "{{path[0]}}-{{path.basenameNormalized}}",
            "{{ index .path.segments 0 }}-{{ .path.basename | normalize }}",
            &["apps-api", "apps-web-1"],
        ),
        (
            files,
            "{{cluster.name}}-{{cluster.size}}-{{env.path.basename}}",
            "{{.cluster.name}}-{{.cluster.size}}-{{.env.path.basename}}",
            &["eu-3-prod", "us1-1-us", "us2-2-us"],
        ),
        (json!({"clusters": {"values": {"v": "{{DOTname}}"}}}), "{{values.v}}", "{{.values.v}}", &["in-cluster"]),
        (merge, "{{b}}{{a}}", "{{.b}}{{.a}}", &["new2", "old1"]),
        (matrix, "{{values.v}}-{{path.basename}}", "{{.values.v}}-{{.path.basename}}", &["apps-deep"]),
    ];
    let repo = repository();
    for (generator, flat_name, go_name, expected) in cases {
        for (is_go, name) in [(false, flat_name), (true, go_name)] {
            repo.write(
                "set.yaml",
                set(is_go, json!([generator]), name).to_string().replace("DOT", if is_go { "." } else { "" }),
            );
            assert_eq!(Vec::from_iter(repo.render(&[]).lacks(&[]).names_of("Application")), expected, "{name}");
        }
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn argo_cds_own_functions_a_generators_template_and_the_template_patch_count() {
    let repo = repository();
    repo.chart("web", "1.0.0", "{{ .Values.tag }}");
    let name = r#"{{ .a | slugify 12 }}.{{ slugify 12 false .a }}.{{ normalize .a }}.{{ "normalize" }}{{ if .none }}!{{ end }}"#;
    let own = json!({"metadata": {}, "spec": {"project": "", "source": {"repoURL": "", "path": "web"}}});
    let generators = json!([{"list": {"elements": [{"a": "Feature/Big Thing", "tags": ["x", "y"]}], "template": own}}]);
    let patch = "spec:\n  source:\n    helm:\n      valuesObject:\n        tag: t{{- range .tags }}{{ . }}{{ end }}\n";
    repo.write("set.yaml", with(set(true, generators, name), json!({"spec": {"templatePatch": patch}})));
    let names = repo.render(&[]).names_of("Application");
    assert_eq!(Vec::from_iter(names), ["feature-big.feature-big.feature-big-thing.normalize"]);
    repo.render(&[]).deploys(&["web:txy"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_generator_that_cannot_be_followed_is_named_and_the_others_go_on() {
    let repo = repository();
    let generators = json!([
        {"clusters": {"selector": {"matchLabels": {"env": "prod"}}}},
        {"list": {"elements": [{"a": "kept"}]}},
        {"matrix": {"generators": [{"list": {"elements": [{"a": "x"}]}}, {"pullRequest": {"github": {}}}]}},
        {"git": {"repoURL": "https://git.example/other", "directories": [{"path": "*"}]}},
        {"list": {"elements": [{"b": "no a"}]}},
    ]);
    repo.write(
        "set.yaml",
        with(set(true, generators, "{{.a}}"), json!({"spec": {"goTemplateOptions": ["missingkey=error"]}})),
    );
    let causes = [
        "cluster generator has a selector",
        "pullRequest generator",
        "--repo https://git.example/other=DIR",
        "lacks a key that `a` needs",
    ];
    let output = repo.render(&[]).lacks(&causes);
    assert_eq!(Vec::from_iter(output.names_of("Application")), ["kept"]);
    assert_eq!(output.gaps()[1]["path"], "/spec/generators/2");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_a_set_may_not_have_seen_is_said() {
    let repo = repository();
    repo.write(".gitmodules", "path = module");
    std::fs::create_dir(repo.path("module")).unwrap();
    let folders = |path: &str| json!({"git": {"repoURL": URL, "directories": [{"path": path}]}});
    repo.write("set.yaml", set(false, json!([{"clusters": {}}, folders("absent/*"), folders("module/*")]), "{{name}}"));
    repo.write("broken.yaml", set(true, json!([{"list": {"elements": [{"a": "b"}]}}]), "{{ .a | unknown }}"));
    let output =
        repo.render(&[]).lacks(&["./module is a submodule", "a Go template fails: function \"unknown\" not defined"]);
    assert_has(output.err, &["for the local cluster only", "makes no Application", "deploys nothing from ./empty"]);
}
