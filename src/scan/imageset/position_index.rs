//! Finds the items of a list by a key, without a copy of each key.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::RandomState;

/// Positions in the list, by the hash of their key.
#[derive(Debug, Clone, Default)]
pub struct PositionIndex {
    hasher: RandomState,
    /// Half a hash tells enough apart, and no list is as long as four billion.
    positions: BTreeSet<(u32, u32)>,
}

impl PositionIndex {
    pub fn add(&mut self, key: impl Hash, position: usize) {
        self.positions.insert((self.hasher.hash_one(key) as u32, position as u32));
    }

    /// The items of `list` that may have this key, in their order. The caller has to compare the key itself.
    pub fn candidates<'l, T, K: Hash>(&'l self, list: &'l [T], key: K) -> impl Iterator<Item = &'l T> + use<'l, T, K> {
        let hash = self.hasher.hash_one(key) as u32;
        self.positions.range((hash, 0)..=(hash, u32::MAX)).map(|&(_, position)| &list[position as usize])
    }
}
