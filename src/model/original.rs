//! The `mirrorgate.io/original` annotation, format version 1: `{"<field>": {"from": "...", "to": "..."}}`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::object::annotation;
use crate::document::{Node, child_pointer, pointer_segments};

pub const ORIGINAL: &str = "mirrorgate.io/original";
/// The API server's limit on all of an object's annotations, keys included.
pub const MAX_ANNOTATION_BYTES: usize = 256 * 1024;
const USUAL_BYTES: usize = 1024;
/// For reading the annotation and writing it again.
const COST_OF_BYTE: usize = 16;

/// One rewrite, as the annotation records it. `from` has its credentials masked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change<'a> {
    pub from: Cow<'a, str>,
    pub to: Cow<'a, str>,
    /// The values that were rewritten along with it, by `companion_key`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub with: Companions<'a>,
}

pub type Companions<'a> = BTreeMap<String, Change<'a>>;

/// How `with` names a value: by its key if it is in the same map as the reference, and else by its pointer.
pub fn companion_key(reference: &str, companion: &str) -> String {
    let parent = |pointer: &str| pointer.rsplit_once('/').map(|(parent, _)| parent.to_owned());
    let key = pointer_segments(companion).last().filter(|key| !key.starts_with('/'));
    key.filter(|_| parent(reference) == parent(companion)).unwrap_or_else(|| companion.into())
}

/// The inverse of `companion_key`.
pub fn companion_pointer(reference: &str, key: &str) -> String {
    let parent = reference.rsplit_once('/').map_or("", |(parent, _)| parent);
    if key.starts_with('/') { key.into() } else { child_pointer(parent, key) }
}

impl<'a> Change<'a> {
    pub fn new(from: &'a str, to: &'a str) -> Change<'a> {
        Change { from: from.into(), to: to.into(), with: Companions::new() }
    }
}

/// The annotation of one object, and what is being added to it.
#[derive(Debug, Default)]
pub struct Originals<'a> {
    stored: BTreeMap<Cow<'a, str>, Change<'a>>,
    /// Sorted once at the end, which for a large Pod is cheaper than inserting each.
    added: Vec<(Cow<'a, str>, Change<'a>)>,
}

impl<'a> Originals<'a> {
    /// A value that is not in this format counts as empty.
    pub fn recorded_in(object: &Node<'_>) -> Originals<'a> {
        let stored = json_in(object).and_then(|json| serde_json::from_str(json).ok());
        Originals { stored: stored.unwrap_or_default(), added: Vec::new() }
    }

    /// In units of a budget.
    pub fn cost(object: &Node<'_>) -> usize {
        COST_OF_BYTE * json_in(object).map_or(0, str::len)
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &Change<'a>)> {
        self.stored.iter().map(|(field, change)| (&**field, change))
    }

    pub fn get(&self, field: &str) -> Option<&Change<'a>> {
        self.stored.get(field)
    }

    /// A value that is moved a second time keeps its first original.
    pub fn record(&mut self, field: Cow<'a, str>, mut change: Change<'a>) {
        if let Some(mut earlier) = self.stored.remove(&field).filter(|earlier| earlier.to == change.from) {
            earlier.with.append(&mut change.with);
            (change.from, change.with) = (earlier.from, earlier.with);
        }
        self.added.push((field, change));
    }

    /// `None` if nothing was recorded.
    pub fn into_json(self) -> Option<String> {
        if self.added.is_empty() {
            return None;
        }
        let mut json = Vec::with_capacity(USUAL_BYTES);
        serde_json::to_writer(&mut json, &self.stored.into_iter().chain(self.added).collect::<BTreeMap<_, _>>())
            .ok()?;
        String::from_utf8(json).ok()
    }
}

/// Admission comes before the API server has refused one that is too long.
fn json_in<'n>(object: &'n Node<'_>) -> Option<&'n str> {
    annotation(object, ORIGINAL).filter(|json| json.len() <= MAX_ANNOTATION_BYTES)
}

/// The entries that change something, less any that would push the object over the limit.
pub fn within_size_limit<'k>(annotations: &Node<'_>, mut entries: Vec<(&'k str, String)>) -> Vec<(&'k str, String)> {
    let mut size: usize = annotations.entries().iter().map(|(key, value)| key.len() + value.text().len()).sum();
    entries.retain(|(key, value)| {
        let old = annotations[key].as_str();
        let grown = size + key.len() + value.len() - old.map_or(0, |old| key.len() + old.len());
        let is_kept = old != Some(value) && grown <= MAX_ANNOTATION_BYTES;
        size = if is_kept { grown } else { size };
        is_kept
    });
    entries
}
