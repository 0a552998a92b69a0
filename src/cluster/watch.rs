//! Follows a collection for ever. Unlike kube's watcher, it tells a missing kind from an unreadable one.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::AsyncBufReadExt;
use tokio::time::{sleep, timeout};

use super::api::Listed;
use super::{Api, Failure, Query};
use crate::document::{Node, Shape};
use crate::policy::resource::{name_of, namespace_of, qualified};

/// How soon a kind that is missing or forbidden is tried again.
const RETRY: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(500);
/// A watch is renewed this often, which bounds how long a dead connection goes unnoticed.
const WATCH_SECONDS: u64 = 60;

#[derive(Debug)]
pub enum Change<T> {
    /// The whole collection, by namespace and name.
    Listed(BTreeMap<String, T>),
    /// One object; `None` once it is gone or of no interest.
    Set(String, Option<T>),
    /// The cluster does not serve the kind.
    Absent,
    Failed(Failure),
}

/// `read` keeps what matters of an object.
pub async fn follow<T>(
    api: Api,
    query: Query,
    shape: Shape,
    mut read: impl FnMut(&Node<'_>) -> Option<T>,
    mut report: impl FnMut(Change<T>),
) {
    let mut backoff = PAUSE;
    loop {
        let mut all = BTreeMap::new();
        let listed = api.list(&query, shape, |item| all.extend(read(&item).map(|kept| (key(&item), kept)))).await;
        match listed {
            Ok(Listed { served, resource_version: mut version }) => {
                report(Change::Listed(all));
                let started = tokio::time::Instant::now();
                while watch(&api, &served, shape, &mut version, &mut read, &mut report).await.is_ok() {
                    sleep(PAUSE / 5).await;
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

fn key(object: &Node<'_>) -> String {
    qualified(namespace_of(object), name_of(object))
}

/// `Ok` if the watch ended in good order, and can go on from `version`.
async fn watch<T>(
    api: &Api,
    query: &Query,
    shape: Shape,
    version: &mut String,
    read: &mut impl FnMut(&Node<'_>) -> Option<T>,
    report: &mut impl FnMut(Change<T>),
) -> Result<(), Failure> {
    let seconds = WATCH_SECONDS.to_string();
    let parameters = [
        ("watch", "true"),
        ("allowWatchBookmarks", "true"),
        ("timeoutSeconds", &seconds),
        ("resourceVersion", version),
    ];
    let mut events = Box::pin(api.open(query, &parameters, "").await?);
    loop {
        let mut line = Vec::new();
        let next = timeout(Duration::from_secs(WATCH_SECONDS + 10), events.read_until(b'\n', &mut line));
        if next.await.map_err(Failure::unanswered)?.map_err(Failure::unanswered)? == 0 {
            return Ok(());
        }
        let event = shape.parse(&line).map_err(Failure::unanswered)?;
        let object = &event["object"];
        match event["type"].text() {
            "ADDED" | "MODIFIED" => report(Change::Set(key(object), read(object))),
            "DELETED" => report(Change::Set(key(object), None)),
            "BOOKMARK" => {}
            _ => return Err(Failure::unanswered("the watch expired")),
        }
        object["metadata"]["resourceVersion"].text().clone_into(version);
    }
}
