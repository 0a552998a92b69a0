//! The write that heals one Pod.

use serde_json::json;

use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::decide::healing::prognosis::{Cure, Healer, Prognosis, prognosis};
use crate::engine::decide::healing::rename;
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::resource::PODS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Edit, Node};

/// The kubelet rewrites the status of a Pod that cannot pull every few seconds.
const MAX_ATTEMPTS: usize = 4;

/// How an attempt to heal a Pod has ended.
pub enum Healed {
    /// What was done, and the Pod's uid.
    Done(Prognosis, String),
    Gone,
    /// It needs this cure no more, as when another replica was quicker.
    Changed,
    /// The API server has stored another image than the one that was sent.
    Overruled,
}

/// Heals a Pod, if it still needs this cure.
///
/// Each write holds only for the Pod as it was judged. So a container that has started since is left alone, and of
/// two healers only one takes a step.
pub async fn heal(
    api: &Api,
    snapshot: &Snapshot,
    (namespace, name): (&str, &str),
    healer: Healer,
    cure: Cure,
) -> Result<Healed, Failure> {
    let parts = if healer == Healer::Replica { Parts::for_healing() } else { Parts::for_pulls() };
    let mut attempts = 0;
    loop {
        let current = api.objects(&Query::named(PODS, namespace, name), &parts).await?.pop();
        let Some(pod) = current else { return Ok(Healed::Gone) };
        let Some(found) = prognosis(snapshot, &pod, healer).filter(|found| found.cure == Some(cure)) else {
            return Ok(Healed::Changed);
        };
        attempts += 1;
        match write(api, &pod, found).await {
            Err(failure) if failure.is_not_found() => return Ok(Healed::Gone),
            Err(failure) if failure.is_conflict() && attempts < MAX_ATTEMPTS => {}
            result => return result,
        }
    }
}

async fn write(api: &Api, pod: &Node<'_>, found: Prognosis) -> Result<Healed, Failure> {
    let namespace = namespace_of(pod);
    let name = name_of(pod);
    let version = pod["metadata"]["resourceVersion"].text();
    if found.cure == Some(Cure::Evict) {
        api.evict(namespace, name, version).await?;
    } else {
        let mut edits = rename::patch(pod, &found.renames);
        edits.push(Edit::replace("/metadata/resourceVersion", version));
        let stored = api.patch(PODS, namespace, name, &json!(edits)).await?;
        if found.renames.iter().any(|rename| stored.pointer(&rename.change.path) != Some(&json!(rename.to()))) {
            return Ok(Healed::Overruled);
        }
    }
    Ok(Healed::Done(found, pod["metadata"]["uid"].text().into()))
}
