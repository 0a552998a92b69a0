//! A case for every finding code of docs/findings.md.

use std::collections::BTreeMap;

use crate::support::objects::*;
use crate::support::*;

const IMAGE: &str = "quay.io/shop/web:2";

/// A row of the manual's table.
struct Documented {
    outcome: String,
    meaning: String,
}

fn documented_codes() -> BTreeMap<String, Documented> {
    let page = std::fs::read_to_string("docs/findings.md").unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `")).map(|line| {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        (cells[1].trim_matches('`').into(), Documented { outcome: cells[2].into(), meaning: cells[3].into() })
    });
    rows.collect()
}

/// An input for which every result of `check` has this code and outcome.
struct Case {
    code: &'static str,
    outcome: &'static str,
    input: Value,
    /// The name and text of a file that is checked instead.
    file: Option<(&'static str, &'static str)>,
    config: Value,
    /// With none, nothing is known of the cluster.
    facts: Vec<Value>,
}

fn case(code: &'static str, outcome: &'static str, input: Value) -> Case {
    Case { code, outcome, input, file: None, config: json!({"mirror": ROOT}), facts: vec![red_hat_catalog(22)] }
}

fn file_case(code: &'static str, name: &'static str, text: &'static str) -> Case {
    Case { file: Some((name, text)), ..case(code, "uncovered", Value::Null) }
}

impl Case {
    /// A merge patch over a configuration that has only the root.
    fn config(self, more: Value) -> Case {
        Case { config: with(self.config, more), ..self }
    }

    fn fact(mut self, fact: Value) -> Case {
        self.facts.push(fact);
        self
    }

    fn without_facts(self) -> Case {
        Case { facts: Vec::new(), ..self }
    }

    fn check(&self) -> Output {
        let folder = Folder::new();
        let config = folder.write("config.yaml", self.config.to_string());
        let facts = folder.write("facts.yaml", stream(&self.facts));
        let from = if self.facts.is_empty() { &[][..] } else { &["--from", &facts] };
        let path = self.file.map_or("-".into(), |(name, text)| folder.write(name, text));
        mirrorgate(&[&["check", &path, "-o", "json", "-c", &config], from].concat(), &self.input.to_string())
    }
}

fn running(image: &str) -> Value {
    pod("p", &[image])
}

fn with_helm(helm: Value) -> Value {
    application("a", json!({"helm": helm}))
}

fn from_git(url: &str) -> Value {
    application("a", json!({"repoURL": url}))
}

/// Settings under which a widget's `spec.url` holds this.
fn declaring(holds: &str) -> Value {
    let group = text(&widget(Value::Null)["apiVersion"]).split('/').next().unwrap().to_owned();
    let fields = json!([{"path": "spec.url", "holds": holds}]);
    json!({
        "kinds": [{"key": "widgets", "group": group, "kind": "Widget", "plural": "widgets", "fields": fields}],
        "repositories": [{"source": "https://git.example", "mirror": "https://git.corp.example"}],
    })
}

fn widget(spec: Value) -> Value {
    object("shop.example/v1", "Widget", "default", "w", spec)
}

fn image_cases() -> Vec<Case> {
    let shop_mirror = || tag_mirror("shop", "quay.io/shop", &mirrored("shop"));
    let rule = json!({"images": {"rules": [{"source": "quay.io/shop", "mirror": mirrored("store")}]}});
    let original = json!({"containers/c0": {"from": IMAGE, "to": mirrored("shop/web:2")}}).to_string();
    let stored = annotated(running(&mirrored("shop/web:2")), "mirrorgate.io/original", &original);
    let never_pulled = json!({"spec": {"containers": [{"name": "c0", "image": IMAGE, "imagePullPolicy": "Never"}]}});
    let release = "quay.io/openshift-release-dev/ocp-v4.0-art-dev";
    let search = json!({"registrySources": {"containerRuntimeSearchRegistries": ["registry.access.redhat.com"]}});
    let blocked = json!({"registrySources": {"blockedRegistries": ["quay.io"]}});
    let failed = json!({"containers/c0": [mirrored("shop/web:2")]}).to_string();
    let policy = json!({"scopes": ["quay.io/shop"], "policy": {"rootOfTrust": {"policyType": "PublicKey"}}});
    let pinned = format!("quay.io/shop/web@{DIGEST}");
    let task = object("tekton.dev/v1", "Task", "shop", "a", json!({"steps": [{"image": IMAGE, "script": "make"}]}));
    let pins = |pins: &[&str]| application("a", json!({"kustomize": {"images": pins}}));
    vec![
        case("image-rule", "rewritten", running(IMAGE)).config(rule),
        case("image-mirror-set", "rewritten", running(IMAGE)).fact(shop_mirror()),
        case("image-root", "rewritten", running(IMAGE)),
        case("mirror-moved", "rewritten", running("old.example/mirror/shop/web:2"))
            .config(json!({"previousMirrors": ["old.example/mirror"]})),
        case("image-kept", "rewritten", update(&stored, &running(IMAGE))),
        case("already-mirrored", "unchanged", running(&mirrored("shop/web:2"))),
        case("reachable", "unchanged", running("registry.corp.example/web:2"))
            .config(json!({"reachable": ["*.corp.example"]})),
        case("image-never-pulled", "unchanged", with(running(IMAGE), never_pulled)),
        case("image-release-payload", "unchanged", running(&format!("{release}@{DIGEST}"))).fact(digest_mirror(
            "release",
            release,
            &mirrored("openshift/release"),
        )),
        case("image-node-redirects", "unchanged", within("openshift-logging", running(IMAGE))).fact(shop_mirror()),
        case("image-invalid", "unchanged", running("quay.io/Shop/Web:2")),
        case("image-ambiguous", "unchanged", running("Registry/web:2")),
        case("image-too-long", "uncovered", running(&format!("quay.io/{}:2", "a".repeat(240)))),
        case("image-no-mirror", "uncovered", running(IMAGE)).config(json!({"mirror": null})),
        case("host-unknown", "uncovered", running("registry.corp.example/web:2")),
        case("image-path-taken", "uncovered", running("ghcr.io/shop/web:2")).fact(shop_mirror()),
        case("image-registry-blocked", "uncovered", running(IMAGE)).fact(openshift("Image", "cluster", blocked)),
        case(
            "image-restored",
            "uncovered",
            update(&stored, &annotated(running(IMAGE), "mirrorgate.io/failed-pulls", &failed)),
        ),
        case("image-short-name", "uncovered", running("ubi9")).fact(openshift("Image", "cluster", search)),
        case("image-signature-policy", "uncovered", running(IMAGE)).fact(openshift(
            "ClusterImagePolicy",
            "shop",
            policy,
        )),
        case("image-mirror-required", "denied", running(IMAGE))
            .config(json!({"mirror": null, "images": {"requireMirror": true}})),
        case("pod-static", "uncovered", annotated(running(IMAGE), "kubernetes.io/config.mirror", "hash")),
        case("pod-controller-compares", "uncovered", labelled(running(IMAGE), "cnpg.io/cluster", "database")),
        case("pod-system-namespace", "uncovered", within("kube-system", running(IMAGE))),
        case(
            "image-stream-lookup",
            "unchanged",
            annotated(running("web:2"), "alpha.image.policy.openshift.io/resolve-names", "*"),
        ),
        case(
            "template-named",
            "deferred",
            object(
                "serving.knative.dev/v1",
                "Service",
                "shop",
                "a",
                json!({"template": {"metadata": {"name": "a-1"}, "spec": {"containers": [{"image": pinned}]}}}),
            ),
        ),
        case("object-signed", "deferred", annotated(task, "tekton.dev/signature", "c2ln")),
        case("kustomize-tag-only", "deferred", pins(&["web=*:2"])),
        case("kustomize-chained", "deferred", pins(&["web=quay.io/shop/web:2", "quay.io/shop/web=web:3"])),
    ]
}

fn catalog_cases() -> Vec<Case> {
    let red_hat = || subscription("s", "redhat-operators");
    let map = |map: Value| json!({"catalogs": {"map": map}});
    let team_catalog = |name: &str| catalog(name, "registry.corp.example/team/index:1");
    let version = with(
        openshift("ClusterVersion", "version", json!({})),
        json!({"status": {"history": [{"state": "Completed", "version": "4.23.1"}]}}),
    );
    let in_values = || with_helm(json!({"valuesObject": {"source": "redhat-operators"}}));
    vec![
        case("catalog-mapped", "rewritten", subscription("s", "partner")).config(map(json!({"partner": RED_HAT}))),
        case("catalog-mirrored", "rewritten", red_hat()),
        case("catalog-other-version", "rewritten", red_hat()).fact(version),
        case("catalog-own", "unchanged", red_hat()).fact(team_catalog("redhat-operators")),
        case("catalog-enabled", "unchanged", red_hat()).fact(stock_catalog()).config(json!({"mirror": null})),
        case("catalog-not-mirrored", "unchanged", red_hat()).without_facts().fact(stock_catalog()),
        case("catalog-installed", "uncovered", update(&installed(red_hat(), "1.0.0"), &red_hat())),
        case("catalog-lacks-package", "uncovered", red_hat()).fact(stock_catalog()).fact(package("other", RED_HAT)),
        case("catalog-other", "unchanged", subscription("s", "team")).fact(team_catalog("team")),
        case("catalog-missing", "unchanged", subscription("s", "team")),
        case(
            "catalog-other-cluster",
            "unchanged",
            with(in_values(), json!({"spec": {"destination": {"name": "edge"}}})),
        ),
        case("catalog-unknown", "uncovered", red_hat()).without_facts(),
        case("catalog-map-loop", "uncovered", red_hat())
            .config(map(json!({RED_HAT: "redhat-operators"})))
            .fact(stock_catalog()),
        case("catalog-namespace", "deferred", in_values())
            .config(map(json!({"redhat-operators": "default/team"})))
            .fact(within("default", team_catalog("team"))),
        case("subscription-generated", "uncovered", annotated(red_hat(), "olm.generated-by", "install-1")),
        case("catalog-disabled", "denied", subscription("s", "community-operators")),
        case("catalog-target-missing", "denied", red_hat()).config(map(json!({"redhat-operators": "team"}))),
    ]
}

fn other_cases() -> Vec<Case> {
    let url = "https://github.com/shop/web";
    let mapped =
        || json!({"repositories": [{"source": "https://github.com/shop", "mirror": "https://git.example/shop"}]});
    let owner = json!({"apiVersion": pattern()["apiVersion"], "kind": "Pattern", "name": "shop", "uid": "1"});
    let labels: Value = (0..101_000).map(|index| (index.to_string(), "")).collect();
    let secret = with(object("v1", "Secret", "default", "s", Value::Null), json!({"stringData": {"url": url}}));
    let shared_anchor = format!("image: &shared {IMAGE}\nlabel: *shared\n");
    vec![
        case("repository-mapped", "rewritten", from_git(url)).config(mapped()),
        case("repository-permitted", "rewritten", project("p", &[url])).config(mapped()),
        case("repository-unmapped", "uncovered", from_git(url)),
        case(
            "generator-parameter",
            "uncovered",
            object(
                "argoproj.io/v1alpha1",
                "ApplicationSet",
                "",
                "s",
                json!({"generators": [{"git": {"repoURL": "{{url}}"}}]}),
            ),
        ),
        case("repository-invalid", "unchanged", from_git("not a URL")),
        case("repository-pattern", "unchanged", project("p", &["*"])),
        case("owner-compares", "uncovered", with(from_git(url), json!({"metadata": {"ownerReferences": [owner]}})))
            .config(mapped()),
        case("unresolved", "unchanged", running("${IMAGE}")),
        case("exempt", "unchanged", labelled(running(IMAGE), "mirrorgate.io/mode", "off")),
        case("not-editable", "uncovered", with_helm(json!({"values": shared_anchor}))),
        case("values-too-large", "unchanged", with_helm(json!({"values": "# padding\n".repeat(27_000)}))),
        case("values-unreadable", "uncovered", with_helm(json!({"values": "a: [1"}))),
        case("download", "uncovered", widget(json!({"model": "hf://shop/model"}))),
        case("repository-secret", "uncovered", labelled(secret, "argocd.argoproj.io/secret-type", "repository")),
        case("over-budget", "uncovered", with(pod("p", &[]), json!({"metadata": {"labels": labels}}))),
        case("not-as-declared", "uncovered", widget(json!({"url": "oci://quay.io/a/b"}))).config(declaring("image")),
        case("not-as-declared", "uncovered", widget(json!({"url": url}))).config(declaring("podImage")),
        case("not-as-declared", "uncovered", widget(json!({"url": "s3://bucket/a"}))).config(declaring("url")),
        case("reachable", "unchanged", widget(json!({"url": "file:///a.wasm"}))).config(declaring("image")),
        case("repository-left", "uncovered", widget(json!({"url": "https://git.example/a.git//b?ref=v1"})))
            .config(declaring("git")),
        case(
            "credentials-left",
            "uncovered",
            object(
                "extensions.istio.io/v1alpha1",
                "WasmPlugin",
                "",
                "a",
                json!({"url": IMAGE, "imagePullSecret": "quay"}),
            ),
        ),
        case(
            "crossplane-package",
            "uncovered",
            object("pkg.crossplane.io/v1", "Provider", "", "a", json!({"package": IMAGE})),
        ),
        case(
            "hosted-release",
            "uncovered",
            object("hypershift.openshift.io/v1beta1", "NodePool", "", "a", json!({"release": {"image": IMAGE}})),
        ),
        file_case("not-rendered", "Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        file_case(
            "merge-ambiguous",
            "p.yaml",
            "apiVersion: v1\nkind: Pod\nspec: {containers: [{image: a, <<: {image: b}}]}",
        ),
        case("outside-image", "uncovered", widget(json!({"image": IMAGE}))),
        case("outside-url", "uncovered", widget(json!({"repoURL": url}))),
        case("outside-catalog", "uncovered", widget(json!({"catalogSource": "redhat-operators"}))),
    ]
}

fn check_cases() -> impl Iterator<Item = Case> {
    [image_cases(), catalog_cases(), other_cases()].into_iter().flatten()
}

/// Code, outcome, the Subscription's catalog, and its status in the plan of `repoint --to 4.22`.
const REPOINT_CASES: [(&str, &str, &str, &str); 2] = [
    ("catalog-upgraded", "rewritten", "cs-redhat-operator-index-v4-21", "planned"),
    ("catalog-no-upgrade", "uncovered", "cs-certified-operator-index-v4-21", "skipped"),
];

/// The code and outcome that only an update gives.
const AUDIT_CASE: (&str, &str) = ("rewrite-taken-back", "rewritten");
const UPDATE_CASE: (&str, &str) = ("repository-revoked", "rewritten");

/// The code and outcome that only a replica with no configuration gives.
const UNCONFIGURED_CASE: (&str, &str) = ("rewrite-kept", "rewritten");

#[test]
fn every_documented_code_has_a_case_with_its_outcome() {
    let by_check = check_cases().map(|case| (case.code, case.outcome));
    let by_repoint = REPOINT_CASES.map(|(code, outcome, ..)| (code, outcome));
    let cases: BTreeMap<&str, &str> =
        by_check.chain(by_repoint).chain([UNCONFIGURED_CASE, UPDATE_CASE, AUDIT_CASE]).collect();
    let documented = documented_codes();
    for (code, row) in &documented {
        assert_eq!(cases.get(code.as_str()), Some(&row.outcome.as_str()), "{code} needs a case in {}", file!());
    }
    for code in cases.keys() {
        assert!(documented.contains_key(*code), "{code} is not in docs/findings.md");
    }
}

#[test]
fn check_gives_each_code_with_its_outcome() {
    let failures = check_cases().filter_map(|case| {
        let output = case.check();
        let results = if output.code == 2 { Vec::new() } else { output.results() };
        let is_expected = |row: &Value| row["code"] == case.code && row["outcome"] == case.outcome;
        let is_right = !results.is_empty() && results.iter().all(is_expected);
        (!is_right).then(|| format!("expected {} as {}:\n{}{}", case.code, case.outcome, output.out, output.err))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn check_of_an_update_gives_its_code() {
    let stored = Server::example(&[]).create(&project("p", &["quay.io/a"]));
    let sent = with(stored.clone(), json!({"spec": {"sourceRepos": [mirrored("a")]}}));
    let row = check(&update(&stored, &sent).to_string(), &[]).row("p");
    assert_eq!((text(&row["code"]), text(&row["outcome"])), UPDATE_CASE);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn audit_gives_the_code_of_a_rewrite_that_is_to_be_taken_back() {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["Application"]);
    cluster.put(&Server::example(&[]).create(&application("a", json!({"repoURL": "quay.io/a", "chart": "b"}))));
    let config = cluster.folder.write("audit.yaml", json!({"mirror": ROOT, "reachable": ["quay.io"]}).to_string());
    let row = cluster.mirrorgate(&["audit", "-c", &config, "-ojson"]).row("a");
    assert_eq!(((text(&row["code"]), text(&row["outcome"])), text(&row["to"])), (AUDIT_CASE, "quay.io/a"));
}

/// A plan has no field for the code, so the code is known by its message.
#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn repoint_gives_the_codes_of_an_upgrade() {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["CatalogSource", "Subscription"]);
    let certified = catalog("cs-certified-operator-index-v4-21", &mirrored("redhat/certified-operator-index:v4.21"));
    cluster.put_all(&[red_hat_catalog(21), red_hat_catalog(22), certified]);
    cluster.put_all(&REPOINT_CASES.map(|(code, _, catalog, _)| subscription(code, catalog)));
    let plan = cluster.mirrorgate(&["repoint", "--to", "4.22", "--skip-package-check", "--mirror", ROOT, "-o", "json"]);
    let (plan, documented) = (plan.exits(0), documented_codes());
    for (code, _, _, status) in REPOINT_CASES {
        let row = plan.row(code);
        assert_eq!((text(&row["status"]), text(&row["reason"])), (status, documented[code].meaning.as_str()));
    }
}

/// The webhook prints no code, so this one is known by what it means and by the outcome that is counted.
#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replica_with_no_configuration_keeps_a_rewrite() {
    let sent = subscription("s", "redhat-operators");
    let stored = Server::example(&[]).create(&sent);
    let cluster = Cluster::bare(&[]);
    let server =
        Server::spawn(command(), "mirorr: typo\n", &["--kubeconfig", &cluster.folder.path("admin")], None).ready();
    assert_eq!(server.create(&sent), sent);
    assert_eq!(server.admit(&update(&stored, &sent)).unwrap().0["spec"]["source"], RED_HAT);
    assert_eq!(server.metric("references_total", &[&format!("outcome=\"{}\"", UNCONFIGURED_CASE.1)]), 1.0);

    let stored = Server::example(&[]).create(&project("p", &["quay.io/a", "quay.io/b"]));
    let revoked = with(stored.clone(), json!({"spec": {"sourceRepos": ["quay.io/b", mirrored("a")]}}));
    assert_eq!(
        server.admit(&update(&stored, &revoked)).unwrap().0["spec"]["sourceRepos"],
        json!(["quay.io/b", mirrored("b")])
    );
}
