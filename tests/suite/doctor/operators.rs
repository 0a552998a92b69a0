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

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn each_status_of_olm_gets_the_remedy_that_helps() {
    let cluster = Cluster::new();
    cluster.define_other("operators.coreos.com", "v1alpha1", "InstallPlan", true);
    let plan = |name: &str, phase: &str, message: &str| {
        let spec = json!({"clusterServiceVersionNames": ["same.v1.0.0"]});
        let status = json!({"status": {"phase": phase, "message": message}});
        with(object("operators.coreos.com/v1alpha1", "InstallPlan", "default", name, spec), status)
    };
    let held = |name: &str, state: &str, kind: &str, message: &str| {
        let conditions = json!([{"type": kind, "status": "True", "message": message}]);
        let status = json!({"state": state, "conditions": conditions, "lastUpdated": "2026-01-01T00:00:00Z"});
        with(subscription(name, RED_HAT), json!({"spec": {"sourceNamespace": "olm"}, "status": status}))
    };
    let unresolved = |name: &str, message: &str| held(name, "", "ResolutionFailed", message);
    let silent = "failed to list bundles: rpc error: code = Unavailable desc = name resolver error";
    let retrying = "retrying execution due to error: error creating csv same.v1.0.0";
    cluster.put_all(&[
        catalog("up", "a.example/b"),
        in_state(catalog("starting", "a.example/b"), "TRANSIENT_FAILURE"),
        unresolved("a", &format!("error using catalogsource {MARKETPLACE}/starting: {silent}")),
        unresolved("b", &format!("failed to populate resolver cache from source up/{MARKETPLACE}: {silent}")),
        unresolved("c", &format!("error using catalogsource {MARKETPLACE}/deleted: {silent}")),
        unresolved("d", "constraints not satisfiable: no operators found in package d in the catalog"),
        unresolved("e", "constraints not satisfiable: e.v1 exists and is not referenced by a subscription"),
        held("f", "", "BundleUnpackFailed", "bundle unpacking failed. Reason: DeadlineExceeded"),
        held("g", "UpgradePending", "InstallPlanMissing", "not found"),
        held("installed", "AtLatestKnown", "InstallPlanMissing", "not found"),
        plan("weak", "Installing", &format!("{retrying}: clusterserviceversions is forbidden")),
        plan("brief", "Installing", &format!("{retrying}: etcdserver: leader changed")),
        plan("alone", "Installing", "no operator group found that is managing this namespace"),
        plan("busy", "Installing", ""),
        plan("manual", "RequiresApproval", ""),
    ]);
    assert_results(
        &results_of(&cluster, &FLAGS, "install-plans"),
        &[
            &["fail: the Subscription default/a", "wait if the catalog openshift-marketplace/starting is starting"],
            &["warn: the Subscription default/b", "openshift-marketplace/up did not answer, and is READY now"],
            &["fail: the Subscription default/c", "if it was deleted"],
            &["fail: the Subscription default/d", "mirror the package"],
            &["fail: the Subscription default/e", "delete the ClusterServiceVersion"],
            &["fail: the Subscription default/f", "ConfigMap in olm, and run oc -n default annotate"],
            &["fail: the Subscription default/g", "create it anew"],
            &["fail: the InstallPlan default/weak", "for ever", "serviceAccountName"],
            &["warn: the InstallPlan default/brief", "leader changed"],
            &["fail: the InstallPlan default/alone", "exactly one OperatorGroup"],
        ],
    );
}
