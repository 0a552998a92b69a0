//! Whether Argo CD accepts what the webhook does.

use std::collections::BTreeMap;

use super::argo_access::{self, CREDENTIALS, PROJECTS};
use super::argo_drift::{self, DIFF, DRIFT};
use super::argo_errors::{self, ERRORS};
use super::check::{Check, CheckName, CheckStatus, Listing, named};
use crate::cluster::{Api, Failure, Parts, Query, stored};
use crate::engine::decide::rules::pattern;
use crate::engine::facts::{FactSource, FactState};
use crate::engine::kinds;
use crate::engine::model::argo::manager_of;
use crate::engine::model::object::{annotation, qualified_name};
use crate::engine::model::resource::APPLICATION_SETS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;

const WAVES: CheckName = CheckName("sync-waves");
const HEALTH_CHECK: &str = "gitops.applicationHealthCheckEnabled";

pub async fn examine(
    api: &Api,
    snapshot: &Snapshot,
    unread: &BTreeMap<FactSource, Failure>,
    applications: &Listing,
) -> Vec<Check> {
    let sets = api.objects(&Query::all(APPLICATION_SETS, ""), &Parts::with_status(["conditions"])).await;
    let has_no_sets = sets.as_ref().is_ok_and(Vec::is_empty);
    let applications = match applications {
        Ok(all)
            if all.is_empty() && has_no_sets && snapshot.facts.state(FactSource::AppProjects) == FactState::Absent =>
        {
            return Vec::new();
        }
        Ok(all) => all,
        Err(failure) => {
            return [ERRORS, DRIFT, DIFF, PROJECTS, CREDENTIALS, WAVES].map(|topic| topic.unchecked(failure)).into();
        }
    };
    let listed_sets = sets.as_deref().unwrap_or_default();
    let mut checks = argo_errors::examine(snapshot, applications, listed_sets);
    let drift = argo_drift::examine(api, snapshot, applications, listed_sets).await;
    checks.extend(drift.unwrap_or_else(|failure| vec![DRIFT.unchecked(&failure)]));
    if let Err(failure) = &sets {
        checks.retain(|check| check.status != CheckStatus::Pass);
        checks.extend([ERRORS, DRIFT].map(|topic| topic.unchecked(failure)));
    }
    checks.push(argo_drift::earlier_annotations(applications));
    checks.extend(argo_access::examine(api, snapshot, unread.get(&FactSource::AppProjects), applications).await);
    let settings = stored::all(api, kinds::patterns_config(), "").await;
    checks.push(settings.map_or_else(|failure| WAVES.unchecked(&failure), |all| waves(snapshot, applications, &all)));
    checks
}

fn waves(snapshot: &Snapshot, applications: &[Node<'_>], settings: &[Node<'_>]) -> Check {
    let is_pattern = !snapshot.facts.patterns.is_empty() || !settings.is_empty();
    let is_checked =
        settings.iter().any(|config_map| config_map["data"][HEALTH_CHECK].text().eq_ignore_ascii_case("true"));
    let has_wave =
        |child: &&Node<'_>| annotation(child, "argocd.argoproj.io/sync-wave").is_some_and(|wave| wave != "0");
    let ordered = applications.iter().filter(has_wave).filter(|child| manager_of(child).is_some());
    match named(ordered.filter(|_| is_pattern && !is_checked).map(qualified_name)) {
        None => WAVES.pass("no child Application has a sync wave that is ignored"),
        Some(names) => WAVES
            .warn(
                format!("these child Applications have sync waves, but nothing waits for their health: {names}"),
                format!("set {HEALTH_CHECK} to \"true\" in the ConfigMap {}", pattern::CONFIG_MAP),
            )
            .about(&names),
    }
}
