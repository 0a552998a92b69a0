//! `repoint` decides stored objects again from their originals, and `audit` says which need that.

use crate::support::objects::*;
use crate::support::*;

const VENDOR: &str = "registry.vendor.example";

/// They name the registry and the Git server in each way that the annotation can record.
fn objects() -> Vec<Value> {
    let (image, git) = (format!("{VENDOR}/shop/web:1"), "https://git.vendor.example/acme/shop.git");
    let helm = json!({
        "parameters": [{"name": "image", "value": image}, {"name": "git", "value": git}],
        "values": format!("# kept\nimage: \"{image}\"\nother: {{image: quay.io/shop/api:1, url: '{git}'}}\n"),
    });
    vec![
        application("chart", json!({"repoURL": format!("{VENDOR}/charts"), "chart": "web", "helm": helm})),
        application("git", json!({"repoURL": git, "path": ".", "kustomize": {"images": [image]}})),
        project("shop", &[git, &format!("{VENDOR}/charts"), &format!("!{VENDOR}/private")]),
        pattern(),
    ]
}

fn patterns_rule(root: &str) -> Value {
    json!({"source": "https://charts.validatedpatterns.io", "mirror": format!("{root}/validatedpatterns")})
}

fn configuration(root: &str, git: &str) -> Value {
    let repositories = json!([{"source": "https://git.vendor.example/acme", "mirror": format!("https://{git}/acme")}, patterns_rule(root)]);
    json!({"mirror": root, "outside": [VENDOR], "repositories": repositories})
}

fn state(object: &Value) -> Value {
    json!([object["spec"], object["metadata"]["annotations"]["mirrorgate.io/original"]])
}

/// Stores the objects under `before`, and installs `after`.
fn reconfigured(before: Value, after: Value, objects: &[Value]) -> (Cluster, Server) {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["Application", "AppProject", "Pattern"]);
    let earlier = Server::with_facts(before, &[], &[]);
    cluster.put_all(&Vec::from_iter(objects.iter().map(|object| earlier.create(object))));
    let server = cluster.install(after);
    (cluster, server)
}

/// Afterwards each object is as if it had been born under the second configuration.
#[track_caller]
fn assert_mended(before: Value, after: Value, count: usize) {
    let (cluster, _server) = reconfigured(before, after, &objects());
    let audit = cluster.mirrorgate(&["audit", "-ojson"]).results();
    assert!(audit.iter().any(|row| row["name"] == "chart" && row["outcome"] == "rewritten"), "{audit:?}");
    let applied = cluster.mirrorgate(&["repoint", "--apply"]).exits(0);
    assert_has(&applied.out, &[&format!("{count} repointed, 0 skipped")]);
    for sent in objects() {
        let newborn = cluster.dry_run(&with(sent.clone(), json!({"metadata": {"name": "newborn"}}))).accepted();
        assert_eq!(state(&cluster.get(&sent)), state(&newborn));
    }
    assert_has(cluster.mirrorgate(&["repoint"]).exits(0).out, &["0 to repoint, 0 skipped"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_misspelt_mirror_is_mended() {
    let right = configuration(ROOT, "git.corp.example");
    assert_mended(configuration("quay.example:443/mirorr", "git.corp.example"), right.clone(), 4);
    assert_mended(configuration("qauy.example:443/mirror", "gti.corp.example"), right, 4);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_host_that_turns_out_to_be_reachable_gets_its_names_back() {
    let after = json!({"mirror": ROOT, "reachable": ["*.vendor.example"], "repositories": [patterns_rule(ROOT)]});
    assert_mended(configuration(ROOT, "git.corp.example"), after, 3);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_rewrite_that_has_only_lost_its_evidence_stays_and_its_host_is_named() {
    let mut objects = objects();
    objects.push(on_node(pod("web", &["10.1.2.3:5000/shop/web:1"]), &[running()]));
    let before = with(configuration(ROOT, "git.corp.example"), json!({"outside": ["*"]}));
    let (cluster, _server) =
        reconfigured(before, json!({"mirror": ROOT, "repositories": [patterns_rule(ROOT)]}), &objects);
    cluster.put(&workload("apps/v1", "Deployment", "idle", &["idle.example/web:1"]));
    let stored = || Vec::from_iter(objects.iter().map(|object| state(&cluster.get(object))));
    let at_first = stored();
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out, &["0 repointed, 2 skipped", "outside: ["]);
    assert_has(cluster.mirrorgate(&["repoint", "--pods", "--apply"]).exits(0).out, &["0 repointed", "delete the Pod"]);
    assert_eq!(stored(), at_first);

    let lapsed = format!("rewritten until now, and no longer would be: 10.1.2.3:5000, {VENDOR};");
    assert_has(cluster.mirrorgate(&["audit"]).err, &[&lapsed]);
    assert_has(
        cluster.mirrorgate(&["manifests", "--cluster"]).exits(0).err,
        &[&lapsed, "not rewritten: idle.example;"],
    );
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn neither_a_finished_move_nor_a_masked_password_is_put_back() {
    let objects = [
        application("moved", json!({"repoURL": "old.corp.example/mirror/charts", "chart": "web"})),
        application("login", json!({"repoURL": "https://bot:hunter2@git.vendor.example/acme/a.git", "path": "."})),
    ];
    let before = with(configuration(ROOT, "git.corp.example"), json!({"previousMirrors": ["old.corp.example/mirror"]}));
    let (cluster, _server) = reconfigured(before, json!({"mirror": ROOT, "reachable": ["*.example"]}), &objects);
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out, &["0 repointed, 2 skipped"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_corrected_catalog_map_moves_a_subscription_and_a_dropped_one_moves_it_back() {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["CatalogSource", "Subscription"]);
    cluster.put_all(&["own", "wrong", "right"].map(|name| catalog(name, &mirrored(&format!("{name}/index:1")))));
    let mapping = |to: &str| json!({"mirror": ROOT, "catalogs": {"map": {"own": to}}});
    let sent = subscription("db", "own");
    cluster.put(&Server::with_facts(mapping("wrong"), &[catalog("wrong", "a.example/b")], &[]).create(&sent));
    for (config, expected) in [(mapping("right"), "right"), (json!({"mirror": ROOT}), "own")] {
        let file = cluster.folder.write("repoint.yaml", config.to_string());
        cluster.mirrorgate(&["repoint", "--apply", "--skip-package-check", "-c", &file]).exits(0);
        assert_eq!(cluster.get(&sent)["spec"]["source"], expected);
    }
}

fn flux_source(kind: &str, name: &str, spec: Value) -> Value {
    object("source.toolkit.fluxcd.io/v1", kind, "default", name, with(json!({"interval": "1h"}), spec))
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_rewrite_goes_back_without_the_mirrors_credentials_and_with_nothing_that_is_forged() {
    let (original, rewrite) = ("https://git.vendor.example/acme/a", "https://git.corp.example/acme/a");
    let recording = |object: Value, field: &str, more: Value| {
        let change = with(json!({"from": original, "to": rewrite}), more);
        annotated(object, "mirrorgate.io/original", &json!({field: change}).to_string())
    };
    let git = |name: &str, spec: Value, companions: Value| {
        let source = flux_source("GitRepository", name, with(json!({"url": rewrite}), spec));
        recording(source, "/spec/url", json!({"with": companions}))
    };
    let login = json!({"secretRef": {"name": "mirror-login"}});
    let values = |name: &str, values: Value| {
        let sent = application(name, json!({"repoURL": mirrored("c"), "chart": "a", "helm": {"valuesObject": values}}));
        recording(sent, "/spec/source/helm/valuesObject/url", json!({}))
    };
    let pushed = json!({"from": "quay.io/a/out:1", "to": mirrored("a/out:1")});
    let charts = format!("oci://{ROOT}/charts");
    let typed = json!({"to": charts, "with": {"type": {"from": "", "to": "oci"}}});
    let with_flux_defaults = json!({"url": charts, "type": "oci", "provider": "generic"});
    let objects = [
        git("late", login.clone(), json!({})),
        git("exchanged", login, json!({"/spec/secretRef/name": {"from": "own-login", "to": "mirror-login"}})),
        git("forged", json!({"ref": {"branch": "a"}}), json!({"/spec/ref/branch": {"from": "b", "to": "a"}})),
        values("password", json!({"url": rewrite, "password": "the-mirrors"})),
        recording(
            values("push", json!({"outputImage": pushed["to"]})),
            "/spec/source/helm/valuesObject/outputImage",
            pushed,
        ),
        recording(flux_source("HelmRepository", "typed", with_flux_defaults), "/spec/url", typed),
    ];
    let cluster = Cluster::bare(&[]);
    cluster.define(&["Application"]);
    [0, 5].iter().for_each(|index| _ = cluster.define_kind_of(&objects[*index]));
    cluster.put_all(&objects);
    let config = cluster.folder.write("c.yaml", json!({"mirror": ROOT, "reachable": ["*.example"]}).to_string());
    let applied = cluster.mirrorgate(&["repoint", "--apply", "-c", &config]).exits(0);
    assert_has(&applied.out, &["4 repointed, 2 skipped", "may be the mirror's"]);
    let [late, exchanged, forged, password, push, typed] = objects.map(|object| cluster.get(&object)["spec"].take());
    assert_eq!([&late["url"], &password["source"]["helm"]["valuesObject"]["url"]], [rewrite; 2]);
    assert_eq!([&exchanged["url"], &exchanged["secretRef"]["name"]], [original, "own-login"]);
    assert_eq!([&forged["url"], &forged["ref"]["branch"]], [original, "a"]);
    assert_eq!(push["source"]["helm"]["valuesObject"]["outputImage"], "quay.io/a/out:1");
    assert_eq!((text(&typed["url"]), typed.get("type")), (original, None));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_project_keeps_an_outdated_entry_while_an_application_needs_it() {
    let direct = application("direct", json!({"repoURL": "https://a.corp.example/acme/shop", "path": "."}));
    let objects = [project("default", &["https://git.vendor.example/acme/*"]), direct];
    let [before, after] = ["a.corp.example", "b.corp.example"].map(|git| configuration(ROOT, git));
    let (cluster, _server) = reconfigured(before, after, &objects);
    let permits_the_old_mirror = || {
        cluster.mirrorgate(&["repoint", "--apply"]).exits(0);
        cluster.get(&objects[0])["spec"].to_string().contains("a.corp.example")
    };
    assert!(permits_the_old_mirror());
    cluster.delete(&objects[1]);
    assert!(!permits_the_old_mirror());
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_pod_that_runs_under_an_outdated_name_is_listed() {
    let pods =
        [("misspelt", "quay.io/a/web:1"), ("blocked", "gcr.io/b/web:1")].map(|(name, image)| pod(name, &[image]));
    let pods = pods.map(|pod| on_node(pod, &[running()]));
    let (cluster, _server) = reconfigured(json!({"mirror": "qauy.example/m"}), json!({"mirror": ROOT}), &pods);
    cluster.define(&["Image"]);
    cluster.put(&openshift("Image", "cluster", json!({"registrySources": {"blockedRegistries": ["gcr.io"]}})));
    assert_has(cluster.mirrorgate(&["repoint", "--pods"]).out, &["0 to repoint, 2 skipped", "would not get today"]);
    assert_eq!(cluster.mirrorgate(&["audit", "-ojson"]).row("misspelt")["to"], mirrored("a/web:1"));
    assert_has(cluster.mirrorgate(&["manifests", "--cluster"]).err, &["is blocked", "qauy.example/m/b/web:1"]);
}
