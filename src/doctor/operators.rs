//! Whether OLM and patterns-operator have got through their work.

use std::collections::{HashMap, HashSet};

use super::check::{Check, Topic, quoted};
use crate::cluster::{Api, Failure, Parts, Query};
use crate::document::text::some_of;
use crate::document::{Node, Shape};
use crate::engine::rules::pattern::CONFIG_MAP;
use crate::model::object::{is_being_deleted, name_of, namespace_of, qualified_name};
use crate::model::resource::{PATTERNS, Resource, SUBSCRIPTIONS};

const PLANS: Topic = Topic("install-plans");
const STALLED: Topic = Topic("patterns");
const INSTALL_PLANS: Resource<'_> = Resource::new("operators.coreos.com", "v1alpha1", "InstallPlan", "installplans");

/// A Subscription's conditions that do not pass by themselves: type, meaning and remedy.
const DEAD_ENDS: [(&str, &str, &str); 2] = [
    (
        "ResolutionFailed",
        "cannot be resolved",
        "mirror the package, channel or dependency that it names; one such Subscription blocks its whole namespace",
    ),
    (
        "BundleUnpackFailed",
        "has a bundle that cannot be unpacked",
        "see that the mirror has the bundle's image, then delete its Job and ConfigMap in openshift-marketplace",
    ),
];
/// The `lastStep` of a Pattern that is through.
const FINISHED_STEPS: [&str; 2] = ["reconcile complete", "update pattern application status"];
/// The operator ends a round at these if what is stored differs from what it wrote, and reports no error.
const COMPARING_STEPS: [&str; 2] = ["update gitops subscription", "updated application"];

pub async fn examine(api: &Api) -> Vec<Check> {
    let plans = install_plans(api).await.unwrap_or_else(|failure| vec![PLANS.unchecked(&failure)]);
    let patterns = match api.objects(&Query::all(PATTERNS, ""), &Parts::with_status(["lastStep", "lastError"])).await {
        Ok(all) => all.iter().filter(|pattern| !is_being_deleted(pattern)).filter_map(stalled).collect(),
        Err(failure) => vec![STALLED.unchecked(&failure)],
    };
    let mut checks = PLANS.or_pass(plans, "no InstallPlan has failed, and no Subscription is unresolvable");
    checks.extend(STALLED.or_pass(patterns, "no Pattern has stalled"));
    checks
}

async fn install_plans(api: &Api) -> Result<Vec<Check>, Failure> {
    let of_subscription = Parts::with_status(["conditions", "installPlanRef"]);
    let subscriptions = api.objects(&Query::all(SUBSCRIPTIONS, ""), &of_subscription).await?;
    // The steps in a plan's status can hold whole manifests.
    let of_plan = Parts::unbounded(Shape::only([
        ("metadata", Shape::keys(["creationTimestamp"])),
        ("spec", Shape::keys(["clusterServiceVersionNames"])),
        ("status", Shape::keys(["phase", "message", "conditions"])),
    ]));
    let plans = api.objects(&Query::all(INSTALL_PLANS, ""), &of_plan).await?;
    let failed = still_failed(&plans, &subscriptions).into_iter();
    Ok(failed.map(failed_plan).chain(subscriptions.iter().flat_map(dead_ends)).collect())
}

fn phase<'p>(plan: &'p Node<'_>) -> &'p str {
    plan["status"]["phase"].text()
}

/// OLM keeps old plans. One is history once no Subscription waits for it, and its packages were installed since.
fn still_failed<'p>(plans: &'p [Node<'static>], subscriptions: &[Node<'_>]) -> Vec<&'p Node<'static>> {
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
    plans.iter().filter(|plan| phase(plan) == "Failed" && !is_history(plan)).collect()
}

fn failed_plan(plan: &Node<'_>) -> Check {
    let in_conditions = plan["status"]["conditions"].items().iter().filter_map(|it| it["message"].as_str()).next_back();
    let cause = in_conditions.or(plan["status"]["message"].as_str()).map(|cause| format!(": {}", quoted(cause)));
    let versions = some_of(&Vec::from_iter(plan["spec"]["clusterServiceVersionNames"].strings()));
    PLANS
        .fail(
            format!("the InstallPlan {} for {versions} has failed{}", qualified_name(plan), cause.unwrap_or_default()),
            "OLM never tries a failed plan again; fix the cause, then delete the plan, and create its Subscription anew",
        )
        .in_namespace(namespace_of(plan))
}

fn dead_ends(subscription: &Node<'_>) -> Vec<Check> {
    let conditions = subscription["status"]["conditions"].items().iter();
    let checks = conditions.filter(|condition| condition["status"].text() == "True").filter_map(|condition| {
        let (_, meaning, remedy) = DEAD_ENDS.iter().find(|(kind, ..)| *kind == condition["type"].text())?;
        let message = format!(
            "the Subscription {} {meaning}: {}",
            qualified_name(subscription),
            quoted(condition["message"].text())
        );
        Some(PLANS.fail(message, *remedy).in_namespace(namespace_of(subscription)))
    });
    checks.collect()
}

fn stalled(pattern: &Node<'_>) -> Option<Check> {
    let (step, error, name) =
        (pattern["status"]["lastStep"].text(), pattern["status"]["lastError"].text(), qualified_name(pattern));
    let read_log = "if that lasts, read the log of patterns-operator";
    let check = if error.starts_with("waiting for") || step.starts_with("waiting for") {
        STALLED.warn(format!("the Pattern {name} waits at \"{}\": {}", quoted(step), quoted(error)), read_log)
    } else if !error.is_empty() {
        STALLED.fail(
            format!("the Pattern {name} has stalled at \"{}\": {}", quoted(step), quoted(error)),
            format!("see that its repositories and {CONFIG_MAP} point inside the gap; mirrorgate repoint moves them"),
        )
    } else if COMPARING_STEPS.contains(&step) {
        STALLED.fail(
            format!("the Pattern {name} has stalled at \"{step}\", where the operator finds what it wrote changed"),
            format!("if that lasts, set the mirrored value in the Pattern or in {CONFIG_MAP}; mirrorgate repoint does"),
        )
    } else if step.is_empty() {
        STALLED.warn(format!("patterns-operator has not taken up the Pattern {name}"), read_log)
    } else if !FINISHED_STEPS.contains(&step) {
        STALLED.warn(format!("the Pattern {name} has come only as far as \"{}\"", quoted(step)), read_log)
    } else {
        return None;
    };
    Some(check.in_namespace(namespace_of(pattern)))
}
