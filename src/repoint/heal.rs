//! Carries a plan for Pods out.

use serde_json::{Value, json};

use super::plan::{Move, Plan, Status};
use super::pods::plan_one;
use crate::cluster::{Api, Failure, Parts, Query};
use crate::document::{Edit, Field};
use crate::engine::rules::pod::field_name;
use crate::engine::stored_pod::Cure;
use crate::model::object::{name_of, namespace_of};
use crate::model::original::{Change, Originals, annotating};
use crate::model::resource::PODS;
use crate::resolve::Snapshot;

/// The kubelet rewrites the status of a Pod that cannot pull every few seconds.
const MAX_ATTEMPTS: usize = 4;

pub async fn heal(api: &Api, snapshot: &Snapshot, plan: &mut Plan) {
    for planned in plan.moves.iter_mut().filter(|planned| planned.status == Status::Planned) {
        if let Err(failure) = heal_one(api, snapshot, planned).await {
            let remedy = if failure.is_conflict() { "run repoint again" } else { "clear that, or delete the Pod" };
            planned.stop(Status::Failed, format!("{failure}; {remedy}"));
        }
    }
}

/// Each write holds only for the Pod as it was judged, so that a container which has started since is left alone.
async fn heal_one(api: &Api, snapshot: &Snapshot, planned: &mut Move) -> Result<(), Failure> {
    for attempt in 1.. {
        match write(api, planned).await {
            Ok(()) => planned.status = Status::Repointed,
            Err(failure) if failure.is_not_found() => planned.stop(Status::Skipped, "the Pod is gone".into()),
            Err(failure) if failure.is_conflict() && attempt < MAX_ATTEMPTS => {
                let query = Query::named(PODS, namespace_of(&planned.object), name_of(&planned.object));
                let current = api.objects(&query, &Parts::for_pulls()).await?.pop();
                match current.and_then(|pod| plan_one(snapshot, pod)).filter(|again| again.cure == planned.cure) {
                    Some(again) => *planned = again,
                    None => planned.stop(Status::Skipped, "the Pod has changed since; run repoint again".into()),
                }
            }
            Err(failure) => return Err(failure),
        }
        if planned.status != Status::Planned {
            break;
        }
    }
    Ok(())
}

async fn write(api: &Api, planned: &Move) -> Result<(), Failure> {
    let pod = &planned.object;
    let (namespace, name, version) = (namespace_of(pod), name_of(pod), pod["metadata"]["resourceVersion"].text());
    match planned.cure {
        Some(Cure::Evict) => api.evict(namespace, name, version).await,
        _ => api.patch(PODS, namespace, name, &images_patch(planned, version)).await.map(drop),
    }
}

/// With the annotation that the webhook would have written, by which it keeps the image if the original is sent again.
fn images_patch(planned: &Move, resource_version: &str) -> Value {
    let pod = &planned.object;
    let (mut edits, mut originals) = (Vec::new(), Originals::recorded_in(pod));
    for (change, to) in planned.changes.iter().filter_map(|change| Some((change, change.verdict.rewrite()?))) {
        edits.push(Edit::replace(&change.path, to));
        originals.record(field_name(pod, &change.path).into(), Change::new(&change.from, to));
    }
    edits.extend(annotating(&Field::root(pod), originals.into_json()));
    edits.push(Edit::replace("/metadata/resourceVersion", resource_version));
    json!(edits)
}
