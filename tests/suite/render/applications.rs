//! Argo CD's own arguments.

use super::repository::*;
use crate::support::objects::object;
use crate::support::*;

/// One Application for each case: its `helm`, and the tag that it gives.
fn assert_tags(repo: &Repository, cases: &[(Value, &str)]) {
    let named = |(index, (helm, _)): (usize, &(Value, &str))| {
        application(&format!("app{index}"), json!({"path": "web", "helm": helm}))
    };
    repo.write("apps.yaml", stream(&cases.iter().enumerate().map(named).collect::<Vec<_>>()));
    let output = repo.render(&[]).lacks(&[]);
    let pods = output.results().into_iter().filter(|row| row["kind"] == "Pod");
    let tags: Vec<String> = pods.map(|row| text(&row["from"]).replace("quay.io/acme/web:", "")).collect();
    assert_eq!(tags, cases.iter().map(|(_, tag)| *tag).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn values_count_in_argo_cds_order() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "{{ .Values.tag | toString | replace \",\" \"_\" }}")
        .write("web/values.yaml", "tag: default");
    repo.write("web/a.yaml", "tag: a").write("env/b.yaml", "tag: b").write("env/deep/c.yaml", "tag: c");
    repo.write("web/shop.yaml", "tag: of-namespace").write("web/x,y.yaml", "tag: comma").write("tag.txt", "from-file");
    let commit = repo.commit();
    let set = |value: &str| json!({"name": "tag", "value": value});
    assert_tags(
        &repo,
        &[
            (json!({}), "default"),
            (json!({"valueFiles": ["a.yaml", "../env/b.yaml"]}), "b"),
            (json!({"valueFiles": ["a.yaml", "/env/b.yaml", "a.yaml"]}), "b"),
            (json!({"valueFiles": ["/env/**/*.yaml"]}), "c"),
            (json!({"valueFiles": ["/env/deep/c.yaml", "/env/**/*.yaml"]}), "b"),
            (
                json!({"valueFiles": ["$ARGOCD_APP_NAMESPACE.yaml", "no.yaml"], "ignoreMissingValueFiles": true}),
                "of-namespace",
            ),
            (json!({"valueFiles": ["x,y.yaml"]}), "comma"),
            (json!({"valueFiles": ["a.yaml"], "values": "tag: inline"}), "inline"),
            (json!({"values": "tag: inline", "valuesObject": {"other": 1}}), "default"),
            (json!({"valuesObject": {"tag": "object"}, "parameters": [set("first"), set("a,b=c")]}), "a_b=c"),
            (
                json!({"parameters": [set("${ARGOCD_APP_NAME}-$UNKNOWN$ARGOCD_APP_REVISION_SHORT")]}),
                &format!("app10-{}", &commit[..7]),
            ),
            (json!({"fileParameters": [{"name": "tag", "path": "/tag.txt"}]}), "from-file"),
        ],
    );
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_is_told_its_release_and_that_the_cluster_is_openshift() {
    let repo = Repository::new();
    let tag = "{{ .Release.Name }}-{{ .Release.Namespace }}-{{ .Capabilities.KubeVersion.Minor }}\
               -{{ .Capabilities.APIVersions.Has \"route.openshift.io/v1\" }}\
               -{{ .Capabilities.APIVersions.Has \"route.openshift.io/v1/Route\" }}-{{ kindOf (.Values.n | default \"\") }}";
    repo.chart("web", "1.0.0", tag);
    let own = json!({"releaseName": "r", "namespace": "n", "kubeVersion": "1.30.0", "apiVersions": ["a/v1"]});
    assert_tags(
        &repo,
        &[
            (json!({"parameters": [{"name": "n", "value": "1"}]}), "app0-shop-35-true-true-int64"),
            (
                with(own, json!({"parameters": [{"name": "n", "value": "1", "forceString": true}]})),
                "r-n-30-false-false-string",
            ),
        ],
    );
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_bare_no_is_false_as_in_the_cluster() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "{{ if .Values.bare }}on{{ else }}off{{ end }}-{{ .Values.quoted }}");
    let application =
        application("web", json!({"path": "web", "helm": {"valuesObject": {"bare": "BARE", "quoted": "no"}}}));
    repo.write("app.yaml", format!("# YAML\n{}", application.to_string().replace(":\"BARE\"", ": no")));
    repo.render(&[]).deploys(&["web:off-no"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn values_come_from_a_ref_source_and_argocd_source_files_win() {
    let repo = Repository::new();
    repo.chart("../charts/web", "1.2.0", "{{ .Values.tag | default 0 }}")
        .write("../values/env/web.yaml", "tag: from-ref");
    let sources = json!([
        {"repoURL": CHARTS, "chart": "web", "targetRevision": "1.*", "helm": {"valueFiles": ["$values/env/web.yaml"]}},
        {"repoURL": "git@git.example:values.git", "ref": "values"},
        {"repoURL": URL, "path": "api", "helm": {"parameters": [{"name": "a", "value": "own"}, {"name": "b", "value": "own"}]}},
    ]);
    repo.write(
        "app.yaml",
        object("argoproj.io/v1alpha1", "Application", "argocd", "shop", json!({"sources": sources})),
    );
    repo.chart("api", "1.0.0", "{{ .Values.a }}-{{ .Values.b }}");
    repo.write(
        "api/.argocd-source.yaml",
        "path: elsewhere\nhelm: {values: 'b: all', parameters: [{name: a, value: all}]}",
    );
    repo.write("api/.argocd-source-shop.yaml", "helm: {parameters: [{name: a, value: named}]}");
    let charts = format!("{CHARTS}/=../charts");
    repo.render(&["--repo", &charts, "--repo", "https://git.example/values=../values"])
        .deploys(&["api:named-all", "web:from-ref"]);
    repo.render(&["--repo", &charts]).lacks(&["give --fetch, or --repo git@git.example:values.git=DIR"]);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn kustomize_options_are_written_into_a_copy() {
    let repo = Repository::new();
    let pins = "images: [{name: quay.io/acme/a, newName: quay.io/acme/renamed, newTag: own}, {name: quay.io/acme/b, newName: quay.io/acme/kept}]";
    repo.write("api/kustomization.yaml", format!("resources: [pods.yaml]\n{pins}"));
    repo.write("api/pods.yaml", ["a", "b", "c"].map(|name| pod(name, "1")).join("---\n"));
    repo.write(
        "extra/kustomization.yaml",
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [pod.yaml]",
    );
    repo.write("extra/pod.yaml", pod("extra", "1"));
    let patch = "- {op: replace, path: /spec/containers/0/image, value: 'quay.io/acme/patched:1'}";
    let options = json!({
        "images": ["quay.io/acme/a:$ARGOCD_APP_NAME", "quay.io/acme/b=*:2"],
        "patches": [{"target": {"name": "c"}, "patch": patch}],
        "components": ["../extra", "../absent"],
        "ignoreMissingComponents": true,
        "namespace": "other",
        "namePrefix": "x-",
    });
    repo.write("app.yaml", application("api", json!({"path": "api", "kustomize": options})));
    let output = repo.render(&[]).deploys(&["a:api", "extra:1", "kept:2", "patched:1"]);
    assert_eq!(output.row("x-a")["namespace"], "other");
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_directory_takes_the_files_that_argo_cd_takes_and_the_rest_are_checked_as_they_lie() {
    let repo = Repository::new();
    for name in ["top", "sub/deep", "sub/excluded"] {
        repo.write(&format!("all/{name}.yaml"), pod(name.rsplit('/').next().unwrap(), "1"));
    }
    repo.write("all/marked.yml", format!("# +argocd:skip-file-rendering\n{}", pod("marked", "1")))
        .write("all/data.json", "{}");
    let deployed = |directory: Value| {
        repo.write("app.yaml", application("all", json!({"path": "all", "directory": directory})));
        let output = repo.render(&[]).deploys(&["deep:1", "excluded:1", "marked:1", "top:1"]);
        let rows = output.results().into_iter().filter(|row| row["namespace"] == "shop");
        rows.map(|row| format!("{}:{}", text(&row["file"]), row["line"])).collect::<Vec<_>>()
    };
    assert_eq!(deployed(json!({})), ["./all/top.yaml:8"]);
    assert_eq!(
        deployed(json!({"recurse": true, "exclude": "*excluded*"})),
        ["./all/sub/deep.yaml:8", "./all/top.yaml:8"]
    );
    assert_eq!(deployed(json!({"recurse": true, "include": "{*deep.yaml,none}"})), ["./all/sub/deep.yaml:8"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_cannot_be_followed_is_named_and_the_rest_goes_on() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1").chart("../charts/old", "1.0.0", "1").write("jsonnet/main.jsonnet", "{}");
    repo.write("helmfile/helmfile.yaml", "releases: []");
    repo.write(".gitmodules", "[submodule \"m\"]\n\tpath = module\n");
    std::fs::create_dir(repo.path("module")).unwrap();
    let cases = [
        (json!({"path": "web", "plugin": {}}), "it uses a plug-in"),
        (json!({"path": "jsonnet"}), "main.jsonnet in ./jsonnet is Jsonnet"),
        (json!({"path": "helmfile"}), "holds helmfile.yaml but no manifest"),
        (json!({"path": "absent"}), ". has no absent"),
        (json!({"path": "module"}), "git submodule update"),
        (json!({"path": "web", "helm": {"valueFiles": ["absent.yaml"]}}), "the values in absent.yaml were left out"),
        (json!({"path": "web", "helm": {"valueFiles": ["$none/a.yaml"]}}), "no source has `ref: none`"),
        (
            json!({"path": "web", "helm": {"values": "a: b"}, "directory": {"recurse": true}}),
            "both `helm` and `directory`",
        ),
        (
            json!({"repoURL": "https://me:hunter2@git.example/other", "path": "."}),
            "--fetch, or --repo https://git.example/other=DIR",
        ),
        (json!({"repoURL": CHARTS, "chart": "old", "targetRevision": "2.x"}), "old 2.x is not here (--repo has 1.0.0)"),
    ];
    let applications =
        cases.iter().enumerate().map(|(index, (source, _))| application(&format!("a{index}"), source.clone()));
    repo.write("apps.yaml", stream(&applications.collect::<Vec<_>>()));
    let causes: Vec<&str> = cases.iter().map(|(_, cause)| *cause).chain(["`helmfile template`"]).collect();
    let output = repo.render_with_charts().lacks(&causes).exits(1);
    assert_eq!(output.images(), ["web:1", "web:1"]);
    assert!(!output.out.contains("hunter2"));
    let gap = &output.gaps()[2];
    assert_eq!(
        json!([gap["file"], gap["line"], gap["name"], gap["outcome"]]),
        json!(["./apps.yaml", 4, "a1", "uncovered"])
    );
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn an_application_in_a_policy_is_followed_and_other_deployers_are_named() {
    let repo = Repository::new();
    repo.write("../other/pod.yaml", pod("other", "1"));
    let policy = |name: &str, path: &str| {
        let source = json!({"repoURL": "https://git.example/other", "path": path});
        let templates = json!({"object-templates": [{"objectDefinition": application(name, source)}]});
        object("policy.open-cluster-management.io/v1", "ConfigurationPolicy", "hub", name, templates)
    };
    let inner = application("work", json!({"repoURL": "https://git.example/other", "path": "."}));
    repo.write(
        "work.yaml",
        object(
            "work.open-cluster-management.io/v1",
            "ManifestWork",
            "a",
            "b",
            json!({"workload": {"manifests": [inner]}}),
        ),
    );
    let k3s = object("helm.cattle.io/v1", "HelmChart", "kube-system", "k3s", json!({"chart": "web"}));
    repo.write(
        "all.yaml",
        stream(&[policy("plain", "."), policy("templated", "{{hub .ManagedClusterName hub}}"), k3s]),
    );
    let output = repo
        .render(&["--repo", "https://git.example/other=../other"])
        .lacks(&["has placeholders", "this kind is not followed"]);
    assert_eq!(output.images(), ["other:1", "other:1"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_pinned_revision_is_rendered_from_git_and_the_main_line_as_it_lies() {
    let repo = Repository::new();
    let first = repo.write("api/pod.yaml", pod("api", "first")).commit();
    repo.git(&["tag", "--annotate", "--message", "test", "v1.0.0"]);
    repo.write("api/pod.yaml", pod("api", "second")).commit();
    repo.write("api/pod.yaml", pod("api", "edited"));
    let render = |revision: &str| {
        repo.write("app.yaml", application("api", json!({"path": "api", "targetRevision": revision})));
        execute(repo.command().args(["--render", "app.yaml"]), b"")
    };
    for revision in ["v1.0.0", "1.x", &first, &first[..8]] {
        assert_eq!(render(revision).deploys(&["api:first"]).row("api")["file"], "app.yaml");
    }
    for revision in ["", "HEAD", "main"] {
        assert_eq!(render(revision).deploys(&["api:edited"]).err, "");
    }
    assert_eq!(render("v9").lacks(&["no revision v9"]).exits(1).images(), [""; 0]);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn pins_are_applied_in_the_order_of_their_names() {
    let repo = Repository::new();
    let own =
        json!({"resources": ["pod.yaml"], "images": [{"name": "quay.io/acme/web", "newName": "quay.io/acme/shop"}]});
    repo.write("app/pod.yaml", pod("web", "1")).write("app/kustomization.yaml", own);
    repo.write("app.yaml", application("a", json!({"path": "app", "kustomize": {"images": ["quay.io/acme/shop:2"]}})));
    repo.render(&[]).deploys(&["shop:1"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_range_takes_only_the_tags_with_its_prefix() {
    let repo = Repository::new();
    for tag in ["shop/v1.1.0", "v1.2.0", "till/v1.3.0"] {
        repo.write("api/pod.yaml", pod("api", &tag.replace('/', "-"))).commit();
        repo.git(&["tag", tag]);
    }
    repo.write("app.yaml", application("api", json!({"path": "api", "targetRevision": "1.*", "tagPrefix": "shop/"})));
    execute(repo.command().args(["--render", "app.yaml"]), b"").deploys(&["api:shop-v1.1.0"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_a_chart_deploys_only_beside_an_operator_is_rendered_too() {
    let repo = Repository::new();
    let test = r#"{{ if .Capabilities.APIVersions.Has "monitoring.acme.example/v1" }}"#;
    let either = format!("{test}\n{}{{{{ else }}}}\n{}{{{{ end }}}}", pod("with", "1"), pod("without", "1"));
    repo.chart("web", "1.0.0", "1").write("web/templates/either.yaml", either);
    repo.render(&[]).deploys(&["web:1", "with:1", "without:1"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn no_text_in_a_template_hides_its_objects() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1 # templates/mirrorgate-stand-in-0");
    repo.render(&[]).deploys(&["web:1"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn what_another_tool_deploys_and_what_git_lfs_holds_is_named() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid {DIGEST}\nsize 9\n");
    for (file, content, cause) in [
        ("helmfile.yaml", "releases: []", "`helmfile template`"),
        ("helmfile.d/shop.yaml", "releases: []", "`helmfile template`"),
        ("Tiltfile", "k8s_yaml('a')", "`tilt alpha"),
        ("module/timoni.cue", "package main", "`timoni build`"),
        ("big.yaml", &pointer, "git lfs pull"),
    ] {
        let repo = Repository::new();
        repo.write("pod.yaml", pod("web", "1")).write(file, content).render(&[]).lacks(&[cause]).exits(1);
    }
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn a_plug_in_is_passed_over_only_on_request_and_only_for_a_chart_or_a_kustomization() {
    let repo = Repository::new();
    repo.chart("web", "1.0.0", "1")
        .write("api/pod.yaml", pod("api", "1"))
        .write("api/kustomization.yaml", "resources: [pod.yaml]");
    repo.write("other/main.cue", "");
    let with_plugin = |path: &str, name: &str| application(path, json!({"path": path, "plugin": {"name": name}}));
    repo.write(
        "apps.yaml",
        stream(&[with_plugin("web", "vault"), with_plugin("api", "envsubst"), with_plugin("other", "vault")]),
    );
    let render = |flags: &[&str]| execute(repo.command().args(["--render", "apps.yaml"]).args(flags), b"");
    let output = render(&["--plain-plugin", "vault"]).lacks(&["or give --plain-plugin envsubst", "it uses a plug-in"]);
    assert_eq!(output.images(), ["web:1"]);
    assert_eq!(render(&["--plain-plugin", "*"]).lacks(&["it uses a plug-in"]).images(), ["api:1", "web:1"]);
}
