//! The `mirrorgate.io/original` annotation, format version 1: `{"<field>": {"from": "...", "to": "..."}}`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::resource::annotation;
use crate::document::Node;

pub const ORIGINAL: &str = "mirrorgate.io/original";
/// The API server's limit on all of an object's annotations, keys included.
const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

#[derive(Debug, Serialize, Deserialize)]
pub struct Change<'a> {
    pub from: Cow<'a, str>,
    pub to: Cow<'a, str>,
}

#[derive(Debug, Default)]
pub struct Originals<'a>(BTreeMap<Cow<'a, str>, Change<'a>>);

impl<'a> Originals<'a> {
    /// A value that is not in this format counts as empty.
    pub fn of(object: &Node<'_>) -> Originals<'a> {
        Originals(annotation(object, ORIGINAL).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default())
    }

    pub fn get(&self, field: &str) -> Option<&Change<'a>> {
        self.0.get(field)
    }

    /// A value that is moved a second time keeps its first original.
    pub fn record(&mut self, field: Cow<'a, str>, from: &'a str, to: &'a str) {
        let earlier = self.0.remove(&field).filter(|earlier| earlier.to == from);
        self.0.insert(field, Change { from: earlier.map_or(from.into(), |earlier| earlier.from), to: to.into() });
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).unwrap_or_default()
    }
}

/// The entries that change something, less any that would push the object over the limit.
pub fn fitting<'k>(annotations: &Node<'_>, mut entries: Vec<(&'k str, String)>) -> Vec<(&'k str, String)> {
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
