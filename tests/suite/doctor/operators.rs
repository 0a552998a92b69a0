//! The checks of catalogs, InstallPlans and Patterns.

use super::{assert_results, results_of};
use crate::support::objects::*;
use crate::support::*;

const FLAGS: [&str; 2] = ["--mirror", ROOT];

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn only_a_default_catalog_that_is_used_gets_a_warning() {
    let cluster = Cluster::new();
    cluster.put_all(&[red_hat_catalog(22), subscription("s", RED_HAT)]);
    let statuses =
        || Vec::from_iter(results_of(&cluster, &FLAGS, "default-catalog").iter().map(|it| it[..4].to_owned()));
    assert_eq!(statuses(), ["pass"; 4]);
    cluster.put_all(&[subscription("t", "certified-operators"), acm("a", "community-operators")]);
    assert_eq!(statuses(), ["pass", "warn", "warn", "pass"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_cluster_catalog_that_is_not_serving_fails() {
    let cluster = Cluster::bare(&[]);
    cluster.define_schemaless("ClusterCatalog");
    let catalog = |name: &str, availability: &str, serving: &str| {
        let spec = json!({"availabilityMode": availability, "source": {"image": {"ref": mirrored("index:1")}}});
        let status = json!({"status": {"conditions": [{"type": "Serving", "status": serving}]}});
        with(object("olm.operatorframework.io/v1", "ClusterCatalog", "", name, spec), status)
    };
    cluster.put_all(&[catalog("up", "Available", "True"), catalog("turned-off", "Unavailable", "False")]);
    assert_results(&results_of(&cluster, &FLAGS, "catalogs-reachable"), &[&["pass"]]);
    cluster.put(&catalog("down", "Available", "False"));
    assert_results(&results_of(&cluster, &FLAGS, "catalogs-reachable"), &[&["fail", "see it: down (not serving)."]]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn failed_plans_unresolvable_subscriptions_and_stalled_patterns_are_named() {
    let cluster = Cluster::new();
    cluster.define_other("operators.coreos.com", "v1alpha1", "InstallPlan", true);
    let plan = |namespace: &str, name: &str, phase: &str| {
        let spec = json!({"clusterServiceVersionNames": ["a.v1"]});
        let status = json!({"phase": phase, "conditions": [{"type": "Installed", "message": "webhook refused"}]});
        with(object("operators.coreos.com/v1alpha1", "InstallPlan", namespace, name, spec), json!({"status": status}))
    };
    let conditioned = |name: &str, kind: &str, status: &str| {
        let conditions = json!([{"type": kind, "status": status, "message": "constraints not satisfiable"}]);
        with(
            subscription(name, RED_HAT),
            json!({"status": {"conditions": conditions, "lastUpdated": "2026-01-01T00:00:00Z"}}),
        )
    };
    let at_step = |name: &str, step: &str, error: &str| {
        with(pattern(), json!({"metadata": {"name": name}, "status": {"lastStep": step, "lastError": error}}))
    };
    cluster.put_all(&[plan(MARKETPLACE, "old", "Failed"), plan(MARKETPLACE, "new", "Complete")]);
    cluster.put_all(&[conditioned("fine", "ResolutionFailed", "False"), at_step("done", "reconcile complete", "")]);
    for check in ["install-plans", "patterns"] {
        assert_results(&results_of(&cluster, &FLAGS, check), &[&["pass"]]);
    }

    cluster.put_all(&[
        plan("default", "install-1", "Failed"),
        with(plan("default", "unrelated", "Complete"), json!({"spec": {"clusterServiceVersionNames": ["b.v1"]}})),
        at_step("waiting", "check application namespace", "waiting for creation"),
        conditioned("lost", "ResolutionFailed", "True"),
        conditioned("packed", "BundleUnpackFailed", "True"),
        at_step("cloning", "cloning pattern repo", "Get https://me:SECRET@github.com/a: no such host"),
        at_step("comparing", "update gitops subscription", ""),
        at_step("young", "updated finalizer", ""),
    ]);
    assert_results(
        &results_of(&cluster, &FLAGS, "install-plans"),
        &[
            &["fail: the InstallPlan default/install-1 for a.v1 has failed: webhook refused", "delete the plan"],
            &["fail: the Subscription default/lost cannot be resolved: constraints not satisfiable"],
            &["fail: the Subscription default/packed", "bundle's image"],
        ],
    );
    assert_results(
        &results_of(&cluster, &FLAGS, "patterns"),
        &[
            &["fail: the Pattern default/cloning has stalled", "https://***@github.com/a"],
            &["fail: the Pattern default/comparing has stalled", "patterns-operator-config"],
            &["warn: the Pattern default/young"],
            &["warn: the Pattern default/waiting"],
        ],
    );
}
