//! A replica's part: it watches the Pending Pods, and keeps nothing of them but the names of those that it is to heal.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::{info, warn};

use super::queue::HealQueue;
use super::write::{Healed, heal};
use crate::cluster::events::{EventTopic, Notice};
use crate::cluster::watch::{self, WatchUpdate};
use crate::cluster::{Api, Parts, Query};
use crate::engine::decide::healing::prognosis::{Cure, Healer, prognosis};
use crate::engine::decide::healing::rename::Rename;
use crate::engine::model::pulls::failed_pulls;
use crate::engine::model::resource::PODS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;
use crate::syntax::document::text::printable;

const BETWEEN_WRITES: Duration = Duration::from_millis(20);
const POLL: Duration = Duration::from_millis(250);
/// The time before a Pod whose write has failed is found again. It bounds what such Pods cost the API server.
const RETRY: Duration = Duration::from_secs(20);
/// The most containers that one Event names.
const MAX_NAMED: usize = 3;

type CurrentSnapshot<'c> = &'c (dyn Fn() -> Arc<Snapshot> + Sync);
type RecordEvent<'n> = &'n (dyn Fn(Notice) + Sync);

/// Runs for ever. While the configuration does not heal, it asks nothing of the API server.
pub async fn keep_healing(api: &Api, current: CurrentSnapshot<'_>, record_event: RecordEvent<'_>) {
    loop {
        let snapshot = current();
        if !snapshot.config.heals() || snapshot.facts.awaited().next().is_some() {
            sleep(POLL).await;
            continue;
        }
        let queue = Mutex::default();
        tokio::select! {
            () = queue_stuck_pods(api, current, &queue) => {}
            () = heal_until_a_new_list_is_due(api, current, &queue, record_event) => {}
        }
    }
}

async fn queue_stuck_pods(api: &Api, current: CurrentSnapshot<'_>, queue: &Mutex<HealQueue>) {
    let query = Query { field_selector: Some("status.phase=Pending".into()), ..Query::all(PODS, "") };
    let needs_healing = |pod: &Node<'_>, is_cut: bool| {
        if is_cut || failed_pulls(pod).is_empty() {
            return None;
        }
        prognosis(&current(), pod, Healer::Replica)?.cure
    };
    let mut is_failing = false;
    let report = |change| match change {
        WatchUpdate::Set(key, Some(_)) => lock(queue).add(key),
        WatchUpdate::Listed => is_failing = false,
        WatchUpdate::Failed(failure) if !is_failing => {
            is_failing = true;
            warn!(
                cause = failure.message,
                "cannot list Pods, so none is healed; if that is forbidden, apply the output of `manifests --cluster`"
            );
        }
        _ => {}
    };
    watch::follow(api, query, Parts::for_healing(), needs_healing, report).await;
}

async fn heal_until_a_new_list_is_due(
    api: &Api,
    current: CurrentSnapshot<'_>,
    queue: &Mutex<HealQueue>,
    record_event: RecordEvent<'_>,
) {
    let config = current().config.clone();
    let mut first_failure: Option<Instant> = None;
    // Another configuration may have another name for any Pod.
    while Arc::ptr_eq(&config, &current().config) && first_failure.is_none_or(|at| at.elapsed() < RETRY) {
        let next = lock(queue).next_in_turn();
        let Some((namespace, name)) = next else {
            if lock(queue).has_overflowed && first_failure.is_none() {
                return;
            }
            sleep(POLL).await;
            continue;
        };
        match heal(api, &current(), (&namespace, &name), Healer::Replica, Cure::SetImage).await {
            Ok(Healed::Done(found, uid)) => report_healed(&namespace, &name, &uid, &found.renames, record_event),
            Ok(Healed::Gone | Healed::Changed) => {}
            Ok(Healed::Overruled) => warn!(namespace, name, "a webhook has undone the healing of a Pod"),
            Err(failure) if first_failure.is_none() => {
                warn!(namespace, name, cause = &*printable(&failure.message), "cannot heal a Pod");
                first_failure = Some(Instant::now());
            }
            Err(_) => {}
        }
        sleep(BETWEEN_WRITES).await;
    }
}

fn lock(queue: &Mutex<HealQueue>) -> MutexGuard<'_, HealQueue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes one line of the log, and one Event, for each sort of step.
fn report_healed(namespace: &str, name: &str, uid: &str, renames: &[Rename], record_event: RecordEvent<'_>) {
    for alike in renames.chunk_by(|one, other| one.step == other.step) {
        let step = alike[0].step;
        let changes = alike.iter().take(MAX_NAMED).map(|it| format!("{} -> {}", it.change.from, it.to()));
        let message = printable(&format!("{}: {}", Vec::from_iter(changes).join(", "), step.text())).into_owned();
        info!(namespace, name, detail = %message, "healed");
        let topic = EventTopic {
            api_version: "v1".into(),
            kind: PODS.kind.into(),
            namespace: namespace.into(),
            name: name.into(),
            reason: step.reason(),
        };
        record_event(Notice { topic, uid: uid.into(), message, count: 1 });
    }
}
