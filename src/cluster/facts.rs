//! Facts from a live cluster: read once, or followed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use futures_util::future::{join, join_all};
use tokio::sync::{mpsc, watch};
use tokio::time::sleep;
use tracing::{info, warn};

use super::api::Api;
use super::fact_cache::{Effect, FactCache};
use super::failure::Failure;
use super::packages::{self, CatalogReadiness, catalogs_to_poll};
use super::query::Query;
use super::shapes::Parts;
use super::watch::{WatchUpdate, follow};
use crate::engine::facts::{FactSource, FactState, Facts, Record};
use crate::engine::model::version::Version;
use crate::syntax::document::Node;
use crate::syntax::document::text::printable;

/// Changes that come faster than this share one snapshot.
const REBUILD_PAUSE: Duration = Duration::from_millis(20);
const MAX_REMEMBERED_WARNINGS: usize = 256;

/// How surely each source is known, and why not.
#[derive(Debug, Default)]
struct Standing {
    states: HashMap<FactSource, FactState>,
    failures: BTreeMap<FactSource, Failure>,
}

impl Standing {
    /// Takes the end of a list. Returns whether the state has changed.
    fn note(&mut self, source: FactSource, result: Result<FactState, Failure>) -> bool {
        let before = self.states.get(&source).copied().unwrap_or_default();
        self.failures.remove(&source);
        let state = result.unwrap_or_else(|failure| {
            // Stale, unlike pending, does not hold up readiness, and raises the alert.
            // A verifier's list can need its conversion webhook, whose Pod may be waiting for this replica.
            let is_done_without = source.is_of_verifier();
            self.failures.insert(source, failure);
            if before == FactState::Pending && !is_done_without { FactState::Pending } else { FactState::Stale }
        });
        self.states.insert(source, state);
        state != before
    }
}

fn state_after(listed: Result<(), Failure>) -> Result<FactState, Failure> {
    match listed {
        Err(failure) if failure.is_not_found() => Ok(FactState::Absent),
        other => other.map(|()| FactState::Known),
    }
}

/// The facts of a cluster at one moment.
#[derive(Debug)]
pub struct Reading {
    pub facts: Facts,
    pub warnings: Vec<String>,
    /// The sources that could not be read.
    pub failures: BTreeMap<FactSource, Failure>,
}

/// Fails only if the cluster cannot be reached at all.
pub async fn read_once(api: &Api, version: Option<Version>) -> Result<Reading, Failure> {
    let mut standing = Standing::default();
    let mut records = Vec::new();
    let mut warnings = Vec::new();
    let listings = join_all(watched().map(async |source| {
        let mut kept = Vec::new();
        let mut skipped = Vec::new();
        let listed = api
            .list(&query(source), &Parts::for_fact(source), |item| {
                kept.extend(read(source, &item.node, item.is_cut, &mut skipped))
            })
            .await;
        (source, listed.map(|_| kept), skipped)
    }));
    for (source, listed, mut skipped) in listings.await {
        standing.note(source, state_after(listed.map(|kept| records.extend(kept))));
        warnings.append(&mut skipped);
    }
    if let Some(failure) = standing.failures.get(&FactSource::Namespaces).filter(|failure| failure.is_out_of_reach()) {
        return Err(failure.clone());
    }
    let listed = async {
        let mut all = Vec::new();
        for catalog in catalogs_to_poll(&Facts::new(HashMap::new(), &records, version)).keys() {
            all.extend(packages::list(api, catalog).await?);
        }
        Ok(all)
    };
    standing.note(FactSource::PackageManifests, state_after(listed.await.map(|all| records.extend(all))));
    Ok(Reading { facts: Facts::new(standing.states, &records, version), warnings, failures: standing.failures })
}

/// Calls `publish` with a whole new snapshot after each change. It is one task, so that no part can die unnoticed.
pub async fn keep_current(api: Api, version: Option<Version>, publish: impl Fn(Facts)) {
    let (sender, mut changes) = mpsc::unbounded_channel();
    let reporter = |source| {
        let sender = sender.clone();
        move |change| drop(sender.send((source, change)))
    };
    let watches = join_all(watched().map(|source| {
        let mut warned = HashSet::new();
        let read = move |object: &Node<'_>, is_cut| read_and_warn(source, object, is_cut, &mut warned);
        follow(&api, query(source), Parts::for_fact(source), read, reporter(source))
    }));
    let (catalogs, polled) = watch::channel(CatalogReadiness::new());
    let polls = packages::poll(&api, polled, reporter(FactSource::PackageManifests));
    let snapshots = async {
        let mut store = Store::default();
        let mut batch = Vec::new();
        while changes.recv_many(&mut batch, usize::MAX).await > 0 {
            let mut has_changed = false;
            for (source, change) in batch.drain(..) {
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
    };
    join(snapshots, join(watches, polls)).await;
}

/// What a replica has heard of each source, from which it builds its snapshots.
#[derive(Debug, Default)]
struct Store {
    standing: Standing,
    caches: BTreeMap<FactSource, FactCache>,
    /// Lists that are not complete yet.
    incoming: BTreeMap<FactSource, FactCache>,
}

impl Store {
    /// Whether the facts have changed.
    fn apply(&mut self, source: FactSource, change: WatchUpdate<Vec<Record>>) -> bool {
        let name = source.name();
        let cache = self.caches.entry(source).or_default();
        let (result, new_cache) = match change {
            WatchUpdate::Listing => {
                self.incoming.insert(source, FactCache::default());
                return false;
            }
            WatchUpdate::Set(key, records) => {
                let namespace = key.0.clone();
                let is_live = !self.incoming.contains_key(&source);
                let effect = self.incoming.get_mut(&source).unwrap_or(cache).set(key, records.unwrap_or_default());
                if effect == Effect::CrowdedOut {
                    warn!(source = name, namespace, "objects are left out, since there are too many to keep");
                }
                return is_live && effect != Effect::None;
            }
            WatchUpdate::Listed => (Ok(FactState::Known), self.incoming.remove(&source)),
            WatchUpdate::Absent => (Ok(FactState::Absent), Some(FactCache::default())),
            WatchUpdate::Failed(failure) => {
                if self.standing.failures.get(&source).is_none_or(|last| last.reason != failure.reason) {
                    warn!(source = name, cause = failure.message, "cannot read a fact; check the API server and RBAC");
                }
                (Err(failure), None)
            }
        };
        self.incoming.remove(&source);
        let has_new_records = new_cache.is_some_and(|new| std::mem::replace(cache, new) != *cache);
        let has_new_state = self.standing.note(source, result);
        match self.standing.states.get(&source).filter(|_| has_new_state) {
            Some(FactState::Known) => info!(source = name, kept = cache.records().count(), "fact is known"),
            Some(FactState::Absent) => info!(source = name, "fact is absent"),
            _ => {}
        }
        has_new_records || has_new_state
    }

    fn facts(&self, version: Option<Version>) -> Facts {
        let mut facts =
            Facts::new(self.standing.states.clone(), self.caches.values().flat_map(FactCache::records), version);
        for (source, cache) in &self.caches {
            for namespace in cache.crowded() {
                facts.leave_out(*source, namespace);
            }
        }
        facts
    }
}

fn watched() -> impl Iterator<Item = FactSource> {
    FactSource::ALL.into_iter().filter(|source| *source != FactSource::PackageManifests)
}

fn query(source: FactSource) -> Query<'static> {
    Query { is_metadata_only: source == FactSource::Namespaces, ..Query::all(source.resource(), "") }
}

fn read(source: FactSource, object: &Node<'_>, is_cut: bool, warnings: &mut Vec<String>) -> Option<Record> {
    if is_cut { Some(Record::left_out(source, object, warnings)) } else { Record::read(source, object, warnings) }
}

fn read_and_warn(
    source: FactSource,
    object: &Node<'_>,
    is_cut: bool,
    warned: &mut HashSet<String>,
) -> Option<Vec<Record>> {
    let mut warnings = Vec::new();
    let record = read(source, object, is_cut, &mut warnings);
    for warning in warnings {
        if warned.len() > MAX_REMEMBERED_WARNINGS {
            warned.clear();
        }
        if warned.insert(warning.clone()) {
            warn!("{}", printable(&warning));
        }
    }
    record.map(|record| vec![record])
}
