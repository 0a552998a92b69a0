//! The entries of a map while it is being read, with its merge keys.

use std::borrow::Cow;

use foldhash::HashMap;

use super::marks::{Document, Mark};
use super::stack::ChildStack;
use crate::syntax::document::node::{MapEntry, Node};

/// Up to this many, comparing each key is quicker than an index.
const MAX_SEARCHED: usize = 16;

pub type EntryStack<'a> = ChildStack<MapEntry<'a>>;

/// The entries at the top of a stack, each under a key of its own.
#[derive(Default)]
pub struct OpenMap<'a> {
    start: usize,
    /// Of the entries after the searched ones.
    positions: Option<HashMap<Cow<'a, str>, usize>>,
}

impl<'a> OpenMap<'a> {
    pub fn on(stack: &EntryStack<'a>) -> OpenMap<'a> {
        OpenMap { start: stack.values.len(), positions: None }
    }

    fn position(&self, stack: &EntryStack<'a>, key: &str) -> Option<usize> {
        let searched = stack.values[self.start..].iter().take(MAX_SEARCHED).position(|(own, _)| own == key);
        searched.map(|index| self.start + index).or_else(|| self.positions.as_ref()?.get(key).copied())
    }

    /// Returns the key if it has had a value before, which is then replaced.
    #[inline]
    pub fn set(&mut self, stack: &mut EntryStack<'a>, key: Cow<'a, str>, value: Document<'a>) -> Option<Cow<'a, str>> {
        if let Some(position) = self.position(stack, &key) {
            stack.values[position].1 = value.root;
            stack.marks[position] = value.mark;
            return Some(key);
        }
        if stack.values.len() - self.start >= MAX_SEARCHED {
            self.positions.get_or_insert_default().insert(key.clone(), stack.values.len());
        }
        stack.push((key, value.root), value.mark);
        None
    }

    fn set_if_new(&mut self, stack: &mut EntryStack<'a>, key: Cow<'a, str>, value: Document<'a>) {
        if self.position(stack, &key).is_none() {
            self.set(stack, key, value);
        }
    }

    /// `merged` fills in the keys that the map does not set itself.
    pub fn close(mut self, stack: &mut EntryStack<'a>, merged: Option<MergedEntries<'a>>) -> (Node<'a>, Box<[Mark]>) {
        if let Some(merged) = merged {
            for (key, value) in merged.into_entries() {
                self.set_if_new(stack, key, value);
            }
        }
        drop(self.positions);
        let (entries, marks) = stack.split_off(self.start);
        (Node::map(entries), marks)
    }
}

/// What the merge keys of one map set.
#[derive(Default)]
pub struct MergedEntries<'a> {
    map: OpenMap<'a>,
    stack: EntryStack<'a>,
}

impl<'a> MergedEntries<'a> {
    /// `source` is the value of a merge key, and `written` has the map's own keys so far. `does_it_win` says what
    /// becomes of a key that is set already.
    pub fn add(&mut self, source: Document<'a>, written: (&OpenMap<'a>, &mut EntryStack<'a>), does_it_win: bool) {
        let (written_map, written_stack) = written;
        let mut new = MergedEntries::default();
        new.add_maps(source);
        for (key, value) in new.into_entries() {
            let (stack, position) = if let Some(position) = written_map.position(written_stack, &key) {
                (&mut *written_stack, position)
            } else if let Some(position) = self.map.position(&self.stack, &key) {
                (&mut self.stack, position)
            } else {
                self.map.set(&mut self.stack, key, value);
                continue;
            };
            if does_it_win {
                stack.values[position].1 = value.root;
                stack.marks[position] = value.mark;
            }
            stack.marks[position].is_disputed = true;
        }
    }

    /// Among the maps of a list, the first wins.
    fn add_maps(&mut self, source: Document<'a>) {
        let marks = source.mark.children.into_vec();
        if let Node::List(maps) = source.root {
            for (root, mark) in maps.into_iter().zip(marks) {
                self.add_maps(Document { root, mark });
            }
            return;
        }
        for ((key, root), mut mark) in source.root.into_entries().into_iter().zip(marks) {
            mark.is_alias = true;
            self.map.set_if_new(&mut self.stack, key, Document { root, mark });
        }
    }

    fn into_entries(self) -> impl Iterator<Item = (Cow<'a, str>, Document<'a>)> {
        let pairs = self.stack.values.into_iter().zip(self.stack.marks);
        pairs.map(|((key, root), mark)| (key, Document { root, mark }))
    }
}
