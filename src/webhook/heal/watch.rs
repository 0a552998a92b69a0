//! A replica's part: it watches the Pending Pods, and keeps nothing of them but the names of those that it is to heal.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::{info, warn};

use super::waiting::Waiting;
use super::write::{Healed, heal};
use crate::cluster::events::{Notice, Topic};
use crate::cluster::watch::{self, Change};
use crate::cluster::{Api, Parts, Query};
use crate::engine::decide::healing::prognosis::{Cure, Healer, prognosis};
use crate::engine::decide::healing::rename::Rename;
use crate::engine::model::pulls::failed_pulls;
use crate::engine::model::resource::PODS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;
use crate::syntax::document::text::printable;

const BETWEEN_WRITES: Duration = Duration::from_millis(20);
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// Before a Pod whose write has failed is found again. It bounds what such Pods cost the API server.
const RETRY: Duration = Duration::from_secs(20);
/// Of one Pod's containers, how many an Event names.
const MAX_NAMED: usize = 3;

type Current<'c> = &'c (dyn Fn() -> Arc<Snapshot> + Sync);
type Notify<'n> = &'n (dyn Fn(Notice) + Sync);

/// Runs for ever. While the configuration does not heal, it asks nothing of the API server.
pub async fn keep_healing(api: &Api, current: Current<'_>, notify: Notify<'_>) {
    loop {
        let snapshot = current();
        if !snapshot.config.heals() || snapshot.facts.awaited().next().is_some() {
            sleep(BETWEEN_LOOKS).await;
            continue;
        }
        let waiting = Mutex::default();
        tokio::select! {
            () = find(api, current, &waiting) => {}
            () = work_until_a_new_list_is_due(api, current, &waiting, notify) => {}
        }
    }
}

async fn find(api: &Api, current: Current<'_>, waiting: &Mutex<Waiting>) {
    let query = Query { field_selector: Some("status.phase=Pending".into()), ..Query::all(PODS, "") };
    let needs_healing = |pod: &Node<'_>, is_cut: bool| {
        let is_stuck = !is_cut && !failed_pulls(pod).is_empty();
        is_stuck.then(|| prognosis(&current(), pod, Healer::Replica)?.cure).flatten()
    };
    let mut is_failing = false;
    let report = |change| match change {
        Change::Set(key, Some(_)) => waiting.lock().unwrap_or_else(PoisonError::into_inner).add(key),
        Change::Listed => is_failing = false,
        Change::Failed(failure) if !std::mem::replace(&mut is_failing, true) => warn!(
            cause = failure.message,
            "cannot list Pods, so none is healed; if that is forbidden, apply the output of `manifests --cluster`"
        ),
        _ => {}
    };
    watch::follow(api, query, Parts::for_healing(), needs_healing, report).await;
}

async fn work_until_a_new_list_is_due(api: &Api, current: Current<'_>, waiting: &Mutex<Waiting>, notify: Notify<'_>) {
    let (config, mut first_failure) = (current().config.clone(), None::<Instant>);
    // Another configuration may have another name for any Pod.
    while Arc::ptr_eq(&config, &current().config) && first_failure.is_none_or(|at| at.elapsed() < RETRY) {
        let (next, has_overflowed) = {
            let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
            (waiting.next_in_turn(), waiting.has_overflowed)
        };
        let Some((namespace, name)) = next else {
            if has_overflowed && first_failure.is_none() {
                return;
            }
            sleep(BETWEEN_LOOKS).await;
            continue;
        };
        match heal(api, &current(), (&namespace, &name), Healer::Replica, Cure::SetImage).await {
            Ok(Healed::Done(found, uid)) => tell((&namespace, &name, &uid), &found.renames, notify),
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

/// One line of the log, and one Event, for each sort of step.
fn tell((namespace, name, uid): (&str, &str, &str), renames: &[Rename], notify: Notify<'_>) {
    for alike in renames.chunk_by(|one, other| one.step == other.step) {
        let step = alike[0].step;
        let changes = alike.iter().take(MAX_NAMED).map(|it| format!("{} -> {}", it.change.from, it.to()));
        let message = printable(&format!("{}: {}", Vec::from_iter(changes).join(", "), step.text())).into_owned();
        info!(namespace, name, detail = %message, "healed");
        let (api_version, kind) = ("v1".into(), PODS.kind.into());
        let topic = Topic { api_version, kind, namespace: namespace.into(), name: name.into(), reason: step.reason() };
        notify(Notice { topic, uid: uid.into(), message, count: 1 });
    }
}
