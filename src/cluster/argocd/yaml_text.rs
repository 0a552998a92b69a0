//! Settings that are kept as a text of YAML, which people write by hand.

use serde_json::Value;

use super::rule::is_rule;
use crate::syntax::document::splice::splice;
use crate::syntax::document::text::redact_secrets;
use crate::syntax::document::yaml_1_1;
use crate::syntax::document::{Edit, child_pointer, yaml};

/// The keys that may hold nothing but the rule: `resourceIgnoreDifferences`, `all` and `jqPathExpressions`.
const MAX_KEYS_ABOVE_RULE: usize = 3;

/// The error names the line and the cause.
pub fn parse(text: &str) -> Result<Value, String> {
    let loaded = yaml::load(text);
    if let Some(problem) = loaded.error {
        return Err(format!("line {}: {}", problem.line, redact_secrets(&problem.text())));
    }
    match loaded.documents.as_slice() {
        [] => Ok(Value::Null),
        [document] => Ok(document.root.to_value()),
        [_, second, ..] => Err(format!("line {}: a second document starts here", second.mark.line())),
    }
}

/// No line is folded, so the rule stays on one.
pub fn written(value: &Value) -> Result<String, String> {
    let options = serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX };
    serde_saphyr::to_string_with_options(value, options).map_err(|error| error.to_string())
}

/// The text for `new`, which differs from `old` by the rule. Each way to edit it is checked by reading the result.
pub fn rewritten(text: &str, old: &Value, new: &Value) -> Result<String, String> {
    let mut edited = vec![with_new_keys(text, old, new)?];
    edited.push(splice(text, &yaml::load(text).documents, &[vec![difference(old, new, String::new())]]).text);
    edited.extend((0..=MAX_KEYS_ABOVE_RULE).map(|keys| without_rule(text, keys)));
    // Written anew, it would quote what Argo CD reads as a boolean.
    let mut words = text.lines().flat_map(|line| split_comment(line).0.split([' ', ',', '}', ']']));
    if !words.any(|word| yaml_1_1::boolean(word).is_some()) {
        let comments = text.lines().map(|line| split_comment(line).1).filter(|comment| !comment.is_empty());
        let values = if new.is_null() { String::new() } else { written(new)? };
        edited.push(String::from_iter(comments.map(|comment| format!("{comment}\n"))) + &values);
    }
    let right = edited.into_iter().find(|edited| parse(edited).as_ref() == Ok(new));
    right.ok_or("it has to be written anew, which could change a yes, no, on or off; write true or false there".into())
}

/// It may take part of a value for a comment, which is then only repeated as one.
fn split_comment(line: &str) -> (&str, &str) {
    let start = if line.starts_with('#') { Some(0) } else { line.find(" #").map(|space| space + 1) };
    line.split_at(start.unwrap_or(line.len()))
}

fn with_new_keys(text: &str, old: &Value, new: &Value) -> Result<String, String> {
    let entries = new.as_object().into_iter().flatten().filter(|(key, _)| old.get(key).is_none());
    let added = Value::from_iter(entries.map(|(key, value)| (key.clone(), value.clone())));
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    Ok([text, line_end, &written(&added)?].concat())
}

/// Without the rule's line, and this many before it.
fn without_rule(text: &str, keys_above: usize) -> String {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    if let Some(position) = lines.iter().position(|line| is_rule(line)) {
        lines.drain(position.saturating_sub(keys_above)..=position);
    }
    lines.concat()
}

/// The edit for the first value that is new or changed.
fn difference(old: &Value, new: &Value, pointer: String) -> Edit {
    match (old, new) {
        (Value::Object(_), Value::Object(entries))
            if let Some((key, value)) = entries.iter().find(|(key, value)| old[key] != **value) =>
        {
            difference(&old[key], value, child_pointer(&pointer, key))
        }
        (Value::Array(before), Value::Array(items))
            if let Some((index, item)) = items.iter().enumerate().find(|(index, item)| old[index] != **item) =>
        {
            let position = if index < before.len() { index.to_string() } else { "-".into() };
            Edit::add(child_pointer(&pointer, &position), item.clone())
        }
        _ => Edit::add(pointer, new.clone()),
    }
}
