//! Parses only the named parts of a JSON document. Skipping is several times cheaper than building.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Number;
use serde_json::value::RawValue;

use super::node::Node;

/// Below serde_json's own limit, which would fail a whole list for one object.
const MAX_DEPTH: usize = 120;

/// The fields to keep. A list has the shape of its items. Cloning one is cheap.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    All,
    /// Left as JSON text, which is enough to compare it.
    Raw,
    Only(Arc<[(String, Shape)]>),
}

/// A tree, as far as it was kept.
#[derive(Debug)]
pub struct Bounded<'a> {
    pub node: Node<'a>,
    /// It had too many values or levels. Lists and maps of any keys then lack their last ones, but named fields are all there.
    pub is_cut: bool,
}

impl Shape {
    /// Keeps these keys, each with its shape.
    pub fn only<'k>(fields: impl IntoIterator<Item = (&'k str, Shape)>) -> Shape {
        Shape::Only(fields.into_iter().map(|(key, shape)| (key.to_owned(), shape)).collect())
    }

    /// Keeps these keys, and all that is below them.
    pub fn keys<'k>(keys: impl IntoIterator<Item = &'k str>) -> Shape {
        Shape::only(keys.into_iter().map(|key| (key, Shape::All)))
    }

    /// This shape, widened to keep the value at the end of `keys` as `inner` says.
    pub fn with(&self, keys: &[&str], inner: Shape) -> Shape {
        let Shape::Only(fields) = self else { return Shape::All };
        let Some((key, rest)) = keys.split_first() else { return inner };
        let nothing = Shape::only([]);
        let widened = self.below(key).unwrap_or(&nothing).with(rest, inner);
        let others = fields.iter().filter(|(name, _)| name != key).cloned();
        Shape::Only(others.chain([((*key).to_owned(), widened)]).collect())
    }

    /// What a reader with this shape would have kept of a tree. A raw part is kept whole.
    pub fn applied_to<'a>(&self, node: &Node<'a>) -> Node<'a> {
        match (self, node) {
            (Shape::Only(_), Node::List(items)) => Node::List(items.iter().map(|item| self.applied_to(item)).collect()),
            (Shape::Only(_), Node::Map(_)) => {
                let entries = node.entries().iter();
                let kept = entries.filter_map(|(key, child)| Some((key.clone(), self.below(key)?.applied_to(child))));
                Node::map(kept.collect())
            }
            _ => node.clone(),
        }
    }

    pub fn parse<'j>(&self, json: &'j [u8], max_values: usize) -> serde_json::Result<Bounded<'j>> {
        let mut json = serde_json::Deserializer::from_slice(json);
        let bounded = BoundedShape { shape: self, max_values }.deserialize(&mut json)?;
        json.end()?;
        Ok(bounded)
    }

    /// Reads a map that holds a list of `items`. Each of those has this shape, and is visited as soon as it is read.
    /// Returns the map's `metadata`.
    pub fn parse_items(
        &self,
        json: impl std::io::Read,
        max_values: usize,
        visit: &mut dyn FnMut(Bounded<'static>),
    ) -> serde_json::Result<Node<'static>> {
        let mut json = serde_json::Deserializer::from_reader(json);
        let metadata = json.deserialize_map(Items { each: BoundedShape { shape: self, max_values }, visit })?;
        json.end()?;
        Ok(metadata)
    }

    /// The shape of the value under this key; `None` if it is not kept.
    pub(super) fn below(&self, key: &str) -> Option<&Shape> {
        match self {
            Shape::All | Shape::Raw => Some(&Shape::All),
            Shape::Only(fields) => fields.iter().find(|(name, _)| name == key).map(|(_, shape)| shape),
        }
    }
}

#[derive(serde::Deserialize)]
struct BorrowedKey<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Clone, Copy)]
struct BoundedShape<'s> {
    shape: &'s Shape,
    max_values: usize,
}

impl<'de> DeserializeSeed<'de> for BoundedShape<'_> {
    type Value = Bounded<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Bounded<'de>, D::Error> {
        let values_left = Cell::new(self.max_values);
        let node = ShapeReader { shape: self.shape, depth: 0, values_left: &values_left }.deserialize(deserializer)?;
        Ok(Bounded { node, is_cut: values_left.get() == 0 })
    }
}

/// Reads the map around `items`, and then that list.
struct Items<'v, 'de> {
    each: BoundedShape<'v>,
    visit: &'v mut dyn FnMut(Bounded<'de>),
}

impl<'de> DeserializeSeed<'de> for Items<'_, 'de> {
    type Value = Node<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Items<'_, 'de> {
    type Value = Node<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of objects")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node<'de>, A::Error> {
        let mut metadata = Node::Null;
        while let Some(BorrowedKey(key)) = map.next_key()? {
            match &*key {
                "items" => drop(map.next_value_seed(Items { each: self.each, visit: &mut *self.visit })?),
                "metadata" => metadata = map.next_value_seed(BoundedShape { shape: &Shape::All, ..self.each })?.node,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(metadata)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node<'de>, A::Error> {
        while let Some(item) = list.next_element_seed(self.each)? {
            (self.visit)(item);
        }
        Ok(Node::Null)
    }

    /// Go writes an empty list as null.
    fn visit_unit<E>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }
}

#[derive(Clone, Copy)]
struct ShapeReader<'r> {
    shape: &'r Shape,
    depth: usize,
    values_left: &'r Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for ShapeReader<'_> {
    type Value = Node<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node<'de>, D::Error> {
        self.values_left.set(self.values_left.get().saturating_sub(1));
        match self.shape {
            Shape::Raw => Ok(Node::Text(<&RawValue>::deserialize(deserializer)?.get().into())),
            _ if self.depth > MAX_DEPTH => {
                self.values_left.set(0);
                IgnoredAny::deserialize(deserializer).map(|_| Node::Null)
            }
            _ => deserializer.deserialize_any(ShapeReader { depth: self.depth + 1, ..self }),
        }
    }
}

impl<'de> Visitor<'de> for ShapeReader<'_> {
    type Value = Node<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node<'de>, E> {
        Ok(Node::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node<'de>, E> {
        Ok(Node::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node<'de>, E> {
        Ok(Node::Number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node<'de>, E> {
        Ok(Number::from_f64(number).map_or(Node::Null, Node::Number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Node<'de>, E> {
        Ok(Node::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node<'de>, E> {
        Ok(Node::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node<'de>, A::Error> {
        let mut items = Vec::new();
        while self.values_left.get() > 0 {
            let Some(item) = list.next_element_seed(self)? else { return Ok(Node::List(items.into())) };
            items.push(item);
        }
        IgnoredAny.visit_seq(list)?;
        Ok(Node::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node<'de>, A::Error> {
        let mut entries = Vec::new();
        while let Some(BorrowedKey(key)) = map.next_key()? {
            let named_fields = if let Shape::Only(fields) = self.shape { fields.len() } else { 0 };
            let has_room = self.values_left.get() > 0 || entries.len() < named_fields;
            match self.shape.below(&key).filter(|_| has_room) {
                Some(shape) => entries.push((key, map.next_value_seed(ShapeReader { shape, ..self })?)),
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Node::map(entries))
    }
}
