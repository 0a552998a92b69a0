//! A list whose entries are looked up by name. In a plain one, a look-up for each would take quadratic time.

use std::collections::HashMap;
use std::ops::{Deref, Range};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What such a list can hold.
pub trait HasName {
    fn name(&self) -> &str;
}

/// Entries in their order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NamedList<T> {
    entries: Vec<T>,
    /// Of the first with each name.
    positions: HashMap<String, usize>,
}

impl<T: HasName> NamedList<T> {
    fn of(entries: Vec<T>) -> NamedList<T> {
        let positions = entries.iter().enumerate().rev().map(|(position, entry)| (entry.name().into(), position));
        NamedList { positions: positions.collect(), entries }
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// Appends it, unless one of its name is listed. Returns the position of that or this one.
    pub fn add(&mut self, entry: T) -> usize {
        *self.positions.entry(entry.name().into()).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }

    /// Appends those whose names are not listed, and returns their positions.
    pub fn add_all(&mut self, others: &[T]) -> Range<usize>
    where
        T: Clone,
    {
        let count = self.len();
        for other in others {
            self.add(other.clone());
        }
        count..self.len()
    }

    /// Their names and their order have to stay.
    pub fn editable(&mut self) -> &mut [T] {
        &mut self.entries
    }

    pub fn retain(&mut self, keeps: impl FnMut(&T) -> bool) {
        self.entries.retain(keeps);
        *self = NamedList::of(std::mem::take(&mut self.entries));
    }
}

impl<T> Deref for NamedList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

impl<T: Serialize> Serialize for NamedList<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entries.serialize(serializer)
    }
}

impl<'de, T: HasName + Deserialize<'de>> Deserialize<'de> for NamedList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<NamedList<T>, D::Error> {
        Vec::deserialize(deserializer).map(NamedList::of)
    }
}

#[cfg(test)]
impl HasName for &str {
    fn name(&self) -> &str {
        self
    }
}

#[test]
fn positions_follow_the_list() {
    let mut list = NamedList::of(vec!["a", "b", "a"]);
    assert_eq!([list.add("a"), list.add("c"), list.len()], [0, 3, 4]);
    assert_eq!(list.add_all(&["c", "d"]), 4..5);
    list.retain(|name| *name != "a");
    assert_eq!(["a", "b", "c"].map(|name| list.position_of(name)), [None, Some(0), Some(1)]);
}
