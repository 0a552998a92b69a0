//! YAML as owned JSON values, which a render can edit and hand to a program.

use std::fmt::Display;

use serde_json::{Map, Value};

use crate::syntax::document::Lenient;
use crate::syntax::document::yaml::{Document, Stream};

/// Every document. `name` is for the error.
pub fn documents<'t>(text: &'t str, name: impl Display) -> Result<Vec<Document<'t>>, String> {
    let mut stream = Stream::as_kubectl(text);
    let documents = stream.by_ref().collect();
    stream.error.map_or(Ok(documents), |problem| Err(problem.in_file(&name.to_string())))
}

/// The first document, or null.
pub fn parse(text: &str, name: impl Display) -> Result<Value, String> {
    Ok(documents(text, name)?.first().map(|document| document.value_at("")).unwrap_or_default())
}

/// As Helm merges values: maps key by key, and anything else is replaced.
pub fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over.iter() {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}

/// Every scalar as Go prints it, under its keys and positions joined by dots.
pub fn flattened(value: &Value) -> Map<String, Value> {
    fn add(prefix: &str, value: &Value, flat: &mut Map<String, Value>) {
        let items = value.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
        for (key, child) in value.entries().map(|(key, child)| (key.clone(), child)).chain(items) {
            match child {
                Value::Array(_) | Value::Object(_) => add(&format!("{prefix}{key}."), child, flat),
                scalar => {
                    flat.insert(format!("{prefix}{key}"), as_go_prints(scalar).into());
                }
            }
        }
    }
    let mut flat = Map::new();
    add("", value, &mut flat);
    flat
}

/// Go holds every number of JSON as a fraction, and gives a large or a small one an exponent.
fn as_go_prints(scalar: &Value) -> String {
    let Some(number) = scalar.as_f64() else {
        return if scalar.is_null() { "<nil>".into() } else { scalar.scalar() };
    };
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>() {
        Ok(exponent) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// Every string that is a value, however deep.
pub fn strings(value: &Value) -> Vec<&str> {
    let children = value.items().iter().chain(value.entries().map(|(_, child)| child));
    value.as_str().into_iter().chain(children.flat_map(strings)).collect()
}
