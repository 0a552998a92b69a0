//! YAML as JSON values that keep their comments, for files that are merged and written anew.
//!
//! A map holds the comments that stand above its key `K` as a list under `#K`, and those at its end under `#`. So they
//! move with their entry when a list is sorted. A list's item that holds nothing else is written as its comments alone.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::lenient::{Lenient, list_in, map_in};
use super::node::{Field, Node};
use super::splice::rendered;
use super::text::printable;
use super::yaml::{Document, Mark, Style};

const INDENT: &str = "  ";

/// Typed fields, together with the map that they were read from. That keeps its comments, the order of its keys, and
/// the keys that the type does not know. A field that is empty and was not written stays unwritten.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Commented<T> {
    fields: T,
    /// Under a typed key it has only `true`, unless that was written blank.
    written: Option<Arc<Map<String, Value>>>,
    /// One more line above it, as an item of a list.
    remark: Option<Box<str>>,
}

impl<T> From<T> for Commented<T> {
    fn from(fields: T) -> Commented<T> {
        Commented { fields, written: None, remark: None }
    }
}

impl<T> Deref for Commented<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T> DerefMut for Commented<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.fields
    }
}

impl<T: Serialize> Commented<T> {
    /// The map as it is now, for `write`.
    pub fn to_value(&self) -> Value {
        let mut item = self.without_remark();
        if let Some(remark) = &self.remark {
            comment_on_item(&mut item, remark);
        }
        item
    }

    fn without_remark(&self) -> Value {
        let mut map = self.written.as_deref().cloned().unwrap_or_default();
        let Value::Object(fields) = json!(self.fields) else { unreachable!("the fields are those of a struct") };
        for (key, value) in fields {
            if !value.is_blank() || map.get(&key).is_some_and(|written| !written.is_blank()) {
                map.insert(key, value);
            }
        }
        map.into()
    }

    pub fn set_remark(&mut self, remark: Option<String>) {
        self.remark = remark.map(String::into_boxed_str);
    }
}

impl<T: Serialize + Default> Commented<T> {
    /// Writes these keys first, in this order.
    pub fn put_first(&mut self, keys: &[&str]) {
        let mut value = self.without_remark();
        put_first(&mut value, keys);
        let mut written = std::mem::take(map_in(&mut value));
        take_typed::<T>(&mut written);
        self.written = Some(Arc::new(written));
    }
}

/// Moves out the values that `T` has fields for, all of which its default has to write. A key with no value is unset.
fn take_typed<T: Serialize + Default>(written: &mut Map<String, Value>) -> Map<String, Value> {
    let fields = json!(T::default());
    let typed = written.iter_mut().filter(|(key, value)| fields.get(key).is_some() && !value.is_null());
    let taken = typed.map(|(key, value)| {
        (key.clone(), if value.is_blank() { value.clone() } else { std::mem::replace(value, true.into()) })
    });
    taken.collect()
}

impl<T: Serialize> Serialize for Commented<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_value().serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned + Serialize + Default> Deserialize<'de> for Commented<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Commented<T>, D::Error> {
        let mut written = Option::<Map<String, Value>>::deserialize(deserializer)?.unwrap_or_default();
        let fields = T::deserialize(Value::Object(take_typed::<T>(&mut written))).map_err(D::Error::custom)?;
        Ok(Commented { fields, written: Some(Arc::new(written)), remark: None })
    }
}

/// A line, and the key that a comment on it or above it belongs to.
struct Anchor {
    line: usize,
    map: String,
    key: String,
}

/// `document` is the only one in `text`. `keeps` is asked of each comment, less its `#`.
pub fn read(text: &str, document: &Document<'_>, keeps: impl Fn(&str) -> bool) -> Value {
    let mut anchors = Vec::new();
    let mut outside_scalars = text.as_bytes().to_vec();
    note_anchors(&Field::root(&document.root), &document.mark, &mut anchors);
    anchors.sort_by_key(|anchor| anchor.line);
    blank_scalars(&document.mark, &mut outside_scalars);
    let mut value = document.root.to_value();
    for (index, (line, blanked)) in text.split('\n').zip(outside_scalars.split(|byte| *byte == b'\n')).enumerate() {
        let Some(start) = blanked.iter().position(|byte| *byte == b'#') else { continue };
        let comment = line[start + 1..].trim_end();
        let anchor = anchors.get(anchors.partition_point(|anchor| anchor.line <= index));
        let (map, key) = anchor.map_or(("", ""), |anchor| (&anchor.map, &anchor.key));
        if let Some(map) = value.pointer_mut(map).filter(|_| keeps(comment)) {
            comments_of(map, key).push(comment.into());
        }
    }
    value
}

fn note_anchors(field: &Field<'_>, mark: &Mark, anchors: &mut Vec<Anchor>) {
    if mark.is_alias {
        return;
    }
    for (item, mark) in field.items().zip(&mark.children) {
        note_anchors(&item, mark, anchors);
    }
    for ((key, child), mark) in field.entries().zip(&mark.children) {
        let plain_items =
            child.node.items().iter().zip(&mark.children).filter(|(item, _)| matches!(item, Node::Text(_)));
        let lines = mark.key().into_iter().map(|key| key.line).chain(plain_items.map(|(_, item)| item.line()));
        anchors.extend(lines.map(|line| Anchor { line, map: field.pointer.clone(), key: key.into() }));
        note_anchors(&child, mark, anchors);
    }
}

/// A `#` inside a value starts no comment.
fn blank_scalars(mark: &Mark, text: &mut [u8]) {
    match mark.style {
        _ if mark.is_alias => {}
        Style::Block | Style::Flow => {
            for child in &mark.children {
                blank_scalars(child, text);
            }
        }
        _ => {
            for byte in text.get_mut(mark.bytes()).unwrap_or_default() {
                if *byte == b'#' {
                    *byte = b'_';
                }
            }
        }
    }
}

fn comments_of<'v>(map: &'v mut Value, key: &str) -> &'v mut Vec<Value> {
    list_in(map_in(map).entry(format!("#{key}")).or_insert(Value::Null))
}

/// Adds a line above this key, or with an empty key at the end of the map.
pub fn comment(map: &mut Value, key: &str, text: &str) {
    let comments = comments_of(map, key);
    // Most get no second one, and a list would grow to hold four.
    comments.reserve_exact(1);
    comments.push([" ", text].concat().into());
}

/// Adds a line above an item of a list.
pub fn comment_on_item(item: &mut Value, text: &str) {
    let first_key = keys(item).next().cloned().unwrap_or_default();
    comment(item, &first_key, text);
}

/// Those of a map, less the ones that hold comments.
pub fn keys(map: &Value) -> impl Iterator<Item = &String> {
    map.entries().map(|(key, _)| key).filter(|key| !key.starts_with('#'))
}

/// Those above the keys of this map, and at its end.
pub fn comments_in(map: &Value) -> impl Iterator<Item = &str> {
    map.entries().filter(|(key, _)| key.starts_with('#')).flat_map(|(_, lines)| lines.items()).map(Lenient::text)
}

/// Puts these keys first, in this order.
pub fn put_first(map: &mut Value, keys: &[&str]) {
    let mut entries = Vec::from_iter(std::mem::take(map_in(map)));
    entries.sort_by_key(|(key, _)| keys.iter().position(|first| first == key).unwrap_or(keys.len()));
    *map = Map::from_iter(entries).into();
}

/// `map` is the whole document.
pub fn write(map: &Value) -> String {
    let mut text = String::new();
    write_map(map, "", "", &mut text);
    text
}

/// `start` stands before the first key, and `indent` before the others.
fn write_map(map: &Value, start: &str, indent: &str, text: &mut String) {
    let mut before = start;
    for key in keys(map) {
        write_comments(&map[format!("#{key}")], before, text);
        text.extend([before, &rendered(&key.as_str().into(), Style::Block), ":"]);
        write_value(&map[key], &[indent, INDENT].concat(), text);
        before = indent;
    }
    write_comments(&map["#"], before, text);
}

/// What follows a key's colon.
fn write_value(value: &Value, indent: &str, text: &mut String) {
    match value {
        Value::Null => text.push('\n'),
        Value::Object(map) if !map.is_empty() => {
            text.push('\n');
            write_map(value, indent, indent, text);
        }
        Value::Array(items) if !items.is_empty() => {
            text.push('\n');
            for item in items {
                match item.as_object().filter(|map| !map.is_empty()) {
                    Some(_) => write_map(item, &[indent, "- "].concat(), &[indent, INDENT].concat(), text),
                    None => text.extend([indent, "- ", &rendered(item, Style::Block), "\n"]),
                }
            }
        }
        _ => text.extend([" ", &rendered(value, Style::Block), "\n"]),
    }
}

fn write_comments(comments: &Value, before: &str, text: &mut String) {
    for comment in comments.items() {
        text.extend([before.trim_end_matches("- "), "#", &printable(&comment.text().replace('\t', " ")), "\n"]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::document::yaml;

    fn read_all(text: &str) -> Value {
        read(text, &yaml::load(text).documents[0], |_| true)
    }

    #[test]
    fn comments_move_with_their_entries() {
        let text = "# top\r\nlist:\r\n- name: b # of b\r\n  tags: [\r\n    x, # of tags\r\n  ]\r\n#of a\r\n- {name: 'a # no'}\r\n# end\r\n";
        let mut value = read_all(text);
        list_in(&mut value["list"]).reverse();
        let expected = "# top\nlist:\n  #of a\n  - name: \"a # no\"\n  # of b\n  - name: b\n    # of tags\n    tags:\n      - x\n# end\n";
        assert_eq!(write(&value), expected);
        assert_eq!(write(&read_all(expected)), expected);
    }

    #[test]
    fn typed_fields_are_written_back_among_all_that_was_there() {
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default)]
        struct Fields {
            first: String,
            unset: String,
            empty: Vec<String>,
            added: String,
        }
        let text = "other: 1\n# of first\nfirst: a\nempty:\n";
        let mut read = Commented::<Fields>::deserialize(read_all(text)).unwrap();
        assert_eq!(write(&read.to_value()), text);
        read.first = "b".into();
        read.added = "c".into();
        assert_eq!(write(&read.to_value()), "other: 1\n# of first\nfirst: b\nempty:\nadded: c\n");
    }

    #[test]
    fn no_text_breaks_out_of_its_comment_or_value() {
        let mut value = serde_json::json!({"a": "1\nb: 2"});
        comment(&mut value, "a", "x\nc: 3\u{85}d: 4\u{2028}e: 5");
        assert_eq!(yaml::load(&write(&value)).documents[0].root.to_value(), serde_json::json!({"a": "1\nb: 2"}));
    }
}
