//! Tells whether a document is another one after some edits, without holding both.
//!
//! A fingerprint is the sum of a hash for each value and its path. So the order of keys does not count, and an edit
//! only takes one part away and adds another.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::num::Wrapping;

use foldhash::quality::RandomState;
use json_patch::jsonptr::Pointer;

use super::edit::Edit;
use super::node::Node;

pub type Fingerprint = Wrapping<u64>;

/// Only fingerprints from the same one can be compared.
#[derive(Default)]
pub struct Fingerprinter(RandomState);

const ROOT_PATH: u64 = 0;

impl Fingerprinter {
    pub fn of(&self, document: &Node<'_>) -> Fingerprint {
        self.below(ROOT_PATH, document)
    }

    /// What the edits add to the document's fingerprint. Each sets a key or an item, or appends to a list.
    pub fn change_by<'e>(&self, document: &Node<'_>, edits: impl Iterator<Item = &'e Edit>) -> Fingerprint {
        let mut appended = HashMap::<&str, usize>::new();
        // By path, since the last edit of one wins.
        let mut changes = HashMap::new();
        for edit in edits {
            let (parent_pointer, key) = edit.split();
            let mut parent = document;
            let mut parent_path = ROOT_PATH;
            for token in Pointer::parse(parent_pointer).into_iter().flat_map(Pointer::tokens) {
                parent_path = self.child_path(parent_path, parent, &token.decoded());
                parent = &parent[&token.decoded()];
            }
            let path = if key == "-" && !parent.is_map() {
                let count = appended.entry(parent_pointer).or_default();
                *count += 1;
                self.0.hash_one((parent_path, parent.items().len() + *count - 1))
            } else {
                self.child_path(parent_path, parent, &key)
            };
            let old = parent.child(&key).map(|(_, old)| self.below(path, old)).unwrap_or_default();
            changes.insert(path, self.below(path, &Node::from(&edit.value)) - old);
        }
        changes.into_values().sum()
    }

    fn child_path(&self, path: u64, parent: &Node<'_>, segment: &str) -> u64 {
        match segment.parse::<usize>() {
            Ok(index) if !parent.is_map() => self.0.hash_one((path, index)),
            _ => self.0.hash_one((path, segment)),
        }
    }

    fn below(&self, path: u64, node: &Node<'_>) -> Fingerprint {
        let sort = std::mem::discriminant(node);
        let mut sum = Wrapping(match node {
            Node::Bool(flag) => self.0.hash_one((path, sort, flag)),
            Node::Number(number) => self.0.hash_one((path, sort, number)),
            other => self.0.hash_one((path, sort, other.text())),
        });
        for (index, item) in node.items().iter().enumerate() {
            sum += self.below(self.0.hash_one((path, index)), item);
        }
        for (key, value) in node.entries() {
            sum += self.below(self.0.hash_one((path, key.as_ref())), value);
        }
        sum
    }
}

#[test]
fn a_fingerprint_changes_as_a_patch_changes_the_document() {
    use serde_json::{Value, json};

    let printer = Fingerprinter::default();
    let print = |value: &Value| printer.of(&Node::from(value));
    let document = json!({"a/b": 1, "0": {"-": null}, "list": ["x", {"y": true}]});
    let edits = [
        Edit::replace("/a~1b", "1"),
        Edit::add("/list/-", "p"),
        Edit::add("/list/-", "q"),
        Edit::add("/0/-", json!({"z": []})),
        Edit::add("/list/1/new", "first"),
        Edit::add("/list/1/new", "last"),
        Edit::replace("/list/0", json!({})),
    ];
    let mut seen = std::collections::HashSet::new();
    for count in 0..=edits.len() {
        let after = print(&super::edit::patched(document.clone(), &edits[..count]).unwrap());
        assert_eq!(print(&document) + printer.change_by(&Node::from(&document), edits[..count].iter()), after);
        assert!(seen.insert(after));
    }
    assert_eq!(print(&json!({"a": 1, "b": 2})), print(&json!({"b": 2, "a": 1})));
    assert_ne!(print(&json!({"a": 1, "b": 2})), print(&json!({"a": 2, "b": 1})));
    assert_ne!(print(&json!([1, 2])), print(&json!([2, 1])));
}
