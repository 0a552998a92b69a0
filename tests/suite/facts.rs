//! Facts from a cluster that changes, fails and recovers.

use crate::support::objects::*;
use crate::support::*;

fn source(server: &Server, name: &str) -> Result<String, String> {
    server.admit(&review(&subscription("s", name))).map(|(stored, _)| text(&stored["spec"]["source"]).into())
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn facts_follow_crds_that_come_and_go() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    server.await_fact("catalogsources", "absent");
    assert_eq!(source(&server, "redhat-operators").unwrap(), "redhat-operators");

    cluster.define_schemaless("CatalogSource");
    cluster.define_schemaless("PackageManifest");
    let malformed = with(catalog("malformed", ""), json!({"spec": {"image": [7], "priority": "high"}}));
    let placeholder =
        catalog("cs-community-operator-index-v4-22", "MIRROR_REGISTRY_HOST:8443/community-operator-index:v4.22");
    cluster.put_all(&[package("other", RED_HAT), malformed, placeholder, red_hat_catalog(22)]);
    eventually("the catalog", || source(&server, "redhat-operators").as_deref() == Ok(RED_HAT));
    assert!(source(&server, "community-operators").is_err());
    server.await_log("CatalogSource cs-community-operator-index-v4-22: skipped");
    eventually("the packages", || server.warnings(&subscription("s", RED_HAT)).contains("has no package s"));

    cluster.kubectl(&["delete", "crd", "catalogsources.operators.coreos.com"], "").exits(0);
    server.await_fact("catalogsources", "absent");
    assert_eq!(source(&server, "redhat-operators").unwrap(), "redhat-operators");
    assert_eq!(server.admin("/readyz").0, 200);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_last_snapshot_answers_through_outages_and_withdrawn_rights() {
    let (mut cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.define(&["CatalogSource"]);
    cluster.put(&red_hat_catalog(22));
    cluster.prepare(&config);
    let binding = object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "", "mirrorgate", Value::Null);
    cluster.delete(&binding);
    let server = cluster.replica(&config, &[]);
    server.await_log("forbidden");
    assert_eq!(server.admin("/readyz").0, 503, "a 403 was taken for absence");
    cluster.prepare(&config);
    let server = server.ready();
    assert!(source(&server, "community-operators").is_err());

    let holds_on = || {
        server.await_fact("catalogsources", "stale");
        assert_eq!(source(&server, "redhat-operators").unwrap(), RED_HAT);
        assert!(source(&server, "community-operators").is_ok(), "a stale fact denied");
        assert_eq!(server.admin("/readyz").0, 200);
    };
    // A running watch outlives its permission, so the restart is what makes the loss felt.
    cluster.delete(&binding);
    cluster.stop();
    holds_on();
    let refusals = server.log().matches("forbidden").count();
    cluster.start();
    eventually("a 403", || server.log().matches("forbidden").count() > refusals);
    holds_on();

    cluster.put(&red_hat_catalog(23));
    cluster.prepare(&config);
    eventually("recovery", || source(&server, "redhat-operators").unwrap().ends_with("23"));
    server.await_fact("namespaces", "known");
    assert!(source(&server, "community-operators").is_err());
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_expired_watch_is_replaced_by_a_list() {
    let (mut cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.define(&["CatalogSource"]);
    cluster.put(&red_hat_catalog(22));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    let signal = |name: &str| {
        execute(std::process::Command::new("sh").args(["-c", &format!("kill -{name} {}", server.process.0.id())]), b"")
    };
    // Paused, it misses a deletion, and its resourceVersion is older than the new API server's cache.
    signal("STOP").exits(0);
    cluster.stop();
    cluster.start();
    cluster.delete(&red_hat_catalog(22));
    cluster.put(&red_hat_catalog(21));
    cluster.stop();
    cluster.start();
    signal("CONT").exits(0);
    eventually("the new list", || source(&server, "redhat-operators").is_ok_and(|name| name.ends_with("21")));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn under_changing_facts_no_request_fails_or_sees_half_of_a_change() {
    let (cluster, config) = (Cluster::bare(&[]), json!({}));
    cluster.define(&["ImageTagMirrorSet"]);
    let set = |round: u32| {
        let entry = |source: &str| json!({"source": source, "mirrors": [format!("m{round}.example/m")]});
        openshift("ImageTagMirrorSet", "t", json!({"imageTagMirrors": [entry("a.example/a"), entry("b.example/b")]}))
    };
    cluster.put(&set(0));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    let ask = || {
        let containers = server.create(&pod("p", &["a.example/a/x:1", "b.example/b/x:1"]))["spec"]["containers"].take();
        assert_eq!(containers[0]["image"], containers[1]["image"]);
    };
    while_repeating(ask, || {
        for round in 1..=30 {
            cluster.put(&set(round));
            eventually("the change", || server.image("a.example/a/x:1").starts_with(&format!("m{round}.")));
        }
    });
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_object_that_is_too_large_to_keep_is_reported_and_never_a_reason_to_reject() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT, "catalogs": {"map": {"old": "default/huge"}}}));
    ["AppProject", "CatalogSource", "ImagePolicy"].iter().for_each(|kind| cluster.define_schemaless(kind));
    cluster.put_all(&[red_hat_catalog(22), namespace("honest")]);
    cluster.prepare(&config);
    let watching = cluster.replica(&config, &[]).ready();
    let scopes = Vec::from_iter((0..1000).map(|index| format!("quay.io/team-{index}")));
    let huge_image = |name: &str| within("default", catalog(name, &"a".repeat(1_000_000)));
    let oversized = [
        ("appprojects", project("default", &vec!["a"; 300_000])),
        ("appprojects", project("long", &[&"a".repeat(1_000_000)])),
        ("catalogsources", huge_image("huge")),
        ("catalogsources", huge_image("community-operators")),
        (
            "imagepolicies",
            object("config.openshift.io/v1", "ImagePolicy", "default", "wide", json!({"scopes": scopes})),
        ),
    ];
    oversized.iter().for_each(|(_, object)| drop(cluster.put(object)));
    let on_own = |name: &str| with(subscription("s", name), json!({"spec": {"sourceNamespace": "default"}}));
    for server in [&watching, &cluster.replica(&config, &[]).ready()] {
        for (source, object) in &oversized {
            server.await_log(&format!(
                "{} default/{}: left out",
                text(&object["kind"]),
                text(&object["metadata"]["name"])
            ));
            eventually(source, || server.metric("facts_left_out", &[source]) == 1.0);
        }
        for sent in [on_own("community-operators"), on_own("huge"), subscription("s", "old"), acm("a", "own")] {
            assert_eq!(server.warnings(&sent), "");
        }
        assert_has(server.warnings(&pod("p", &["quay.io/team-999/a:1"])), &["too large to keep"]);
        assert_eq!(
            server.first_image(&within("honest", pod("p", &["quay.io/team-999/a:1"]))),
            mirrored("team-999/a:1")
        );
        assert!(server.admit(&review(&within("honest", subscription("s", "community-operators")))).is_err());
        assert!(server.log().len() < 20_000);
    }
    assert_has(cluster.mirrorgate(&["audit"]).err, &["AppProject default/default: left out"]);
    oversized.iter().for_each(|(_, object)| cluster.delete(object));
    eventually("the end of the report", || watching.metric("facts_left_out", &[]) == 0.0);
    assert!(watching.admit(&review(&on_own("community-operators"))).is_err());
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_namespace_with_too_many_objects_loses_only_its_own() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.define_schemaless("AppProject");
    cluster.put(&namespace("honest"));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    (0..12).for_each(|index| drop(cluster.put(&project(&format!("p{index}"), &vec!["a"; 4000]))));
    server.await_log("too many to keep");
    cluster.put(&within("honest", project("default", &vec!["a"; 4000])));
    eventually("the other's project", || {
        server.warnings(&within("honest", acm("a", "own"))).contains("does not permit")
    });
    assert_eq!(server.metric("facts_left_out", &["appprojects"]), 1.0);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_forbidden_watch_is_logged_once_and_lists_take_its_place() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.define(&["CatalogSource"]);
    cluster.prepare(&config);
    let role = Cluster::path(&object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "mirrorgate", Value::Null));
    let only_list = json!([{"op": "replace", "path": "/rules/0/verbs", "value": ["list"]}]);
    assert_eq!(
        cluster.request("json", &role, Some(&only_list)).accepted()["rules"][0]["resources"][0],
        "catalogsources"
    );
    let server = cluster.replica(&config, &[]).ready();
    for minor in [22, 23] {
        cluster.put(&red_hat_catalog(minor));
        eventually("the next list", || {
            source(&server, "redhat-operators").is_ok_and(|name| name.ends_with(&minor.to_string()))
        });
    }
    let log = server.log();
    let lines = Vec::from_iter(log.lines().filter(|line| line.contains("cannot watch,")));
    assert_eq!(lines.len(), 1, "{log}");
    assert_has(lines[0], &["catalogsources", "forbidden"]);
}
