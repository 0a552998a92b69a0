//! Changes to a document, and the JSON Patch operations that make them.

use json_patch::jsonptr::{ParseError, Pointer};
use json_patch::{AddOperation, Patch, PatchOperation, RemoveOperation, ReplaceOperation};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::node::Field;

/// One change, which serves both a patch and the splice.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    kind: EditKind,
    pub pointer: String,
    /// Null for a removal.
    pub value: Value,
    group: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum EditKind {
    Add,
    Replace,
    Remove,
}

impl Edit {
    pub fn replace(pointer: impl Into<String>, value: impl Into<Value>) -> Edit {
        Edit { kind: EditKind::Replace, pointer: pointer.into(), value: value.into(), group: None }
    }

    pub fn add(pointer: impl Into<String>, value: impl Into<Value>) -> Edit {
        Edit { kind: EditKind::Add, ..Edit::replace(pointer, value) }
    }

    /// For a patch only: the splice removes nothing.
    pub fn remove(pointer: impl Into<String>) -> Edit {
        Edit { kind: EditKind::Remove, ..Edit::replace(pointer, Value::Null) }
    }

    /// The edits as one JSON Patch. Fails only if a key was put into a pointer without `child_pointer`.
    pub fn to_patch<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Result<Patch, ParseError> {
        edits.into_iter().map(Edit::to_operation).collect::<Result<_, _>>().map(Patch)
    }

    fn to_operation(&self) -> Result<PatchOperation, ParseError> {
        let path = Pointer::parse(&self.pointer)?.to_buf();
        Ok(match self.kind {
            EditKind::Add => PatchOperation::Add(AddOperation { path, value: self.value.clone() }),
            EditKind::Replace => PatchOperation::Replace(ReplaceOperation { path, value: self.value.clone() }),
            EditKind::Remove => PatchOperation::Remove(RemoveOperation { path }),
        })
    }

    /// Sets keys of the map at `map`, creating the map if need be. Its parent must be a map.
    pub fn set_keys(map: &Field<'_>, entries: Vec<(&str, String)>) -> Vec<Edit> {
        if entries.is_empty() {
            return Vec::new();
        }
        if map.node.is_null() {
            let entries = entries.into_iter().map(|(key, value)| (key.to_owned(), Value::String(value)));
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
        match Pointer::parse(&self.pointer).ok().and_then(Pointer::split_back) {
            Some((parent, last)) => (parent.as_str(), last.decoded().into_owned()),
            None => ("", String::new()),
        }
    }
}

/// An edit is written as its JSON Patch operation.
impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_operation().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

/// The document after the edits, or `None` if one does not apply.
pub fn patched<'a>(mut document: Value, edits: impl IntoIterator<Item = &'a Edit>) -> Option<Value> {
    json_patch::patch(&mut document, &Edit::to_patch(edits).ok()?).ok()?;
    Some(document)
}

#[test]
fn edits_are_sent_and_applied_as_json_patch() {
    use serde_json::json;

    let edits = [Edit::replace("/a~1b", "x"), Edit::add("/list/-", Value::Null), Edit::remove("/list/0")];
    assert_eq!(
        serde_json::to_string(&edits).unwrap(),
        r#"[{"op":"replace","path":"/a~1b","value":"x"},{"op":"add","path":"/list/-","value":null},{"op":"remove","path":"/list/0"}]"#
    );
    assert_eq!(patched(json!({"a/b": 1, "list": [1]}), &edits), Some(json!({"a/b": "x", "list": [null]})));
    assert_eq!(patched(json!({"list": [1]}), &edits), None);
}
