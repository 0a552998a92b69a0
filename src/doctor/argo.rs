//! Whether Argo CD accepts what the webhook does.

use std::collections::BTreeMap;

use super::argo_access::{self, CREDENTIALS, PROJECTS};
use super::check::{Check, Listing, Topic, named, title};
use crate::cluster::{Api, Failure, stored};
use crate::document::Node;
use crate::engine::rules::pattern;
use crate::facts::{FactSource, FactState};
use crate::kinds::{self, Rules};
use crate::model::argo::{manager_of, manages};
use crate::model::object::annotation;
use crate::model::original::ORIGINAL;
use crate::model::resource::SUBSCRIPTIONS;
use crate::resolve::Snapshot;

const DIFF: Topic = Topic("server-side-diff");
const WAVES: Topic = Topic("sync-waves");
const HEALTH_CHECK: &str = "gitops.applicationHealthCheckEnabled";

pub async fn examine(
    api: &Api,
    snapshot: &Snapshot,
    unread: &BTreeMap<FactSource, Failure>,
    applications: &Listing,
    subscriptions: &Listing,
) -> Vec<Check> {
    let applications = match applications {
        Ok(all) if all.is_empty() && snapshot.facts.state(FactSource::AppProjects) == FactState::Absent => {
            return Vec::new();
        }
        Ok(all) => all,
        Err(failure) => return [DIFF, PROJECTS, CREDENTIALS, WAVES].map(|topic| topic.unchecked(failure)).into(),
    };
    let [projects, credentials] =
        argo_access::examine(api, snapshot, unread.get(&FactSource::AppProjects), applications).await;
    let settings = stored::all(api, kinds::patterns_config(), "").await;
    vec![
        diffs(api, snapshot, applications, subscriptions).await.unwrap_or_else(|failure| DIFF.unchecked(&failure)),
        projects,
        credentials,
        settings.map_or_else(|failure| WAVES.unchecked(&failure), |settings| waves(snapshot, applications, &settings)),
    ]
}

async fn diffs(
    api: &Api,
    snapshot: &Snapshot,
    applications: &[Node<'static>],
    subscriptions: &Listing,
) -> Result<Check, Failure> {
    let (mut rewritten, mut unread) = (Vec::new(), Vec::new());
    let is_rewritten = |object: &Node<'_>| annotation(object, ORIGINAL).is_some();
    // Controllers make the Pods, and a kind that is turned off now may have been rewritten before.
    for kind in snapshot.config.kinds.iter().filter(|kind| kind.declared.admit && !kind.has_rules(Rules::Pod)) {
        let listed = match kind.resource() {
            SUBSCRIPTIONS => subscriptions.as_ref().map_err(Failure::clone)?,
            _ if kind.has_rules(Rules::Application) => applications,
            _ => {
                // A cluster can hold very many runs and builds, of which few are an Application's.
                let is_kept = |object: &Node<'_>| is_rewritten(object) && manager_of(object).is_some();
                match stored::each(api, kind, "", |object| rewritten.extend(object.ok().filter(is_kept))).await {
                    Err(failure) if stored::warning_for(kind, &failure).is_some() => unread.push(kind.key().into()),
                    other => other?,
                }
                continue;
            }
        };
        rewritten.extend(listed.iter().filter(|object| is_rewritten(object)).cloned());
    }
    let drifting =
        applications.iter().filter(|application| rewritten.iter().any(|object| manages(application, object)));
    Ok(match named(drifting.map(title)) {
        None if let Some(kinds) = named(unread) => {
            DIFF.warn(format!("not checked for {kinds}"), "run doctor as a user who may list those")
        }
        None => DIFF.pass("no Application holds a rewritten object"),
        Some(names) => DIFF.warn(
            format!("these Applications hold rewritten objects, and will stay OutOfSync: {names}"),
            "write the mirrored names into Git with mirrorgate rewrite",
        ),
    })
}

fn waves(snapshot: &Snapshot, applications: &[Node<'_>], settings: &[Node<'_>]) -> Check {
    let is_pattern = !snapshot.facts.patterns.is_empty() || !settings.is_empty();
    let is_checked =
        settings.iter().any(|config_map| config_map["data"][HEALTH_CHECK].text().eq_ignore_ascii_case("true"));
    let has_wave =
        |child: &&Node<'_>| annotation(child, "argocd.argoproj.io/sync-wave").is_some_and(|wave| wave != "0");
    let ordered = applications.iter().filter(has_wave).filter(|child| manager_of(child).is_some());
    match named(ordered.filter(|_| is_pattern && !is_checked).map(title)) {
        None => WAVES.pass("no child Application has a sync wave that is ignored"),
        Some(names) => WAVES.warn(
            format!("these child Applications have sync waves, but nothing waits for their health: {names}"),
            format!("set {HEALTH_CHECK} to \"true\" in the ConfigMap {}", pattern::CONFIG_MAP),
        ),
    }
}
