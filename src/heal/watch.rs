//! A replica's part: it watches the Pending Pods, and keeps nothing of them but the names of those that it is to heal.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::{info, warn};

use super::write::{Healed, heal};
use crate::cluster::events::{Notice, Topic};
use crate::cluster::watch::{self, Change, Key};
use crate::cluster::{Api, Parts, Query};
use crate::document::Node;
use crate::document::text::printable;
use crate::engine::healing::prognosis::{Cure, Healer, prognosis};
use crate::engine::healing::rename::Rename;
use crate::model::pulls::failed_pulls;
use crate::model::resource::PODS;
use crate::resolve::Snapshot;

/// The rest are found by listing again.
const MAX_WAITING: usize = 1024;
const BETWEEN_WRITES: Duration = Duration::from_millis(20);
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// Before a Pod whose write has failed is found again. It bounds what such Pods cost the API server.
const RETRY: Duration = Duration::from_secs(20);
/// Of one Pod's containers, how many an Event names.
const MAX_NAMED: usize = 3;

type Current<'c> = &'c (dyn Fn() -> Arc<Snapshot> + Sync);
type Notify<'n> = &'n (dyn Fn(Notice) + Sync);

/// The Pods that wait for a write.
#[derive(Default)]
struct Waiting {
    /// They are taken in no order, so that no namespace can keep another waiting for good.
    pods: HashSet<Key>,
    has_overflowed: bool,
}

impl Waiting {
    fn take_any(&mut self) -> Option<Key> {
        let key = self.pods.iter().next()?.clone();
        self.pods.take(&key)
    }

    fn add(&mut self, key: Key) {
        self.pods.insert(key);
        if self.pods.len() > MAX_WAITING {
            self.has_overflowed = self.take_any().is_some();
        }
    }
}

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
    while Arc::ptr_eq(&config, &current().config) {
        let (next, has_overflowed) = {
            let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
            (waiting.take_any(), waiting.has_overflowed)
        };
        let Some((namespace, name)) = next else {
            if first_failure.map_or(has_overflowed, |at| at.elapsed() > RETRY) {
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

#[test]
fn only_so_many_pods_wait() {
    let mut waiting = Waiting::default();
    (0..MAX_WAITING).for_each(|pod| waiting.add(("shop".into(), pod.to_string())));
    assert!(!waiting.has_overflowed);
    (0..3 * MAX_WAITING).for_each(|pod| waiting.add(("bank".into(), pod.to_string())));
    assert!(waiting.has_overflowed && waiting.pods.len() == MAX_WAITING);
}
