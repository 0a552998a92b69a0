//! Owned JSON values, read without a check at each step.

use serde_json::{Map, Value};

/// Reads a missing or mistyped field as empty.
pub trait Lenient {
    fn text(&self) -> &str;
    /// A string, a number or a boolean as text.
    fn scalar(&self) -> String;
    fn items(&self) -> &[Value];
    fn entries(&self) -> impl Iterator<Item = (&String, &Value)>;
    fn is_true(&self) -> bool;
    /// What Go calls a zero value, or a map of nothing else.
    fn is_blank(&self) -> bool;

    fn text_or<'v>(&'v self, default: &'v str) -> &'v str {
        if self.text().is_empty() { default } else { self.text() }
    }
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn scalar(&self) -> String {
        match self {
            Value::Number(_) | Value::Bool(_) => self.to_string(),
            other => other.text().into(),
        }
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_object().into_iter().flatten()
    }

    fn is_true(&self) -> bool {
        *self == Value::Bool(true)
    }

    fn is_blank(&self) -> bool {
        match self {
            Value::Null | Value::Bool(false) => true,
            Value::Bool(true) | Value::Number(_) => false,
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.is_empty(),
            Value::Object(map) => map.values().all(Lenient::is_blank),
        }
    }
}

/// The map in `value`, which becomes one if it is not. Indexing would panic on a string or a list.
pub fn map_in(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        *value = Value::Object(Map::new());
    }
    value.as_object_mut().expect("it has just been made a map")
}

/// As `map_in`, for a list.
pub fn list_in(value: &mut Value) -> &mut Vec<Value> {
    if !value.is_array() {
        *value = Value::Array(Vec::new());
    }
    value.as_array_mut().expect("it has just been made a list")
}

/// The list below these keys, which is made if need be.
pub fn list_at<'v>(map: &'v mut Value, keys: &[&str]) -> &'v mut Vec<Value> {
    list_in(keys.iter().fold(map, |map, key| map_in(map).entry(*key).or_insert(Value::Null)))
}
