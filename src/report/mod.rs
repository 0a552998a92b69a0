//! What `check` and `audit` found, and the forms in which it is printed.

mod json;
mod junit;
pub mod paint;
mod sarif;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use crate::document::Node;
use crate::document::text::redact;
use crate::policy::codes::Warn;
use crate::policy::finding::{Finding, Outcome};
use crate::policy::resource::{name_of, qualified};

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
        self.finding.verdict.outcome
    }

    pub fn to(&self) -> Option<String> {
        self.finding.verdict.to.as_deref().map(|to| redact(to).into())
    }

    /// Whether people should see it. The rest is in the JSON.
    fn is_notable(&self) -> bool {
        self.outcome() != Outcome::Unchanged || self.has_remark()
    }

    fn has_remark(&self) -> bool {
        let verdict = &self.finding.verdict;
        verdict.code.warn() != Warn::Never || !verdict.notes.is_empty() || self.problems().next().is_some()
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

#[derive(Debug, Default)]
pub struct Report {
    pub rows: Vec<Row>,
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
    pub fn count(&self, outcome: Outcome) -> usize {
        self.rows.iter().filter(|row| row.outcome() == outcome).count()
    }

    fn is_failure(&self, row: &Row) -> bool {
        row.outcome() == Outcome::Denied
            || self.fail_on.contains(&row.outcome())
            || row.lookups.iter().any(|lookup| lookup.is_failure)
    }

    pub fn has_failure(&self) -> bool {
        self.rows.iter().any(|row| self.is_failure(row))
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => json::write(self, out),
            Format::Sarif => sarif::write(self, out),
            Format::Junit => junit::write(self, out),
            Format::Text | Format::Yaml => text::write(self, out),
        }
    }
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
