//! Carries a plan out.

use std::collections::BTreeMap;

use serde_json::json;

use super::moves::{Move, MoveStatus, Moves};
use crate::cluster::Api;
use crate::cluster::argocd::applications;
use crate::engine::decide::healing::prognosis::{Cure, Healer};
use crate::engine::model::argo::manages;
use crate::engine::model::object::{name_of, namespace_of, qualified};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Edit;
use crate::webhook::heal::{Healed, heal};

const OVERRULED: &str = "a webhook stored another value; compare the configurations";

/// `tell` gets each move as soon as its end is known, so that an interrupted run has said what it did.
pub async fn apply(api: &Api, snapshot: &Snapshot, plan: &mut Moves, mut tell: impl FnMut(&Move)) {
    let mut managers = BTreeMap::new();
    for planned in &mut plan.moves {
        match planned.cure {
            _ if planned.status != MoveStatus::Planned => {}
            Some(cure) => heal_pod(api, snapshot, planned, cure).await,
            None => patch(api, planned).await,
        }
        tell(planned);
        if planned.status == MoveStatus::Repointed {
            let all = plan.applications.iter().filter(|application| manages(application, &planned.object));
            managers.extend(all.map(|application| ((namespace_of(application), name_of(application)), application)));
        }
    }
    for ((namespace, name), application) in managers {
        match applications::refresh(api, application).await {
            Ok(has_asked) => plan.refreshed.extend(has_asked.then(|| qualified(namespace, name))),
            Err(failure) => plan.errors.push(format!("cannot refresh the Application {namespace}/{name}: {failure}")),
        }
    }
}

async fn patch(api: &Api, planned: &mut Move) {
    let guard = Edit::replace("/metadata/resourceVersion", planned.object["metadata"]["resourceVersion"].text());
    let patch = json!(Vec::from_iter(planned.undo.iter().chain(planned.decision.patch()).chain([&guard])));
    match api.patch(planned.kind.resource(), namespace_of(&planned.object), name_of(&planned.object), &patch).await {
        Ok(stored) if planned.is_undone_in(&stored) => planned.stop(MoveStatus::Failed, OVERRULED.into()),
        Ok(_) => planned.status = MoveStatus::Repointed,
        Err(failure) if failure.is_conflict() => {
            planned.stop(MoveStatus::Failed, "it changed after it was read; run repoint again".into());
        }
        Err(failure) => planned.stop(MoveStatus::Failed, failure.message),
    }
}

async fn heal_pod(api: &Api, snapshot: &Snapshot, planned: &mut Move, cure: Cure) {
    let name = (namespace_of(&planned.object), name_of(&planned.object));
    match heal(api, snapshot, name, Healer::Person, cure).await {
        Ok(Healed::Done(found, _)) => {
            planned.changes = found.renames.into_iter().map(|rename| rename.change).collect();
            planned.status = MoveStatus::Repointed;
            planned.reason = found.reason;
        }
        Ok(Healed::Gone) => planned.stop(MoveStatus::Skipped, "the Pod is gone".into()),
        Ok(Healed::Changed) => planned.stop(MoveStatus::Skipped, "the Pod has changed since; run repoint again".into()),
        Ok(Healed::Overruled) => planned.stop(MoveStatus::Failed, OVERRULED.into()),
        Err(failure) => {
            let remedy = if failure.is_conflict() { "run repoint again" } else { "clear that, or delete the Pod" };
            planned.stop(MoveStatus::Failed, format!("{failure}; {remedy}"));
        }
    }
}
