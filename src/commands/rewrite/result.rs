//! What `rewrite` has made of its files.

use std::fmt;

use crate::checkout::input::Text;
use crate::engine::model::finding::Finding;
use crate::syntax::document::splice::Change;

/// The word before a remark on standard error.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    /// Not changed, and nothing needs it to be.
    Kept,
    /// Not changed, though it points outside.
    Left,
    /// What it deploys is written in someone else's files.
    Upstream,
    Denied,
    Warning,
    Error,
}

/// Why a reference is not edited.
pub type Objection = (Label, String);

/// What `rewrite` has to say beside its edits.
#[derive(Debug)]
pub struct Remark {
    pub label: Label,
    /// `None` if the text itself says what it is about.
    pub place: Option<Place>,
    pub text: String,
}

/// Where a reference stands.
#[derive(Debug)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// In its document.
    pub pointer: String,
}

/// One file, before and after.
#[derive(Debug)]
pub struct File<'b> {
    pub old: &'b Text,
    pub new: String,
    pub changes: Vec<Change>,
    /// How many references those change.
    pub edited: usize,
    /// For a chart's list of dependencies: its lock, which has to change together with it.
    pub lock: Option<Box<File<'b>>>,
}

impl<'b> File<'b> {
    /// Itself and its lock, as far as they change.
    pub fn changed(&self) -> impl Iterator<Item = &File<'b>> {
        [self].into_iter().chain(self.lock.as_deref()).filter(|file| file.old.content != file.new)
    }
}

#[derive(Debug, Default)]
pub struct Rewritten<'b> {
    /// Every manifest. A broken one comes back as it is, so that a pipe loses nothing.
    pub files: Vec<File<'b>>,
    pub remarks: Vec<Remark>,
    pub uncovered: usize,
}

impl Label {
    pub fn name(self) -> &'static str {
        match self {
            Label::Kept => "kept",
            Label::Left => "left",
            Label::Upstream => "upstream",
            Label::Denied => "denied",
            Label::Warning => "warning",
            Label::Error => "error",
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(Place { file, line, .. }) => write!(out, "{file}:{line}: {}", self.text),
            None => out.write_str(&self.text),
        }
    }
}

impl Rewritten<'_> {
    pub fn count(&self, label: Label) -> usize {
        self.remarks.iter().filter(|remark| remark.label == label).count()
    }

    pub fn say_all(&mut self, label: Label, remarks: &[String]) {
        self.remarks.extend(remarks.iter().map(|text| Remark { label, place: None, text: text.clone() }));
    }

    pub fn say(&mut self, label: Label, (text, line): (&Text, usize), finding: &Finding, reason: &str) {
        let place = Place { file: text.input.name.clone(), line, pointer: finding.path.clone() };
        let about = if finding.from.is_empty() { String::new() } else { format!("{}: ", finding.from) };
        self.remarks.push(Remark { label, place: Some(place), text: about + reason });
    }
}
