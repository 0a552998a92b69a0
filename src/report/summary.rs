//! What a scan yields, and the totals of that.

use std::collections::{BTreeMap, BTreeSet};

use super::row::Row;
use crate::model::outcome::Outcome;

/// One thing that a scan has come across.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a row")]
pub enum Entry {
    Row(Row),
    Objects(usize),
    File,
    Skipped {
        file: String,
        reason: &'static str,
        /// The text names it even without `--verbose`.
        is_notable: bool,
    },
    Warning(String),
    Error(String),
}

pub(super) type Entries<'e> = &'e mut dyn Iterator<Item = Entry>;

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
    /// The reasons whose files the text always names.
    pub notable_skips: BTreeSet<&'static str>,
    /// The text names every skipped file.
    pub is_verbose: bool,
    /// What could not be checked.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// Outcomes that fail, beside `denied`.
    pub fail_on: Vec<Outcome>,
    pub image_set: Option<ImageSetGaps>,
}

/// What `--imageset` has found wanting.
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
            Entry::Skipped { file, reason, is_notable } => {
                self.skipped.entry(reason).or_default().push(file);
                self.notable_skips.extend(is_notable.then_some(reason));
            }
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

    pub(super) fn count(&self, outcome: Outcome) -> usize {
        self.outcomes[outcome as usize]
    }
}
