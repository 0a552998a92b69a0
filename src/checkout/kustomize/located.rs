//! A value together with where it is written, whose keys are found as kustomize finds them.

use serde_json::Value;

use crate::syntax::document::{Field, Lenient, child_pointer};

/// Where a value of a kustomization is written.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct WrittenAt {
    /// With each key in the case that the file gives it.
    pub pointer: String,
    /// It stands in the object that deploys the kustomization, and not in the kustomization's own file.
    pub is_in_overlay: bool,
}

/// A value, and where it is written.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Located {
    pub value: Value,
    pub at: WrittenAt,
}

/// Go matches keys in any case, and to it a long s or a Kelvin sign is one more case of a letter.
pub(super) fn is_key(written: &str, key: &str) -> bool {
    written.eq_ignore_ascii_case(key)
        || (!written.is_ascii() && written.to_uppercase().to_lowercase() == key.to_lowercase())
}

impl Located {
    /// The whole of a document.
    pub fn root(value: Value) -> Located {
        Located { value, at: WrittenAt::default() }
    }

    pub fn from_field(field: &Field<'_>) -> Located {
        Located { value: field.node.to_value(), at: WrittenAt { pointer: field.pointer.clone(), is_in_overlay: false } }
    }

    /// Another value that counts as written here.
    pub fn with_value(&self, value: Value) -> Located {
        Located { value, at: self.at.clone() }
    }

    pub fn text(&self) -> &str {
        self.value.text()
    }

    /// The value under this key, in any case. If there is none, a null at the place where it would be added.
    pub fn get(&self, key: &str) -> Located {
        let (written, value) = self.entry(key).unwrap_or((key, &Value::Null));
        self.child(written, value)
    }

    /// That value as text, be it a string, a number or a boolean.
    pub fn scalar(&self, key: &str) -> String {
        self.entry(key).map(|(_, value)| value.scalar()).unwrap_or_default()
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> Vec<Located> {
        self.value.items().iter().enumerate().map(|(index, item)| self.child(&index.to_string(), item)).collect()
    }

    /// Every string below these keys, in every case of each. Lists on the way are entered.
    pub fn strings_at(&self, keys: &[&str]) -> Vec<Located> {
        match (&self.value, keys) {
            (Value::Array(_), _) => self.items().iter().flat_map(|item| item.strings_at(keys)).collect(),
            (_, [key, rest @ ..]) => self.all_under(key).iter().flat_map(|child| child.strings_at(rest)).collect(),
            (Value::String(text), []) if !text.is_empty() => vec![self.clone()],
            _ => Vec::new(),
        }
    }

    /// Replaces the value that was found at `inner`, which is this one or lies below it.
    pub fn replace(&mut self, inner: &WrittenAt, value: Value) {
        let relative = inner.pointer.strip_prefix(&self.at.pointer);
        *relative.and_then(|relative| self.value.pointer_mut(relative)).expect("it was found in this value") = value;
    }

    pub(super) fn child(&self, key: &str, value: &Value) -> Located {
        let at = WrittenAt { pointer: child_pointer(&self.at.pointer, key), is_in_overlay: self.at.is_in_overlay };
        Located { value: value.clone(), at }
    }

    /// kustomize sorts the keys before it reads them, so of two spellings the greater one counts.
    fn entry(&self, key: &str) -> Option<(&str, &Value)> {
        let spellings = self.value.entries().filter(|(written, _)| is_key(written, key));
        spellings.map(|(written, value)| (written.as_str(), value)).max_by_key(|(written, _)| *written)
    }

    fn all_under(&self, key: &str) -> Vec<Located> {
        let entries = self.value.entries().filter(|(written, _)| is_key(written, key));
        entries.map(|(written, value)| self.child(written, value)).collect()
    }
}
