//! `rewrite` of values, patterns, kustomizations and charts: a new render differs only by the mapping.

use std::collections::BTreeSet;

use super::repository::*;
use crate::support::objects::{self, object};
use crate::support::web::WebServer;
use crate::support::*;

const LIBRARY: &str = "https://github.com/acme/lib";
const LIBRARY_MIRROR: &str = "https://git.corp.example/acme/lib";

impl Repository {
    fn with_config(self) -> Repository {
        let rules = json!([
            {"source": "https://github.com", "mirror": "https://git.corp.example"},
            {"source": CHARTS, "mirror": mirrored("charts")},
            {"source": "https://charts.validatedpatterns.io", "mirror": mirrored("charts")},
        ]);
        self.folder.write("config.yaml", json!({"mirror": ROOT, "repositories": rules}).to_string());
        ["lib", "charts"].iter().for_each(|name| std::fs::create_dir_all(self.folder.path(name)).unwrap());
        self
    }

    /// With each source under its name outside and on the mirror.
    fn run(&self, arguments: &[&str]) -> Output {
        let charts = [CHARTS, "https://charts.validatedpatterns.io", &mirrored("charts")]
            .map(|url| format!("--repo={url}=../charts"));
        let libraries = [LIBRARY, LIBRARY_MIRROR].map(|url| format!("--repo={url}=../lib"));
        execute(
            self.mirrorgate()
                .args(arguments)
                .args(["-c", "../config.yaml", "--cluster-version", "4.22"])
                .args(charts)
                .args(libraries),
            b"",
        )
    }

    fn read(&self, name: &str) -> String {
        self.folder.read(&format!("repo/{name}"))
    }

    /// The images and catalogs that are deployed: what each comes to in the cluster, and those that point outside.
    fn deployed(&self) -> (BTreeSet<String>, Vec<String>) {
        let render = self.run(&["check", "--render", ".", "-ojson"]).lacks(&[]);
        let rows = render.results().into_iter().filter(|row| ["Pod", "Subscription"].contains(&text(&row["kind"])));
        let rows: Vec<Value> = rows.collect();
        let outside = rows.iter().filter(|row| row["outcome"] != "unchanged").map(|row| text(&row["from"]).to_owned());
        (
            rows.iter().map(|row| format!("{} {}", row["name"], row.get("to").unwrap_or(&row["from"]))).collect(),
            outside.collect(),
        )
    }

    /// Asserts that the same is deployed after, and that only `still_outside` is left to the webhook.
    #[track_caller]
    fn rewritten(&self, flags: &[&str], still_outside: &[&str]) -> Output {
        let rewrite = || self.run(&[&["rewrite", ".", "--in-place"], flags].concat());
        let (before, output, after) = (self.deployed(), rewrite(), self.deployed());
        assert_eq!(before.0, after.0, "{}", output.err);
        assert_eq!(after.1, still_outside, "{}", output.err);
        assert_has(rewrite().err, &["0 references in 0 files"]);
        output
    }

    /// A chart with one Pod for each of these templates of an image.
    fn chart_of(&self, folder: &str, images: &[&str], values: &str) -> &Repository {
        let pods = images
            .iter()
            .enumerate()
            .map(|(index, image)| pod(&format!("p{index}"), "").replace(&format!("quay.io/acme/p{index}:"), image));
        self.chart(folder, "1.0.0", "").write(&format!("{folder}/values.yaml"), values);
        self.write(&format!("{folder}/templates/pod.yaml"), Vec::from_iter(pods).join("---\n"))
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn images_in_values_move_whole_or_split_and_no_other_byte_does() {
    let values = |[whole, short, registry, official, plain]: [&str; 5]| {
        format!(
            "# images\r\nwhole: {{image: '{whole}:1'}}\r\nimage:\r\n  repository: {short}  # upstream\r\n  tag: \"\"\r\n\
             db:\r\n  image: {{registry: {registry}, repository: bitnami/redis, tag: 7}}\r\n\
             proxy:\r\n  image: {{registry: {official}, repository: haproxy, tag: 3}}\r\ninit:\r\n  image: {plain}\r\n"
        )
    };
    let split = |key: &str| {
        format!(
            "{{{{ with .Values.{key}.image }}}}{{{{ .registry }}}}/{{{{ .repository }}}}:{{{{ .tag }}}}{{{{ end }}}}"
        )
    };
    let images = [
        "{{ .Values.whole.image }}",
        "{{ .Values.image.repository }}:{{ .Chart.Version }}",
        &split("db"),
        &split("proxy"),
        "{{ .Values.init.image }}",
    ];
    let repo = Repository::new().with_config();
    repo.chart_of("web", &images, &values(["quay.io/a/b", "nginx", "docker.io", "docker.io", "busybox"]));
    repo.write("web/values-prod.yaml", "image: {repository: acme/nginx}\n");
    repo.write("envs/qa.yaml", "whole: {image: ghcr.io/a/qa:2}\n").write("envs/notes.yaml", "image: ghcr.io/a/qa:2\n");
    repo.write("app.yaml", application("qa", json!({"path": "web", "helm": {"valueFiles": ["../envs/qa.yaml"]}})));
    repo.write("plain.yaml", application("plain", json!({"path": "web"})));
    assert!(!repo.rewritten(&[], &[]).exits(0).err.contains("untried"));
    let [whole, short, official, plain] = ["a/b", "library/nginx", "library", "library/busybox"].map(mirrored);
    assert_eq!(repo.read("web/values.yaml"), values([&whole, &short, ROOT, &official, &plain]));
    assert_eq!(repo.read("web/values-prod.yaml"), format!("image: {{repository: {}}}\n", mirrored("acme/nginx")));
    assert_eq!(repo.read("envs/notes.yaml"), "image: ghcr.io/a/qa:2\n", "nothing says that these are values");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_value_that_its_chart_would_spoil_or_refuse_is_left() {
    let repo = Repository::new().with_config();
    let guarded =
        "{{ if not (hasPrefix `quay.io/` .Values.b.image) }}{{ fail `unsupported` }}{{ end }}{{ .Values.b.image }}";
    let images = ["docker.io/{{ .Values.a.image.repository }}:1", guarded, "{{ .Values.c.image }}"];
    repo.chart_of(
        "web",
        &images,
        "a: {image: {repository: acme/a}}\nb: {image: quay.io/acme/b:1}\nc: {image: quay.io/acme/c:1}\n",
    );
    let output = repo.rewritten(&["--uncovered"], &["docker.io/acme/a:1", "quay.io/acme/b:1"]).exits(1);
    assert_has(
        output.err,
        &[
            "values.yaml:1: acme/a: with the mirror's name here, its chart renders another",
            "values.yaml:2: quay.io/acme/b:1: with",
        ],
    );
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn values_for_someone_elses_chart_are_tried_on_it_and_its_own_images_are_named_as_left() {
    let repo = Repository::new().with_config();
    let images = [
        "{{ .Values.image.registry }}/{{ .Values.image.repository }}:1",
        "{{ .Values.side.image.repository }}:1",
        "quay.io/own/x:1",
    ];
    repo.chart_of("../charts/db", &images, "image: {registry: docker.io}");
    let chart =
        json!({"repoURL": CHARTS, "chart": "db", "targetRevision": "1.0.0", "helm": {"valueFiles": ["$own/db.yaml"]}});
    let sources = json!({"spec": {"source": null, "sources": [chart, {"repoURL": URL, "ref": "own"}]}});
    let values = "image: {repository: acme/db}\nside: {image: {repository: acme/side}}\n";
    repo.write("app.yaml", with(application("db", json!({})), sources)).write("db.yaml", values);

    let unseen = execute(repo.mirrorgate().args(["rewrite", ".", "--diff", "--mirror", ROOT]), b"").exits(1);
    assert_has(
        &unseen.err,
        &["db.yaml:1: acme/db: it names no registry", "db.yaml:2: acme/side: it names no registry"],
    );
    assert_eq!(unseen.out, "");
    let output = repo.rewritten(&[], &["docker.io/acme/db:1", "quay.io/own/x:1"]).exits(1);
    assert_has(output.err, &["upstream: ./app.yaml:1: the chart db is someone else's"]);
}

#[test]
fn a_value_that_no_render_has_tried_is_left() {
    let folder = Folder::new();
    let values = "a: {image: quay.io/a/b:1}\nb: {image: {repository: nginx, tag: 1}}\n";
    let file = folder.write("values.yaml", values);
    let printed = mirrorgate(&["rewrite", &file, "--mirror", ROOT], "").exits(1);
    assert_eq!(printed.out, values);
    assert_has(printed.err, &["quay.io/a/b:1: no render shows", "nginx: it names no registry"]);
    assert_has(
        mirrorgate(&["rewrite", &file, "--mirror", ROOT, "--uncovered"], "").exits(0).out,
        &[&mirrored("library/nginx")],
    );
    let of_folder = mirrorgate(&["rewrite", &folder.path(""), "--mirror", ROOT], "").exits(0);
    assert_has(&of_folder.err, &["edits in 1 file are left out"]);
    assert_eq!(of_folder.out, "");
}

#[test]
fn values_that_are_not_helms_or_not_the_users_stay() {
    let (folder, values) = (Folder::new(), "image: quay.io/a/b:1\n");
    folder.write("web/Chart.yaml", "{name: web, dependencies: [{name: db, repository: 'https://git.corp.example'}]}");
    for name in
        ["web/charts/db/values.yaml", "web/charts/db/Chart.yaml", "values-secret.yaml", "web/values.schema.json"]
    {
        folder.write(name, values);
    }
    folder.write("values-sealed.yaml", format!("{values}sops: {{mac: x}}\n"));
    folder.write("values-git.yaml", "git: {url: 'https://github.com/validatedpatterns/a', token: x}\n");
    let output = mirrorgate(&[&["rewrite", &folder.path(""), "--diff"], &EXAMPLES[..]].concat(), "").exits(1);
    assert_has(&output.err, &["belongs to the dependency db", "SOPS", "the token beside it may be for the old host"]);
    assert_eq!(output.out, "");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_pattern_gets_its_catalogs_and_its_charts_mirror_also_where_it_left_them_out() {
    let repo = Repository::new().with_config();
    let mut copy = std::process::Command::new("sh");
    let script = "cp -r examples/render/pattern/. \"$0\" && cp -r examples/render/charts/. \"$0/../charts\"";
    execute(copy.args(["-c", script, &repo.path("")]), b"").exits(0);
    let before = repo.deployed().1;
    let output = repo.rewritten(&[], &["community-operators", "redhat-operators"]).exits(0);
    assert_eq!(before.len(), 3, "the two of the install, and that of the values");
    assert_has(repo.read("values-global.yaml"), &[&format!("helmRepoUrl: {}", mirrored("charts"))]);
    assert_has(output.err, &["the chart clustergroup is someone else's"]);
}

#[test]
fn a_default_catalog_is_not_written_over_one_that_another_file_sets() {
    let folder = Folder::new();
    folder.write("values-global.yaml", "global: {pattern: shop}\n");
    folder.write("values-hub.yaml", "clusterGroup:\n  name: hub\n  subscriptions:\n    gpu: {name: gpu, source: certified-operators}\n    nfd:\n      name: nfd\n");
    let of_version = "clusterGroup:\n  subscriptions:\n    gpu: {name: gpu, channel: v2}\n    nfd: {channel: v2}\n";
    folder.write("values-4.22-hub.yaml", of_version);
    folder.write("values-edge.yaml", "clusterGroup: {name: edge, subscriptions: {nfd: {name: nfd, source: own}}}");
    let output = mirrorgate(&["rewrite", &folder.path(""), "-i", "--cluster-version", "4.22"], "").exits(0);
    assert_has(output.err, &["values-hub.yaml sets this subscription's source"]);
    let expected = json!({"gpu": {"name": "gpu", "source": "cs-certified-operator-index-v4-22"}, "nfd": {"name": "nfd", "source": RED_HAT}});
    assert_eq!(documents(&folder.read("values-hub.yaml"))[0]["clusterGroup"]["subscriptions"], expected);
    assert_eq!(folder.read("values-4.22-hub.yaml"), of_version);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_kustomizations_pins_patches_charts_and_remote_bases_move() {
    let repo = Repository::new().with_config();
    let pods = ["pinned", "inline", "listed", "filed", "retagged", "theirs"].map(|name| pod(name, "1")).join("---\n");
    repo.write("../lib/base/all.yaml", format!("{pods}---\n{}", objects::subscription("nfd", "cs-other")))
        .write("../lib/base/kustomization.yaml", "resources: [all.yaml]");
    repo.chart_of("../charts/db", &["{{ .Values.image.repository }}:1"], "");
    let set = |image: &str| json!([{"op": "replace", "path": "/spec/containers/0/image", "value": image}]);
    let target = |name: &str| json!({"kind": "Pod", "name": name});
    let kustomization = json!({
        "resources": [format!("{LIBRARY}//base?ref=main")],
        "helmCharts": [{"repo": CHARTS, "name": "db", "version": "1.0.0", "releaseName": "db", "valuesInline": {"image": {"repository": "acme/db"}}}],
        "images": [{"name": "quay.io/acme/pinned", "newTag": "2"}, {"name": "ghcr.io/a/retagged", "newTag": "9"}],
        "patches": [
            {"patch": pod("inline", "2")},
            {"target": target("listed"), "patch": set("ghcr.io/a/listed:2").to_string()},
            {"target": target("filed"), "path": "patch.yaml"},
            {"target": target("retagged"), "patch": set("ghcr.io/a/retagged:2").to_string()},
            {"target": {"kind": "Subscription"}, "patch": "- op: replace\n  path: /spec/source\n  value: redhat-operators\n"},
        ],
    });
    for overlay in ["prod", "qa"] {
        repo.write(&format!("{overlay}/kustomization.yaml"), serde_saphyr::to_string(&kustomization).unwrap());
        repo.write(&format!("{overlay}/patch.yaml"), set("ghcr.io/a/filed:2"));
    }
    let output = repo.rewritten(&[], &["quay.io/acme/theirs:1"; 2]).exits(0);
    assert_has(
        output.err,
        &["kept: ./prod/kustomization.yaml", "the base in https://github.com/acme/lib is someone else's"],
    );
    assert_has(
        repo.read("prod/kustomization.yaml"),
        &[&format!("{LIBRARY_MIRROR}//base?ref=main"), &format!("oci://{ROOT}/charts")],
    );
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_dependency_moves_with_its_lock_so_that_helm_still_builds_the_chart() {
    let repo = Repository::new();
    repo.chart("../work/db", "1.0.0", "1").helm(&["package", "../work/db", "-d", "../charts"]);
    repo.helm(&["repo", "index", "../charts"]);
    let [outside, inside] = [(); 2].map(|()| WebServer::start(repo.folder.path("charts"), ""));
    let imports = json!(["data", {"parent": "p", "child": "c"}]);
    let dependency = json!({"name": "db", "alias": "store", "version": ">=1.0.0 <2", "repository": outside.url, "tags": ["a&b"], "import-values": imports});
    let chart = json!({"apiVersion": "v2", "name": "web", "version": "1.0.0", "dependencies": [dependency]});
    repo.write("web/Chart.yaml", serde_saphyr::to_string(&chart).unwrap()).helm(&["dependency", "update", "web"]);
    let config = repo
        .folder
        .write("config.yaml", json!({"repositories": [{"source": outside.url, "mirror": inside.url}]}).to_string());
    let rewrite = |path: &str| execute(repo.mirrorgate().args(["rewrite", path, "-i", "-c", &config]), b"");
    assert_has(rewrite("web/Chart.yaml").exits(1).err, &["Chart.lock has to change with it"]);
    let lock = repo.read("web/Chart.lock");
    repo.write("web/Chart.lock", lock.replace("1.0.0", "1.0.1"));
    assert_has(rewrite("web").exits(1).err, &["Chart.lock is out of date"]);
    repo.write("web/Chart.lock", lock);
    assert_has(rewrite("web").exits(0).err, &["1 reference in 2 files"]);
    drop(outside);
    repo.helm(&["repo", "add", "inside", &inside.url]);
    repo.helm(&["dependency", "build", "web"]);
    assert!(inside.take_requests().contains(&"/db-1.0.0.tgz".into()));
}

fn rewrite_of(objects: &[Value], flags: &[&str]) -> Output {
    mirrorgate(&[&["rewrite", "-", "-c", "examples/config.yaml"], flags].concat(), &stream(objects))
}

#[test]
fn uncovered_writes_what_the_webhook_would_not_unless_that_could_harm() {
    let widget = |image: &str, registry: &str, url: &str| {
        let script = format!("set -e\ngit clone {url}/a.git && run --image={image}\n");
        let values = format!("# own\nimage: {{registry: {registry}, repository: a/b, tag: 1}}\n");
        object("a.example/v1", "Widget", "a", "w", json!({"image": image, "script": script, "values": values}))
    };
    let outside = [widget("quay.io/a/b:1", "quay.io", "https://github.com/validatedpatterns")];
    assert_eq!(documents(&rewrite_of(&outside, &[]).exits(0).out), outside);
    let written = rewrite_of(&outside, &["--uncovered"]).exits(0);
    assert_eq!(documents(&written.out), [widget(&mirrored("a/b:1"), ROOT, "https://git.corp.example/vp")]);
    assert_has(written.err, &["4 references in 1 file; 0 left, 0 denied, 0 uncovered"]);

    let with_token = json!({"git": {"url": "https://github.com/validatedpatterns/a", "password": "x"}});
    let harmful = [with_token, json!({"dockerfile": "FROM nginx\nRUN nginx -t\n"})]
        .map(|spec| object("a.example/v1", "Widget", "a", "w", spec));
    let left = rewrite_of(&harmful, &["--uncovered"]).exits(1);
    assert_eq!(documents(&left.out), harmful);
    assert_has(left.err, &["for the old host", "more than once"]);
}

#[test]
fn to_moves_mirrored_catalogs_in_manifests_templates_and_values() {
    let on = |catalog: &str| {
        let policy = object("policy.open-cluster-management.io/v1beta1", "OperatorPolicy", "a", "p", json!({}));
        let spec = with(objects::subscription("s", catalog)["spec"].take(), json!({"namespace": "a"}));
        [
            objects::subscription("s", catalog),
            objects::acm("a", catalog),
            with(policy, json!({"spec": {"subscription": spec}})),
            objects::subscription("own", "cs-team-v1"),
        ]
    };
    let old =
        documents(&rewrite_of(&on("cs-redhat-operator-index-v4-21"), &["--cluster-version", "4.21"]).exits(0).out);
    assert_has(stream(&old), &["v4-21"]);
    let moved = rewrite_of(&old, &["--to", "4.22"]).exits(0).out;
    assert_eq!(moved, stream(&old).replace("cs-redhat-operator-index-v4-21", RED_HAT));
    let unmirrored = rewrite_of(&old[..1], &["--to", "4.23", "--from", "examples/cluster-resources"]).exits(1);
    assert_has(unmirrored.err, &["left:", "no mirrored catalog of the new version"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn inline_values_are_tried_too_when_uncovered_writes_them() {
    let repo = Repository::new().with_config();
    let images = ["docker.io/{{ .Values.image.repository }}:1", "{{ .Values.side.image.repository }}:1"];
    repo.chart_of("../charts/db", &images, "");
    let values = json!({"image": {"repository": "acme/db"}, "side": {"image": {"repository": "acme/side"}}});
    for (name, helm) in [("object", json!({"valuesObject": values})), ("text", json!({"values": values.to_string()}))] {
        let source = json!({"repoURL": CHARTS, "chart": "db", "targetRevision": "1.0.0", "helm": helm});
        repo.write(&format!("{name}.yaml"), application(name, source));
    }
    assert_has(repo.rewritten(&["--uncovered"], &["docker.io/acme/db:1"; 2]).exits(1).err, &["2 left"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_trial_minds_every_line_and_every_values_file_of_a_chart_but_no_checksum_or_random_line() {
    let rewritten = |annotation: &str, production: &str| {
        let repo = Repository::new().with_config();
        let image = "{{ with .Values.registry }}{{ . }}/{{ end }}{{ .Values.image.repository }}:1";
        repo.chart_of("web", &[image], "image: {repository: acme/web}\n").write("web/values-prod.yaml", production);
        repo.write(
            "web/templates/more.yaml",
            format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: s\n  annotations:\n{annotation}"),
        );
        repo.run(&["rewrite", ".", "--diff"])
    };
    let harmless = "    sum: {{ sha256sum .Values.image.repository }}\n    password: {{ randAlpha 20 }}\n";
    assert_has(rewritten(harmless, "").exits(0).err, &["1 reference in 1 file"]);
    let derived = "    owner: {{ splitList `/` .Values.image.repository | rest | first }}\n";
    assert_has(rewritten(derived, "").exits(1).err, &["changes in more than that"]);
    assert_has(rewritten(harmless, "registry: registry.corp.example").exits(1).err, &["renders another image"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_repository_below_a_registry_that_moves_is_kept() {
    let repo = Repository::new().with_config();
    let values = "image: {registry: docker.io, repository: acme/web}\n";
    repo.chart_of("web", &["{{ .Values.image.registry }}/{{ .Values.image.repository }}:1"], values);
    repo.write("web/values-prod.yaml", "image: {repository: acme/other}\n");
    assert_has(repo.rewritten(&[], &[]).exits(0).err, &["kept: ./web/values-prod.yaml:1"]);
    repo.run(&["rewrite", ".", "--diff"]).exits(0);
}

#[test]
fn a_diff_of_values_shows_no_password_beside_an_image() {
    let folder = Folder::new();
    let diff = |password: &str| {
        let file = folder.write("values.yaml", format!("db:\n  image: quay.io/a/db:1\n  rootPassword: {password}\n"));
        mirrorgate(&["rewrite", &file, "--diff", "--uncovered", "--mirror", ROOT], "").exits(0).out
    };
    assert_has(diff("''"), &["rootPassword"]);
    assert!(diff("hunter2").contains(ROOT) && !diff("hunter2").contains("hunter2"));
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn charts_that_refuse_a_value_are_all_tried_in_the_same_renders() {
    let guarded = "{{ if not (hasPrefix `quay.io/` .Values.b.image) }}{{ fail `no` }}{{ end }}{{ .Values.b.image }}";
    let renders_for_each = |charts: usize| {
        let repo = Repository::new().with_config();
        for index in 0..charts {
            let values = format!("a: {{image: quay.io/acme/a:{index}}}\nb: {{image: quay.io/acme/b:{index}}}\n");
            repo.chart_of(&format!("web{index}"), &["{{ .Values.a.image }}", guarded], &values);
        }
        repo.count_calls("helm");
        let said = repo.run(&["rewrite", ".", "--diff"]).exits(1).err;
        assert_has(said, &[&format!("{charts} references in {charts} files; {charts} left")]);
        repo.calls("helm") / charts
    };
    assert!(renders_for_each(8) <= renders_for_each(2));
}
