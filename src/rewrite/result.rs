//! What `rewrite` has made of its files.

use crate::document::splice::Change;
use crate::input::Text;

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

/// One file, before and after.
#[derive(Debug)]
pub struct File<'b> {
    pub old: &'b Text,
    pub new: String,
    pub changes: Vec<Change>,
    /// How many references those change.
    pub edited: usize,
}

#[derive(Debug, Default)]
pub struct Rewritten<'b> {
    /// Every manifest. A broken one comes back as it is, so that a pipe loses nothing.
    pub files: Vec<File<'b>>,
    pub remarks: Vec<(Label, String)>,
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

impl Rewritten<'_> {
    pub fn count(&self, label: Label) -> usize {
        self.remarks.iter().filter(|(given, _)| *given == label).count()
    }

    pub fn say_all(&mut self, label: Label, remarks: &[String]) {
        self.remarks.extend(remarks.iter().map(|remark| (label, remark.clone())));
    }

    pub fn say(&mut self, label: Label, (text, line): (&Text, usize), reference: &str, reason: &str) {
        let about = if reference.is_empty() { String::new() } else { format!(" {reference}:") };
        self.remarks.push((label, format!("{}:{line}:{about} {reason}", text.input.name)));
    }
}
