//! Facts from a live cluster: read once, or followed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use super::watch::{Change, follow};
use super::{Api, Failure, Query, shapes};
use crate::document::Node;
use crate::document::text::printable;
use crate::policy::facts::{Facts, Family, Record, Source, State, Version};

const PACKAGE_POLL: Duration = Duration::from_secs(60);
/// A catalog that has just turned READY lists its packages a little later.
const PACKAGE_RETRY: Duration = Duration::from_secs(10);
/// Changes that come faster than this share one snapshot.
const REBUILD_PAUSE: Duration = Duration::from_millis(20);
const MAX_REMEMBERED_WARNINGS: usize = 256;

/// Namespace, name, and whether it is READY.
type Catalogs = Vec<(String, String, bool)>;

#[derive(Debug, Default)]
struct Store {
    states: HashMap<Source, State>,
    records: BTreeMap<Source, BTreeMap<String, Record>>,
    failures: BTreeMap<Source, Failure>,
}

impl Store {
    /// Whether anything changed.
    fn apply(&mut self, source: Source, change: Change<Record>) -> bool {
        let (records, before) = (self.records.entry(source).or_default(), self.states.entry(source).or_default());
        self.failures.remove(&source);
        let (state, has_changed) = match change {
            Change::Listed(all) => (State::Known, std::mem::replace(records, all) != *records),
            Change::Set(key, Some(record)) => (*before, records.insert(key, record.clone()) != Some(record)),
            Change::Set(key, None) => (*before, records.remove(&key).is_some()),
            Change::Absent => (State::Absent, !std::mem::take(records).is_empty()),
            Change::Failed(failure) => {
                // Stale, unlike pending, does not hold up readiness, and raises the alert.
                let is_done_without = failure.code == 403 && source.is_awaited() && !source.is_required();
                self.failures.insert(source, failure);
                (if *before == State::Pending && !is_done_without { State::Pending } else { State::Stale }, false)
            }
        };
        std::mem::replace(before, state) != state || has_changed
    }

    fn facts(&self, version: Option<Version>) -> Facts {
        Facts::new(self.states.clone(), self.records.values().flat_map(BTreeMap::values), version)
    }
}

#[derive(Debug)]
pub struct Reading {
    pub facts: Facts,
    pub warnings: Vec<String>,
    /// The sources that could not be read.
    pub failures: BTreeMap<Source, Failure>,
}

/// Fails only if the cluster cannot be reached at all.
pub async fn read_once(api: &Api, version: Option<Version>) -> Result<Reading, Failure> {
    let (mut store, mut warnings) = (Store::default(), Vec::new());
    let listings = join_all(watched().map(|source| async move { (source, list(api, source, &query(source)).await) }));
    for (source, (change, mut skipped)) in listings.await {
        store.apply(source, change);
        warnings.append(&mut skipped);
    }
    if let Some(failure) = store.failures.get(&Source::Namespaces).filter(|failure| matches!(failure.code, 0 | 401)) {
        return Err(failure.clone());
    }
    let packages = list_packages(api, &catalogs_to_poll(&store.facts(version))).await;
    store.apply(Source::PackageManifests, packages);
    Ok(Reading { facts: store.facts(version), warnings, failures: store.failures })
}

/// Calls `publish` with a whole new snapshot after each change. Never returns.
pub async fn keep_current(api: Api, version: Option<Version>, publish: impl Fn(Facts)) {
    let (sender, mut changes) = mpsc::unbounded_channel();
    for source in watched() {
        let (sender, mut warned) = (sender.clone(), HashSet::new());
        let read = move |object: &Node<'_>| read_and_warn(source, object, &mut warned);
        let report = move |change| drop(sender.send((source, change)));
        tokio::spawn(follow(api.clone(), query(source), shapes::of(source), read, report));
    }
    let (catalogs, polled) = watch::channel(Catalogs::new());
    tokio::spawn(poll_packages(api, polled, sender));
    let (mut store, mut batch) = (Store::default(), Vec::new());
    while changes.recv_many(&mut batch, usize::MAX).await > 0 {
        let mut has_changed = false;
        for (source, change) in batch.drain(..) {
            log_transition(&store, source, &change);
            has_changed |= store.apply(source, change);
        }
        if has_changed {
            let facts = store.facts(version);
            let current = catalogs_to_poll(&facts);
            catalogs.send_if_modified(|known| std::mem::replace(known, current) != *known);
            publish(facts);
            sleep(REBUILD_PAUSE).await;
        }
    }
}

fn watched() -> impl Iterator<Item = Source> {
    Source::ALL.into_iter().filter(|source| *source != Source::PackageManifests)
}

fn query(source: Source) -> Query {
    Query {
        is_metadata_only: source == Source::Namespaces,
        older_version: source.older_version(),
        ..Query::all(source.resource(), "")
    }
}

fn read_and_warn(source: Source, object: &Node<'_>, warned: &mut HashSet<String>) -> Option<Record> {
    let mut warnings = Vec::new();
    let record = Record::read(source, object, &mut warnings);
    if warned.len() > MAX_REMEMBERED_WARNINGS {
        warned.clear();
    }
    for warning in warnings.into_iter().filter(|warning| warned.insert(warning.clone())) {
        warn!("{}", printable(&warning));
    }
    record
}

fn log_transition(store: &Store, source: Source, change: &Change<Record>) {
    let (name, before) = (source.resource().plural, store.states.get(&source));
    match change {
        Change::Failed(failure) if store.failures.get(&source).is_none_or(|last| last.code != failure.code) => {
            warn!(source = name, cause = failure.message, "cannot read a fact; check the API server and RBAC");
        }
        Change::Listed(all) if before != Some(&State::Known) => info!(source = name, kept = all.len(), "fact is known"),
        Change::Absent if before != Some(&State::Absent) => info!(source = name, "fact is absent"),
        _ => {}
    }
}

async fn list(api: &Api, source: Source, query: &Query) -> (Change<Record>, Vec<String>) {
    let (mut all, mut warnings) = (BTreeMap::new(), Vec::new());
    let keep = |item: Node<'_>| {
        all.extend(Record::read(source, &item, &mut warnings).map(|record| (format!("{:08}", all.len()), record)));
    };
    let change = match api.list(query, shapes::of(source), keep).await {
        Ok(_) => Change::Listed(all),
        Err(failure) if failure.is_not_found() => Change::Absent,
        Err(failure) => Change::Failed(failure),
    };
    (change, warnings)
}

/// OpenShift's own catalogs are large, and never a target.
fn catalogs_to_poll(facts: &Facts) -> Catalogs {
    let own = facts.catalogs_of(Family::CatalogSource).filter(|catalog| !catalog.is_stock);
    own.map(|catalog| (catalog.namespace.clone(), catalog.name.clone(), catalog.is_ready())).collect()
}

async fn list_packages(api: &Api, catalogs: &Catalogs) -> Change<Record> {
    let mut all = BTreeMap::new();
    for (namespace, name, _) in catalogs {
        let selector = Some(("labelSelector", format!("catalog={name}")));
        let query = Query { selector, ..Query::all(Source::PackageManifests.resource(), namespace) };
        match list(api, Source::PackageManifests, &query).await.0 {
            Change::Listed(own) => {
                all.extend(own.into_iter().map(|(key, record)| (format!("{namespace}/{name}/{key}"), record)))
            }
            // A name that is too long for a label has no packages to select.
            Change::Failed(failure) if failure.code == 400 => {}
            other => return other,
        }
    }
    Change::Listed(all)
}

/// PackageManifests cannot be watched.
async fn poll_packages(
    api: Api,
    mut catalogs: watch::Receiver<Catalogs>,
    changes: mpsc::UnboundedSender<(Source, Change<Record>)>,
) {
    let mut pause = PACKAGE_RETRY;
    loop {
        let current = catalogs.borrow_and_update().clone();
        if changes.send((Source::PackageManifests, list_packages(&api, &current).await)).is_err() {
            return;
        }
        let has_changed = timeout(pause, catalogs.changed()).await.is_ok();
        pause = if has_changed { PACKAGE_RETRY } else { PACKAGE_POLL };
        sleep(Duration::from_secs(1)).await;
    }
}
