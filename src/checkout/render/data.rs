//! YAML as owned JSON values, which a render can edit and hand to a program.

use std::fmt::Display;

use serde_json::{Map, Value};

use crate::syntax::document::yaml::{Document, Mark, Stream, Style};
use crate::syntax::document::{Lenient, Node};

/// Every document. `name` is for the error.
pub fn documents<'t>(text: &'t str, name: impl Display) -> Result<Vec<Document<'t>>, String> {
    let mut stream = Stream::as_kubectl(text);
    let documents = stream.by_ref().collect();
    stream.error.map_or(Ok(documents), |problem| Err(problem.in_file(&name.to_string())))
}

/// The first document, or null.
pub fn parse(text: &str, name: impl Display) -> Result<Value, String> {
    Ok(documents(text, name)?.first().map(value_of_document).unwrap_or_default())
}

pub fn value_of_document(document: &Document<'_>) -> Value {
    value_of(&document.root, &document.mark)
}

/// Go's programs read YAML 1.1, in which a bare `no` is false. As a string, it would turn a chart's switch on.
pub fn value_of(node: &Node<'_>, mark: &Mark) -> Value {
    let child = |index: usize, node: &Node<'_>| match mark.children.get(index) {
        Some(mark) => value_of(node, mark),
        None => node.to_value(),
    };
    let is_bare = mark.style == Style::Plain;
    match node {
        Node::Text(_) if is_bare && node.is_true() => true.into(),
        Node::Text(text) if is_bare && ["no", "No", "NO", "off", "Off", "OFF", "n", "N"].contains(&&**text) => {
            false.into()
        }
        Node::List(items) => items.iter().enumerate().map(|(index, item)| child(index, item)).collect(),
        Node::Map(_) => {
            let entries = node.entries().iter().enumerate();
            Value::Object(entries.map(|(index, (key, value))| (key.to_string(), child(index, value))).collect())
        }
        other => other.to_value(),
    }
}

/// As Helm merges values: maps key by key, and anything else is replaced.
pub fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (base, over) => *base = over.clone(),
    }
}

/// Every scalar as text, under its keys and positions joined by dots.
pub fn flattened(value: &Value) -> Map<String, Value> {
    fn add(prefix: &str, value: &Value, flat: &mut Map<String, Value>) {
        let items = value.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
        for (key, child) in value.entries().map(|(key, child)| (key.clone(), child)).chain(items) {
            match child {
                Value::Array(_) | Value::Object(_) => add(&format!("{prefix}{key}."), child, flat),
                scalar => drop(flat.insert(format!("{prefix}{key}"), scalar.scalar().into())),
            }
        }
    }
    let mut flat = Map::new();
    add("", value, &mut flat);
    flat
}

/// Every string that is a value, however deep.
pub fn strings(value: &Value) -> Vec<&str> {
    let children = value.items().iter().chain(value.entries().map(|(_, child)| child));
    value.as_str().into_iter().chain(children.flat_map(strings)).collect()
}
