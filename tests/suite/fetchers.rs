//! Kinds whose controllers fetch by themselves: how they take updates, and what a cluster without them pays.
//! What each makes of a new object is in tests/cases/kinds.

use std::collections::BTreeMap;

use crate::support::cases::{Case, case_files, config_of};
use crate::support::objects::*;
use crate::support::*;

/// The admitted kinds, and whether their spec is immutable.
const ADMITTED: [(&str, bool); 19] = [
    ("builds", true),
    ("clusterCatalogs", false),
    ("dataVolumes", true),
    ("gitRepositories", false),
    ("helmReleases", false),
    ("helmRepositories", false),
    ("imageRepositories", false),
    ("k3sHelmCharts", false),
    ("ociRepositories", false),
    ("pipelineRuns", true),
    ("pipelines", false),
    ("resolutionRequests", true),
    ("revisions", true),
    ("shipwrightBuildRuns", true),
    ("shipwrightBuilds", false),
    ("stepActions", false),
    ("taskRuns", true),
    ("tasks", false),
    ("wasmPlugins", false),
];
/// The folder of upstream CRDs need not have these.
const MAY_RUN_SCHEMALESS: [&str; 8] = [
    "builds",
    "k3sHelmCharts",
    "pipelines",
    "shipwrightBuildRuns",
    "shipwrightBuilds",
    "stepActions",
    "tasks",
    "wasmPlugins",
];
const CHARTS: &str = "https://charts.acme.example";
const GIT: &str = "https://github.com/acme/shop";
const GIT_MIRROR: &str = "https://git.corp.example/acme/shop";

fn config() -> Value {
    json!({
        "mirror": ROOT, "reachable": ["*.corp.example"],
        "repositories": [{"source": GIT, "mirror": GIT_MIRROR}, {"source": CHARTS, "mirror": mirrored("charts")}],
    })
}

fn with_secrets() -> Value {
    let entries = json!([
        {"mirror": ROOT, "kinds": ["helmRepositories", "dataVolumes"], "secret": "mirror"},
        {"mirror": GIT_MIRROR, "kinds": ["gitRepositories"], "secret": "mirror"},
    ]);
    with(config(), json!({"mirrorSecrets": entries}))
}

fn source(kind: &str, url: &str) -> Value {
    object("source.toolkit.fluxcd.io/v1", kind, "default", "a", json!({"interval": "1h", "url": url}))
}

fn with_secret(object: Value, name: &str) -> Value {
    with(object, json!({"spec": {"secretRef": {"name": name}}}))
}

fn at_url(object: &Value, url: &str) -> Value {
    with(object.clone(), json!({"spec": {"url": url}}))
}

/// One case, as it is sent to a cluster.
struct Live<'c> {
    title: String,
    case: &'c Case,
    is_immutable: bool,
    number: usize,
}

impl Live<'_> {
    fn named(&self, role: &str) -> Value {
        with(self.case.object.clone(), json!({"metadata": {"name": format!("{role}-{}", self.number)}}))
    }

    /// The CRD may add defaults, so only the values that the case names are compared.
    #[track_caller]
    fn assert_holds(&self, stored: &Value, expected: &Value) {
        for pointer in self.case.results.iter().map(|row| &row.path).chain(self.case.writes.keys()) {
            let is_default = expected.pointer(pointer).is_none();
            assert!(is_default || stored.pointer(pointer) == expected.pointer(pointer), "{}: {stored}", self.title);
        }
    }

    fn assert_rewritten(&self, stored: &Value) {
        self.assert_holds(stored, &self.case.object_after(&["rewritten"]));
    }

    fn try_dry_run(&self, cluster: &Cluster) {
        let tried = cluster.dry_run(&self.named("tried"));
        let is_left = self.case.results.iter().any(|row| row.code == "credentials-left");
        assert_eq!(tried.warnings.contains("for the old host"), is_left, "{}: {}", self.title, tried.warnings);
        self.assert_rewritten(&tried.accepted());
        assert_eq!(cluster.get(&self.named("tried"))["code"], 404, "{}", self.title);
    }

    fn update_the_older_one(&self, cluster: &Cluster) {
        let before = cluster.get(&self.named("older"));
        self.assert_holds(&before, &self.case.object);
        let after = cluster.put(&labelled(self.named("older"), "written", "again"));
        match self.is_immutable {
            true => assert_eq!(after["spec"], before["spec"], "{}: an immutable spec changed", self.title),
            false => self.assert_holds(&after, &self.rewritten_but_for_catalogs()),
        }
    }

    /// An operator may be installed from a stored catalog.
    fn rewritten_but_for_catalogs(&self) -> Value {
        let mut expected = self.case.object_after(&["rewritten"]);
        for row in self.case.results.iter().filter(|row| row.code == "catalog-mirrored") {
            cases::set(&mut expected, &row.path, self.case.object.pointer(&row.path).unwrap().clone());
        }
        expected
    }
}

fn apply_twice(cluster: &Cluster, cases: &[Live<'_>], role: &str, flags: &[&str]) {
    let objects = Vec::from_iter(cases.iter().map(|live| live.named(role)));
    let [first, again] = [(); 2].map(|()| {
        cluster.apply(&json!({"apiVersion": "v1", "kind": "List", "items": objects}), flags).exits(0);
        Vec::from_iter(objects.iter().map(|object| cluster.get(object)))
    });
    for ((live, first), again) in cases.iter().zip(first).zip(again) {
        live.assert_rewritten(&first);
        for part in ["/spec", "/metadata/generation", "/metadata/annotations"] {
            assert_eq!(first.pointer(part), again.pointer(part), "{}: applied again by the {role}", live.title);
        }
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn each_admitted_kind_is_right_on_create_dry_run_and_apply_and_when_it_is_older_than_the_webhook() {
    let (cluster, files) = (Cluster::bare(&[]), case_files());
    cluster.define(&["CatalogSource", "Subscription"]);
    cluster.put_all(&[namespace("shop"), red_hat_catalog(22)]);
    // All first, since the API server holds each write of a kind that is under five seconds old for two.
    for (key, _) in ADMITTED {
        let is_upstream = cluster.define_kind_of(&files[key].cases[0].object);
        let has_folder = std::env::var_os("MIRRORGATE_TEST_CRDS").is_some();
        assert!(is_upstream || !has_folder || MAY_RUN_SCHEMALESS.contains(&key), "no upstream CRD for {key}");
        println!("{key} runs with {} CRD", if is_upstream { "its upstream" } else { "a schemaless" });
    }
    let mut by_config: BTreeMap<String, Vec<Live<'_>>> = BTreeMap::new();
    for (key, is_immutable) in ADMITTED {
        let file = &files[key];
        // The others need facts that this cluster lacks, or a name of their own.
        let is_portable = |case: &Case| case.facts.is_empty() && case.object["metadata"]["name"] == "a";
        for (number, case) in file.cases.iter().enumerate().filter(|(_, case)| is_portable(case)) {
            let live = Live { title: format!("{key}: {}", case.name), case, is_immutable, number };
            cluster.put(&live.named("older"));
            by_config.entry(config_of(file, case).to_string()).or_default().push(live);
        }
    }
    for (config, cases) in by_config {
        let _server = cluster.install(serde_json::from_str(&config).unwrap());
        cases.iter().for_each(|live| live.try_dry_run(&cluster));
        apply_twice(&cluster, &cases, "client", &[]);
        apply_twice(&cluster, &cases, "server", &["--server-side"]);
        cases.iter().for_each(|live| live.update_the_older_one(&cluster));
    }
}

#[test]
fn each_has_one_entry_that_fails_open_and_can_be_turned_off() {
    let entries = |modes: Value| {
        let folder = Folder::new();
        let file = folder.write("config.yaml", with(config(), json!({"modes": modes})).to_string());
        let printed = mirrorgate(&["manifests", "-c", &file, "-o", "json"], "").exits(0).json();
        Vec::from_iter(list(&printed["items"]).iter().flat_map(|item| list(&item["webhooks"])).cloned())
    };
    let all_in = |mode: &str| entries(ADMITTED.iter().map(|(key, _)| (*key, mode)).collect());
    let (default, on, off) = (entries(json!({})), all_in("enforce"), all_in("off"));
    assert_eq!(on.len(), off.len() + ADMITTED.len());
    for (key, _) in ADMITTED {
        let is_own = |entry: &&Value| entry["name"] == format!("{}.mirrorgate.io", key.to_lowercase());
        assert_eq!(on.iter().find(is_own).unwrap()["failurePolicy"], "Ignore", "{key}");
        let is_opt_in = matches!(key, "imageRepositories" | "clusterCatalogs");
        assert_eq!(default.iter().find(is_own).is_none(), is_opt_in, "{key}");
    }
    // With every one of them off, only the first release's kinds are left.
    let groups = Vec::from_iter(off.iter().map(|entry| text(&entry["rules"][0]["apiGroups"][0])));
    assert!(!groups.iter().any(|group| group.contains("flux") || group.contains("tekton")), "{groups:?}");
}

#[test]
fn an_immutable_object_keeps_its_rewrite_and_its_secret_when_the_rules_are_gone() {
    let registry = json!({"url": "docker://quay.io/shop/disk:1", "secretRef": "quay"});
    let sent =
        object("cdi.kubevirt.io/v1beta1", "DataVolume", "default", "a", json!({"source": {"registry": registry}}));
    let stored = Server::with_facts(with_secrets(), &[], &[]).create(&sent);
    assert_eq!(stored["spec"]["source"]["registry"]["secretRef"], "mirror");
    let (again, _) = Server::with_facts(json!({}), &[], &[]).admit(&update(&stored, &sent)).unwrap();
    assert_eq!(again["spec"], stored["spec"]);
}

#[test]
fn an_immutable_object_does_not_take_new_credentials_to_the_mirror() {
    let volume = |registry: Value| {
        let registry = with(json!({"url": "docker://quay.io/shop/disk:1"}), registry);
        object("cdi.kubevirt.io/v1beta1", "DataVolume", "default", "a", json!({"source": {"registry": registry}}))
    };
    for config in [config(), with_secrets()] {
        let server = Server::with_facts(config, &[], &[]);
        let (stored, sent) = (server.create(&volume(json!({}))), volume(json!({"secretRef": "quay"})));
        assert_eq!(server.admit(&update(&stored, &sent)).unwrap().0["spec"], sent["spec"]);
    }
}

#[test]
fn a_chart_repositorys_type_follows_its_url() {
    let server = Server::with_facts(config(), &[], &[]);
    let stored = server.create(&source("HelmRepository", CHARTS));
    let patched = |spec: Value| {
        let (after, _) = server.admit(&update(&stored, &with(stored.clone(), json!({"spec": spec})))).unwrap();
        format!("{} {}", text(&after["spec"]["type"]), text(&after["spec"]["url"]))
    };
    assert_eq!(patched(json!({"url": GIT})), format!("default {GIT_MIRROR}"));
    assert_eq!(patched(json!({"type": "default"})), format!("oci oci://{}", mirrored("charts")));
}

#[test]
fn a_patch_of_a_k3s_charts_repo_or_name_keeps_the_other() {
    let server = Server::with_facts(config(), &[], &[]);
    let patched = |stored: &Value, spec: Value| {
        server.admit(&update(stored, &with(stored.clone(), json!({"spec": spec})))).unwrap().0
    };
    let sent = object("helm.cattle.io/v1", "HelmChart", "default", "a", json!({"repo": CHARTS, "chart": "web"}));
    let renamed = patched(&server.create(&sent), json!({"chart": "api"}));
    assert_eq!(renamed["spec"], json!({"repo": "", "chart": format!("oci://{}", mirrored("charts/api"))}));
    assert_eq!(patched(&renamed, json!({"chart": "web"}))["spec"], server.create(&sent)["spec"]);
    for (repo, after) in [(GIT, GIT_MIRROR), ("https://charts.corp.example", "https://charts.corp.example")] {
        assert_eq!(patched(&renamed, json!({"repo": repo}))["spec"], json!({"repo": after, "chart": "api"}));
    }
    assert_eq!(patched(&renamed, json!({"repo": CHARTS}))["spec"], renamed["spec"]);
}

fn release(values: Value) -> Value {
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default", "a", json!({"values": values}))
}

#[test]
fn a_url_in_a_releases_values_stays_if_more_than_the_url_would_have_to_change() {
    let server = Server::with_facts(config(), &[], &[]);
    for values in [
        json!({"url": GIT, "auth": {"basic": {"password": "a"}}}),
        json!({"url": GIT, "credentials": [{"username": "a"}]}),
        json!({"url": GIT, "password": {"valueFrom": {"secretKeyRef": {"name": "a"}}}}),
        json!({"url": GIT, "password": 123456}),
        json!({"url": GIT, "apiKey": "a"}),
        json!({"url": GIT, "SSH_KEY": "a"}),
        json!({"url": GIT, "pullToken": "a"}),
        json!({"url": GIT, "secrets": ["a"]}),
        json!({"url": "git@github.com:acme/shop"}),
        json!({"url": "ssh://git@github.com/acme/shop"}),
        json!({"push": {"repoURL": GIT}}),
        json!({"pushRepoUrl": GIT}),
        json!({"env": [{"name": "PUSH_REPO", "value": GIT}]}),
    ] {
        assert_eq!(server.create(&release(values.clone())), release(values));
    }
    let stored = server.create(&release(json!({"url": GIT})));
    assert_eq!(stored["spec"]["values"]["url"], GIT_MIRROR);
    let patched = with(stored.clone(), release(json!({"password": "hunter2"})));
    assert_has(server.admit(&update(&stored, &patched)).unwrap().1, &["new password goes to the mirror"]);
    assert_eq!(server.admit(&update(&patched, &patched)).unwrap().1, "");
}

#[test]
fn what_else_has_to_change_is_said() {
    let server = Server::with_facts(config(), &[], &[]);
    let warnings = |sent: Value| server.admit(&review(&sent)).unwrap().1;
    let insecure = with(source("OCIRepository", "oci://ghcr.io/shop/web"), json!({"spec": {"insecure": true}}));
    assert_has(warnings(insecure), &["plain HTTP"]);
    assert_has(warnings(with_secret(source("HelmRepository", CHARTS), "vendor")), &["type: oci"]);
}

#[test]
fn a_reference_that_leaves_the_mirror_takes_neither_its_secret_nor_its_type_along() {
    let server = Server::with_facts(with_secrets(), &[], &[]);
    let stored = server.create(&with_secret(source("HelmRepository", CHARTS), "vendor"));
    // A client-side apply sends the URL and the Secret again, and leaves the type.
    let (stored, _) = server.admit(&update(&stored, &with_secret(at_url(&stored, CHARTS), "vendor"))).unwrap();
    assert_eq!((text(&stored["spec"]["type"]), text(&stored["spec"]["secretRef"]["name"])), ("oci", "mirror"));

    let (moved, _) = server.admit(&update(&stored, &at_url(&stored, "https://charts.corp.example"))).unwrap();
    assert_eq!((text(&moved["spec"]["type"]), text(&moved["spec"]["secretRef"]["name"])), ("default", "vendor"));
    let by_hand = with_secret(moved.clone(), "mirror");
    assert_eq!(server.admit(&update(&moved, &by_hand)).unwrap().0, by_hand);
}

#[test]
fn credentials_that_come_later_stay_with_the_old_host_or_are_warned_of() {
    let server = Server::with_facts(config(), &[], &[]);
    let stored = server.create(&source("GitRepository", GIT));
    let (applied, warnings) = server.admit(&update(&stored, &with_secret(at_url(&stored, GIT), "github"))).unwrap();
    assert_eq!(applied["spec"]["url"], GIT);
    assert_has(warnings, &["secretRef is for the old host", "mirrorSecrets"]);

    // A patch of the Secret alone may as well bring the mirror's.
    let (patched, warnings) = server.admit(&update(&stored, &with_secret(stored.clone(), "either"))).unwrap();
    assert_has(warnings, &["new secretRef goes to the mirror"]);
    assert_eq!(server.admit(&update(&patched, &patched)).unwrap().1, "");
    let by_provider = with(stored.clone(), json!({"spec": {"provider": "github"}}));
    assert_has(server.admit(&update(&stored, &by_provider)).unwrap().1, &["new provider goes to the mirror"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replica_with_no_configuration_keeps_a_secret_with_its_host() {
    let (sent, anonymous) = (with_secret(source("HelmRepository", CHARTS), "vendor"), source("GitRepository", GIT));
    let configured = Server::with_facts(with_secrets(), &[], &[]);
    let (stored, public) = (configured.create(&sent), configured.create(&anonymous));
    let cluster = Cluster::bare(&[]);
    let server =
        Server::spawn(command(), "mirorr: a\n", &["--kubeconfig", &cluster.folder.path("admin")], None).ready();
    let spec_after = |stored: &Value, sent: &Value| server.admit(&update(stored, sent)).unwrap().0["spec"].take();
    assert_eq!(spec_after(&stored, &sent), stored["spec"]);
    assert_eq!(spec_after(&stored, &with_secret(at_url(&stored, CHARTS), "vendor")), stored["spec"]);
    assert_eq!(spec_after(&public, &anonymous), public["spec"]);
    assert_eq!(spec_after(&public, &with_secret(anonymous, "github"))["url"], GIT);
}

#[test]
fn a_mistake_in_mirror_secrets_is_refused_with_its_line() {
    for (entry, cause) in [
        ("{mirror: git.corp.example, kinds: [pods], secret: a}", "write one of patterns, gitRepositories, "),
        ("{mirror: git.corp.example, kinds: [builds]}", "needs kinds, and a secret"),
        ("{mirror: git.corp.example, kinds: [builds], secret: A}", "is not a Secret's name"),
        ("{mirror: git.corp.example, kinds: [builds, builds], secret: a}", "keep one entry"),
        ("{mirror: 'https://u:hunter2@git.corp.example', kinds: [builds], secret: a}", "holds credentials"),
    ] {
        let folder = Folder::new();
        let file = folder.write("config.yaml", format!("mirror: {ROOT}\nmirrorSecrets:\n  - {entry}\n"));
        let refused = mirrorgate(&["explain", "nginx", "-c", &file], "").exits(2).err;
        assert!(!refused.contains("hunter2"), "{refused}");
        assert_has(refused, &["config.yaml:3", cause]);
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_role_from_before_these_kinds_still_audits_and_is_told_what_it_cannot_see() {
    let cluster = Cluster::bare(&[]);
    let hidden = source("GitRepository", GIT);
    cluster.define_kind_of(&hidden);
    let rule = json!({"apiGroups": ["", "operators.coreos.com", "packages.operators.coreos.com", "argoproj.io",
        "olm.operatorframework.io", "gitops.hybrid-cloud-patterns.io", "config.openshift.io", "operator.openshift.io"],
        "resources": ["*"], "verbs": ["get", "list"]});
    let role = object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "auditor", Value::Null);
    cluster.put_all(&[hidden, with(role, json!({"rules": [rule]}))]);
    cluster.kubectl(&["create", "serviceaccount", "auditor"], "").exits(0);
    let binding =
        ["create", "clusterrolebinding", "auditor", "--clusterrole=auditor", "--serviceaccount=default:auditor"];
    cluster.kubectl(&binding, "").exits(0);
    let kubeconfig = cluster.kubeconfig_of("default", "auditor");
    let folder = Folder::new();
    let accept = folder.write("accept.yaml", "- {code: not-rendered, reason: a role of the first release}");
    let run = |command: &[&str]| {
        mirrorgate(&[command, &["--mirror", ROOT, "-o", "json", "--kubeconfig", &kubeconfig]].concat(), "")
    };
    assert_eq!(list(&run(&["audit", "--exit-zero"]).exits(2).json()["errors"]).len(), 7);
    let (accepted, unmoved) = (run(&["audit", "--accept", &accept]).exits(0).json(), run(&["repoint"]).exits(1).json());
    // Nor does such a role name the six workloads of the groups apps and batch.
    for (unchecked, count) in [(list(&accepted["warnings"]), 7), (list(&unmoved["errors"]), 1)] {
        assert_eq!(unchecked.len(), count, "{unchecked:?}");
        assert_has(
            &unchecked[count - 1],
            &["gitrepositories.source.toolkit.fluxcd.io not checked", "modes.gitRepositories"],
        );
    }
}

#[test]
fn the_image_set_is_told_each_artifact_with_its_version() {
    let oci = |name: &str, reference: Value| {
        with(source("OCIRepository", &format!("oci://ghcr.io/shop/{name}")), json!({"spec": {"ref": reference}}))
    };
    let bundle = json!({"resolver": "bundles", "params": [{"name": "bundle", "value": "quay.io/shop/tasks:0.1"}]});
    let run = object("tekton.dev/v1", "PipelineRun", "", "a", json!({"pipelineRef": bundle}));
    let of = |version: &str, kind: &str, spec: Value| object(version, kind, "", "a", spec);
    let input = stream(&[
        oci("tagged", json!({"tag": "1.2.0"})),
        oci("pinned", json!({"tag": "1.2.0", "digest": DIGEST})),
        oci("bare", Value::Null),
        of("triggers.tekton.dev/v1beta1", "TriggerTemplate", json!({"resourcetemplates": [run]})),
        of(
            "cdi.kubevirt.io/v1beta1",
            "DataVolume",
            json!({"source": {"registry": {"url": "docker://quay.io/shop/disk:41"}}}),
        ),
        of(
            "serving.kserve.io/v1beta1",
            "InferenceService",
            json!({"predictor": {"model": {"storageUri": "oci://quay.io/shop/model:2"}}}),
        ),
        of("extensions.istio.io/v1alpha1", "WasmPlugin", json!({"url": "ghcr.io/shop/auth:3"})),
        of("pkg.crossplane.io/v1", "Provider", json!({"package": "xpkg.crossplane.io/shop/provider:v4"})),
        of("acme.example/v1", "Widget", json!({"repository": "quay.io/shop/split", "tag": "5"})),
    ]);
    let widgets = json!({
        "key": "widgets", "group": "acme.example", "kind": "Widget", "plural": "widgets",
        "fields": [{"path": "spec.repository", "holds": "image"}],
    });
    let folder = Folder::new();
    let file = folder.write("config.yaml", with(config(), json!({"kinds": [widgets]})).to_string());
    let report = mirrorgate(&["check", "-", "-o", "json", "-c", &file, "--imageset", "examples/imageset.yaml"], &input);
    let report = report.exits(1).json();
    let pinned = format!("ghcr.io/shop/pinned@{DIGEST}");
    let names = [
        "ghcr.io/shop/tagged:1.2.0",
        &pinned,
        "ghcr.io/shop/bare:latest",
        "quay.io/shop/tasks:0.1",
        "quay.io/shop/disk:41",
        "quay.io/shop/model:2",
        "ghcr.io/shop/auth:3",
        "xpkg.crossplane.io/shop/provider:v4",
        "quay.io/shop/split:5",
    ];
    assert_has(text(&report["imageset"]["additions"]), &names);
    let crossplane = list(&report["results"]).iter().find(|result| result["kind"] == "Provider").unwrap();
    assert_has(&crossplane["message"], &["from xpkg.crossplane.io/shop/provider to", &mirrored("shop/provider")]);
}

#[test]
fn a_declared_kinds_secret_is_treated_like_a_built_in_ones() {
    let widgets = json!({
        "key": "widgets", "group": "acme.example", "kind": "Widget", "plural": "widgets",
        "fields": [{"path": "spec.url", "holds": "git", "secret": "secretRef.name"}],
    });
    let declaring = with(config(), json!({"kinds": [widgets]}));
    let sent = with_secret(object("acme.example/v1", "Widget", "default", "a", json!({"url": GIT})), "github");
    assert_eq!(Server::with_facts(declaring.clone(), &[], &[]).create(&sent), sent);
    let named = json!({"mirrorSecrets": [{"mirror": GIT_MIRROR, "kinds": ["widgets"], "secret": "mirror"}]});
    let moved = Server::with_facts(with(declaring, named), &[], &[]).create(&sent);
    assert_eq!(moved["spec"], json!({"url": GIT_MIRROR, "secretRef": {"name": "mirror"}}));
}
