//! A repository is not trusted.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::repository::*;
use crate::support::objects::object;
use crate::support::web::WebServer;
use crate::support::*;

fn applications(sources: &[Value]) -> String {
    let named = sources.iter().enumerate().map(|(index, source)| application(&format!("a{index}"), source.clone()));
    stream(&named.collect::<Vec<_>>())
}

fn plugin(kind: &str, settings: Value) -> Value {
    with(json!({"apiVersion": "builtin", "kind": kind, "metadata": {"name": "p"}}), settings)
}

/// A kustomization for each way in which one can name a file, each in a folder of its own. Returns how many.
fn name_in_every_field(repo: &Repository, target: &str) -> usize {
    let in_plugin = |kind, settings| json!({"transformers": [plugin(kind, settings).to_string()]});
    let ways = [
        json!({"resources": [target]}),
        json!({"reſources": [target]}),
        json!({"bases": [target]}),
        json!({"components": [target]}),
        json!({"crds": [target]}),
        json!({"configurations": [target]}),
        json!({"openapi": {"path": target}}),
        json!({"patches": [{"PATH": target}]}),
        json!({"patchesStrategicMerge": [target]}),
        json!({"patchesJson6902": [{"path": target, "target": {"name": "a"}}]}),
        json!({"replacements": [{"path": target}]}),
        json!({"configMapGenerator": [{"name": "a", "files": [format!("key={target}")]}]}),
        json!({"secretGenerator": [{"name": "a", "envs": [target]}]}),
        json!({"generators": [target]}),
        json!({"validators": [target]}),
        json!({"helmCharts": [{"name": "web", "valuesFile": target}], "helmGlobals": {"chartHome": ".."}}),
        json!({"generators": [plugin("ConfigMapGenerator", json!({"files": [target]})).to_string()]}),
        in_plugin("PatchTransformer", json!({"path": target})),
        in_plugin("PatchTransformer", json!({"<<": {"path": target}})),
        in_plugin("PatchStrategicMergeTransformer", json!({"paths": [target]})),
        in_plugin("ValueAddTransformer", json!({"targetFilePath": target})),
        json!({"transformers": ["plugin"]}),
    ];
    repo.chart("web", "1.0.0", "1");
    for (index, way) in ways.iter().enumerate() {
        repo.write(&format!("way{index}/kustomization.yaml"), way);
    }
    // Here the path appears only when the plug-in's own folder is built.
    let (last, patch) = (ways.len() - 1, json!([{"op": "add", "path": "/path", "value": target}]).to_string());
    let patched = json!({"resources": ["p.yaml"], "patches": [{"target": {"name": "p"}, "patch": patch}]});
    repo.write(&format!("way{last}/plugin/kustomization.yaml"), patched);
    repo.write(&format!("way{last}/plugin/p.yaml"), plugin("PatchTransformer", json!({})));
    ways.len()
}

#[track_caller]
fn assert_each_way_is_a_gap(output: &Output, ways: usize) {
    let files: Vec<Value> = output.gaps().iter().map(|gap| gap["file"].clone()).collect();
    (0..ways).for_each(|index| {
        assert!(files.contains(&format!("./way{index}/kustomization.yaml").into()), "way {index}: {}", output.out)
    });
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn without_fetch_nothing_is_contacted() {
    let repo = Repository::new();
    let server = WebServer::start(repo.folder.path("home"), "");
    let (url, file) = (&server.url, format!("{}/a.yaml", server.url));
    let ways = name_in_every_field(&repo, &file);
    repo.write(
        "remote/kustomization.yaml",
        json!({"resources": [format!("{url}/a.git//b")], "helmCharts": [{"name": "a", "repo": url}]}),
    );
    repo.chart("needy", "1.0.0", "1");
    repo.write("needy/Chart.yaml", json!({"apiVersion": "v2", "name": "needy", "version": "1.0.0", "dependencies": [{"name": "a", "repository": url}]}));
    for (folder, schema) in
        [("ref", json!({"$ref": file})), ("meta", json!({"$schema": file})), ("../work/inner", json!({"$ref": file}))]
    {
        repo.chart(folder, "1.0.0", "1").write(&format!("{folder}/values.schema.json"), schema);
    }
    repo.chart("outer", "1.0.0", "1").helm(&["package", "../work/inner", "-d", "outer/charts"]);
    let sources = [
        json!({"repoURL": format!("{url}/a.git"), "path": "."}),
        json!({"repoURL": url, "chart": "a"}),
        json!({"repoURL": url.replace("http", "oci"), "chart": "a"}),
        json!({"path": "web", "helm": {"valueFiles": [file, format!("values.yaml,{file}")]}}),
        json!({"path": "web", "helm": {"fileParameters": [{"name": "a", "path": file}]}}),
        json!({"path": "web", "helm": {"fileParameters": [{"name": format!("a={file},b"), "path": "Chart.yaml"}]}}),
    ];
    server.take_requests();
    let output = repo.write("apps.yaml", applications(&sources)).render(&[]);
    assert_eq!(server.take_requests(), [] as [&str; 0]);
    assert_each_way_is_a_gap(&output, ways);
    assert_has(output.images().join(" "), &["inner:1", "meta:1", "needy:1", "ref:1"]);
    repo.render(&["--fetch"]);
    assert_ne!(server.take_requests(), [] as [&str; 0]);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn no_path_or_link_leaves_its_source() {
    let repo = Repository::new();
    let outside = repo.folder.write("outside/pod.yaml", pod("leaked", "1"));
    repo.write("../outside/kustomization.yaml", "resources: [pod.yaml]").write(".git/pod.yaml", pod("leaked", "2"));
    repo.chart("../outside/chart", "1.0.0", "leaked").chart("linked", "1.0.0", "1").write("folder/README", "");
    repo.chart("needy", "1.0.0", "1");
    repo.write("needy/Chart.yaml", "{apiVersion: v2, name: needy, version: 1.0.0, dependencies: [{name: chart, repository: 'file://../../outside/chart'}]}");
    for link in ["linked/templates/more.yaml", "folder/pod.yaml", "link.yaml"] {
        symlink(&outside, repo.path(link)).unwrap();
    }
    symlink(repo.folder.path("outside"), repo.path("door")).unwrap();
    let sources = [
        json!({"path": "../outside"}),
        json!({"path": repo.folder.path("outside")}),
        json!({"path": "door"}),
        json!({"path": "folder"}),
        json!({"path": ".git"}),
        json!({"path": "web", "helm": {"valueFiles": ["../../outside/pod.yaml"]}}),
        json!({"path": "web", "helm": {"valueFiles": ["../../outside/*.yaml"]}}),
        json!({"path": "web", "helm": {"fileParameters": [{"name": "a", "path": "../link.yaml"}]}}),
        json!({"repoURL": format!("file://{}", repo.folder.path("outside")), "path": "."}),
    ];
    repo.write("apps.yaml", applications(&sources));
    for target in [&outside, "../../outside/pod.yaml", "../../outside", "../link.yaml", "../.git/pod.yaml"] {
        let ways = name_in_every_field(&repo, target);
        let output = repo.render(&["--fetch"]);
        assert!(!output.out.contains("leaked"), "{target}: {}", output.out);
        assert_each_way_is_a_gap(&output, ways);
        let names: Vec<Value> = output.gaps().iter().map(|gap| gap["name"].clone()).collect();
        (0..sources.len())
            .for_each(|index| assert!(names.contains(&format!("a{index}").into()), "{index}: {}", output.out));
    }
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn no_script_runs_no_text_is_a_flag_and_the_checkout_stays_as_it_is() {
    let repo = Repository::new();
    let mark = repo.folder.path("ran");
    let script = repo.program("script", &format!("echo > {mark}"));
    std::fs::remove_file(&mark).unwrap();
    for name in ["script", "helm", "kustomize", "git"] {
        std::fs::copy(&script, repo.path(name)).unwrap();
    }
    let function = json!({"config.kubernetes.io/function": format!("exec: {{path: {script}}}")});
    let generator =
        json!({"apiVersion": "acme.example/v1", "kind": "Script", "metadata": {"name": "a", "annotations": function}});
    let flag = format!("--post-renderer={script}");
    let charts = json!([{"name": "web", "releaseName": flag}]);
    repo.write(
        "api/kustomization.yaml",
        json!({"resources": ["pod.yaml"], "generators": [generator.to_string()], "helmCharts": charts}),
    );
    repo.write("api/pod.yaml", pod("api", "1")).chart("api/charts/web", "1.0.0", "1").chart("--help", "1.0.0", "1");
    repo.chart("web", "1.0.0", "{{ .Release.Name }}");
    let sources = [
        json!({"path": "web", "helm": {"releaseName": flag}}),
        json!({"path": "web", "helm": {"releaseName": "{{ env \"PRIVATE\" }}"}}),
        json!({"path": "web", "helm": {"namespace": flag, "parameters": [{"name": flag, "value": flag}]}}),
        json!({"path": "api", "kustomize": {"images": ["--help"], "namePrefix": "--help"}}),
        json!({"repoURL": format!("--upload-pack={script}"), "path": "."}),
        json!({"repoURL": format!("ext::{script}"), "path": "."}),
        json!({"repoURL": format!("-oProxyCommand={script}@127.0.0.1:a"), "path": "."}),
        json!({"path": "web", "targetRevision": format!("--upload-pack={script}"), "repoURL": "git://127.0.0.1:1/a"}),
    ];
    repo.write("apps.yaml", applications(&sources)).write(".gitattributes", "* filter=own\n").commit();
    repo.git(&["tag", "old"]);
    repo.write("old.yaml", application("old", json!({"path": "web", "targetRevision": "old"}))).commit();
    for key in ["core.fsmonitor", "core.sshCommand", "filter.own.smudge", "uploadpack.packObjectsHook"] {
        repo.git(&["config", key, &script]);
    }
    repo.git(&["config", "--global", "filter.own.smudge", &script]);
    let listing = || execute(Command::new("find").args([&repo.path(""), "-printf", "%p %T@ %s\n"]), b"").out;
    let before = listing();
    let path = format!(".:{}", std::env::var("PATH").unwrap());
    let output =
        execute(repo.command().env("PATH", path).env("PRIVATE", "hunter2").args(["--render", "--fetch", "."]), b"")
            .exits(1);
    assert!(!std::path::Path::new(&mark).exists() && !output.out.contains("hunter2"), "{}", output.out);
    assert_eq!(output.images(), ["--help:1", "api:1", "web:a2", "web:old"]);
    assert_eq!(listing(), before);
    assert_eq!(std::fs::read_dir(repo.folder.path("tmp")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn an_archive_cannot_write_outside_its_folder() {
    let repo = Repository::new();
    repo.chart("../work/web", "1.0.0", "1").write("../charts/README", "");
    let mut tar = Command::new("tar");
    tar.current_dir(repo.folder.path("work")).args([
        "-czPf",
        "../charts/web-1.0.0.tgz",
        "--transform=s,templates,../../../..,",
    ]);
    execute(tar.args(["web/Chart.yaml", "web/templates/pod.yaml"]), b"").exits(0);
    repo.write("app.yaml", application("web", json!({"repoURL": CHARTS, "chart": "web"})));
    repo.render_with_charts().lacks(&["leads out of it"]);
}

/// Each field of each deployer in turn holds a value of the wrong type.
#[test]
#[ignore = "needs git; scripts/test runs it"]
fn no_mistyped_field_panics() {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let keys = value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child));
        let children = keys.chain(list(value).iter().enumerate().map(|(index, child)| (index.to_string(), child)));
        children.flat_map(|(key, child)| pointers(child, format!("{at}/{key}"))).chain([at.clone()]).collect()
    }
    let repo = Repository::new();
    let source = json!({"repoURL": URL, "path": "", "helm": {"valueFiles": ["$a/b"], "parameters": [{"name": "a"}]}});
    let git = json!({"git": {"repoURL": URL, "files": [{"path": "*.json"}], "values": {"a": "b"}, "template": {"spec": {"project": "a"}}}});
    let generators = json!([{"matrix": {"generators": [{"list": {"elements": [{"a": "b"}]}}, git]}, "selector": {"matchLabels": {"a": "b"}}}]);
    let reference = json!({"kind": "GitRepository", "name": "flux-system"});
    let objects = [
        application(
            "a",
            json!({"kustomize": {"images": ["a"], "commonLabels": {"a": "b"}, "commonAnnotations": {"a": "b"}}}),
        ),
        object(
            "argoproj.io/v1alpha1",
            "ApplicationSet",
            "a",
            "a",
            json!({"generators": generators, "templatePatch": "spec: 1", "template": {"metadata": {"name": "a"}, "spec": {"sources": [source]}}}),
        ),
        object(
            "gitops.hybrid-cloud-patterns.io/v1alpha1",
            "Pattern",
            "a",
            "a",
            json!({"gitSpec": {"targetRepo": URL}, "extraParameters": [{"name": "a.b"}], "multiSourceConfig": {"enabled": true}}),
        ),
        object(
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            "a",
            "a",
            json!({"sourceRef": reference, "images": [{"name": "a"}], "postBuild": {"substituteFrom": [reference]}}),
        ),
        object(
            "helm.toolkit.fluxcd.io/v2",
            "HelmRelease",
            "a",
            "a",
            json!({"chart": {"spec": {"sourceRef": reference}}, "valuesFrom": [reference]}),
        ),
    ];
    let mut variants = Vec::new();
    for object in &objects {
        for (pointer, wrong) in pointers(object, String::new())
            .iter()
            .flat_map(|at| [json!("é"), json!([[]]), json!({"a": 1}), json!(1)].map(|wrong| (at, wrong)))
        {
            let mut variant = object.clone();
            *variant.pointer_mut(pointer).unwrap() = wrong;
            variants.push(variant);
        }
    }
    repo.write("../all.yaml", stream(&variants))
        .write("a.json", "[1, {}]")
        .write("kustomization.yaml", "{images: [1], labels: a, commonAnnotations: []}");
    let mut command = repo.command();
    command.env("PATH", "").args(["--render", "../all.yaml", "--repo", &format!("{URL}=.")]);
    let output = execute(&mut command, b"").exits(2);
    assert!(output.gaps().len() > 100 && !output.err.contains("panicked"), "{}", output.err);
}

#[test]
#[ignore = "needs helm and kustomize; scripts/test runs it"]
fn neither_an_unusual_archive_nor_an_unparsable_plugin_gets_past_the_copy() {
    let repo = Repository::new();
    let server = WebServer::start(repo.folder.path("home"), "");
    let (file, mut archive) = (format!("{}/a.json", server.url), tar::Builder::new(Vec::new()));
    let files = [
        ("inner/Chart.yaml", "{apiVersion: v2, name: inner, version: 1.0.0}".into()),
        ("inner/templates/pod.yaml", pod("inner", "1")),
        ("inner/values.schema.json", json!({"$ref": file}).to_string()),
    ];
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Continuous);
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, path, content.as_bytes()).unwrap();
    }
    let packed = execute(&mut Command::new("gzip"), &archive.into_inner().unwrap()).bytes;
    repo.chart("outer", "1.0.0", "1").folder.write("repo/outer/charts/inner-1.0.0.tgz", packed);
    // With no name it is no object, and its text ends in a path to this folder.
    repo.write("../outside/\"}/kustomization.yaml", json!({"resources": [file]}));
    let way_out = format!("/../../../../../../../..{}/", repo.folder.path("outside"));
    let nameless = json!({"apiVersion": "builtin", "kind": "LabelTransformer", "way": way_out});
    repo.write("api/kustomization.yaml", json!({"transformers": [nameless.to_string()]}));
    assert_eq!(repo.render(&[]).lacks(&["kustomize failed"]).images(), ["inner:1", "outer:1"]);
    assert_eq!(server.take_requests(), [] as [&str; 0]);
}
