//! The names of the Pods that a replica is about to heal. Namespaces take turns, and share the room.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use crate::cluster::watch::Key;

/// The rest are found by listing again.
const MAX_WAITING: usize = 1024;

#[derive(Default)]
pub struct Waiting {
    /// No set is empty.
    by_namespace: BTreeMap<String, BTreeSet<String>>,
    count: usize,
    last_served: String,
    pub has_overflowed: bool,
}

impl Waiting {
    /// If there is no room, the namespace with the most Pods loses one.
    pub fn add(&mut self, (namespace, name): Key) {
        self.count += usize::from(self.by_namespace.entry(namespace).or_default().insert(name));
        if self.count > MAX_WAITING {
            let fullest = self.by_namespace.iter().max_by_key(|(_, names)| names.len());
            let namespace = fullest.map(|(namespace, _)| namespace.clone()).unwrap_or_default();
            self.take_from(&namespace);
            self.has_overflowed = true;
        }
    }

    pub fn next_in_turn(&mut self) -> Option<Key> {
        let later = self.by_namespace.range::<String, _>((Bound::Excluded(&self.last_served), Bound::Unbounded));
        let namespace = later.chain(&self.by_namespace).next()?.0.clone();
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
fn a_crowded_namespace_takes_neither_the_room_nor_the_turn_of_another() {
    let mut waiting = Waiting::default();
    (0..MAX_WAITING).for_each(|pod| waiting.add(("bank".into(), pod.to_string())));
    assert!(!waiting.has_overflowed);
    waiting.add(("shop".into(), "web".into()));
    (0..3 * MAX_WAITING).for_each(|pod| waiting.add(("bank".into(), pod.to_string())));
    let served = Vec::from_iter(std::iter::from_fn(|| waiting.next_in_turn()));
    assert!(waiting.has_overflowed && served.len() == MAX_WAITING);
    assert_eq!(served[1], ("shop".into(), "web".into()));
}
