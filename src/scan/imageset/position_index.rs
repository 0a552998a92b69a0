//! Finds the items of a list by a key, without a copy of each key.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::RandomState;

/// Positions in the list, by the hash of their key.
#[derive(Debug, Clone, Default)]
pub struct PositionIndex {
    hasher: RandomState,
    positions: BTreeSet<(u64, usize)>,
}

impl PositionIndex {
    pub fn add(&mut self, key: impl Hash, position: usize) {
        self.positions.insert((self.hasher.hash_one(key), position));
    }

    /// The items of `list` that may have this key, in their order. The caller has to compare the key itself.
    pub fn candidates<'l, T, K: Hash>(&'l self, list: &'l [T], key: K) -> impl Iterator<Item = &'l T> + use<'l, T, K> {
        let hash = self.hasher.hash_one(key);
        self.positions.range((hash, 0)..=(hash, usize::MAX)).map(|&(_, position)| &list[position])
    }
}
