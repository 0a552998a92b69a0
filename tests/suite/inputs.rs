//! What `check` says of input that it did not look at, or could read in two ways.

use crate::support::objects::*;
use crate::support::*;

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n    - name: c\n      image: nginx:1\n";
const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";
const CONFIG: &str = "version: 1\nmirror: quay.example:443/mirror\nreachable: ['*.corp.example']\nrepositories:
  - {source: 'https://github.com/acme', mirror: 'https://git.corp.example/acme'}
  - {source: 'https://github.com/deep', mirror: 'https://git.corp.example/hub/deep'}
  - {source: 'https://raw.githubusercontent.com', mirror: 'https://web.corp.example/raw'}
  - {source: 'https://charts.acme.io', mirror: 'quay.example:443/mirror/charts'}\n";

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("config.yaml", CONFIG);
    for (name, content) in files {
        folder.write(&format!("in/{name}"), content);
    }
    folder
}

/// Runs in the folder that holds the files, so that their names are short.
fn run(folder: &Folder, args: &[&str], input: &str) -> Output {
    let facts = std::fs::canonicalize("examples/cluster-resources").unwrap();
    let mut command = command();
    command.current_dir(folder.path("in")).args(args).args(["-c", "../config.yaml", "--from"]).arg(facts);
    execute(&mut command, input.as_bytes())
}

/// Each result as "file:line outcome from -> to".
fn found(folder: &Folder, path: &str) -> Vec<String> {
    let line = |row: &Value| {
        let [file, outcome, from] = ["file", "outcome", "from"].map(|key| text(&row[key]));
        let to = row["to"].as_str().map(|to| format!(" -> {}", to.replace(ROOT, "ROOT"))).unwrap_or_default();
        format!("{}:{} {outcome} {from}{to}", file.trim_start_matches("./"), row["line"])
    };
    run(folder, &["check", path, "-o", "json"], "").results().iter().map(line).collect()
}

#[test]
fn input_with_no_object_is_an_error_unless_allowed() {
    let folder =
        folder_with(&[("pod.yaml", POD), ("other/values.yaml", "a: 1"), ("other/README.md", ""), ("none.yaml", "")]);
    std::fs::create_dir(folder.path("in/bare")).unwrap();
    let pipes = ["", "# nothing\n", "---\n---\n", r#"{"apiVersion": "v1", "kind": "List", "items": []}"#];
    let piped = pipes.into_iter().flat_map(|input| [(vec!["-"], input), (vec!["-", "pod.yaml"], input)]);
    for (paths, input) in piped.chain(["bare", "other", "none.yaml"].map(|path| (vec![path], ""))) {
        let args = [&["check", "-o", "json"], &paths[..]].concat();
        assert_has(&run(&folder, &args, input).exits(2).json()["errors"], &["no object", "--allow-empty"]);
        run(&folder, &[&args[..], &["--allow-empty"]].concat(), input).exits(0);
    }
    assert_has(
        run(&folder, &["check", "none.yaml", "bare", "pod.yaml"], "").exits(0).out,
        &["an empty folder\n  bare"],
    );
    assert_has(run(&folder, &["rewrite", "-"], "").exits(2).err, &["error: -: it is empty", "has failed"]);
    assert_has(run(&folder, &["rewrite", "bare"], "").exits(2).err, &["no manifest to rewrite"]);
}

#[test]
fn an_item_of_a_list_that_is_no_object_is_named() {
    let list = format!("apiVersion: v1\nkind: List\nitems:\n- {}\n- spec: {{image: a}}\n", pod("p", &["a:1"]));
    assert_has(check(&list, &[]).exits(0).err, &["-:5: this is no Kubernetes object"]);
}

#[test]
fn braces_inside_a_value_do_not_excuse_a_broken_file() {
    for value in ["|\n    {{ range .Alerts }}\n    {{- end }}", "Host {{ .name }}", "'a\n    {{ .b }}'", "b # {{- c }}"]
    {
        for rest in ["---\na: 1\n b: 2\n", " b: [\n"] {
            let content = format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  a: {value}\n{rest}");
            let folder = folder_with(&[("templates/a.yaml", &content)]);
            for command in ["check", "rewrite"] {
                let said = format!("a.yaml:{}: not valid YAML", content.lines().count());
                assert_has(run(&folder, &[command, "."], "").exits(2).err, &[&said]);
            }
        }
    }
}

#[test]
fn a_plain_template_is_named_and_is_not_rendered() {
    for template in [
        POD.replace("nginx:1", "{{ .image }}"),
        POD.replace("nginx:1", r#""{{ include "image" . }}""#),
        POD.replace("{name: p}", "{name: {{ name }}}"),
        format!("{{{{- if .on }}}}\n{POD}{{{{- end }}}}\n"),
        format!("{POD}{{% if on %}}\n      tty: true\n{{% endif %}}\n"),
    ] {
        let folder = folder_with(&[("a.yaml", &template)]);
        let output = run(&folder, &["check", ".", "--fail-on", "uncovered"], "").exits(1);
        assert_has(output.out, &["[not-rendered]", "an unrendered template\n  ./a.yaml\n"]);
        let (status, said) =
            if template.contains("nginx") { (1, "nginx:1: a template is not edited") } else { (2, "no manifest") };
        assert_has(
            run(&folder, &["rewrite", "."], "").exits(status).err,
            &["a.yaml: skipped, since it is an unrendered", said],
        );
    }
}

#[test]
fn every_skipped_file_can_be_named() {
    let folder = folder_with(&[("pod.yaml", POD), ("values.yaml", "a: 1"), ("..notes", ""), (".git/a.yaml", POD)]);
    std::os::unix::net::UnixListener::bind(folder.path("in/socket.yaml")).unwrap();
    let brief = run(&folder, &["check", "."], "").exits(0).out;
    assert!(brief.contains("  ./socket.yaml\n") && !brief.contains("values.yaml") && brief.contains("-v"), "{brief}");
    let all = ["./socket.yaml", "./values.yaml", "./..notes", "./.git"];
    assert_has(run(&folder, &["check", ".", "-v"], "").exits(0).out, &all);
    assert_has(&run(&folder, &["check", ".", "-o", "json"], "").json()["skipped"], &all);
}

#[test]
fn a_chart_is_one_result_in_every_format() {
    let template = POD.replace("nginx:1", "{{ .Values.image }}");
    let folder = folder_with(&[
        ("my shop/Chart.yaml", CHART),
        ("my shop/templates/a.yaml", &template),
        ("my shop/templates/b/c.yaml", &template),
        ("library/Chart.yaml", &format!("{CHART}type: library\n")),
        ("packed/db-1.2.3.tgz", ""),
        ("packed/backup.tgz", ""),
    ]);
    let expected =
        ["packed/db-1.2.3.tgz:1 uncovered ./packed/db-1.2.3.tgz", "my shop/Chart.yaml:1 uncovered ./my shop"];
    assert_eq!(found(&folder, "."), expected);
    for path in ["my shop", "my shop/Chart.yaml", "my shop/templates"] {
        assert_eq!(run(&folder, &["check", path, "-o", "json"], "").exits(1).results().len(), 1);
        for format in ["text", "json", "sarif", "junit"] {
            let output = run(&folder, &["check", path, "--fail-on", "uncovered", "-o", format], "").exits(1);
            let remedy = "helm template 'my shop' | mirrorgate check -";
            assert_has(output.out.replace("&apos;", "'"), &["not-rendered", remedy]);
        }
    }
}

#[test]
fn a_pattern_is_one_result() {
    let group = "clusterGroup:\n  name: a\n";
    let folder = folder_with(&[
        ("a/values-global.yaml", "main: {clusterGroupName: prod}\n"),
        ("a/values-edge.yaml", group),
        ("a/values-prod.yaml", group),
        ("a/overrides/values-AWS.yaml", group),
        ("b/values-hub.yaml", group),
        ("c/values-prod.yaml", "replicas: 2\n"),
    ]);
    assert_eq!(found(&folder, "."), ["a/values-global.yaml:1 uncovered ./a", "b/values-hub.yaml:1 uncovered ./b"]);
    let output = run(&folder, &["check", "a", "--fail-on", "uncovered"], "").exits(1);
    assert_has(output.out, &["mirrorgate check --render --fetch a", "[not-rendered]"]);
    assert_eq!(found(&folder, "a/values-prod.yaml"), ["a/values-prod.yaml:1 uncovered a"]);
}

#[test]
fn a_remote_base_is_found_in_every_spelling() {
    let mirror = "https://git.corp.example/acme/app//deploy?ref=v1";
    for (from, to) in [
        ("https://github.com/acme/app//deploy?ref=v1", mirror),
        ("https://github.com/acme/app/deploy?ref=v1", mirror),
        ("github.com/acme/app//deploy?ref=v1", mirror),
        ("github.com:acme/app/deploy?ref=v1", mirror),
        ("git@github.com:acme/app//deploy?ref=v1", mirror),
        ("git@github.com/acme/app//deploy?ref=v1", mirror),
        ("git::https://github.com/acme/app//deploy?ref=v1", mirror),
        (
            "ssh://git@github.com/acme/app.git/deploy?ref=v1&timeout=9",
            "https://git.corp.example/acme/app.git//deploy?ref=v1&timeout=9",
        ),
        ("github.com/acme/app", "https://git.corp.example/acme/app"),
        // Without the slashes, kustomize would clone hub/deep.
        ("github.com/deep/app?ref=v1", "https://git.corp.example/hub/deep/app//?ref=v1"),
        ("https://raw.githubusercontent.com/a/b/v1/all.yaml", "https://web.corp.example/raw/a/b/v1/all.yaml"),
    ] {
        for key in ["resources", "bases", "components"] {
            let folder = folder_with(&[("kustomization.yaml", &format!("{key}:\n- {from}\n"))]);
            assert_eq!(found(&folder, "."), [format!("kustomization.yaml:2 uncovered {from} -> {to}")]);
        }
    }
    let entries = format!(
        "resources:\n- {mirror}\n- https://bob:SECRET@github.com/acme/app//deploy?ref=v1&token=SECRET\n\
         - https://dev.azure.com/a/b/_git/c/d\n- https://bob:a?ref=SECRET@vendor.example/a/b\n\
         configMapGenerator:\n- files: ['a=https://raw.githubusercontent.com/a']\n"
    );
    let folder = folder_with(&[("kustomization.yaml", &entries)]);
    let expected = [
        format!("kustomization.yaml:2 unchanged {mirror}"),
        format!("kustomization.yaml:3 uncovered https://***@github.com/acme/app//deploy?ref=v1&*** -> {mirror}"),
        "kustomization.yaml:4 uncovered https://dev.azure.com/a/b/_git/c/d".into(),
        "kustomization.yaml:5 uncovered https://***@vendor.example/a/b".into(),
        "kustomization.yaml:7 uncovered https://raw.githubusercontent.com/a -> a=https://web.corp.example/raw/a".into(),
    ];
    assert_eq!(found(&folder, "."), expected);
    let report = run(&folder, &["check", "."], "").exits(1).out;
    assert!(report.matches("was not looked at").count() == 5 && !report.contains("SECRET"), "{report}");
}

#[test]
fn a_local_base_outside_the_paths_is_not_rendered() {
    let folder = folder_with(&[
        ("base/kustomization.yaml", "resources: [pod.yaml]"),
        ("base/pod.yaml", POD),
        ("prod/kustomization.yaml", "resources: [../base]"),
        ("typo/kustomization.yaml", "resources: [gone.yaml]\npatches: [{path: lost.yaml}]"),
    ]);
    assert_has(
        run(&folder, &["check", "base", "prod", "--fail-on", "uncovered"], "").exits(0).out,
        &["base/pod.yaml:7"],
    );
    let output = run(&folder, &["check", "prod", "--fail-on", "uncovered"], "").exits(1);
    assert_has(output.out, &["../base", "kustomize build prod | mirrorgate check -", "[not-rendered]"]);
    let output = run(&folder, &["check", "base", "typo", "--fail-on", "uncovered"], "").exits(1);
    assert_has(output.out, &["typo/kustomization.yaml:1", "gone.yaml", "lost.yaml", "it is no file", "2 uncovered"]);
}

#[test]
fn charts_that_a_render_fetches_are_results() {
    let dependencies = "dependencies:
- {name: db, version: 1.0.0, repository: 'https://charts.acme.io'}
- {name: web, version: 2.0.0, repository: 'oci://ghcr.io/acme'}
- {name: a, repository: 'https://charts.corp.example'}
- {name: b, repository: 's3://bucket/charts'}
- {name: c, repository: 'file://../c'}
- {name: d, repository: '@stable'}
- {name: e, repository: 'alias:stable'}
- {name: f}\n";
    let folder = folder_with(&[
        ("Chart.yaml", &format!("{dependencies}{CHART}")),
        ("requirements.yaml", dependencies),
        ("kustomization.yaml", "helmCharts:\n- name: db\n  repo: https://charts.acme.io\n"),
    ]);
    let expected = [
        "2 uncovered https://charts.acme.io -> oci://ROOT/charts",
        "3 uncovered oci://ghcr.io/acme -> oci://ROOT/acme",
        "4 unchanged https://charts.corp.example",
        "5 uncovered s3://bucket/charts",
    ];
    assert_eq!(found(&folder, "Chart.yaml")[1..], expected.map(|row| format!("Chart.yaml:{row}")));
    assert_eq!(found(&folder, "requirements.yaml"), expected.map(|row| format!("requirements.yaml:{row}")));
    let of_kustomization = "kustomization.yaml:3 uncovered https://charts.acme.io -> oci://ROOT/charts";
    assert_eq!(found(&folder, "kustomization.yaml"), [of_kustomization]);
}

#[test]
fn a_pin_has_no_tag_to_paste_and_its_tag_in_the_image_set() {
    let pins = format!(
        "images:\n- {{name: web, newName: quay.io/acme/web, newTag: 1.10}}\n- {{name: 'redis:6', digest: '{DIGEST}'}}\n\
         - {{name: a, newName: quay.io/acme/untagged}}\n- {{name: '.*/b', newTag: '2'}}\n- {{name: idle}}\n"
    );
    let folder = folder_with(&[("kustomization.yaml", &pins)]);
    let expected = [
        "kustomization.yaml:2 deferred quay.io/acme/web:1.10 -> ROOT/acme/web",
        &format!("kustomization.yaml:3 deferred redis@{DIGEST} -> ROOT/library/redis"),
        "kustomization.yaml:4 deferred quay.io/acme/untagged -> ROOT/acme/untagged",
        "kustomization.yaml:5 deferred .*/b:2",
    ];
    assert_eq!(found(&folder, "."), expected);
    let set = std::fs::canonicalize("examples/imageset.yaml").unwrap();
    let report = run(&folder, &["check", ".", "-o", "json", "--imageset", set.to_str().unwrap()], "").exits(1).json();
    assert_has(&report["imageset"]["additions"], &["name: quay.io/acme/web:1.10"]);
    assert_eq!(report["results"][2]["imageset"]["status"], "unknown");
}

#[test]
fn what_a_patch_writes_is_decided_once() {
    let kustomization = "patches:
- {path: catalog.yaml, target: {kind: Subscription}}
- path: merge.yaml
- target: {labelSelector: a=b}
  patch: |
    - op: replace
      path: /spec/template/spec/containers/3/image
      value: quay.io/acme/a:1
    - {op: add, path: /spec/template/spec/initContainers/-, value: {name: b, image: busybox}}
    - {op: test, path: /spec/template/spec/containers/0/image, value: quay.io/acme/old:1}
patchesStrategicMerge:
- |
  apiVersion: operators.coreos.com/v1alpha1
  kind: Subscription
  spec: {source: redhat-operators}\n";
    let folder = folder_with(&[
        ("kustomization.yaml", kustomization),
        ("catalog.yaml", "- op: replace\n  path: /spec/source\n  value: community-operators\n"),
        ("merge.yaml", &deployment("d", &["quay.io/acme/c:1"]).to_string()),
    ]);
    let expected = [
        "kustomization.yaml:8 deferred quay.io/acme/a:1 -> ROOT/acme/a:1",
        "kustomization.yaml:9 deferred busybox -> ROOT/library/busybox",
        &format!("kustomization.yaml:15 deferred redhat-operators -> {RED_HAT}"),
        "catalog.yaml:3 denied community-operators",
        "merge.yaml:1 deferred quay.io/acme/c:1 -> ROOT/acme/c:1",
    ];
    assert_eq!(found(&folder, "."), expected);
    assert_eq!(found(&folder, "kustomization.yaml"), expected);
    assert_eq!(run(&folder, &["check", ".", "-o", "json"], "").exits(1).json()["skipped"], json!([]));
}

#[test]
fn a_malformed_kustomization_is_an_error_and_a_flux_one_is_an_object() {
    for content in ["a: 1\nresources: github.com/a/b\n", "patches:\n- patch: '[a'\n"] {
        let folder = folder_with(&[("kustomization.yaml", content)]);
        assert_has(run(&folder, &["check", "."], "").exits(2).err, &["kustomization.yaml:2: "]);
    }
    let flux = object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "a", "b", json!({})).to_string();
    assert_has(run(&folder_with(&[("kustomization.yaml", &flux)]), &["check", "."], "").exits(0).out, &["1 object"]);
}

fn merging(container: &str) -> String {
    let anchors =
        "x: [&other {image: 'other:2'}, &same {image: 'app:1'}, &tty {tty: true}, &never {imagePullPolicy: Never}]";
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: p}}\nstatus:\n  {anchors}\nspec:\n  containers:\n  - {container}\n"
    )
}

#[test]
fn a_reference_that_depends_on_the_order_of_a_merge_is_left() {
    let hidden = merging("name: a\n  <<: {containers: [{image: 'app:1'}]}");
    let ambiguous = [
        "{image: 'app:1', <<: *other}",
        "{image: 'app:1', <<: [*tty, *same]}",
        "{image: quay.example:443/mirror/app, <<: *other}",
        "{<<: *same, <<: *other}",
        "{image: 'app:1', imagePullPolicy: Always, <<: *never}",
    ];
    for sent in ambiguous.map(merging).into_iter().chain([hidden]) {
        let sent = format!("{}\n---\n{sent}", namespace("first"));
        let codes: Vec<Value> = check(&sent, &["--fail-on", "uncovered"])
            .exits(1)
            .results()
            .iter()
            .map(|row| row["code"].clone())
            .collect();
        assert_eq!(codes, ["merge-ambiguous"], "{sent}");
        let output = mirrorgate(&["rewrite", "-", "--mirror", ROOT], &sent).exits(1);
        assert_eq!(output.out, sent);
        assert_has(output.err, &["left: -:", "put << first"]);
    }
    for container in
        ["{<<: *other, image: 'app:1'}", "{image: 'app:1', <<: *tty}", "{image: 'app:1', tty: false, <<: *tty}"]
    {
        let output = mirrorgate(&["rewrite", "-", "--mirror", ROOT], &merging(container)).exits(0);
        assert_has(output.out, &[&mirrored("library/app:1")]);
    }
    let values = "a: &a {image: quay.io/acme/b:1}\nweb:\n  image: quay.io/acme/a:1\n  <<: *a\n";
    let sent = application("a", json!({"helm": {"values": values}})).to_string();
    let rows = check(&sent, &[]).results();
    assert_eq!(rows.iter().find(|row| row["innerPath"] == "/web/image").unwrap()["outcome"], "uncovered");
}

#[test]
#[ignore = "needs kubectl and kustomize; scripts/test runs it"]
fn kubectl_and_kustomize_disagree_on_a_late_merge() {
    let sent = merging("{name: a, image: 'app:1', <<: *other}");
    let folder = folder_with(&[("pod.yaml", &sent), ("kustomization.yaml", "resources: [pod.yaml]")]);
    let image = |program: &str, args: &[&str]| {
        let output = execute(std::process::Command::new(program).current_dir(folder.path("in")).args(args), b"");
        documents(&output.exits(0).out)[0]["spec"]["containers"][0]["image"].clone()
    };
    assert_eq!(image("kubectl", &["label", "--local", "-f", "pod.yaml", "a=b", "-o", "json"]), "other:2");
    assert_eq!(image("kustomize", &["build", "."]), "app:1");
}

#[test]
fn a_mirror_set_of_the_wrong_shape_is_named() {
    let warnings = |set: Value| {
        let folder = Folder::new();
        mirrorgate(&["check", "-", "--from", &folder.write("facts.yaml", set.to_string())], POD).exits(0).err
    };
    for (api_version, kind, key) in [
        ("config.openshift.io/v1", "ImageTagMirrorSet", "imageTagMirrors"),
        ("config.openshift.io/v1", "ImageDigestMirrorSet", "imageDigestMirrors"),
        ("operator.openshift.io/v1alpha1", "ImageContentSourcePolicy", "repositoryDigestMirrors"),
    ] {
        let (source, entry) = ("docker.io", json!({"source": "docker.io", "mirrors": [ROOT]}));
        let other_key = if key == "imageDigestMirrors" { "imageTagMirrors" } else { "imageDigestMirrors" };
        for (spec, cause) in [
            (json!({key: [{"source": source, "mirrors": ROOT}]}), "[0].mirrors\", which is no list"),
            (json!({key: [{"source": source, "mirrors": [{"a": ROOT}]}]}), "is no text"),
            (json!({key: [{"source": source, "mirror": [ROOT]}]}), "\"mirror\", which is no field"),
            (json!({key: [{"source": source}]}), "has no mirrors"),
            (json!({key: [{"mirrors": [ROOT]}]}), "has no source"),
            (json!({key: entry}), "is no list"),
            (json!({other_key: [entry]}), &format!("write {key}")),
            (json!({}), "lists no mirrors"),
        ] {
            assert_has(
                warnings(object(api_version, kind, "", "m", spec)),
                &[&format!("facts.yaml:1: {kind} m: "), cause],
            );
        }
        assert_has(warnings(object("v1", kind, "", "m", json!({key: [entry]}))), &[kind, "apiVersion"]);
        let blocked = json!({"source": "quay.io", "mirrorSourcePolicy": "NeverContactSource"});
        assert_eq!(warnings(object(api_version, kind, "", "m", json!({key: [entry, blocked]}))), "");
    }
}
