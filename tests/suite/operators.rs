//! What OLM and patterns-operator need, on a real API server.

use crate::support::objects::*;
use crate::support::*;

const OLD: &str = "cs-redhat-operator-index-v4-21";
const GITOPS: &str = "openshift-gitops-operator";

fn manual(subscription: Value) -> Value {
    with(subscription, json!({"spec": {"installPlanApproval": "Manual"}}))
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn olm_creates_a_dependency_while_the_webhook_is_down() {
    let cluster = Cluster::new();
    cluster.put_all(&[red_hat_catalog(22), labelled(namespace("strict"), "mirrorgate.io/mode", "enforce")]);
    let generated = |name: &str, source: &str| annotated(subscription(name, source), "olm.generated-by", "install-x");
    for (mode, namespace) in [("audit", "strict"), ("enforce", "default")] {
        let server = cluster.install(json!({"mirror": ROOT, "mode": mode}));
        let exported = within(namespace, generated("exported", "redhat-operators"));
        assert_eq!(cluster.put(&exported)["spec"]["source"], "redhat-operators");
        eventually("an update is still decided", || cluster.put(&exported)["spec"]["source"] == RED_HAT);
        drop(server);
        cluster.put(&within(namespace, generated("dependency", RED_HAT)));
        for ordinary in [subscription("a", RED_HAT), annotated(subscription("a", RED_HAT), "other", "a")] {
            assert_has(&cluster.dry_run(&within(namespace, ordinary)).body["message"], &["failed calling webhook"]);
        }
    }
    // A copy in Git is not seen at birth either, so `check` must not promise it.
    let exported = generated("exported", "redhat-operators").to_string();
    assert_eq!(
        check(&exported, &["--fail-on", "uncovered"]).exits(1).row("exported")["code"],
        "subscription-generated"
    );
    let rewritten = mirrorgate(&[&["rewrite", "-"], &EXAMPLES[..]].concat(), &exported).exits(0);
    assert_eq!(rewritten.json(), generated("exported", RED_HAT));
    assert_has(rewritten.err, &["1 reference", "0 uncovered"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_cluster_that_is_still_installing_gets_the_catalog_of_its_version() {
    let cluster = Cluster::new();
    let release = json!({"version": "4.21.3", "image": "r.example/release"});
    let step =
        with(release.clone(), json!({"state": "Partial", "startedTime": "2026-01-01T00:00:00Z", "verified": false}));
    let mut status = json!({"desired": release, "history": [step], "observedGeneration": 1, "versionHash": "a", "availableUpdates": []});
    status["history"][0]["completionTime"] = "2026-01-01T00:00:00Z".into();
    let version = openshift("ClusterVersion", "version", json!({"clusterID": "00000000-0000-4000-8000-000000000000"}));
    cluster.put_all(&[with(version, json!({"status": status})), red_hat_catalog(21), red_hat_catalog(22)]);
    let _server = cluster.install_example();
    assert_eq!(cluster.put(&subscription("s", "redhat-operators"))["spec"]["source"], OLD);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn repoint_says_what_it_can_know_of_upgrades_and_ignores_a_spent_starting_csv() {
    let cluster = Cluster::new();
    let skipping = json!([{"name": "stable", "currentCSV": "skipped.v2.0.0", "currentCSVDesc": {"annotations": {"olm.skipRange": ">=1.0.0 <2.0.0"}}}]);
    let pinned = |name: &str| with(subscription(name, OLD), json!({"spec": {"startingCSV": format!("{name}.v0.9.0")}}));
    let both = |name: &str| package_with(name, RED_HAT, "stable", &["1.0.0", "2.0.0"]);
    cluster.put_all(&[red_hat_catalog(21), red_hat_catalog(22), namespace("careful")]);
    cluster.put_all(&["listed", "stranded", "newest", "beside", "manual", "pending", "fresh"].map(both));
    cluster.put_all(&[
        package_with("heads", RED_HAT, "stable", &["2.0.0"]),
        with(package("skipped", RED_HAT), json!({"status": {"channels": skipping}})),
        installed(subscription("listed", OLD), "1.0.0"),
        installed(subscription("stranded", "redhat-operators"), "1.0.0"),
        installed(subscription("newest", OLD), "2.0.0"),
        installed(subscription("skipped", OLD), "1.0.0"),
        installed(pinned("heads"), "1.0.0"),
        installed(within("careful", subscription("beside", OLD)), "1.0.0"),
        installed(within("careful", manual(subscription("manual", OLD))), "1.0.0"),
        subscription("fresh", OLD),
        pinned("pending"),
        acm("chart", OLD),
    ]);
    let plan = cluster.mirrorgate(&["repoint", "--mirror", ROOT, "--to", "4.22", "-o", "json"]).exits(0);
    for (name, upgrade, by_itself) in [
        ("listed", "will", true),
        ("stranded", "will", true),
        ("skipped", "will", true),
        ("heads", "may", true),
        ("chart", "may", true),
        ("newest", "no", false),
        ("fresh", "no", false),
        ("beside", "needs-approval", false),
        ("manual", "needs-approval", false),
    ] {
        let row = plan.row(name);
        assert_eq!(
            json!([row["status"], row["upgrade"], row["upgradesByItself"]]),
            json!(["planned", upgrade, by_itself]),
            "{row}"
        );
    }
    assert_has(&plan.row("beside")["upgradeReason"], &["the Subscription manual is Manual"]);
    assert_has(&plan.row("pending")["reason"], &["has no pending.v0.9.0"]);
    let without_to = cluster.mirrorgate(&["repoint", "--mirror", ROOT]).exits(0).out;
    assert_has(without_to, &["stranded.v1.0.0 will upgrade by itself, towards stranded.v2.0.0"]);

    // A write that moves an installed operator is warned of, and a label moves none.
    let server = cluster.install_example();
    server.await_fact("packagemanifests", "known");
    let warnings = |name: &str, patch: Value| {
        let reply = cluster.request("merge", &(Cluster::path(&subscription(name, "")) + "?dryRun=All"), Some(&patch));
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.warnings
    };
    let (label, by_hand) = (|| json!({"metadata": {"labels": {"a": "b"}}}), || json!({"spec": {"source": RED_HAT}}));
    eventually("the packages", || warnings("stranded", by_hand()).contains("towards stranded.v2.0.0"));
    assert_has(warnings("stranded", by_hand()), &["move from redhat-operators to", "may upgrade by itself"]);
    let stranded = Cluster::path(&subscription("stranded", ""));
    let labelled = cluster.request("merge", &stranded, Some(&label()));
    assert_has(&labelled.warnings, &["run mirrorgate repoint"]);
    assert_eq!(labelled.accepted()["spec"]["source"], "redhat-operators");
    assert_has(warnings("listed", manual(by_hand())), &["only with approval"]);
    let of_heads = warnings("heads", by_hand());
    assert!(of_heads.contains("may upgrade by itself") && !of_heads.contains("has no"), "{of_heads}");
    assert_eq!([warnings("listed", label()), warnings("fresh", by_hand())], ["", ""]);

    let applied = cluster.mirrorgate(&["repoint", "--to", "4.22", "--apply"]).exits(0).out;
    assert_has(applied, &["9 repointed, 1 skipped"]);
    assert_eq!(cluster.get(&pinned("heads"))["spec"]["source"], RED_HAT);
    assert_eq!(cluster.get(&subscription("stranded", ""))["spec"]["source"], RED_HAT);
}

#[test]
fn an_installed_extension_that_moves_is_warned_of() {
    let selecting =
        |name: &str| extension("e", json!({"matchLabels": {"olm.operatorframework.io/metadata.name": name}}));
    let running = |name: &str| with(selecting(name), json!({"status": {"install": {"bundle": {"name": "e.v1.0.0"}}}}));
    let server = Server::example(&[]);
    let warnings = |stored: Value| server.admit(&update(&stored, &selecting("openshift-redhat-operators"))).unwrap().1;
    assert_has(warnings(running("own")), &["e.v1.0.0 may upgrade by itself"]);
    assert_has(warnings(running("openshift-redhat-operators")), &["run mirrorgate repoint"]);
    assert_eq!(warnings(running("cc-redhat-operator-index-v4-22")), "");
    assert_eq!(warnings(selecting("openshift-redhat-operators")), "");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_patterns_config_moves_only_to_a_catalog_with_the_channel_in_use() {
    let cluster = Cluster::new();
    let config = |more: Value| with(patterns_config(json!({"gitops.catalogSource": OLD})), json!({"data": more}));
    cluster.put_all(&[red_hat_catalog(21), red_hat_catalog(22), namespace(GITOPS), config(json!({}))]);
    let planned = || {
        let args = ["repoint", "--mirror", ROOT, "--to", "4.22", "-n", "default", "-o", "json"];
        cluster.mirrorgate(&args).exits(0).row("patterns-operator-config")
    };
    cluster.put(&package_with(GITOPS, RED_HAT, "latest", &["1.22.0"]));
    assert_has(planned(), &["skipped", "has no channel gitops-1.21"]);
    cluster.put(&package_with(GITOPS, RED_HAT, "gitops-1.21", &["1.20.0", "1.21.0"]));
    assert_eq!(planned()["status"], "planned");
    cluster.put(&config(json!({"gitops.csv": format!("{GITOPS}.v1.19.0")})));
    assert_has(planned(), &["skipped", "v1.19.0"]);

    // An older patterns-operator has another channel built in.
    let gitops = with(within(GITOPS, subscription(GITOPS, OLD)), json!({"spec": {"channel": "gitops-1.20"}}));
    cluster.put(&installed(gitops, "1.20.0"));
    assert_has(planned(), &["skipped", "has no channel gitops-1.20"]);
    cluster.put(&config(json!({"gitops.channel": "gitops-1.21"})));
    assert_eq!(json!([planned()["status"], planned()["upgrade"]]), json!(["planned", "will"]));
}

/// The catalog of the Subscription as it is stored after this review.
fn source_after(server: &Server, review: &Value) -> String {
    text(&server.admit(review).unwrap().0["spec"]["source"]).into()
}

#[test]
fn a_write_that_leaves_the_catalog_alone_moves_no_installed_operator() {
    let server = Server::example(&[]);
    let selector = json!({"matchLabels": {"olm.operatorframework.io/metadata.name": "openshift-redhat-operators"}});
    let in_values = json!({"values": {"operator": {"source": "redhat-operators"}}});
    let parameters = json!({"extraParameters": [{"name": "acm.source", "value": "redhat-operators"}]});
    for (stored, pointer) in [
        (installed(subscription("s", "redhat-operators"), "1.0.0"), "/spec"),
        (with(extension("e", selector), json!({"status": {"install": {"bundle": {"name": "e.v1"}}}})), "/spec"),
        (acm("a", "redhat-operators"), "/spec/source/helm"),
        (object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default", "r", in_values), "/spec"),
        (with(pattern(), json!({"spec": parameters})), "/spec/extraParameters"),
        (patterns_config(json!({"gitops.catalogSource": "redhat-operators"})), "/data/gitops.catalogSource"),
    ] {
        let (after, warnings) = server.admit(&update(&stored, &labelled(stored.clone(), "a", "b"))).unwrap();
        assert_eq!(after.pointer(pointer), stored.pointer(pointer));
        assert_has(warnings, &["run mirrorgate repoint"]);
        assert_ne!(server.create(&stored).pointer(pointer), stored.pointer(pointer));
    }
    let waiting = subscription("s", "redhat-operators");
    assert_eq!(source_after(&server, &update(&waiting, &waiting)), RED_HAT, "nothing is installed yet");
}

#[test]
fn an_apply_from_git_keeps_an_installed_operator_where_it_is_while_that_catalog_exists() {
    let sent = subscription("s", "redhat-operators");
    let stored = Server::example(&[]).create(&sent);
    let running = installed(stored.clone(), "1.0.0");
    assert_eq!(source_after(&Server::example(&[]), &update(&running, &sent)), RED_HAT);

    let (map, team) =
        (json!({"catalogs": {"map": {"redhat-operators": "team"}}}), catalog("team", &mirrored("team:1")));
    let remapped = Server::with_facts(map.clone(), &[red_hat_catalog(22), team.clone()], &[]);
    assert_eq!(source_after(&remapped, &update(&running, &sent)), RED_HAT);
    assert_eq!(source_after(&remapped, &update(&stored, &sent)), "team");
    assert_eq!(source_after(&Server::with_facts(map, &[team], &[]), &update(&running, &sent)), "team");
}

#[test]
fn no_write_leaves_a_working_catalog_for_one_that_lacks_the_package() {
    let hub = openshift("OperatorHub", "cluster", json!({"disableAllDefaultSources": true}));
    let default = "redhat-operators";
    // The catalog of a new Subscription, and that of one that is stored on the mirrored catalog and applied again.
    for (of_default, created, applied) in [
        (vec![stock_catalog()], default, default),
        (vec![in_state(stock_catalog(), "CONNECTING")], default, RED_HAT),
        (vec![in_state(stock_catalog(), "TRANSIENT_FAILURE")], RED_HAT, RED_HAT),
        (vec![stock_catalog(), hub], RED_HAT, RED_HAT),
        (vec![], RED_HAT, RED_HAT),
    ] {
        let facts = [vec![red_hat_catalog(22), package("db", RED_HAT)], of_default].concat();
        let (server, sent) = (Server::with_facts(json!({}), &facts, &[]), subscription("logging", default));
        assert_eq!(source_after(&server, &review(&sent)), created);
        assert_eq!(source_after(&server, &update(&subscription("logging", RED_HAT), &sent)), applied);
        assert_has(server.warnings(&sent), &["has no package logging"]);
        assert_eq!(source_after(&server, &review(&subscription("db", default))), RED_HAT);
    }
}
