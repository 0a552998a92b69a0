//! The records of one kind, within a bound for each namespace and for all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::watch::ObjectKey;
use crate::engine::facts::{Record, is_shared};

/// What serves the whole cluster has room of its own, so that tenants cannot crowd it out.
const MAX_BYTES_OF_CLUSTER: usize = 16 << 20;
const MAX_BYTES_OF_TENANTS: usize = 6 << 20;
const MAX_BYTES_OF_NAMESPACE: usize = 2 << 20;
/// This much of the tenants' room is only for namespaces that need little, so that a few large ones cannot take it all.
const RESERVE_BYTES: usize = 2 << 20;
const MODEST_BYTES: usize = 16 * 1024;
/// Past this many, a namespace counts as incomplete until the next list, whatever is deleted.
const MAX_REMEMBERED_NAMES: usize = 1000;

/// The records that are kept of one kind, and the namespaces in which some found no room.
#[derive(Debug, Default, PartialEq)]
pub struct FactCache {
    /// An object has one record. A catalog has one for each of its packages.
    records: BTreeMap<ObjectKey, Vec<Record>>,
    bytes_by_namespace: BTreeMap<String, usize>,
    bytes_of_tenants: usize,
    /// By namespace.
    crowded_out: BTreeMap<String, CrowdedOut>,
}

/// The objects of one namespace that found no room.
#[derive(Debug, Default, PartialEq)]
struct CrowdedOut {
    name_hashes: BTreeSet<u64>,
    /// There were more than can be remembered.
    has_overflowed: bool,
}

/// What setting an object did to the cache.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    Changed,
    /// The first of its namespace that found no room.
    CrowdedOut,
}

fn bytes_of(records: &[Record]) -> usize {
    records.iter().map(Record::bytes).sum()
}

impl FactCache {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values().flatten()
    }

    /// The namespaces in which something found no room.
    pub fn crowded(&self) -> impl Iterator<Item = &str> {
        self.crowded_out.keys().map(String::as_str)
    }

    /// No records remove the object.
    pub fn set(&mut self, key: ObjectKey, records: Vec<Record>) -> Effect {
        let namespace = key.0.clone();
        let was_crowded = self.crowded_out.contains_key(&namespace);
        let before = self.records.remove(&key).unwrap_or_default();
        let freed = bytes_of(&before);
        let needed = bytes_of(&records);
        let held = self.bytes_by_namespace.remove(&namespace).unwrap_or_default() - freed;
        let has_room = if is_shared(&namespace) {
            held + needed <= MAX_BYTES_OF_CLUSTER
        } else {
            self.bytes_of_tenants -= freed;
            let reserve = if held + needed <= MODEST_BYTES { 0 } else { RESERVE_BYTES };
            held + needed <= MAX_BYTES_OF_NAMESPACE && self.bytes_of_tenants + needed + reserve <= MAX_BYTES_OF_TENANTS
        };
        self.remember(&key, has_room);
        let (records, taken) = if has_room { (records, needed) } else { (Vec::new(), 0) };
        self.bytes_of_tenants += if is_shared(&namespace) { 0 } else { taken };
        let is_crowded = self.crowded_out.contains_key(&namespace);
        let is_same = records == before;
        if held + taken > 0 {
            self.bytes_by_namespace.insert(namespace, held + taken);
        }
        if !records.is_empty() {
            self.records.insert(key, records);
        }
        match (was_crowded, is_crowded) {
            (false, true) => Effect::CrowdedOut,
            _ if is_same && was_crowded == is_crowded => Effect::None,
            _ => Effect::Changed,
        }
    }

    fn remember(&mut self, (namespace, name): &ObjectKey, has_room: bool) {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        let mut crowded_out = self.crowded_out.remove(namespace).unwrap_or_default();
        crowded_out.name_hashes.remove(&hasher.finish());
        if !has_room && crowded_out.name_hashes.len() < MAX_REMEMBERED_NAMES {
            crowded_out.name_hashes.insert(hasher.finish());
        } else if !has_room {
            crowded_out.has_overflowed = true;
        }
        if crowded_out != CrowdedOut::default() {
            self.crowded_out.insert(namespace.clone(), crowded_out);
        }
    }
}

#[test]
fn a_full_namespace_costs_the_others_nothing_and_recovers() {
    use crate::engine::facts::MARKETPLACE;

    let large = || vec![Record::Pattern { name: "x".repeat(100_000), cluster_group: String::new() }];
    let key = |namespace: &str, index: usize| (namespace.to_owned(), index.to_string());
    let mut cache = FactCache::default();
    let effects: Vec<Effect> = (0..100).map(|index| cache.set(key("greedy", index), large())).collect();
    assert_eq!(effects.iter().filter(|effect| **effect == Effect::CrowdedOut).count(), 1);
    assert_eq!(cache.set(key("modest", 0), large()), Effect::Changed);
    assert_eq!(cache.set(key("modest", 0), large()), Effect::None);
    assert_eq!(Vec::from_iter(cache.crowded()), ["greedy"]);

    for index in 0..100 {
        cache.set(key(&format!("team-{index}"), 0), large());
    }
    assert!(cache.records().map(Record::bytes).sum::<usize>() <= MAX_BYTES_OF_TENANTS);
    assert_eq!(cache.set(key(MARKETPLACE, 0), large()), Effect::Changed);
    let small = || vec![Record::Pattern { name: "x".into(), cluster_group: String::new() }];
    for index in 100..1000 {
        cache.set(key("modest", index), small());
    }
    assert_eq!(cache.set(key("late", 0), small()), Effect::Changed);
    for index in 100..1000 {
        cache.set(key("modest", index), Vec::new());
    }

    let teams = (0..100).flat_map(|index| [key("greedy", index), key(&format!("team-{index}"), 0)]);
    for key in teams.chain([key("late", 0), key("modest", 0), key(MARKETPLACE, 0)]) {
        cache.set(key, Vec::new());
    }
    assert_eq!(cache, FactCache::default());
}
