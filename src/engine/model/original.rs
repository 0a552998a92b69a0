//! The `mirrorgate.io/original` annotation, format version 1: `{"<field>": {"from": "...", "to": "..."}}`.
//!
//! Argo CD reads it too, through `src/cluster/argocd/drift.jq`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::object::annotation;
use crate::syntax::document::{Edit, Field, Node, child_pointer, pointer_segments};

pub const ORIGINAL: &str = "mirrorgate.io/original";
/// The API server's limit on all of an object's annotations, keys included.
pub const MAX_ANNOTATION_BYTES: usize = 256 * 1024;
/// Between the entries that were appended to an AppProject's `sourceRepos` for one source.
pub const FORM_SEPARATOR: &str = ", ";
const USUAL_BYTES: usize = 1024;
/// For reading the annotation and writing it again.
const COST_OF_BYTE: usize = 16;

/// One rewrite, as the annotation records it. `from` has its credentials masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedRewrite<'a> {
    pub from: Cow<'a, str>,
    pub to: Cow<'a, str>,
    /// If the field held no value. `from` is then the default that was rewritten, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<Unset>,
    /// For a value inside a string of YAML.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Box<InText>>,
    /// The values that were rewritten along with it, by `companion_key`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub with: Companions<'a>,
}

/// How a field was sent without a value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unset {
    Absent,
    Empty,
}

/// Where a rewritten value stands in a string of YAML, so that the string can be put back to the letter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InText {
    /// In characters, since jq counts those.
    pub at: usize,
    /// The two values as they are written, if quotes or escapes make that differ from the values themselves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

pub type Companions<'a> = BTreeMap<String, RecordedRewrite<'a>>;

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

/// For the field of a value inside a string of YAML: the pointer of that string.
pub fn text_around(field: &str) -> Option<&str> {
    const VALUES: &str = "/helm/values";
    field.split_once('#').map(|(outer, _)| outer).filter(|outer| outer.ends_with(VALUES))
}

/// The field of an Application's chart, which has an entry of its own beside that of its repository.
pub fn chart_beside(field: &str) -> Option<String> {
    field.strip_suffix("/repoURL").map(|source| format!("{source}/chart"))
}

/// What is the same of a field wherever its item stands in a list.
pub fn without_indexes(field: &str) -> String {
    field.split('/').filter(|segment| segment.parse::<usize>().is_err()).flat_map(|segment| [segment, "/"]).collect()
}

impl<'a> RecordedRewrite<'a> {
    pub fn new(from: impl Into<Cow<'a, str>>, to: impl Into<Cow<'a, str>>) -> RecordedRewrite<'a> {
        RecordedRewrite { from: from.into(), to: to.into(), was: None, text: None, with: Companions::new() }
    }

    /// A value that is moved a second time keeps its first original.
    pub fn after(mut self, earlier: RecordedRewrite<'a>) -> RecordedRewrite<'a> {
        if earlier.to != self.from {
            return self;
        }
        for (key, first) in earlier.with {
            let companion = match self.with.remove(&key) {
                Some(second) => second.after(first),
                None => first,
            };
            self.with.insert(key, companion);
        }
        // How the first original was written is not known any more.
        let text = self.text.filter(|text| text.from.is_none());
        RecordedRewrite { from: earlier.from, was: earlier.was, text, ..self }
    }
}

impl Unset {
    /// `None` if the field has a value.
    pub fn of(sent: &Node<'_>) -> Option<Unset> {
        match sent {
            Node::Null => Some(Unset::Absent),
            Node::Text(text) if text.is_empty() => Some(Unset::Empty),
            _ => None,
        }
    }
}

/// The annotation of one object, and what is being added to it.
#[derive(Debug, Default, PartialEq)]
pub struct Originals<'a> {
    stored: BTreeMap<Cow<'a, str>, RecordedRewrite<'a>>,
    /// Sorted once at the end, which for a large Pod is cheaper than inserting each.
    added: Vec<(Cow<'a, str>, RecordedRewrite<'a>)>,
}

impl<'a> FromIterator<(String, RecordedRewrite<'a>)> for Originals<'a> {
    fn from_iter<I: IntoIterator<Item = (String, RecordedRewrite<'a>)>>(entries: I) -> Self {
        let stored = entries.into_iter().map(|(field, change)| (field.into(), change)).collect();
        Originals { stored, added: Vec::new() }
    }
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

    pub fn is_empty(&self) -> bool {
        self.stored.is_empty() && self.added.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &RecordedRewrite<'a>)> {
        self.stored.iter().map(|(field, change)| (&**field, change))
    }

    pub fn get(&self, field: &str) -> Option<&RecordedRewrite<'a>> {
        self.stored.get(field)
    }

    pub fn record(&mut self, field: Cow<'a, str>, change: RecordedRewrite<'a>) {
        let change = match self.stored.remove(&field) {
            Some(earlier) => change.after(earlier),
            None => change,
        };
        self.added.push((field, change));
    }

    pub fn forget(&mut self, field: &str) {
        self.stored.remove(field);
    }

    /// The edit that makes these the object's annotation, if it needs one.
    pub fn into_edit(self, object: &Field<'_>) -> Option<Edit> {
        if !self.is_empty() {
            return annotating(object, self.into_json());
        }
        let recorded = object.at("/metadata/annotations").get(ORIGINAL);
        (!recorded.node.is_null()).then(|| Edit::remove(recorded.pointer))
    }

    /// The annotation's value.
    fn into_json(self) -> String {
        let mut json = Vec::with_capacity(USUAL_BYTES);
        // Writing plain structs to memory cannot fail.
        let _ = serde_json::to_writer(&mut json, &BTreeMap::from_iter(self.stored.into_iter().chain(self.added)));
        String::from_utf8(json).unwrap_or_default()
    }
}

/// Admission comes before the API server has refused one that is too long.
fn json_in<'n>(object: &'n Node<'_>) -> Option<&'n str> {
    annotation(object, ORIGINAL).filter(|json| json.len() <= MAX_ANNOTATION_BYTES)
}

/// The edit that gives an object this annotation. `None` if it has it already, or would grow past the limit.
fn annotating(object: &Field<'_>, json: String) -> Option<Edit> {
    let annotations = object.at("/metadata/annotations");
    let others = annotations.node.entries().iter().filter(|(key, _)| key != ORIGINAL);
    let size = others.map(|(key, value)| key.len() + value.text().len()).sum::<usize>() + ORIGINAL.len() + json.len();
    if !object.node["metadata"].is_map() || annotations.node[ORIGINAL].text() == json || size > MAX_ANNOTATION_BYTES {
        return None;
    }
    Edit::set_keys(&annotations, vec![(ORIGINAL, json)]).pop()
}
