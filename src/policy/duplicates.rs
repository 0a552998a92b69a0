//! Items of a list that a rewrite would turn into copies of each other.
//!
//! An ACM `musthave` policy sends its own items, and after them each stored one that it does not recognise. Once an
//! item is rewritten, every such write would make the list longer by one.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::document::{Edit, Field, child_pointer, patched};

/// The removals to make after `edits`. Inner and later items come first, so that none moves another.
pub fn after_edits(object: &Field<'_>, edits: &[Edit]) -> Vec<Edit> {
    // An object inside another document is not one that the webhook patches.
    if edits.is_empty() || !object.pointer.is_empty() {
        return Vec::new();
    }
    let (before, mut removals) = (object.node.to_value(), Vec::new());
    if let Some(mut after) = patched(before.clone(), edits) {
        remove_copies(&before, &mut after, "", &mut removals);
    }
    removals
}

/// The positions that are removed from each list, in ascending order.
pub struct Shifts<'e>(HashMap<&'e str, Vec<usize>>);

impl<'e> Shifts<'e> {
    pub fn of(removals: &'e [Edit]) -> Shifts<'e> {
        let mut lists = HashMap::<&str, Vec<usize>>::new();
        for (list, position) in removals.iter().rev().map(Edit::split) {
            lists.entry(list).or_default().extend(position.parse::<usize>());
        }
        Shifts(lists)
    }

    /// Where a value stands after the removals; `None` if it goes with one of them.
    pub fn new_pointer(&self, pointer: &str) -> Option<String> {
        let (mut shifted, mut parent_end) = (String::new(), 0);
        for segment in pointer.split('/').skip(1) {
            let segment_now = match (self.0.get(&pointer[..parent_end]), segment.parse::<usize>()) {
                (Some(removed), Ok(position)) => (position - removed.binary_search(&position).err()?).to_string(),
                _ => segment.into(),
            };
            shifted.extend(["/", &segment_now]);
            parent_end += 1 + segment.len();
        }
        Some(shifted)
    }
}

fn remove_copies(before: &Value, after: &mut Value, pointer: &str, removals: &mut Vec<Edit>) {
    if before == after {
        return;
    }
    match (before, after) {
        (Value::Object(_), Value::Object(entries)) => {
            for (key, value) in entries {
                remove_copies(&before[key], value, &child_pointer(pointer, key), removals);
            }
        }
        (Value::Array(sent), Value::Array(items)) => {
            for (index, (sent, item)) in sent.iter().zip(items.iter_mut()).enumerate() {
                remove_copies(sent, item, &format!("{pointer}/{index}"), removals);
            }
            let surplus = surplus_items(sent, items);
            removals.extend(surplus.iter().rev().map(|index| Edit::remove(format!("{pointer}/{index}"))));
            let (surplus, mut indexes) = (HashSet::<usize>::from_iter(surplus), 0..);
            items.retain(|_| indexes.next().is_none_or(|index| !surplus.contains(&index)));
        }
        _ => {}
    }
}

/// Copies that the writer sent on purpose stay. The first ones are kept, so that the order is the writer's.
fn surplus_items(sent: &[Value], rewritten: &[Value]) -> Vec<usize> {
    let (mut times_sent, mut allowed) = (HashMap::<&Value, usize>::new(), HashMap::<&Value, usize>::new());
    for (sent, rewritten) in sent.iter().zip(rewritten) {
        let times = times_sent.entry(sent).or_default();
        *times += 1;
        let most = allowed.entry(rewritten).or_default();
        *most = (*most).max(*times);
    }
    let is_surplus = |index: &usize| {
        let left = allowed.entry(&rewritten[*index]).or_default();
        std::mem::replace(left, left.saturating_sub(1)) == 0
    };
    (0..sent.len().min(rewritten.len())).filter(is_surplus).collect()
}
