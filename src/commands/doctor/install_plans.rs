//! Whether OLM has got through its work.

use std::collections::{HashMap, HashSet};

use super::check::{Check, CheckName, quoted};
use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::facts::{Facts, Family};
use crate::engine::model::object::{name_of, namespace_of, qualified_name};
use crate::engine::model::resource::{Resource, SUBSCRIPTIONS};
use crate::scan::report::Remedy;
use crate::syntax::document::text::some_of;
use crate::syntax::document::{Node, Shape};

const PLANS: CheckName = CheckName("install-plans");
const INSTALL_PLANS: Resource<'_> = Resource::new("operators.coreos.com", "v1alpha1", "InstallPlan", "installplans");

pub async fn examine(api: &Api, facts: &Facts) -> Vec<Check> {
    let faults = faults(api, facts).await.unwrap_or_else(|failure| vec![PLANS.unchecked(&failure)]);
    PLANS.or_pass(faults, "no InstallPlan has failed, and no Subscription is unresolvable")
}

async fn faults(api: &Api, facts: &Facts) -> Result<Vec<Check>, Failure> {
    let of_subscription = Parts::with_status(["conditions", "installPlanRef", "state"]);
    let subscriptions = api.objects(&Query::all(SUBSCRIPTIONS, ""), &of_subscription).await?;
    // The steps in a plan's status can hold whole manifests.
    let of_plan = Parts::unbounded(Shape::only([
        ("metadata", Shape::keys(["creationTimestamp"])),
        ("spec", Shape::keys(["clusterServiceVersionNames"])),
        ("status", Shape::keys(["phase", "message", "conditions"])),
    ]));
    let plans = api.objects(&Query::all(INSTALL_PLANS, ""), &of_plan).await?;
    let of_plans = still_wanted(&plans, &subscriptions).into_iter().filter_map(stuck_plan);
    Ok(of_plans.chain(subscriptions.iter().flat_map(|subscription| dead_ends(facts, subscription))).collect())
}

fn phase<'p>(plan: &'p Node<'_>) -> &'p str {
    plan["status"]["phase"].text()
}

/// OLM keeps old plans. One is history once no Subscription waits for it, and its packages were installed since.
fn still_wanted<'p>(plans: &'p [Node<'static>], subscriptions: &[Node<'_>]) -> Vec<&'p Node<'static>> {
    let created = |plan: &'p Node<'_>| plan["metadata"]["creationTimestamp"].text();
    let packages = |plan: &'p Node<'_>| {
        let versions = plan["spec"]["clusterServiceVersionNames"].strings();
        versions.map(|version| (namespace_of(plan), version.split('.').next().unwrap_or_default()))
    };
    let mut last_installed = HashMap::<(&str, &str), &str>::new();
    for plan in plans.iter().filter(|plan| phase(plan) == "Complete") {
        for package in packages(plan) {
            let time = last_installed.entry(package).or_default();
            *time = created(plan).max(time);
        }
    }
    let in_use = subscriptions.iter().map(|it| (namespace_of(it), it["status"]["installPlanRef"]["name"].text()));
    let in_use: HashSet<(&str, &str)> = in_use.collect();
    let is_history = |plan: &'p Node<'_>| {
        let is_installed_since = |package| last_installed.get(&package).is_some_and(|time| *time >= created(plan));
        !in_use.contains(&(namespace_of(plan), name_of(plan)))
            && packages(plan).next().is_some()
            && packages(plan).all(is_installed_since)
    };
    plans.iter().filter(|plan| phase(plan) != "Complete" && !is_history(plan)).collect()
}

/// One that only waits for approval, or is being carried out, has no message.
fn stuck_plan(plan: &Node<'_>) -> Option<Check> {
    let conditions = plan["status"]["conditions"].items().iter().map(|it| it["message"].text());
    let cause = [plan["status"]["message"].text()].into_iter().chain(conditions.rev()).find(|it| !it.is_empty());
    let versions = some_of(&Vec::from_iter(plan["spec"]["clusterServiceVersionNames"].strings()));
    let message = |state: &str| {
        let cause = cause.map(|cause| format!(": {}", quoted(cause))).unwrap_or_default();
        format!("the InstallPlan {} for {versions} {state}{cause}", qualified_name(plan))
    };
    let namespace = namespace_of(plan);
    let for_ever = message("cannot be installed, and OLM tries it for ever");
    let check = match cause {
        _ if phase(plan) == "Failed" => PLANS.fail(
            message("has failed"),
            "OLM never tries a failed plan again; fix the cause, then delete the plan, and create its Subscription anew",
        ),
        None => return None,
        Some(cause) if cause.contains("is forbidden") || cause.contains("denied the request") => PLANS.fail(
            for_ever,
            format!(
                "if it lacks a permission, give that to the ServiceAccount that the OperatorGroup in {namespace} \
                 names as serviceAccountName, or else lift the rule that refuses it; the plan then goes on by itself"
            ),
        ),
        Some(cause) if cause.starts_with("retrying execution") => PLANS.warn(
            message("is being tried again"),
            "fix the cause that it names; OLM gives up after about a minute, and the plan has then failed",
        ),
        Some(cause) if ["operator group", "service account", "serviceaccount"].iter().any(|it| cause.contains(it)) => PLANS.fail(
            for_ever,
            format!(
                "see that {namespace} has exactly one OperatorGroup, and that any ServiceAccount which it names \
                 exists; the plan then goes on by itself"
            ),
        ),
        Some(_) => PLANS.warn(message("is held up"), "if that lasts, fix the cause that it names"),
    };
    Some(check.in_namespace(namespace))
}

/// A result for each of the Subscription's conditions that holds it up.
fn dead_ends(facts: &Facts, subscription: &Node<'_>) -> Vec<Check> {
    let namespace = namespace_of(subscription);
    let status = &subscription["status"];
    // After most failures OLM looks again only when a Subscription changes.
    let wake = format!(
        "oc -n {namespace} annotate --overwrite subscriptions.operators.coreos.com {} retried=$(date +%s)",
        name_of(subscription)
    );
    let holding = status["conditions"].items().iter().filter(|condition| condition["status"].text() == "True");
    let checks = holding.filter_map(|condition| {
        let cause = condition["message"].text();
        let message = |state: &str| {
            let cause = Some(cause).filter(|it| !it.is_empty()).unwrap_or(condition["reason"].text());
            format!("the Subscription {} {state}: {}", qualified_name(subscription), quoted(cause))
        };
        Some(match (condition["type"].text(), condition["reason"].text()) {
            ("ResolutionFailed", _) => unresolved(facts, message("cannot be resolved"), cause, &wake),
            ("BundleUnpackFailed", "EnsureInstallPlanFailed") => PLANS
                .fail(message("cannot get an InstallPlan"), "fix the cause that it names; OLM tries again by itself"),
            ("BundleUnpackFailed", _) => PLANS.fail(
                message("has a bundle that cannot be unpacked"),
                Remedy::run(&wake).preceded_by(&format!(
                    "see that the mirror has the bundle's image, delete its Job and ConfigMap in {}, and ",
                    subscription["spec"]["sourceNamespace"].as_str().unwrap_or("the catalog's namespace")
                )),
            ),
            // An operator that is installed no longer needs its plan.
            ("InstallPlanMissing", _) if status["state"].text() == "UpgradePending" => PLANS
                .fail(message("waits for an InstallPlan that is gone"), "delete the Subscription, and create it anew"),
            _ => return None,
        })
    });
    checks.map(|check| check.in_namespace(namespace)).collect()
}

fn unresolved(facts: &Facts, message: String, cause: &str, wake: &str) -> Check {
    if let Some((namespace, name)) = silent_catalog(cause) {
        let catalog = quoted(&format!("{namespace}/{name}"));
        return match facts.catalog(Family::CatalogSource, namespace, name) {
            Some(found) if found.is_ready() => PLANS.warn(
                message,
                Remedy::run(wake)
                    .preceded_by(&format!("the catalog {catalog} did not answer, and is READY now; if this lasts, ")),
            ),
            Some(_) => PLANS.fail(
                message,
                format!(
                    "wait if the catalog {catalog} is starting, and else read the events of its Pod; \
                     OLM tries again by itself"
                ),
            ),
            None => PLANS.fail(
                message,
                format!("see that the catalog {catalog} is READY; if it was deleted, restart OLM's catalog-operator"),
            ),
        };
    }
    let remedy = if cause.contains("is not referenced by a subscription") {
        "delete the ClusterServiceVersion that no Subscription refers to"
    } else if cause.contains("no operators found from catalog") {
        "see that the catalog which it names exists and is READY, or move it with `mirrorgate repoint --apply`"
    } else if cause.contains("originate from package") || cause.contains(" provide ") {
        "keep only one of the Subscriptions or operators that it names as clashing"
    } else if cause.contains("constraints not satisfiable") {
        "mirror the package, channel, version or dependency that it names"
    } else {
        "fix the cause that it names"
    };
    PLANS.fail(message, format!("{remedy}; one such Subscription blocks its whole namespace"))
}

/// The namespace and name of the first catalog that OLM could not ask. Its two messages order them differently.
fn silent_catalog(cause: &str) -> Option<(&str, &str)> {
    let after = |start: &str| cause.split_once(start)?.1.split(':').next()?.split_once('/');
    after("error using catalogsource ")
        .or(after("failed to populate resolver cache from source ").map(|(name, namespace)| (namespace, name)))
}
