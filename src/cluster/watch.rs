//! Follows a collection for ever, as its kind comes, goes and changes version.
//!
//! kube's `watcher` cannot keep the bound on memory. It lists through `Api::list`, which holds a page as bytes, as text
//! and as objects, and it gives a type's `Deserialize` no `Parts` to stop at.

use std::time::Duration;

use futures_util::AsyncBufReadExt;
use kube::api::WatchParams;
use kube::core::Status;
use tokio::time::{Instant, sleep, timeout};
use tracing::{debug, info, warn};

use super::api::{Api, requests_for};
use super::client::in_time;
use super::failure::{Failure, Reason};
use super::list::Listed;
use super::query::Query;
use super::shapes::Parts;
use crate::engine::model::object::{name_of, namespace_of};
use crate::syntax::document::Node;
use crate::syntax::document::text::causes;

/// How soon a kind that is missing or forbidden is tried again. The first tries come sooner.
const RETRY: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_millis(500);
const PAUSE_BETWEEN_WATCHES: Duration = Duration::from_millis(100);
/// A watch is renewed this often, which bounds how long a dead connection goes unnoticed.
const WATCH_SECONDS: u32 = 60;
const LONGEST_SILENCE: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 10);

/// Namespace and name.
pub type ObjectKey = (String, String);

/// What is learned of a collection.
#[derive(Debug)]
pub enum WatchUpdate<T> {
    /// What is set from here on belongs to a new list.
    Listing,
    /// The collection is current: a new list is complete, and replaces the old one.
    Listed,
    /// One object; `None` once it is gone or of no interest.
    Set(ObjectKey, Option<T>),
    /// The cluster serves the kind at no version.
    Absent,
    Failed(Failure),
}

/// `read` keeps what matters of an object. It is told if that had too many values to be read whole.
pub async fn follow<T>(
    api: &Api,
    query: Query<'_>,
    parts: Parts,
    mut read: impl FnMut(&Node<'_>, bool) -> Option<T>,
    mut report: impl FnMut(WatchUpdate<T>),
) {
    let mut backoff = Backoff::default();
    let mut log = FailureLog { source: query.resource.plural, last: None };
    loop {
        report(WatchUpdate::Listing);
        let listed = api.list_pages(&query, &parts, |item| {
            report(WatchUpdate::Set(key(&item.node), read(&item.node, item.is_cut)))
        });
        match listed.await {
            Ok(mut position) => {
                report(WatchUpdate::Listed);
                let started = Instant::now();
                loop {
                    match watch(api, &query, &parts, &mut position, &mut read, &mut report).await {
                        Ok(()) => log.last = None,
                        Err(failure) => break log.write(failure),
                    }
                    if has_better_version(api, &query, &position).await {
                        break;
                    }
                    sleep(PAUSE_BETWEEN_WATCHES).await;
                }
                // A watch that fails at once must not turn into a stream of lists.
                if started.elapsed() > RETRY {
                    backoff = Backoff::default();
                } else {
                    backoff.wait().await;
                }
            }
            Err(failure) if failure.is_not_found() => {
                report(WatchUpdate::Absent);
                backoff.wait().await;
                // Discovery alone is cheaper than a list and discovery. If it fails, the next list reports that.
                while api.served(query.resource).await.is_ok_and(|versions| versions.is_empty()) {
                    backoff.wait().await;
                }
            }
            Err(failure) => {
                report(WatchUpdate::Failed(failure));
                backoff.wait().await;
            }
        }
    }
}

fn key(object: &Node<'_>) -> ObjectKey {
    (namespace_of(object).into(), name_of(object).into())
}

/// Whether a new list would be made at another version. A change to a CRD ends its watches, so this is asked in time.
async fn has_better_version(api: &Api, query: &Query<'_>, position: &Listed) -> bool {
    let watched = &position.served.version;
    query.resource.version != Some(watched)
        && api
            .served(query.resource)
            .await
            .is_ok_and(|versions| versions.first().map(|best| &best.version) != Some(watched))
}

/// `Ok` if the watch ended in good order, and can go on from `position`.
async fn watch<T>(
    api: &Api,
    query: &Query<'_>,
    parts: &Parts,
    position: &mut Listed,
    read: &mut impl FnMut(&Node<'_>, bool) -> Option<T>,
    report: &mut impl FnMut(WatchUpdate<T>),
) -> Result<(), Failure> {
    let params = WatchParams {
        field_selector: query.field_selector.clone(),
        label_selector: query.label_selector.clone(),
        timeout: Some(WATCH_SECONDS),
        ..WatchParams::default()
    };
    let requests = requests_for(&position.served, &query.namespace);
    let from = &position.resource_version;
    let request =
        if query.is_metadata_only { requests.watch_metadata(&params, from) } else { requests.watch(&params, from) };
    let mut events = Box::pin(in_time(api.client.request_stream(request?)).await?);
    let event_shape = parts.event();
    loop {
        let mut line = Vec::new();
        let length = timeout(LONGEST_SILENCE, events.read_until(b'\n', &mut line)).await?;
        if length.map_err(|cause| Failure::unanswered(causes(&cause)))? == 0 {
            return Ok(());
        }
        let event = event_shape.parse(&line, parts.max_values)?;
        let object = &event.node["object"];
        match event.node["type"].text() {
            "ADDED" | "MODIFIED" => report(WatchUpdate::Set(key(object), read(object, event.is_cut))),
            "DELETED" => report(WatchUpdate::Set(key(object), None)),
            "BOOKMARK" => {}
            _ => return Err(serde_json::from_slice::<ErrorEvent>(&line)?.object.into()),
        }
        object["metadata"]["resourceVersion"].text().clone_into(&mut position.resource_version);
    }
}

/// The event with which the API server ends a watch that cannot go on.
#[derive(serde::Deserialize)]
struct ErrorEvent {
    object: Status,
}

/// Pauses that double, up to `RETRY`.
#[derive(Default)]
struct Backoff {
    last_pause: Duration,
}

impl Backoff {
    async fn wait(&mut self) {
        self.last_pause = (self.last_pause * 2).clamp(FIRST_RETRY, RETRY);
        sleep(self.last_pause).await;
    }
}

/// Logs why a collection's watches fail, once for each run of the same reason.
struct FailureLog<'a> {
    source: &'a str,
    last: Option<Reason>,
}

impl FailureLog<'_> {
    fn write(&mut self, Failure { reason, message: cause }: Failure) {
        if self.last.as_ref() == Some(&reason) {
            return;
        }
        let source = self.source;
        match reason {
            Reason::Expired { .. } | Reason::NoSuchPath => debug!(source, cause, "a watch is out of date"),
            // If the API server is away, the next list warns of it.
            Reason::Unanswered => info!(source, cause, "a watch was cut off, so it is listed again"),
            _ => warn!(source, cause, "cannot watch, so it is listed every few seconds; check the API server and RBAC"),
        }
        self.last = Some(reason);
    }
}
