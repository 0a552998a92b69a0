//! What a scan yields, and the totals of that.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::remedy::RepeatedFlags;
use super::row::LookupSource;
use super::row::Row;
use crate::checkout::input::Skip;
use crate::engine::model::codes::Code;
use crate::engine::model::mode::Mode;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::some_of;

/// One thing that a scan has come across.
#[derive(Debug)]
pub enum Entry {
    Row(Box<Row>),
    Objects(usize),
    File,
    Skipped {
        file: String,
        skip: Skip,
    },
    Warning(String),
    /// A warning about a kind that the user has chosen to do without.
    NotListed(String),
    /// A kind that this user may not list. It is an error, unless `--accept` makes it `NotListed`.
    Forbidden {
        kind: String,
        message: String,
    },
    Error(String),
}

impl From<Row> for Entry {
    fn from(row: Row) -> Entry {
        Entry::Row(Box::new(row))
    }
}

/// The entries, and then `last`, unless one of them has made that needless.
pub fn ending_with(
    entries: impl Iterator<Item = Entry>,
    last: Entry,
    makes_needless: impl Fn(&Entry) -> bool,
) -> impl Iterator<Item = Entry> {
    let mut entries = entries.fuse();
    let mut last = Some(last);
    std::iter::from_fn(move || {
        let Some(entry) = entries.next() else { return last.take() };
        if makes_needless(&entry) {
            last = None;
        }
        Some(entry)
    })
}

pub(super) type Entries<'e> = &'e mut dyn Iterator<Item = Entry>;

/// What is known once the entries have gone by. Rows are printed as they come, and only counted here.
#[derive(Debug, Default)]
pub struct Report {
    /// In the order of `Outcome::ALL`.
    pub outcomes: [usize; Outcome::ALL.len()],
    /// By source and status.
    pub lookups: BTreeMap<(LookupSource, &'static str), usize>,
    pub has_failure: bool,
    pub not_rendered: usize,
    pub objects: usize,
    /// `None` for a cluster.
    pub files: Option<usize>,
    /// Empty for files.
    pub clusters: Vec<AuditedCluster>,
    /// Files by the reason that they were skipped.
    pub skipped: BTreeMap<Skip, Vec<String>>,
    /// The text names every place and every skipped file.
    pub is_verbose: bool,
    /// Every result has `via`, even where that is empty.
    pub is_rendered: bool,
    /// What could not be checked.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// The warnings that tell of a kind which was not looked at.
    pub not_listed: Vec<String>,
    /// Outcomes that fail, beside `denied`.
    pub fail_on: Vec<Outcome>,
    pub image_set: Option<ImageSetGaps>,
    /// The results that `--accept` has matched.
    pub accepted: usize,
    pub asks_mirror: bool,
    /// The namespace, which may be empty, and the name of each CatalogSource among the files.
    pub own_catalogs: HashSet<(String, String)>,
    /// Whether the facts say which catalogs the cluster has.
    pub are_catalogs_unknown: bool,
    /// The names that a Subscription asks for, and that nothing here can confirm.
    pub unconfirmed_catalogs: BTreeSet<String>,
    /// The one that `-n` has limited an audit to.
    pub only_namespace: Option<String>,
    /// For files. A cluster has its own.
    pub settings: SettingsInUse,
    pub flags: RepeatedFlags,
    pub paths: Vec<String>,
    /// The command line, less its format. `None` if it cannot be run again, as with a pipe.
    pub own_command: Option<String>,
    /// `rewrite --uncovered` for the same files, without a flag for its output.
    pub rewrite_command: Option<String>,
}

/// What people have to know of the configuration.
#[derive(Debug, Clone, Default)]
pub struct SettingsInUse {
    pub root: Option<String>,
    /// Such as a file's name.
    pub place: String,
}

/// One cluster of an audit. Public as an item of `clusters`.
#[derive(Debug, Clone, Default, serde::Serialize)]
pub struct AuditedCluster {
    /// That of its context.
    pub name: Arc<str>,
    pub status: Coverage,
    /// OpenShift's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// Whether the webhook is registered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installed: Option<bool>,
    /// The kinds and namespaces that are in audit mode, against `mode`.
    #[serde(skip)]
    pub only_audited: Vec<String>,
    #[serde(skip)]
    pub settings: SettingsInUse,
    #[serde(skip)]
    pub flags: RepeatedFlags,
}

/// How much of a cluster was read.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub enum Coverage {
    #[serde(rename = "checked")]
    Checked,
    #[serde(rename = "incomplete")]
    Incomplete,
    #[serde(rename = "not checked")]
    #[default]
    NotChecked,
}

impl AuditedCluster {
    pub(super) fn is_enforcing(&self) -> bool {
        self.installed != Some(false) && self.mode == Some(Mode::Enforce) && self.only_audited.is_empty()
    }

    /// Such as "east: OpenShift 4.22, mode enforce".
    pub(super) fn sentence(&self) -> String {
        let gap = match self.status {
            Coverage::Checked => None,
            Coverage::Incomplete => Some("checked only in part".into()),
            Coverage::NotChecked => Some("not checked".into()),
        };
        let version = self.version.as_ref().map(|version| format!("OpenShift {version}"));
        let mode = match (self.installed, self.mode) {
            (Some(false), _) => Some("mirrorgate is not installed".into()),
            (_, mode) => mode.map(|mode| format!("mode {}", mode.name())),
        };
        let only_audited = Vec::from_iter(self.only_audited.iter().map(String::as_str));
        let exceptions = (!only_audited.is_empty()).then(|| format!("but audit for {}", some_of(&only_audited)));
        let root = self.settings.root.as_ref().map(|root| format!("mirror root {root}"));
        let parts = [version, mode, exceptions, root, gap];
        format!("{}: {}", self.name, Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }
}

/// What `--imageset` has found wanting.
#[derive(Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImageSetGaps {
    /// YAML to merge into the ImageSetConfiguration. May be empty.
    pub additions: String,
    /// What is missing too, and no such text can add.
    pub by_hand: Vec<String>,
    /// oc-mirror would mirror nothing, whatever the results say.
    #[serde(skip)]
    pub is_fatal: bool,
    /// Some result needs what the set does not hold.
    #[serde(skip)]
    pub lacks_something: bool,
    pub collisions: Vec<String>,
}

impl Report {
    /// Notes anything but a row, which it hands back.
    pub fn take_in(&mut self, entry: Entry) -> Option<Row> {
        match entry {
            Entry::Row(row) => return Some(*row),
            Entry::Objects(count) => self.objects += count,
            Entry::File => self.files = Some(self.files.unwrap_or_default() + 1),
            Entry::Skipped { file, skip } => self.skipped.entry(skip).or_default().push(file),
            Entry::Warning(warning) => self.warnings.push(warning),
            Entry::NotListed(warning) => {
                self.not_listed.push(warning.clone());
                self.warnings.push(warning);
            }
            Entry::Error(error) | Entry::Forbidden { message: error, .. } => self.errors.push(error),
        }
        None
    }

    /// Each row with whether it is a failure, counted as it is taken.
    pub fn rows(&mut self, entries: Entries<'_>) -> impl Iterator<Item = (Row, bool)> {
        entries.filter_map(|entry| self.count_in(entry))
    }

    /// As `take_in`, and counts a row. It comes with whether it is a failure.
    pub(super) fn count_in(&mut self, entry: Entry) -> Option<(Row, bool)> {
        let row = self.take_in(entry)?;
        let is_failure = row.is_failure(&self.fail_on);
        self.has_failure |= is_failure;
        // The command line may spell that value out.
        self.own_command.take_if(|_| row.holds_secret);
        self.accepted += usize::from(row.accepted.is_some());
        self.not_rendered += usize::from(row.is_unfollowed || row.finding.verdict.code() == Code::NotRendered);
        if self.are_catalogs_unknown && row.finding.verdict.code() == Code::CatalogOther && row.accepted.is_none() {
            self.unconfirmed_catalogs.insert(row.finding.from.clone());
        }
        self.outcomes[row.outcome() as usize] += 1;
        for lookup in &row.lookups {
            *self.lookups.entry((lookup.source, lookup.status)).or_default() += 1;
        }
        Some((row, is_failure))
    }

    pub(super) fn is_of_clusters(&self) -> bool {
        !self.clusters.is_empty()
    }

    pub(super) fn count(&self, outcome: Outcome) -> usize {
        self.outcomes[outcome as usize]
    }
}

/// In UTC, to the second.
pub(super) fn now() -> String {
    format!("{:.0}", k8s_openapi::jiff::Timestamp::now())
}
