//! The entries of a map while it is being read, with its merge keys.

use std::borrow::Cow;

use foldhash::HashMap;

use super::marks::{Document, Mark};
use crate::syntax::document::node::Node;

/// Up to this many, comparing each key is quicker than an index.
const MAX_SEARCHED: usize = 16;

/// What a map's own keys set, and what its merge keys do.
#[derive(Default)]
pub struct MapEntries<'a> {
    pub written: KeyedValues<'a>,
    merged: KeyedValues<'a>,
}

/// Values in their order, each under a key of its own.
#[derive(Default)]
pub struct KeyedValues<'a> {
    entries: Vec<(Cow<'a, str>, Document<'a>)>,
    /// Of the entries after the searched ones.
    positions: Option<HashMap<Cow<'a, str>, usize>>,
}

impl<'a> KeyedValues<'a> {
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Document<'a>> {
        let searched = self.entries.iter().take(MAX_SEARCHED).position(|(own, _)| own == key);
        let position = searched.or_else(|| self.positions.as_ref()?.get(key).copied())?;
        Some(&mut self.entries[position].1)
    }

    /// The key has to be new.
    pub fn push(&mut self, key: Cow<'a, str>, value: Document<'a>) {
        if self.entries.len() >= MAX_SEARCHED {
            self.positions.get_or_insert_default().insert(key.clone(), self.entries.len());
        }
        self.entries.push((key, value));
    }

    /// Adds what one merge key sets. Among the maps of a list, the first wins.
    fn add_merged(&mut self, source: Document<'a>) {
        let marks = source.mark.children.into_vec();
        if let Node::List(maps) = source.root {
            for (root, mark) in maps.into_iter().zip(marks) {
                self.add_merged(Document { root, mark });
            }
            return;
        }
        for ((key, root), mut mark) in source.root.into_entries().into_iter().zip(marks) {
            mark.is_alias = true;
            if self.get_mut(&key).is_none() {
                self.push(key, Document { root, mark });
            }
        }
    }
}

impl<'a> MapEntries<'a> {
    /// `source` is the value of a merge key. `does_it_win` says what becomes of a key that is set already.
    pub fn merge(&mut self, source: Document<'a>, does_it_win: bool) {
        let mut new = KeyedValues::default();
        new.add_merged(source);
        for (key, value) in new.entries {
            let Some(earlier) = self.written.get_mut(&key).or(self.merged.get_mut(&key)) else {
                self.merged.push(key, value);
                continue;
            };
            if does_it_win {
                *earlier = value;
            }
            earlier.mark.is_disputed = true;
        }
    }

    pub fn into_map(mut self) -> (Node<'a>, Box<[Mark]>) {
        for (key, value) in self.merged.entries {
            if self.written.get_mut(&key).is_none() {
                self.written.push(key, value);
            }
        }
        self.written.positions = None;
        let entries = self.written.entries.into_iter().map(|(key, value)| ((key, value.root), value.mark));
        let (entries, marks) = unzipped(entries);
        (Node::map(entries), marks)
    }
}

/// With no spare room, which would be half of a tree's memory.
pub fn unzipped<T>(pairs: impl ExactSizeIterator<Item = (T, Mark)>) -> (Vec<T>, Box<[Mark]>) {
    let mut both = (Vec::with_capacity(pairs.len()), Vec::with_capacity(pairs.len()));
    both.extend(pairs);
    (both.0, both.1.into_boxed_slice())
}
