//! What `check` and `audit` found, and the forms in which it is printed.

mod json;
mod junit;
pub mod paint;
mod sarif;
mod text;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::document::Node;
use crate::document::text::redact;
use crate::model::codes::Warn;
use crate::model::finding::Finding;
use crate::model::object::{name_of, qualified};
use crate::model::outcome::Outcome;

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    Yaml,
}

/// The object that references were found in.
#[derive(Debug, Default)]
pub struct Origin {
    pub file: Option<String>,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Such as "Deployment web", for a Pod in a cluster.
    pub owner: Option<String>,
}

impl Origin {
    pub fn of(object: &Node<'_>, namespace: &str) -> Origin {
        let (kind, name) = (object["kind"].text().into(), name_of(object).into());
        Origin { kind, namespace: namespace.into(), name, ..Origin::default() }
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.kind, qualified(&self.namespace, &self.name))
    }
}

#[derive(Debug)]
pub struct Row {
    pub origin: Arc<Origin>,
    pub line: Option<usize>,
    pub finding: Finding,
    /// What `--imageset` and `--registry` say of its target.
    pub lookups: Vec<Lookup>,
}

#[derive(Debug, Clone)]
pub struct Lookup {
    /// "imageset" or "registry".
    pub source: &'static str,
    pub status: &'static str,
    /// Set unless all is well.
    pub problem: Option<String>,
    pub is_failure: bool,
}

impl Row {
    pub fn outcome(&self) -> Outcome {
        self.finding.verdict.outcome()
    }

    pub fn to(&self) -> Option<String> {
        self.finding.verdict.to.as_deref().map(|to| redact(to).into())
    }

    fn is_failure(&self, fail_on: &[Outcome]) -> bool {
        self.outcome() == Outcome::Denied
            || fail_on.contains(&self.outcome())
            || self.lookups.iter().any(|lookup| lookup.is_failure)
    }

    /// Whether people should see it. The rest is in the JSON.
    fn is_notable(&self) -> bool {
        self.outcome() != Outcome::Unchanged || self.has_remark()
    }

    fn has_remark(&self) -> bool {
        let verdict = &self.finding.verdict;
        verdict.code().warn() != Warn::Never || !verdict.notes.is_empty() || self.problems().next().is_some()
    }

    fn problems(&self) -> impl Iterator<Item = &str> {
        self.lookups.iter().filter_map(|lookup| lookup.problem.as_deref())
    }

    /// The whole result in one line.
    fn sentence(&self) -> String {
        let to = self.to().map(|to| format!(" -> {to}")).unwrap_or_default();
        let said = format!("{} {}{to}: {}", self.outcome().name(), self.finding.from, self.finding.message());
        self.problems().fold(said, |said, problem| format!("{said}; {problem}"))
    }
}

/// One thing that a scan has come across.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a row")]
pub enum Entry {
    Row(Row),
    Objects(usize),
    File,
    /// The reason, and the file.
    Skipped(&'static str, String),
    Warning(String),
    Error(String),
}

type Entries<'e> = &'e mut dyn Iterator<Item = Entry>;

/// What is known once the entries have gone by. Rows are printed as they come, and only counted here.
#[derive(Debug, Default)]
pub struct Report {
    /// In the order of `Outcome::ALL`.
    pub outcomes: [usize; Outcome::ALL.len()],
    /// By source and status.
    pub lookups: BTreeMap<(&'static str, &'static str), usize>,
    pub has_failure: bool,
    pub objects: usize,
    /// `None` for a cluster.
    pub files: Option<usize>,
    /// Files by the reason that they were skipped.
    pub skipped: BTreeMap<&'static str, Vec<String>>,
    /// What could not be checked.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// Outcomes that fail, beside `denied`.
    pub fail_on: Vec<Outcome>,
    pub image_set: Option<ImageSetGaps>,
}

#[derive(Debug, Default, serde::Serialize)]
pub struct ImageSetGaps {
    /// YAML to merge into the ImageSetConfiguration; empty if it lacks nothing.
    pub additions: String,
    pub collisions: Vec<String>,
}

impl Report {
    /// Notes anything but a row, which it hands back.
    pub fn take_in(&mut self, entry: Entry) -> Option<Row> {
        match entry {
            Entry::Row(row) => return Some(row),
            Entry::Objects(count) => self.objects += count,
            Entry::File => self.files = Some(self.files.unwrap_or_default() + 1),
            Entry::Skipped(reason, file) => self.skipped.entry(reason).or_default().push(file),
            Entry::Warning(warning) => self.warnings.push(warning),
            Entry::Error(error) => self.errors.push(error),
        }
        None
    }

    /// Each row with whether it is a failure, counted as it is taken.
    pub fn rows(&mut self, entries: Entries<'_>) -> impl Iterator<Item = (Row, bool)> {
        entries.filter_map(|entry| {
            let row = self.take_in(entry)?;
            let is_failure = row.is_failure(&self.fail_on);
            self.has_failure |= is_failure;
            self.outcomes[row.outcome() as usize] += 1;
            row.lookups.iter().for_each(|lookup| *self.lookups.entry((lookup.source, lookup.status)).or_default() += 1);
            Some((row, is_failure))
        })
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.outcomes[outcome as usize]
    }

    pub fn write(&mut self, format: Format, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => json::write(self, entries, out),
            Format::Sarif => sarif::write(self, entries, out),
            Format::Junit => junit::write(self, entries, out),
            Format::Text | Format::Yaml => text::write(self, entries, out),
        }
    }
}

/// Serialises as a list, taking each item only when it is written.
struct OneAtATime<I>(Cell<Option<I>>);

impl<I> OneAtATime<I> {
    fn of(items: I) -> OneAtATime<I> {
        OneAtATime(Cell::new(Some(items)))
    }
}

impl<I: Iterator<Item: Serialize>> Serialize for OneAtATime<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
