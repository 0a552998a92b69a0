//! One change to a document. It serialises as a JSON Patch operation.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Field, pointer_segments};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Edit {
    op: Operation,
    #[serde(rename = "path")]
    pub pointer: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub value: Value,
    #[serde(skip)]
    group: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Operation {
    Add,
    Replace,
    Remove,
}

impl Edit {
    pub fn replace(pointer: impl Into<String>, value: impl Into<Value>) -> Edit {
        Edit { op: Operation::Replace, pointer: pointer.into(), value: value.into(), group: None }
    }

    pub fn add(pointer: impl Into<String>, value: impl Into<Value>) -> Edit {
        Edit { op: Operation::Add, ..Edit::replace(pointer, value) }
    }

    /// For a patch only: the splice removes nothing.
    pub fn remove(pointer: impl Into<String>) -> Edit {
        Edit { op: Operation::Remove, ..Edit::replace(pointer, Value::Null) }
    }

    /// Sets keys of the map at `map`, creating the map if need be. Its parent must be a map.
    pub fn set_keys(map: &Field<'_>, entries: Vec<(&str, String)>) -> Vec<Edit> {
        if entries.is_empty() {
            return Vec::new();
        }
        if map.node.is_null() {
            let entries = entries.into_iter().map(|(key, value)| (key.to_owned(), json!(value)));
            return vec![Edit::add(&map.pointer, Value::Object(entries.collect()))];
        }
        // Anything but a map is the API server's to refuse; a patch that cannot apply would hide its message.
        let settable = entries.into_iter().filter(|_| map.node.is_map());
        settable.map(|(key, value)| Edit::add(map.get(key).pointer, value)).collect()
    }

    /// Ties this edit to the reference at `pointer`: the edits of one group are made together or not at all.
    pub fn grouped_with(mut self, pointer: &str) -> Edit {
        self.group = Some(pointer.to_owned());
        self
    }

    pub fn group(&self) -> &str {
        self.group.as_deref().unwrap_or(&self.pointer)
    }

    /// Whether a document that should have got this edit holds something else at `pointer`, where it has ended up.
    pub fn is_undone_at(&self, pointer: &str, document: &Value) -> bool {
        match pointer.strip_suffix("/-") {
            Some(list) => {
                !document.pointer(list).and_then(Value::as_array).is_some_and(|all| all.contains(&self.value))
            }
            // The API server may add defaults to a map.
            None => !self.value.is_object() && document.pointer(pointer) != Some(&self.value),
        }
    }

    /// The pointer of the parent, and the last segment.
    pub fn split(&self) -> (&str, String) {
        let (parent, last) = self.pointer.split_at(self.pointer.rfind('/').unwrap_or(0));
        (parent, pointer_segments(last).collect())
    }
}

/// The document after the edits, or `None` if one does not apply.
pub fn patched<'a>(mut document: Value, edits: impl IntoIterator<Item = &'a Edit>) -> Option<Value> {
    let operations = json!(edits.into_iter().collect::<Vec<_>>());
    let patch: json_patch::Patch = serde_json::from_value(operations).ok()?;
    json_patch::patch(&mut document, &patch).ok()?;
    Some(document)
}
