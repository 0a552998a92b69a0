//! The entries that an earlier plan has added. They stay, since a cluster may still run what they bring.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::file::{OWN_COMMENT, is_users_comment};
use super::set::{ENTRY_LISTS, ImageSet};
use crate::syntax::document::{Lenient, commented, yaml};

/// The starts of the comments by which a plan's own entries are known.
pub const NEEDED_BY: &str = "needed by";
pub const FROM_EARLIER_PLAN: &str = "from an earlier plan";

/// The image set of an earlier plan, in two parts. Both keep the user's comments.
pub struct Earlier {
    /// For each of `ENTRY_LISTS`.
    own: [Vec<Value>; 3],
    /// The whole file, less those entries.
    pub users: Value,
}

impl Earlier {
    pub fn read(text: &str) -> Earlier {
        let documents = yaml::load(text).documents;
        let read = |keeps: fn(&str) -> bool| documents.first().map(|it| commented::read(text, it, keeps));
        let mut users = read(is_users_comment).unwrap_or_default();
        let marked = read(marks_own).unwrap_or_default();
        let own = ENTRY_LISTS.map(|(list, inner)| {
            let pointer = format!("/mirror{list}");
            let mut own = Vec::new();
            let Some(entries) = users.pointer_mut(&pointer).and_then(Value::as_array_mut) else { return own };
            let marks = marked.pointer(&pointer).map_or(&[][..], Lenient::items);
            for (entry, mark) in std::mem::take(entries).into_iter().zip(marks) {
                own.extend(part_of(&entry, mark, inner, true));
                entries.extend(part_of(&entry, mark, inner, false));
            }
            own
        });
        Earlier { own, users }
    }
}

fn marks_own(comment: &str) -> bool {
    let remark = comment.trim_start().strip_prefix(OWN_COMMENT).unwrap_or_default().trim_start();
    remark.starts_with(NEEDED_BY) || remark.starts_with(FROM_EARLIER_PLAN)
}

/// The entry with only the plan's packages or charts, or with only the user's. `None` if it has no such part.
fn part_of(entry: &Value, mark: &Value, inner: &str, is_own: bool) -> Option<Value> {
    let is_wanted = |mark: &Value| commented::comments_in(mark).next().is_some() == is_own;
    if entry[inner].items().is_empty() {
        return is_wanted(mark).then(|| entry.clone());
    }
    let items = entry[inner].items().iter().zip(mark[inner].items()).filter(|(_, mark)| is_wanted(mark));
    let mut part = entry.clone();
    part[inner] = items.map(|(item, _)| item.clone()).collect();
    (!part[inner].items().is_empty()).then_some(part)
}

impl ImageSet {
    /// Adds those that it lacks, and returns their pointers.
    pub fn keep(&mut self, earlier: &Earlier) -> BTreeSet<String> {
        let mut added = BTreeSet::new();
        for ((list, inner), own) in ENTRY_LISTS.iter().zip(&earlier.own).filter(|(_, own)| !own.is_empty()) {
            let entries = self.list(&Vec::from_iter(list[1..].split('/')));
            let positions: HashMap<_, usize> = entries.iter().map(identity).zip(0..).collect();
            for entry in own {
                let (position, known) = match positions.get(&identity(entry)) {
                    Some(&position) => (position, add_items(&mut entries[position], entry, inner)),
                    None => {
                        added.insert(format!("/mirror{list}/{}", entries.len()));
                        entries.push(entry.clone());
                        (entries.len() - 1, 0)
                    }
                };
                let new_items = known..entries[position][*inner].items().len();
                added.extend(new_items.map(|index| format!("/mirror{list}/{position}/{inner}/{index}")));
            }
        }
        *self = ImageSet::new(self.file.take(), self.version);
        added
    }
}

/// An image that has got another `targetRepo` is still the same entry.
fn identity(entry: &Value) -> [String; 5] {
    let key = |key: &str| entry[key].scalar();
    let name = if entry["url"].is_null() { key("name") } else { key("url") };
    [name, key("version"), key("catalog"), key("targetCatalog"), key("targetTag")]
}

/// Returns how many the entry had before. A catalog that lists no package has them all.
fn add_items(entry: &mut Value, earlier: &Value, inner: &str) -> usize {
    let Some(items) = entry.get_mut(inner).and_then(Value::as_array_mut).filter(|it| !it.is_empty()) else { return 0 };
    let count = items.len();
    let known = BTreeSet::from_iter(items.iter().map(identity));
    items.extend(earlier[inner].items().iter().filter(|item| !known.contains(&identity(item))).cloned());
    count
}
