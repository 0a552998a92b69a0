//! Makes edits in YAML or JSON text itself, leaving every other byte alone.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::ops::Range;

use foldhash::HashMap;
use serde_json::{Value, json};

use super::edit::Edit;
use super::fingerprint::{Fingerprint, Fingerprinter};
use super::node::Node;
use super::yaml::{self, Document, Mark, Style};
use super::yaml_1_1;

const SHARED: &str = "an anchor shares this value with a field that must not change; edit it by hand";
const DISPUTED: &str = "a merge key after this field sets it too, and programs disagree on which wins; put << first";
const UNSUPPORTED: &str = "this way of writing the value cannot be edited safely; edit it by hand";

/// A group of edits that was not made.
#[derive(Debug, PartialEq)]
pub struct Left {
    pub document: usize,
    pub group: String,
    pub reason: &'static str,
}

/// Text in the place of some bytes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TextChange {
    pub bytes: Range<usize>,
    pub text: String,
}

/// A text after its edits, and the edits that could not be made.
#[derive(Debug)]
pub struct Spliced {
    pub text: String,
    /// From the old text to the new, in order and without overlaps.
    pub changes: Vec<TextChange>,
    pub left: Vec<Left>,
}

/// A change, and the group of the edit that it makes.
struct PlannedChange {
    group: String,
    change: TextChange,
}

/// All that has to be kept of a document until the new text has been read.
struct DocumentPlan {
    changes: Vec<PlannedChange>,
    before: Fingerprint,
    after: Fingerprint,
}

/// Takes all the documents of a text in their order, and keeps none of them.
pub struct Splicer<'t> {
    source: SourceText<'t>,
    printer: Fingerprinter,
    plans: Vec<DocumentPlan>,
    left: Vec<Left>,
}

/// Each list of edits belongs to one of the documents, which were loaded from `text`.
pub fn splice<'d>(
    text: &str,
    documents: impl IntoIterator<Item = impl Borrow<Document<'d>>>,
    edits: &[Vec<Edit>],
) -> Spliced {
    let mut splicer = Splicer::new(text);
    for (document, edits) in documents.into_iter().zip(edits) {
        splicer.add(document.borrow(), edits);
    }
    splicer.finish()
}

impl<'t> Splicer<'t> {
    pub fn new(text: &'t str) -> Splicer<'t> {
        let newline = if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
        let source = SourceText { text, newline };
        Splicer { source, printer: Fingerprinter::default(), plans: Vec::new(), left: Vec::new() }
    }

    /// The next document, with its edits.
    pub fn add(&mut self, document: &Document<'_>, edits: &[Edit]) {
        let planned = self.source.plan(self.plans.len(), document, edits, &mut self.left);
        let before = self.printer.of(&document.root);
        let after = before + self.printer.change_by(&document.root, planned.iter().map(|(edit, _)| *edit));
        let mut changes = Vec::with_capacity(planned.len());
        changes.extend(planned.into_iter().map(|(edit, change)| PlannedChange { group: edit.group().into(), change }));
        self.plans.push(DocumentPlan { changes, before, after });
    }

    /// The result is parsed again and compared with the patched documents. A document that differs keeps its old text.
    pub fn finish(self) -> Spliced {
        let Splicer { source: SourceText { text, .. }, printer, mut plans, mut left } = self;
        while plans.iter().any(|plan| !plan.changes.is_empty()) {
            let changes = in_order(&plans);
            let result = applied(text, 0..text.len(), &changes);
            let wrong = mismatches(&result, &plans, &printer);
            if wrong.is_empty() {
                return Spliced { text: result, changes, left };
            }
            let blamed: Vec<usize> = wrong.into_iter().filter(|&index| !plans[index].changes.is_empty()).collect();
            for index in if blamed.is_empty() { (0..plans.len()).collect() } else { blamed } {
                let plan = &mut plans[index];
                plan.after = plan.before;
                let groups = plan.changes.drain(..).map(|planned| planned.group);
                left.extend(groups.map(|group| Left { document: index, group, reason: UNSUPPORTED }));
            }
        }
        Spliced { text: text.to_owned(), changes: Vec::new(), left }
    }
}

fn in_order(plans: &[DocumentPlan]) -> Vec<TextChange> {
    let mut seen = HashSet::new();
    let all = plans.iter().flat_map(|plan| &plan.changes).map(|planned| &planned.change);
    let mut changes: Vec<TextChange> = all.filter(|change| seen.insert(*change)).cloned().collect();
    changes.sort_by_key(|change| (change.bytes.start, change.bytes.end));
    // An overlap is dropped here and caught by the comparison.
    changes.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
    changes
}

/// This part of the text, after changes that lie within it.
pub fn applied(text: &str, part: Range<usize>, changes: &[TextChange]) -> String {
    let mut result = String::with_capacity(part.len() + changes.iter().map(|it| it.text.len()).sum::<usize>());
    let mut copied = part.start;
    for change in changes {
        result.extend([&text[copied..change.bytes.start], &change.text]);
        copied = change.bytes.end;
    }
    result + &text[copied..part.end]
}

fn mismatches(result: &str, plans: &[DocumentPlan], printer: &Fingerprinter) -> Vec<usize> {
    let mut reloaded = yaml::Stream::new(result);
    let mut wrong = Vec::new();
    let mut count = 0;
    for (plan, document) in plans.iter().zip(&mut reloaded) {
        if printer.of(&document.root) != plan.after {
            wrong.push(count);
        }
        count += 1;
    }
    if count < plans.len() || reloaded.next().is_some() || reloaded.error.is_some() {
        // What follows a broken document could not be judged.
        wrong = vec![wrong.first().copied().unwrap_or(count.min(plans.len() - 1))];
    }
    wrong
}

struct SourceText<'t> {
    text: &'t str,
    newline: &'static str,
}

impl SourceText<'_> {
    fn plan<'e>(
        &self,
        index: usize,
        document: &Document<'_>,
        edits: &'e [Edit],
        left: &mut Vec<Left>,
    ) -> Vec<(&'e Edit, TextChange)> {
        if edits.is_empty() {
            return Vec::new();
        }
        let changes: Vec<_> = edits.iter().map(|edit| (edit, self.change(document, edit))).collect();
        let mut agreeing: HashMap<&TextChange, usize> = HashMap::default();
        let mut uses = HashMap::default();
        for (mark, change) in changes.iter().filter_map(|(_, change)| change.as_ref()) {
            *agreeing.entry(change).or_default() += 1;
            uses.insert(identity(mark), 0);
        }
        count_uses(&document.mark, &mut uses);
        let mut refused = HashSet::new();
        for (edit, change) in &changes {
            let reason = match change {
                _ if document.is_disputed(&edit.pointer) => DISPUTED,
                None => UNSUPPORTED,
                Some((mark, change)) if agreeing[change] < uses[&identity(mark)] => SHARED,
                Some(_) => continue,
            };
            if refused.insert(edit.group()) {
                left.push(Left { document: index, group: edit.group().to_owned(), reason });
            }
        }
        let kept = changes.into_iter().filter(|(edit, _)| !refused.contains(edit.group()));
        kept.filter_map(|(edit, change)| Some((edit, change?.1))).collect()
    }

    /// The change, and the node whose meaning it alters.
    fn change<'d>(&self, document: &'d Document<'_>, edit: &Edit) -> Option<(&'d Mark, TextChange)> {
        let (parent_pointer, key) = edit.split();
        let (parent, parent_mark, true) = document.locate(parent_pointer) else { return None };
        if let Some((index, node)) = parent.child(&key) {
            let mark = &parent_mark.children[index];
            return Some((mark, self.replacement(node, mark, &edit.value, parent_mark.style)?));
        }
        let change = match parent {
            Node::Map(_) => self.new_entry(parent_mark, &key, &edit.value),
            Node::List(_) if key == "-" => self.new_item(parent_mark, &edit.value),
            _ => None,
        };
        Some((parent_mark, change?))
    }

    fn replacement(&self, old: &Node<'_>, mark: &Mark, value: &Value, within: Style) -> Option<TextChange> {
        let written = self.text.get(mark.bytes())?;
        if old.is_null() && !matches!(written, "~" | "null" | "Null" | "NULL") {
            let key = mark.key()?.offset;
            return Some(insertion(key + self.text[key..].find(':')? + 1, format!(" {}", rendered(value, within))));
        }
        let text = match (mark.style, value.as_str()) {
            (Style::Block | Style::Flow, _) => return None,
            (Style::BlockScalar, new) => replace_lines(written, old.text(), new?)?,
            (Style::SingleQuoted, Some(new)) if !new.contains(needs_escape) => format!("'{}'", new.replace('\'', "''")),
            (Style::Plain, Some(new)) if is_plain_safe(new) && !old.is_null() => new.to_owned(),
            (Style::Plain, _) => rendered(value, within),
            _ => as_json(value),
        };
        Some(TextChange { bytes: mark.bytes(), text })
    }

    fn new_entry(&self, map: &Mark, key: &str, value: &Value) -> Option<TextChange> {
        let first_key = map.children.first().and_then(|child| self.text.get(child.key()?.offset..));
        let is_yaml = map.style == Style::Block || first_key.is_some_and(|key| !key.starts_with('"'));
        let style = if is_yaml { Style::Block } else { Style::Flow };
        let entry = format!("{}: {}", rendered(&json!(key), style), rendered(value, style));
        if map.style == Style::Flow {
            return Some(insertion(map.bytes().start + 1, entry + if map.children.is_empty() { "" } else { ", " }));
        }
        let first_key = map.children.iter().find(|child| !child.is_alias)?.key()?.offset;
        let indent = " ".repeat(self.line_before(first_key).chars().count());
        Some(match map.children.iter().rfind(|child| self.is_one_line_scalar(child)) {
            Some(sibling) => insertion(self.line_end(sibling), [self.newline, &indent, &entry].concat()),
            None => insertion(first_key, [&entry, self.newline, &indent].concat()),
        })
    }

    fn new_item(&self, list: &Mark, value: &Value) -> Option<TextChange> {
        let last = list.children.last().filter(|last| self.is_one_line_scalar(last))?;
        let item = rendered(value, list.style);
        Some(match list.style {
            Style::Flow => insertion(last.bytes().end, format!(", {item}")),
            _ => insertion(self.line_end(last), [self.newline, self.line_before(last.bytes().start), &item].concat()),
        })
    }

    fn is_one_line_scalar(&self, mark: &Mark) -> bool {
        matches!(mark.style, Style::Plain | Style::SingleQuoted | Style::DoubleQuoted)
            && !mark.is_alias
            && self.text.get(mark.bytes()).is_some_and(|text| !matches!(text, "" | ":") && !text.contains('\n'))
    }

    fn line_before(&self, offset: usize) -> &str {
        self.text[..offset].rsplit('\n').next().unwrap_or_default()
    }

    fn line_end(&self, mark: &Mark) -> usize {
        let rest = &self.text[mark.bytes().end..];
        mark.bytes().end + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }
}

fn insertion(offset: usize, text: String) -> TextChange {
    TextChange { bytes: offset..offset, text }
}

/// What an alias has in common with its anchor. A list and the map that is its first item can start at the same byte.
#[derive(PartialEq, Eq, Hash)]
struct AnchorIdentity {
    bytes: Range<usize>,
    is_collection: bool,
    is_map: bool,
}

fn identity(mark: &Mark) -> AnchorIdentity {
    AnchorIdentity {
        bytes: mark.bytes(),
        is_collection: matches!(mark.style, Style::Block | Style::Flow),
        is_map: mark.children.first().is_some_and(|child| child.key().is_some()),
    }
}

/// Counts only those that are in `uses` already.
fn count_uses(mark: &Mark, uses: &mut HashMap<AnchorIdentity, usize>) {
    if let Some(count) = uses.get_mut(&identity(mark)) {
        *count += 1;
    }
    for child in &mark.children {
        count_uses(child, uses);
    }
}

/// Swaps the changed lines of a block scalar, so that its indentation and line endings stay.
fn replace_lines(written: &str, old: &str, new: &str) -> Option<String> {
    if old.split('\n').count() != new.split('\n').count() {
        return None;
    }
    let mut result = String::new();
    let mut rest = written;
    for (old_line, new_line) in old.split('\n').zip(new.split('\n')) {
        let (before, after) = rest.split_once(old_line.trim_start())?;
        result.extend([before, new_line.trim_start()]);
        rest = after;
    }
    Some(result + rest)
}

/// Inside braces the file may be JSON, so text is quoted there.
pub(super) fn rendered(value: &Value, within: Style) -> String {
    match value.as_str() {
        Some(text) if within == Style::Block && is_plain_safe(text) => text.to_owned(),
        _ => as_json(value),
    }
}

/// JSON that is the same value in YAML, which takes some more characters for line breaks, or refuses them.
pub fn as_json(value: &Value) -> String {
    let mut json = String::new();
    for character in value.to_string().chars() {
        if needs_escape(character) {
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    json
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether every YAML version reads these characters, unquoted, as this text.
fn is_plain_safe(text: &str) -> bool {
    const KEYWORDS: [&str; 3] = ["true", "false", "null"];
    text.starts_with(|c: char| c.is_ascii_alphabetic() || (c.is_ascii_digit() && text.contains('/')))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:@=+~".contains(&byte))
        && !text.ends_with(':')
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
        && yaml_1_1::boolean(text).is_none()
}
