//! A quick reader for a `Shape`. Most of a review is skipped, which serde_json does a byte at a time.
//!
//! A skipped map or list is checked only for closed strings and balanced brackets. On anything else that is
//! not plain JSON this gives up, and serde_json names the cause.

use std::borrow::Cow;

use super::lengths::{collection_length, escaped_run, plain_length};
use super::node::{MapEntry, Node};
use super::shape::Shape;

/// Below serde_json's own limit.
const MAX_DEPTH: usize = 100;
const USUAL_OPEN_VALUES: usize = 32;

/// Also gives up once it has kept `max_values`.
pub fn scan<'j>(json: &'j [u8], shape: &Shape, max_values: usize) -> Option<Node<'j>> {
    let mut scanner = Scanner {
        text: simdutf8::basic::from_utf8(json).ok()?,
        at: 0,
        values_left: max_values,
        open_entries: Vec::with_capacity(USUAL_OPEN_VALUES),
        open_items: Vec::with_capacity(USUAL_OPEN_VALUES),
    };
    let node = scanner.value(shape, 0)?;
    scanner.peek().is_none().then_some(node)
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    values_left: usize,
    /// Those of the maps that are being read, the innermost last. So a map is allocated once, at its size.
    open_entries: Vec<MapEntry<'a>>,
    /// The same for lists.
    open_items: Vec<Node<'a>>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn value(&mut self, shape: &Shape, depth: usize) -> Option<Node<'a>> {
        self.values_left = self.values_left.checked_sub(1)?;
        let first = self.peek().filter(|_| depth < MAX_DEPTH)?;
        match (shape, first) {
            (Shape::Raw, _) => self.skip().map(|raw| Node::Text(raw.into())),
            (_, b'"') => self.string().map(Node::Text),
            (_, b'{') => {
                let start = self.open_entries.len();
                self.members(b'}', |scanner| {
                    let key = scanner.string().filter(|_| scanner.eat(b':'))?;
                    let Some(shape) = shape.below(&key) else { return scanner.skip().map(drop) };
                    scanner.value(shape, depth + 1).map(|value| scanner.open_entries.push((key, value)))
                })?;
                Some(Node::map(self.open_entries.drain(start..).collect()))
            }
            (_, b'[') => {
                let start = self.open_items.len();
                self.members(b']', |scanner| {
                    scanner.value(shape, depth + 1).map(|item| scanner.open_items.push(item))
                })?;
                Some(Node::List(self.open_items.drain(start..).collect()))
            }
            _ => self.literal(),
        }
    }

    fn members(&mut self, close: u8, mut member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        if self.eat(close) {
            return Some(());
        }
        loop {
            member(self)?;
            if !self.eat(b',') {
                return self.eat(close).then_some(());
            }
        }
    }

    fn literal(&mut self) -> Option<Node<'a>> {
        let length =
            self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let word = self.text.get(self.at..self.at + length)?;
        self.at += length;
        match word {
            "null" => Some(Node::Null),
            "true" | "false" => Some(Node::Bool(word == "true")),
            number => number.parse().ok().map(Node::Number),
        }
    }

    #[inline(always)]
    fn string(&mut self) -> Option<Cow<'a, str>> {
        self.eat(b'"').then_some(())?;
        let start = self.at;
        let has_escape = self.pass_string()?;
        if has_escape {
            serde_json::from_str(self.text.get(start - 1..self.at)?).ok().map(Cow::Owned)
        } else {
            self.text.get(start..self.at - 1).map(Cow::Borrowed)
        }
    }

    /// Moves from after a string's opening quote to after its closing one. Returns whether it holds an escape.
    #[inline(always)]
    fn pass_string(&mut self) -> Option<bool> {
        let mut has_escape = false;
        loop {
            self.at += plain_length(self.rest());
            match self.rest().first()? {
                b'"' => break,
                b'\\' => (self.at, has_escape) = (self.at + escaped_run(self.rest()), true),
                _ => return None,
            }
        }
        self.at += 1;
        Some(has_escape)
    }

    /// Returns the text of the value.
    fn skip(&mut self) -> Option<&'a str> {
        let first = self.peek()?;
        let start = self.at;
        match first {
            b'"' => {
                self.at += 1;
                self.pass_string()?;
            }
            b'{' | b'[' => self.at += collection_length(self.rest())?,
            _ => drop(self.literal()?),
        }
        self.text.get(start..self.at)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn it_reads_what_serde_json_reads_and_no_cut_off_text() {
        let shape = Shape::only([("a", Shape::only([("b", Shape::All), ("", Shape::Raw)])), ("z", Shape::All)]);
        let text = r#"([\\"]{0,5}[\]\[{}é\n ab]){0,30}"#.prop_map(Value::from);
        let leaf =
            prop_oneof![4 => text, 1 => any::<i64>().prop_map(Value::from), 1 => Just(json!([null, true, -1.5e-9]))];
        let value = leaf.prop_recursive(5, 60, 6, |inner| {
            let entries = prop::collection::vec((r#"[ab"]?"#, inner.clone()), 0..6);
            prop_oneof![prop::collection::vec(inner, 0..6).prop_map(Value::from), entries.prop_map(Value::from_iter)]
        });
        let config =
            Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let agrees = |(value, cut): (Value, prop::sample::Index)| {
            let whole = json!({"skipped": value, "a": value, "z": "end"});
            for text in [format!("{whole}"), format!("{whole:#}")] {
                prop_assert_eq!(
                    scan(text.as_bytes(), &shape, usize::MAX),
                    Some(shape.parse(text.as_bytes(), usize::MAX).unwrap().node)
                );
                prop_assert_eq!(scan(&text.as_bytes()[..cut.index(text.len())], &shape, usize::MAX), None);
            }
            Ok(())
        };
        TestRunner::new(config).run(&(value, any::<prop::sample::Index>()), agrees).unwrap();
    }
}
