//! Items of a list that a rewrite would turn into copies of each other.
//!
//! An ACM `musthave` policy sends its own items, and after them each stored one that it does not recognise. Once an
//! item is rewritten, every such write would make the list longer by one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::annotation::manifest::SentManifest;
use super::subject::Subject;
use crate::syntax::document::{Budget, Edit, NULL, Node, OverBudget, child_pointer, pointer_segments};

/// What a list means under this key is up to the chart, so an item's position may matter.
const HELM_VALUES: &str = "valuesObject";

/// The edits below one value.
#[derive(Default)]
struct Edited<'e> {
    new_text: Option<&'e str>,
    children: HashMap<String, Edited<'e>>,
}

/// Hashes of a value before and after the edits. With them, nothing is copied or compared twice.
#[derive(Debug, Clone, Copy)]
struct Prints {
    sent: u64,
    rewritten: u64,
}

/// A value, and the one that is stored in its place.
struct SentAndStored<'v> {
    node: &'v Node<'v>,
    stored: &'v Node<'v>,
    pointer: String,
    /// The position of an item in a list may matter here.
    may_be_ordered: bool,
}

/// The removals to make after `edits`. Inner and later items come first, so that none moves another.
pub fn after_edits(subject: &Subject<'_>, edits: &[Edit], budget: &mut Budget) -> Result<Vec<Edit>, OverBudget> {
    let object = &subject.object;
    let stored = subject.stored;
    let mut edited = Edited::default();
    let mut removals = Vec::new();
    for edit in edits {
        budget.spend_on_values(edit.pointer.matches('/').count())?;
        let segments = pointer_segments(edit.pointer.strip_prefix(&object.pointer).unwrap_or_default());
        let leaf = segments.fold(&mut edited, |parent, segment| parent.children.entry(segment).or_default());
        leaf.new_text = edit.value.as_str();
    }
    if !edits.is_empty() {
        let root = SentAndStored {
            node: object.node,
            stored: stored.unwrap_or(&NULL),
            pointer: object.pointer.clone(),
            may_be_ordered: !subject.kind.traits.lists_are_sets,
        };
        root.remove_copies(&edited, &mut removals, budget);
    }
    removals.iter().try_for_each(|removal| budget.spend_on_edit(removal))?;
    if !removals.is_empty() && are_all_applied(subject, &removals, budget)? {
        removals.clear();
    }
    budget.check().map(|()| removals)
}

/// A list that its owner has applied is meant as it is, and would differ from the manifest without its copies.
fn are_all_applied(subject: &Subject<'_>, removals: &[Edit], budget: &mut Budget) -> Result<bool, OverBudget> {
    let manifest = SentManifest::of(subject, budget)?;
    for list in BTreeSet::from_iter(removals.iter().map(|removal| subject.relative(removal.split().0))) {
        if !manifest.states(list, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl SentAndStored<'_> {
    fn remove_copies(&self, edited: &Edited<'_>, removals: &mut Vec<Edit>, budget: &mut Budget) -> Prints {
        let mut prints_of = |key: &str, node: &Node<'_>| match edited.children.get(key) {
            Some(edited) => {
                let pointer = child_pointer(&self.pointer, key);
                let may_be_ordered = self.may_be_ordered || key == HELM_VALUES;
                SentAndStored { node, stored: &self.stored[key], pointer, may_be_ordered }
                    .remove_copies(edited, removals, budget)
            }
            None => Prints::unedited(node),
        };
        match self.node {
            Node::Map(_) => {
                let prints: Vec<(&str, Prints)> =
                    self.node.entries().iter().map(|(key, node)| (&**key, prints_of(key, node))).collect();
                Prints {
                    sent: hash_of_map(prints.iter().map(|(key, prints)| (*key, prints.sent))),
                    rewritten: hash_of_map(prints.iter().map(|(key, prints)| (*key, prints.rewritten))),
                }
            }
            Node::List(items) => {
                let prints: Vec<Prints> =
                    items.iter().enumerate().map(|(index, item)| prints_of(&index.to_string(), item)).collect();
                let surplus = if self.may_be_ordered {
                    appended_copies(&prints, self.stored.items(), budget)
                } else {
                    copies(&prints)
                };
                removals.extend(surplus.iter().rev().map(|index| Edit::remove(format!("{}/{index}", self.pointer))));
                let kept = prints.iter().enumerate().filter(|(index, _)| surplus.binary_search(index).is_err());
                Prints {
                    sent: hash_of_list(prints.iter().map(|prints| prints.sent)),
                    rewritten: hash_of_list(kept.map(|(_, prints)| prints.rewritten)),
                }
            }
            scalar => {
                let sent = hash_of_node(scalar);
                Prints { sent, rewritten: edited.new_text.map_or(sent, |text| hash_of_node(&Node::Text(text.into()))) }
            }
        }
    }
}

/// Copies that the writer sent on purpose stay. The first ones are kept, so that the order is the writer's.
fn copies(items: &[Prints]) -> Vec<usize> {
    let mut times_sent = HashMap::<u64, usize>::new();
    let mut allowed = HashMap::<u64, usize>::new();
    for item in items {
        let times = times_sent.entry(item.sent).or_default();
        *times += 1;
        let most = allowed.entry(item.rewritten).or_default();
        *most = (*most).max(*times);
    }
    let is_surplus = |index: &usize| {
        let left = allowed.entry(items[*index].rewritten).or_default();
        std::mem::replace(left, left.saturating_sub(1)) == 0
    };
    (0..items.len()).filter(is_surplus).collect()
}

/// Only ACM's very pattern: the stored list once more, and after it nothing but copies of its rewritten items.
fn appended_copies(items: &[Prints], stored: &[Node<'_>], budget: &mut Budget) -> Vec<usize> {
    let Some((leading, appended)) = items.split_at_checked(stored.len()) else { return Vec::new() };
    let rewritten: HashSet<u64> =
        leading.iter().filter(|item| item.sent != item.rewritten).map(|item| item.rewritten).collect();
    let is_merged = !appended.is_empty()
        && appended.iter().all(|item| rewritten.contains(&item.rewritten))
        // Nested lists hash the same stored values once more at each level.
        && stored.iter().all(|item| budget.spend_on_tree(item, 0).is_ok())
        && leading.iter().zip(stored).all(|(item, stored)| item.rewritten == hash_of_node(stored));
    if is_merged { (leading.len()..items.len()).collect() } else { Vec::new() }
}

impl Prints {
    fn unedited(node: &Node<'_>) -> Prints {
        let hash = hash_of_node(node);
        Prints { sent: hash, rewritten: hash }
    }
}

fn hash_of_node(node: &Node<'_>) -> u64 {
    match node {
        Node::Map(_) => hash_of_map(node.entries().iter().map(|(key, node)| (&**key, hash_of_node(node)))),
        Node::List(items) => hash_of_list(items.iter().map(hash_of_node)),
        Node::Text(text) => hash_of(("text", text)),
        scalar => hash_of(scalar.to_value()),
    }
}

/// The order of the keys does not count.
fn hash_of_map<'k>(entries: impl Iterator<Item = (&'k str, u64)>) -> u64 {
    hash_of(("map", entries.map(hash_of).fold(0, u64::wrapping_add)))
}

fn hash_of_list(items: impl Iterator<Item = u64>) -> u64 {
    items.fold(hash_of("list"), |before, item| hash_of((before, item)))
}

/// The same in every replica.
fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
