//! Reads YAML and JSON into nodes, and remembers where each one was written.

mod entries;
mod marks;
mod stack;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use serde::de::IgnoredAny;
use serde_saphyr::granit_parser::{Event, Options, Parser, ScalarStyle, ScanError, Span, StrInput, StructureStyle};

use entries::{EntryStack, MergedEntries, OpenMap};
pub use marks::{Document, Mark, Style};
use stack::ChildStack;

use super::budget::Budget;
use super::node::Node;
use super::template;
use super::yaml_1_1;

const MAX_DEPTH: usize = 200;
/// Values that anchors and aliases may copy in one file, plus one for every four bytes of it.
const ALIAS_ALLOWANCE: usize = 200_000;
/// The values of a file that are held at once. Each takes some 100 bytes.
const MAX_VALUES: usize = 10_000_000;
/// YAML's own limit, which Helm applies to JSON too.
const MAX_YAML_KEY_BYTES: usize = 1024;
/// JSON has no limit, but the parser holds this much text as tokens.
const MAX_JSON_KEY_BYTES: usize = 32 * 1024;
/// Setting a parser up takes as long as reading this many values.
pub const VALUES_FOR_PARSER: usize = 4;
/// One mistake can stand in every document of a stream.
pub const MAX_WARNINGS: usize = 1000;

/// What is wrong with a file, and on which line.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub line: usize,
    pub cause: String,
    /// Empty if the cause says it.
    pub remedy: String,
}

impl Problem {
    pub fn new(line: usize, cause: impl Into<String>) -> Problem {
        Problem { line, cause: cause.into(), remedy: String::new() }
    }

    pub fn with_remedy(self, remedy: &str) -> Problem {
        Problem { remedy: remedy.into(), ..self }
    }

    /// The cause, and then the remedy.
    pub fn text(&self) -> String {
        if self.remedy.is_empty() { self.cause.clone() } else { format!("{}; {}", self.cause, self.remedy) }
    }

    pub fn in_file(&self, name: &str) -> String {
        format!("{name}:{}: {}", self.line, self.text())
    }
}

/// The documents up to the first error. Empty ones are left out.
#[derive(Debug, Default)]
pub struct Loaded<'a> {
    pub documents: Vec<Document<'a>>,
    pub warnings: Vec<Problem>,
    pub error: Option<Problem>,
}

pub fn load(text: &str) -> Loaded<'_> {
    Stream::new(text).load(&mut Budget::of_values(MAX_VALUES))
}

/// For Helm values. Pays for each value, and again for each copy that an alias makes. Running out is an error like any
/// other.
pub fn load_within<'a>(text: &'a str, budget: &mut Budget) -> Loaded<'a> {
    Stream::with_json_keys_up_to(MAX_YAML_KEY_BYTES, text).load(budget)
}

/// Splits JSON objects that follow one another, as jq prints them. YAML has no such form.
fn json_stream(text: &str) -> Option<Vec<Range<usize>>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut parts: Vec<Range<usize>> = Vec::new();
    while let Some(value) = values.next() {
        value.ok()?;
        parts.push(parts.last().map_or(0, |last| last.end)..values.byte_offset());
    }
    Some(parts)
}

fn explained(mut problem: Problem, text: &str) -> Problem {
    if !template::has_braces_near(text, problem.line) {
        return problem;
    }
    if template::has_braces_as_structure(text) {
        problem.cause = "this holds a template placeholder".into();
        problem.remedy = "render the template first, or write the real value".into();
    } else {
        problem.remedy += ", or if this holds a template placeholder, render the template first";
    }
    problem
}

/// The documents of a text, one at a time, up to the first error. Empty ones are left out.
pub struct Stream<'a> {
    pub warnings: Vec<Problem>,
    pub error: Option<Problem>,
    text: &'a str,
    /// The bytes that `events` reads, and those that come after.
    part: Range<usize>,
    later_parts: std::vec::IntoIter<Range<usize>>,
    events: Box<Parser<'a, StrInput<'a>>>,
    max_key_bytes: usize,
    lines_before: usize,
    open_items: ChildStack<Node<'a>>,
    open_entries: EntryStack<'a>,
    anchors: HashMap<usize, Document<'a>>,
    alias_allowance: usize,
    budget: Budget,
    does_late_merge_win: bool,
}

impl<'a> Iterator for Stream<'a> {
    type Item = Document<'a>;

    /// The limit on values holds for each document, since the caller need not keep the earlier ones.
    fn next(&mut self) -> Option<Document<'a>> {
        self.budget = Budget::of_values(MAX_VALUES);
        self.next_document()
    }
}

/// Boxed, since it is large and a stream is moved often.
fn parser(text: &str, max_key_bytes: usize) -> Box<Parser<'_, StrInput<'_>>> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.block_scalar_eof_without_line_feed = true;
    options.simple_key_max_lookahead = max_key_bytes;
    Box::new(Parser::new_from_str_with_options(text, options))
}

impl<'a> Stream<'a> {
    pub fn new(text: &'a str) -> Stream<'a> {
        Stream::with_json_keys_up_to(MAX_JSON_KEY_BYTES, text)
    }

    /// Gives each disputed key the value that kubectl and Helm read.
    pub fn as_kubectl(text: &'a str) -> Stream<'a> {
        Stream { does_late_merge_win: true, ..Stream::new(text) }
    }

    fn with_json_keys_up_to(max_json_key_bytes: usize, text: &'a str) -> Stream<'a> {
        let mut later_parts = json_stream(text).unwrap_or_default().into_iter();
        let max_key_bytes = if later_parts.len() > 0 { max_json_key_bytes } else { MAX_YAML_KEY_BYTES };
        let part = later_parts.next().unwrap_or(0..text.len());
        Stream {
            warnings: Vec::new(),
            error: None,
            text,
            events: parser(&text[part.clone()], max_key_bytes),
            max_key_bytes,
            part,
            later_parts,
            lines_before: 0,
            open_items: ChildStack::default(),
            open_entries: EntryStack::default(),
            anchors: HashMap::new(),
            alias_allowance: ALIAS_ALLOWANCE + text.len() / 4,
            budget: Budget::of_values(MAX_VALUES),
            does_late_merge_win: false,
        }
    }

    fn load(mut self, budget: &mut Budget) -> Loaded<'a> {
        self.budget = *budget;
        let documents = std::iter::from_fn(|| self.next_document()).collect();
        *budget = self.budget;
        Loaded { documents, warnings: self.warnings, error: self.error }
    }

    fn next_document(&mut self) -> Option<Document<'a>> {
        if self.error.is_some() {
            return None;
        }
        self.document().unwrap_or_else(|problem| {
            self.error = Some(explained(problem, self.text));
            None
        })
    }

    fn document(&mut self) -> Result<Option<Document<'a>>, Problem> {
        loop {
            match self.events.next_event().transpose().map_err(|error| self.invalid(&error))? {
                None | Some((Event::StreamEnd, _)) => {
                    let Some(part) = self.later_parts.next() else { return Ok(None) };
                    self.budget.spend_on_values(VALUES_FOR_PARSER).map_err(|_| too_large(self.lines_before + 1))?;
                    self.lines_before += self.text[self.part.clone()].matches('\n').count();
                    self.events = parser(&self.text[part.clone()], self.max_key_bytes);
                    self.part = part;
                }
                Some((event, span)) if event.is_node() => {
                    let document = self.node(event, &span, 0)?;
                    self.anchors = HashMap::new();
                    if !document.root.is_null() {
                        return Ok(Some(document));
                    }
                }
                Some(_) => {}
            }
        }
    }

    /// The next key or value, at this depth. `None` at the end of its list or map.
    fn child(&mut self, depth: usize) -> Result<Option<Document<'a>>, Problem> {
        match self.events.next_event() {
            Some(Ok((Event::SequenceEnd | Event::MappingEnd, _))) => Ok(None),
            Some(Ok((event, ref span))) => self.node(event, span, depth).map(Some),
            Some(Err(error)) => Err(self.invalid(&error)),
            None => Err(Problem::new(self.lines_before + 1, "the document ends early").with_remedy("complete it")),
        }
    }

    fn invalid(&self, error: &ScanError) -> Problem {
        let cause = format!("not valid YAML or JSON: {}", error.info());
        Problem::new(self.lines_before + error.marker().line(), cause)
            .with_remedy("check the indentation and quotes here")
    }

    fn node(&mut self, event: Event<'a>, span: &Span, depth: usize) -> Result<Document<'a>, Problem> {
        let bytes = span.byte_range().unwrap_or_default();
        let line = self.lines_before + span.start.line();
        let mut mark = Mark::plain(line, self.part.start + bytes.start..self.part.start + bytes.end);
        if depth > MAX_DEPTH {
            return Err(too_deep(line));
        }
        self.budget.spend_on_values(1).map_err(|_| too_large(line))?;
        let collection = |style| if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
        let (root, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                mark.style = match style {
                    ScalarStyle::Plain => Style::Plain,
                    ScalarStyle::SingleQuoted => Style::SingleQuoted,
                    ScalarStyle::DoubleQuoted => Style::DoubleQuoted,
                    _ => Style::BlockScalar,
                };
                mark.is_marked_as_text =
                    mark.style != Style::Plain || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                (if mark.is_marked_as_text { Node::Text(text) } else { plain_scalar(text) }, anchor)
            }
            Event::SequenceStart(style, anchor, _) => {
                mark.style = collection(style);
                let (items, marks) = self.items(depth)?;
                mark.children = marks;
                (Node::List(items.into()), anchor)
            }
            Event::MappingStart(style, anchor, _) => {
                mark.style = collection(style);
                let (map, marks) = self.entries(depth)?;
                mark.children = marks;
                (map, anchor)
            }
            Event::Alias(id) => return self.alias(id, line, depth),
            _ => return Err(missing_value(line)),
        };
        let document = Document { root, mark };
        if anchor != 0 {
            pay_for_copy(&mut self.alias_allowance, &mut self.budget, &document.root, depth, line)?;
            self.anchors.insert(anchor, document.clone());
        }
        Ok(document)
    }

    fn alias(&mut self, id: usize, line: usize, depth: usize) -> Result<Document<'a>, Problem> {
        let anchored = self.anchors.get(&id);
        let anchored = anchored
            .ok_or_else(|| Problem::new(line, "an alias refers to itself").with_remedy("write the value out"))?;
        pay_for_copy(&mut self.alias_allowance, &mut self.budget, &anchored.root, depth, line)?;
        Ok(Document { root: anchored.root.clone(), mark: anchored.mark.clone().into_alias(line) })
    }

    fn items(&mut self, depth: usize) -> Result<(Vec<Node<'a>>, Box<[Mark]>), Problem> {
        let start = self.open_items.values.len();
        while let Some(item) = self.child(depth + 1)? {
            self.open_items.push(item.root, item.mark);
        }
        Ok(self.open_items.split_off(start))
    }

    fn entries(&mut self, depth: usize) -> Result<(Node<'a>, Box<[Mark]>), Problem> {
        let mut map = OpenMap::on(&self.open_entries);
        let mut merged: Option<MergedEntries<'a>> = None;
        while let Some(key) = self.child(depth + 1)? {
            let line = key.mark.line();
            let name = match key.root {
                Node::Text(name) => name,
                Node::List(_) | Node::Map(_) => {
                    return Err(Problem::new(line, "a key is not text").with_remedy("quote it"));
                }
                scalar => scalar.to_value().to_string().into(),
            };
            let mut value = self.child(depth + 1)?.ok_or_else(|| missing_value(line))?;
            value.mark.set_key(&key.mark);
            if name == "<<" && key.mark.style == Style::Plain {
                merged.get_or_insert_default().add(value, (&map, &mut self.open_entries), self.does_late_merge_win);
            } else if let Some(name) = map.set(&mut self.open_entries, name, value)
                && self.warnings.len() < MAX_WARNINGS
            {
                self.warnings
                    .push(Problem::new(line, format!("duplicate key {name:?}")).with_remedy("the last one wins"));
            }
        }
        Ok(map.close(&mut self.open_entries, merged))
    }
}

/// Pays for a copy of `node` before it is made. Long text counts as several values.
fn pay_for_copy(
    allowance: &mut usize,
    budget: &mut Budget,
    node: &Node<'_>,
    depth: usize,
    line: usize,
) -> Result<(), Problem> {
    if depth > MAX_DEPTH {
        return Err(too_deep(line));
    }
    let key_bytes: usize = node.entries().iter().map(|(key, _)| key.len()).sum();
    let values = 1 + (node.text().len() + key_bytes) / 128;
    budget.spend_on_values(values).map_err(|_| too_large(line))?;
    *allowance = allowance.checked_sub(values).ok_or_else(|| {
        Problem::new(line, format!("aliases expand to more than {ALIAS_ALLOWANCE} values"))
            .with_remedy("use fewer nested aliases")
    })?;
    let mut children = node.items().iter().chain(node.entries().iter().map(|(_, child)| child));
    children.try_for_each(|child| pay_for_copy(allowance, budget, child, depth + 1, line))
}

fn missing_value(line: usize) -> Problem {
    Problem::new(line, "a value is missing here").with_remedy("add one")
}

fn too_large(line: usize) -> Problem {
    Problem::new(line, format!("more than {MAX_VALUES} keys and values up to here")).with_remedy("split the file")
}

fn too_deep(line: usize) -> Problem {
    Problem::new(line, format!("nested more than {MAX_DEPTH} levels deep")).with_remedy("flatten the document")
}

/// Fractions stay text: no rule needs one, and version 4.20 must not become 4.2.
fn plain_scalar(text: Cow<'_, str>) -> Node<'_> {
    match text.as_ref() {
        "" | "~" | "null" | "Null" | "NULL" => Node::Null,
        "true" | "True" | "TRUE" => Node::Bool(true),
        "false" | "False" | "FALSE" => Node::Bool(false),
        other if let Ok(decimal) = other.parse::<i64>() => {
            let may_be_octal = other.trim_start_matches(['-', '+']).starts_with('0');
            let number = if may_be_octal { yaml_1_1::integer(other) } else { Some(decimal) };
            number.map_or(Node::Null, |it| Node::Number(it.into()))
        }
        _ => Node::Text(text),
    }
}
