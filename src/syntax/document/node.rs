//! A JSON tree that borrows its strings, and reads a missing or mistyped field as empty.

use std::borrow::Cow;
use std::ops::Index;

use foldhash::HashMap;
use json_patch::jsonptr::Pointer;
use serde_json::{Number, Value};

use super::pointer::child_pointer;
use super::yaml_1_1;

/// A larger map gets an index, or a look-up for each of its keys would take quadratic time.
const MAX_SEARCHED_ENTRIES: usize = 48;

/// One value of a JSON or YAML document, with all that is below it. A file can have millions, so no variant is larger
/// than the text.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Node<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
    List(Box<[Node<'a>]>),
    Map(Map<'a>),
}

pub type MapEntry<'a> = (Cow<'a, str>, Node<'a>);

/// Entries in their order. Of two with one key, the last counts.
#[derive(Debug, Clone, PartialEq)]
pub enum Map<'a> {
    Searched(Box<[MapEntry<'a>]>),
    Indexed(Box<IndexedMap<'a>>),
}

/// The entries of a large map, and the position of each key.
#[derive(Debug, Clone, PartialEq)]
pub struct IndexedMap<'a> {
    entries: Box<[MapEntry<'a>]>,
    positions: HashMap<Cow<'a, str>, usize>,
}

pub static NULL: Node<'static> = Node::Null;

impl<'a> Node<'a> {
    pub fn map(entries: Vec<MapEntry<'a>>) -> Node<'a> {
        let entries = entries.into_boxed_slice();
        if entries.len() <= MAX_SEARCHED_ENTRIES {
            return Node::Map(Map::Searched(entries));
        }
        let positions = entries.iter().map(|(key, _)| key.clone()).zip(0..).collect();
        Node::Map(Map::Indexed(Box::new(IndexedMap { entries, positions })))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The string, or "" for anything else.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// The string, or a number as text: YAML reads `version: 1` as a number.
    pub fn scalar(&self) -> Cow<'_, str> {
        match self {
            Node::Number(number) => number.to_string().into(),
            other => other.text().into(),
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Node::Number(number) => number.as_i64(),
            _ => None,
        }
    }

    /// Includes the YAML 1.1 spellings, which kubectl turns into booleans.
    pub fn is_true(&self) -> bool {
        *self == Node::Bool(true) || yaml_1_1::boolean(self.text()) == Some(true)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Node::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Node::Map(_))
    }

    pub fn items(&self) -> &[Node<'a>] {
        match self {
            Node::List(items) => items,
            _ => &[],
        }
    }

    pub fn into_entries(self) -> Vec<MapEntry<'a>> {
        match self {
            Node::Map(Map::Searched(entries)) => entries.into(),
            Node::Map(Map::Indexed(map)) => map.entries.into(),
            _ => Vec::new(),
        }
    }

    pub fn entries(&self) -> &[MapEntry<'a>] {
        match self {
            Node::Map(Map::Searched(entries)) => entries,
            Node::Map(Map::Indexed(map)) => &map.entries,
            _ => &[],
        }
    }

    pub fn is_deeper_than(&self, levels: usize) -> bool {
        let is_too_deep = |child: &Node<'_>| levels == 0 || child.is_deeper_than(levels - 1);
        self.items().iter().any(is_too_deep) || self.entries().iter().any(|(_, child)| is_too_deep(child))
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Node::as_str)
    }

    /// The position and value of the child that one pointer segment names.
    pub fn child(&self, segment: &str) -> Option<(usize, &Node<'a>)> {
        match self {
            Node::Map(Map::Searched(entries)) => {
                let index = entries.iter().rposition(|(key, _)| key == segment)?;
                Some((index, &entries[index].1))
            }
            Node::Map(Map::Indexed(map)) => {
                let index = *map.positions.get(segment)?;
                Some((index, &map.entries[index].1))
            }
            Node::List(items) => {
                let index = segment.parse().ok()?;
                Some((index, items.get(index)?))
            }
            _ => None,
        }
    }

    /// The value at a JSON pointer; null if there is none, or if the text is no pointer.
    pub fn at(&self, pointer: &str) -> &Node<'a> {
        let Ok(pointer) = Pointer::parse(pointer) else { return &NULL };
        pointer.tokens().fold(self, |node, token| &node[&token.decoded()])
    }

    pub fn to_value(&self) -> Value {
        match self {
            Node::Null => Value::Null,
            Node::Bool(flag) => Value::Bool(*flag),
            Node::Number(number) => Value::Number(number.clone()),
            Node::Text(text) => Value::String(text.to_string()),
            Node::List(items) => items.iter().map(Node::to_value).collect(),
            Node::Map(_) => {
                Value::Object(self.entries().iter().map(|(key, node)| (key.to_string(), node.to_value())).collect())
            }
        }
    }
}

impl<'a> Index<&str> for Node<'a> {
    type Output = Node<'a>;

    fn index(&self, key: &str) -> &Node<'a> {
        self.child(key).map_or(&NULL, |(_, node)| node)
    }
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Node::Null,
            Value::Bool(flag) => Node::Bool(*flag),
            Value::Number(number) => Node::Number(number.clone()),
            Value::String(text) => Node::Text(text.into()),
            Value::Array(items) => Node::List(items.iter().map(Node::from).collect()),
            Value::Object(map) => Node::map(map.iter().map(|(key, value)| (key.into(), value.into())).collect()),
        }
    }
}

/// A node together with its JSON pointer.
#[derive(Debug, Clone)]
pub struct Field<'a> {
    pub node: &'a Node<'a>,
    pub pointer: String,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node<'a>) -> Self {
        Field { node, pointer: String::new() }
    }

    pub fn get(&self, key: &str) -> Field<'a> {
        Field { node: &self.node[key], pointer: child_pointer(&self.pointer, key) }
    }

    pub fn at(&self, pointer: &str) -> Field<'a> {
        Field { node: self.node.at(pointer), pointer: [&self.pointer, pointer].concat() }
    }

    pub fn text(&self) -> &'a str {
        self.node.text()
    }

    pub fn items(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let parent = self.pointer.clone();
        let items = self.node.items().iter().enumerate();
        items.map(move |(index, node)| Field { node, pointer: format!("{parent}/{index}") })
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> + use<'a> {
        let parent = self.pointer.clone();
        let entries = self.node.entries().iter();
        entries.map(move |(key, node)| (key.as_ref(), Field { node, pointer: child_pointer(&parent, key) }))
    }
}
