//! A document that has been read, with the place and style in which each of its nodes was written.

use std::num::NonZeroU32;
use std::ops::Range;

use json_patch::jsonptr::Pointer;
use serde_json::Value;

use crate::syntax::document::node::Node;
use crate::syntax::document::yaml_1_1;

/// How a value was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    BlockScalar,
    Block,
    Flow,
}

/// Where a node was written. A file has one for each value, so it is kept small: no text is as long as 4 GiB.
#[derive(Debug, Clone)]
pub struct Mark {
    line: u32,
    bytes: Range<u32>,
    key: Option<(NonZeroU32, u32)>,
    pub style: Style,
    /// The bytes are those of the anchor, elsewhere.
    pub is_alias: bool,
    /// For a map's value: a later merge key sets it too, and programs disagree on which wins.
    pub is_disputed: bool,
    /// By quotes, a block or `!!str`.
    pub is_marked_as_text: bool,
    /// They parallel the node's items or entries.
    pub children: Box<[Mark]>,
}

impl Mark {
    pub(super) fn plain(line: usize, bytes: Range<usize>) -> Mark {
        Mark {
            line: line as u32,
            bytes: bytes.start as u32..bytes.end as u32,
            key: None,
            style: Style::Plain,
            is_alias: false,
            is_disputed: false,
            is_marked_as_text: false,
            children: Box::default(),
        }
    }

    pub(super) fn into_alias(self, line: usize) -> Mark {
        Mark { line: line as u32, is_alias: true, ..self }
    }

    pub(super) fn set_key(&mut self, key: &Mark) {
        self.key = NonZeroU32::new(key.line).map(|line| (line, key.bytes.start));
    }

    pub fn line(&self) -> usize {
        self.line as usize
    }

    /// A scalar's bytes; for a collection, its first token.
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.start as usize..self.bytes.end as usize
    }

    /// For a map's value: where its key starts.
    pub fn key(&self) -> Option<KeyMark> {
        self.key.map(|(line, offset)| KeyMark { line: line.get() as usize, offset: offset as usize })
    }

    pub fn holds_dispute(&self) -> bool {
        self.is_disputed || self.children.iter().any(Mark::holds_dispute)
    }
}

/// Where a key starts.
#[derive(Debug, Clone, Copy)]
pub struct KeyMark {
    pub line: usize,
    pub offset: usize,
}

/// One document of a file: its values, and where each was written.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    pub root: Node<'a>,
    pub mark: Mark,
}

impl<'a> Document<'a> {
    /// The deepest node that exists along the pointer, and whether that is the whole way.
    pub fn locate(&self, pointer: &str) -> (&Node<'a>, &Mark, bool) {
        let mut node = &self.root;
        let mut mark = &self.mark;
        let Ok(pointer) = Pointer::parse(pointer) else { return (node, mark, false) };
        for token in pointer.tokens() {
            let Some((index, child)) = node.child(&token.decoded()) else { return (node, mark, false) };
            (node, mark) = (child, &mark.children[index]);
        }
        (node, mark, true)
    }

    /// Whether the value at the pointer, or one on the way there, is disputed.
    pub fn is_disputed(&self, pointer: &str) -> bool {
        let tokens = Pointer::parse(pointer).into_iter().flat_map(Pointer::tokens);
        let mut on_the_way = tokens.scan((&self.root, &self.mark), |(node, mark), token| {
            let (index, child) = node.child(&token.decoded())?;
            (*node, *mark) = (child, &mark.children[index]);
            Some(mark.is_disputed)
        });
        on_the_way.any(|is_disputed| is_disputed)
    }

    pub fn line_of(&self, pointer: &str) -> usize {
        let (_, mark, _) = self.locate(pointer);
        mark.key().map_or(mark.line(), |key| key.line)
    }

    /// The value at the pointer as Go's programs read it, for which a bare `no` is false, and `0.0` is zero. As strings,
    /// they would turn a chart's switch on.
    pub fn value_at(&self, pointer: &str) -> Value {
        value_in_yaml_1_1(self.root.at(pointer), self.locate(pointer).1)
    }
}

fn value_in_yaml_1_1(node: &Node<'_>, mark: &Mark) -> Value {
    let child = |index: usize, node: &Node<'_>| match mark.children.get(index) {
        Some(mark) => value_in_yaml_1_1(node, mark),
        None => node.to_value(),
    };
    match node {
        Node::Text(word) if !mark.is_marked_as_text => {
            let typed = yaml_1_1::boolean(word).map(Value::Bool).or_else(|| yaml_1_1::number(word).map(Value::Number));
            typed.unwrap_or_else(|| node.to_value())
        }
        Node::List(items) => items.iter().enumerate().map(|(index, item)| child(index, item)).collect(),
        Node::Map(_) => {
            let entries = node.entries().iter().enumerate();
            Value::Object(entries.map(|(index, (key, value))| (key.to_string(), child(index, value))).collect())
        }
        other => other.to_value(),
    }
}
