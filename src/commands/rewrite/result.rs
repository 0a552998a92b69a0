//! What `rewrite` has made of its files.

use std::fmt;

use crate::checkout::input::Text;
use crate::engine::model::finding::Finding;
use crate::syntax::document::splice::TextChange;
use crate::syntax::document::text::counted;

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
    pub text: String,
    /// For a remark on one reference: its file and line, as they are printed.
    file_and_line: Option<String>,
    /// For the same: where the reference stands in its document.
    pub pointer: Option<String>,
}

/// One file, before and after.
#[derive(Debug)]
pub struct RewrittenFile<'b> {
    pub old: &'b Text,
    pub new: String,
    pub changes: Vec<TextChange>,
    /// How many references those change.
    pub edited: usize,
    /// For a chart's list of dependencies: its lock, which has to change together with it.
    pub lock: Option<Box<RewrittenFile<'b>>>,
}

impl<'b> RewrittenFile<'b> {
    /// Itself and its lock, as far as they change.
    pub fn changed(&self) -> impl Iterator<Item = &RewrittenFile<'b>> {
        [self].into_iter().chain(self.lock.as_deref()).filter(|file| file.old.content != file.new)
    }
}

/// The new files, and the remarks on them.
#[derive(Debug, Default)]
pub struct Rewritten<'b> {
    /// Every manifest. A broken one comes back as it is, so that a pipe loses nothing.
    pub files: Vec<RewrittenFile<'b>>,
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
        match &self.file_and_line {
            Some(start) => write!(out, "{start}: {}", self.text),
            None => out.write_str(&self.text),
        }
    }
}

impl Rewritten<'_> {
    pub fn count(&self, label: Label) -> usize {
        self.remarks.iter().filter(|remark| remark.label == label).count()
    }

    /// Whether something still points outside, or would be rejected.
    pub fn has_failure(&self) -> bool {
        self.count(Label::Left) + self.count(Label::Denied) > 0
    }

    /// The last line of a run.
    pub fn totals(&self) -> String {
        let edited = counted(self.files.iter().map(|file| file.edited).sum(), "reference");
        let files = counted(self.files.iter().flat_map(RewrittenFile::changed).count(), "file");
        let left = self.count(Label::Left);
        let denied = self.count(Label::Denied);
        format!("{edited} in {files}; {left} left, {denied} denied, {} uncovered", self.uncovered)
    }

    pub fn say(&mut self, label: Label, text: String) {
        self.remarks.push(Remark { label, text, file_and_line: None, pointer: None });
    }

    pub fn say_all(&mut self, label: Label, remarks: &[String]) {
        for text in remarks {
            self.say(label, text.clone());
        }
    }

    pub fn say_of_reference(&mut self, label: Label, file: &str, line: usize, finding: &Finding, reason: &str) {
        let text = if finding.from.is_empty() { reason.into() } else { format!("{}: {reason}", finding.from) };
        let file_and_line = Some(format!("{file}:{line}"));
        self.remarks.push(Remark { label, text, file_and_line, pointer: Some(finding.path.clone()) });
    }
}
