//! Whether Argo CD takes a rewrite for a difference from Git.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::check::Named;
use super::check::{Check, CheckName, named};
use crate::cluster::argocd::applications::instance_of;
use crate::cluster::argocd::rule::RULE;
use crate::cluster::argocd::rule_in_effect;
use crate::cluster::argocd::server_side_diff::{OPTION, SetBy, set_by};
use crate::cluster::{Api, Failure, stored};
use crate::engine::decide::rules::application_set::is_rolling;
use crate::engine::kinds::Rules;
use crate::engine::model::argo::manager_of;
use crate::engine::model::object::{group_of, name_of, namespace_of, owner_of, qualified_name};
use crate::engine::model::original::Originals;
use crate::engine::resolve::Snapshot;
use crate::scan::report::{REPOINT, Remedy};
use crate::syntax::document::{Field, Node};

pub const DIFF: CheckName = CheckName("server-side-diff");
const ADD_RULE: &str = "mirrorgate repoint --argocd --apply";
pub const DRIFT: CheckName = CheckName("argocd-drift");

/// A stored object that the webhook has rewritten.
struct RewrittenObject {
    /// Group, kind, namespace and name.
    id: [String; 4],
    manager: Option<String>,
    /// An original had credentials, which the annotation does not keep.
    is_masked: bool,
}

/// Why an Application is OutOfSync.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    NoRule,
    Credentials,
    NotSynced,
}

pub fn earlier_annotations(applications: &[Node<'_>]) -> Check {
    let annotated =
        applications.iter().filter(|application| matches!(set_by(application), Some(SetBy::Webhook { .. })));
    match named(annotated.map(qualified_name)) {
        None => DIFF.pass(format!("no Application has the {OPTION} that an earlier release added")),
        Some(names) => DIFF
            .warn(
                format!("an earlier release added {OPTION}, which can keep commits from being deployed, to {names}"),
                Remedy::run(ADD_RULE),
            )
            .about(&names),
    }
}

pub async fn examine(
    api: &Api,
    snapshot: &Snapshot,
    applications: &[Node<'static>],
    sets: &[Node<'static>],
) -> Result<Vec<Check>, Failure> {
    let mut checks = Vec::from_iter(restless(applications, sets));
    let mut unsynced = Vec::from_iter(applications);
    unsynced.retain(|application| !matches!(application["status"]["sync"]["status"].text(), "Synced" | "Unknown"));
    if !unsynced.is_empty() {
        let (rewritten, unread) = rewritten_objects(api, snapshot, &unsynced).await?;
        checks.extend(drifting(api, &unsynced, &rewritten).await?);
        let remedy = "run doctor as a user who may list those";
        checks.extend(named(unread).map(|kinds| DRIFT.unchecked_for(&kinds, remedy).about(&kinds)));
    }
    Ok(DRIFT.or_pass(checks, "no Application is OutOfSync because of a rewrite"))
}

/// With the keys of the kinds that may not be listed.
async fn rewritten_objects(
    api: &Api,
    snapshot: &Snapshot,
    applications: &[&Node<'static>],
) -> Result<(Vec<RewrittenObject>, Vec<String>), Failure> {
    let mut rewritten = Vec::new();
    let mut unread = Vec::new();
    let has_pods =
        applications.iter().flat_map(|application| resources_of(application)).any(|it| it["kind"].text() == "Pod");
    // A kind that is turned off now may have been rewritten before.
    for kind in
        snapshot.config.kinds.iter().filter(|kind| kind.declared.admit && (has_pods || !kind.has_rules(Rules::Pod)))
    {
        let keep = |object: Result<Node<'static>, Failure>| {
            rewritten.extend(object.ok().and_then(|it| RewrittenObject::of(&it)))
        };
        match stored::each(api, kind, "", keep).await {
            Err(failure) if failure.is_forbidden() => unread.push(kind.key().into()),
            other => other?,
        }
    }
    Ok((rewritten, unread))
}

impl RewrittenObject {
    fn of(object: &Node<'_>) -> Option<RewrittenObject> {
        let originals = Originals::recorded_in(object);
        (!originals.is_empty()).then(|| RewrittenObject {
            id: [group_of(object), object["kind"].text(), namespace_of(object), name_of(object)].map(String::from),
            manager: manager_of(object).map(String::from),
            is_masked: originals.all().any(|(_, change)| change.from.contains("***")),
        })
    }
}

fn resources_of<'n, 'a>(application: &'n Node<'a>) -> &'n [Node<'a>] {
    application["status"]["resources"].items()
}

async fn drifting(
    api: &Api,
    applications: &[&Node<'static>],
    rewritten: &[RewrittenObject],
) -> Result<Vec<Check>, Failure> {
    let by_id: HashMap<&[String; 4], &RewrittenObject> = rewritten.iter().map(|object| (&object.id, object)).collect();
    let mut by_manager = HashMap::<&str, Vec<&RewrittenObject>>::new();
    for object in rewritten {
        by_manager.entry(object.manager.as_deref().unwrap_or_default()).or_default().push(object);
    }
    let mut has_rule = HashMap::new();
    let mut by_cause = BTreeMap::<Cause, Vec<String>>::new();
    for application in applications {
        let mut objects = Vec::<&RewrittenObject>::new();
        for resource in resources_of(application).iter().filter(|resource| resource["status"].text() == "OutOfSync") {
            objects.extend(by_id.get(&["group", "kind", "namespace", "name"].map(|key| resource[key].text().into())));
        }
        // Until Argo CD has listed what the Application holds, the objects say whose they are.
        if resources_of(application).is_empty() {
            let names =
                [name_of(application).into(), format!("{}_{}", namespace_of(application), name_of(application))];
            objects.extend(names.iter().filter_map(|name| by_manager.get(name.as_str())).flatten());
        }
        if objects.is_empty() {
            continue;
        }
        let instance = instance_of(application);
        if !has_rule.contains_key(instance) {
            has_rule.insert(instance, rule_in_effect(api, instance).await?.as_ref() == Some(&RULE));
        }
        let cause = match has_rule[instance] {
            _ if objects.iter().any(|object| object.is_masked) => Cause::Credentials,
            true => Cause::NotSynced,
            false => Cause::NoRule,
        };
        by_cause.entry(cause).or_default().push(qualified_name(application));
    }
    Ok(by_cause
        .into_iter()
        .filter_map(|(cause, names)| named(names).map(|names| cause.check(&names).about(&names)))
        .collect())
}

impl Cause {
    fn check(self, names: &Named) -> Check {
        match self {
            Cause::NoRule => DRIFT.warn(
                format!("these Applications hold rewritten objects, and so stay OutOfSync: {names}"),
                Remedy::run(ADD_RULE).followed_by(", or write the mirrored names into Git with mirrorgate rewrite"),
            ),
            Cause::Credentials => DRIFT.warn(
                format!("these Applications stay OutOfSync, since a rewritten URL has credentials in Git: {names}"),
                "take those out of the URL, or write the mirrored names into Git with mirrorgate rewrite",
            ),
            Cause::NotSynced => DRIFT.warn(
                format!(
                    "these Applications hold rewritten objects that are OutOfSync, though Argo CD has the rule: {names}"
                ),
                "sync them; if that does not help, the difference is not a rewrite, and argocd app diff shows it",
            ),
        }
    }
}

/// The webhook has to rewrite an Application only if it could not find the reference in its set.
fn restless(applications: &[Node<'_>], sets: &[Node<'_>]) -> Option<Check> {
    let rolling: HashSet<&str> =
        sets.iter().filter(|set| is_rolling(&Field::root(set))).map(|set| set["metadata"]["uid"].text()).collect();
    let mut names = BTreeMap::new();
    for application in applications {
        let Some(set) = owner_of(application).filter(|owner| rolling.contains(owner["uid"].text())) else { continue };
        if let Some((_, change)) = Originals::recorded_in(application).all().next() {
            let name = format!("{}/{}", namespace_of(application), set["name"].text());
            names.entry(name).or_insert_with(|| format!("{} -> {}", change.from, change.to));
        }
    }
    let names = named(names.into_iter().map(|(set, example)| format!("{set} ({example})")))?;
    Some(
        DRIFT
            .warn(
                format!(
                    "these RollingSync ApplicationSets generate outside names, and so sync again and again: {names}"
                ),
                Remedy::run(REPOINT)
                    .followed_by("; if that moves nothing, write the mirrored name where the generator reads it"),
            )
            .about(&names),
    )
}
