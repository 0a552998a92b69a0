//! The names of the Pods that a replica is about to heal. Namespaces take turns, and share the queue's length.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use crate::cluster::watch::ObjectKey;

/// The most Pods in the queue. The rest are found by listing again.
const MAX_QUEUED: usize = 1024;

/// The waiting Pods of all namespaces.
#[derive(Default)]
pub struct HealQueue {
    /// The names of the Pods. No set is empty.
    by_namespace: BTreeMap<String, BTreeSet<String>>,
    count: usize,
    last_served: String,
    pub has_overflowed: bool,
}

impl HealQueue {
    /// Adds a Pod. If the queue is full, the namespace with the most Pods loses one.
    pub fn add(&mut self, (namespace, name): ObjectKey) {
        if self.by_namespace.entry(namespace).or_default().insert(name) {
            self.count += 1;
        }
        if self.count > MAX_QUEUED {
            let fullest = self.by_namespace.iter().max_by_key(|(_, names)| names.len());
            let namespace = fullest.map(|(namespace, _)| namespace.clone()).unwrap_or_default();
            self.take_from(&namespace);
            self.has_overflowed = true;
        }
    }

    /// Takes a Pod of the namespace after the one that was served last.
    pub fn next_in_turn(&mut self) -> Option<ObjectKey> {
        let mut later = self.by_namespace.range::<String, _>((Bound::Excluded(&self.last_served), Bound::Unbounded));
        let (namespace, _) = later.next().or(self.by_namespace.first_key_value())?;
        let namespace = namespace.clone();
        self.last_served.clone_from(&namespace);
        self.take_from(&namespace).map(|name| (namespace, name))
    }

    fn take_from(&mut self, namespace: &str) -> Option<String> {
        let names = self.by_namespace.get_mut(namespace)?;
        let name = names.pop_first()?;
        if names.is_empty() {
            self.by_namespace.remove(namespace);
        }
        self.count -= 1;
        Some(name)
    }
}

#[test]
fn a_crowded_namespace_takes_neither_the_place_nor_the_turn_of_another() {
    let mut queue = HealQueue::default();
    for pod in 0..MAX_QUEUED {
        queue.add(("bank".into(), pod.to_string()));
    }
    assert!(!queue.has_overflowed);
    queue.add(("shop".into(), "web".into()));
    for pod in 0..3 * MAX_QUEUED {
        queue.add(("bank".into(), pod.to_string()));
    }
    let served = Vec::from_iter(std::iter::from_fn(|| queue.next_in_turn()));
    assert!(queue.has_overflowed && served.len() == MAX_QUEUED);
    assert_eq!(served[1], ("shop".into(), "web".into()));
}
