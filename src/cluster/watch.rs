//! Follows a collection for ever. Unlike kube's watcher, it tells a missing kind from an unreadable one.

use std::time::Duration;

use futures_util::AsyncBufReadExt;
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::api::Listed;
use super::shapes::Parts;
use super::{Api, Failure, Query};
use crate::document::Node;
use crate::document::text::redact;
use crate::model::object::{name_of, namespace_of};

/// How soon a kind that is missing or forbidden is tried again.
const RETRY: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(500);
/// A watch is renewed this often, which bounds how long a dead connection goes unnoticed.
const WATCH_SECONDS: u64 = 60;

/// Namespace and name.
pub type Key = (String, String);

#[derive(Debug)]
pub enum Change<T> {
    /// What is set from here on belongs to a new list.
    Listing,
    /// The collection is current: a new list is complete, and replaces the old one.
    Listed,
    /// One object; `None` once it is gone or of no interest.
    Set(Key, Option<T>),
    /// The cluster does not serve the kind.
    Absent,
    Failed(Failure),
}

/// `read` keeps what matters of an object. It is told if that had too many values to be read whole.
pub async fn follow<T>(
    api: &Api,
    query: Query<'_>,
    parts: Parts,
    mut read: impl FnMut(&Node<'_>, bool) -> Option<T>,
    mut report: impl FnMut(Change<T>),
) {
    let (mut backoff, mut logged_code) = (PAUSE, None);
    loop {
        report(Change::Listing);
        let listed =
            api.list(&query, &parts, |item| report(Change::Set(key(&item.node), read(&item.node, item.is_cut))));
        match listed.await {
            Ok(Listed { served, resource_version: mut version }) => {
                report(Change::Listed);
                let started = tokio::time::Instant::now();
                let failure = loop {
                    match watch(api, &served, &parts, &mut version, &mut read, &mut report).await {
                        Ok(()) => logged_code = None,
                        Err(failure) => break failure,
                    }
                    sleep(PAUSE / 5).await;
                };
                // The next list tells of an API server that is away, and of a kind that has gone.
                let is_routine = matches!(failure.code, 0 | 404 | 410);
                if !is_routine && logged_code.replace(failure.code) != Some(failure.code) {
                    let (source, cause) = (query.resource.plural, failure.message);
                    warn!(
                        source,
                        cause, "cannot watch, so it is listed every few seconds; check the API server and RBAC"
                    );
                }
                // A watch that fails at once must not turn into a stream of lists.
                if started.elapsed() > RETRY {
                    backoff = PAUSE;
                    continue;
                }
            }
            Err(failure) if failure.is_not_found() => report(Change::Absent),
            Err(failure) => report(Change::Failed(failure)),
        }
        sleep(backoff).await;
        backoff = RETRY.min(backoff * 2);
    }
}

fn key(object: &Node<'_>) -> Key {
    (namespace_of(object).into(), name_of(object).into())
}

/// `Ok` if the watch ended in good order, and can go on from `version`.
async fn watch<T>(
    api: &Api,
    query: &Query<'_>,
    parts: &Parts,
    version: &mut String,
    read: &mut impl FnMut(&Node<'_>, bool) -> Option<T>,
    report: &mut impl FnMut(Change<T>),
) -> Result<(), Failure> {
    let seconds = WATCH_SECONDS.to_string();
    let parameters = [
        ("watch", "true"),
        ("allowWatchBookmarks", "true"),
        ("timeoutSeconds", &seconds),
        ("resourceVersion", version),
    ];
    let event_shape = parts.event();
    let mut events = Box::pin(api.open(query, &parameters, "").await?);
    loop {
        let mut line = Vec::new();
        let next = timeout(Duration::from_secs(WATCH_SECONDS + 10), events.read_until(b'\n', &mut line));
        if next.await.map_err(Failure::unanswered)?.map_err(Failure::unanswered)? == 0 {
            return Ok(());
        }
        let event = event_shape.parse(&line, parts.max_values).map_err(Failure::unanswered)?;
        let object = &event.node["object"];
        match event.node["type"].text() {
            "ADDED" | "MODIFIED" => report(Change::Set(key(object), read(object, event.is_cut))),
            "DELETED" => report(Change::Set(key(object), None)),
            "BOOKMARK" => {}
            _ => {
                let code = object["code"].as_i64().and_then(|code| code.try_into().ok()).unwrap_or_default();
                return Err(Failure { code, message: redact(object["message"].text()).into() });
            }
        }
        object["metadata"]["resourceVersion"].text().clone_into(version);
    }
}
