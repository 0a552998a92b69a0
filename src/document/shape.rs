//! Parses only the named parts of a JSON document. Skipping is several times cheaper than building.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Number;
use serde_json::value::RawValue;

use super::Node;
use super::scan::scan;

/// The fields to keep. A list has the shape of its items.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    All,
    /// Left as JSON text, which is enough to compare it.
    Raw,
    Only(&'static [(&'static str, Shape)]),
}

impl Shape {
    pub fn parse(self, json: &[u8]) -> serde_json::Result<Node<'_>> {
        scan(json, self, usize::MAX).map_or_else(|| self.parse_strictly(json), Ok)
    }

    pub fn parse_strictly(self, json: &[u8]) -> serde_json::Result<Node<'_>> {
        self.read(serde_json::Deserializer::from_slice(json))
    }

    pub fn parse_stream(self, json: impl std::io::Read) -> serde_json::Result<Node<'static>> {
        self.read(serde_json::Deserializer::from_reader(json))
    }

    fn read<'de, R: serde_json::de::Read<'de>>(
        self,
        mut json: serde_json::Deserializer<R>,
    ) -> serde_json::Result<Node<'de>> {
        let node = self.deserialize(&mut json)?;
        json.end()?;
        Ok(node)
    }

    pub(super) fn of(self, key: &str) -> Option<Shape> {
        match self {
            Shape::All | Shape::Raw => Some(Shape::All),
            Shape::Only(fields) => fields.iter().find(|(name, _)| *name == key).map(|(_, shape)| *shape),
        }
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> DeserializeSeed<'de> for Shape {
    type Value = Node<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node<'de>, D::Error> {
        match self {
            Shape::Raw => Ok(Node::Text(<&RawValue>::deserialize(deserializer)?.get().into())),
            _ => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Shape {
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
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node<'de>, A::Error> {
        let mut entries = Vec::new();
        while let Some(Key(key)) = map.next_key()? {
            match self.of(&key) {
                Some(shape) => entries.push((key, map.next_value_seed(shape)?)),
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Node::Map(entries))
    }
}
