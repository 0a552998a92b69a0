//! `-o html` for `check` and `audit`: how each result stands in the page.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::page::{Line, OutcomeLabel, Page, Paste};
use super::replicas::{Replicas, merged};
use super::row::{LookupSource, Row, label_of};
use super::summary::{AuditedCluster, Entries, Report};
use super::tasks::Tasks;
use super::text::totals;
use crate::engine::model::artifact::Artifact;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::{counted, redact, some_of};
use crate::syntax::reference::image::ImageRef;

const WORST_FIRST: [Outcome; 5] =
    [Outcome::Denied, Outcome::Uncovered, Outcome::Rewritten, Outcome::Deferred, Outcome::Unchanged];

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_stored = report.is_of_clusters();
    let mut tasks = Tasks::new(0);
    let mut lines = Vec::new();
    let mut lacking = BTreeSet::new();
    let mut add = |report: &Report, same: Replicas<Row>| {
        lacking.extend(lacked_by_mirror(&same.row));
        let task = tasks.add(report.cause_of(&same.row), Vec::new(), same.count, String::new);
        lines.push(line(&same, task, report.notes_of(&same.row)));
    };
    if is_stored {
        for same in Vec::from_iter(merged(report.rows(entries).map(|(row, _)| row))) {
            add(report, same);
        }
    } else {
        for entry in entries {
            if let Some((row, _)) = report.count_in(entry) {
                add(report, Replicas { row, count: 1 });
            }
        }
    }
    let mut notes = report.warnings.clone();
    notes.retain(|warning| !report.not_listed.contains(warning));
    notes.extend(skips(report));
    let page = Page {
        command: if is_stored { "audit" } else { "check" },
        assessment: report.assess(tasks.into_sorted()),
        scope: scope(report),
        notes,
        pastes: Vec::from_iter(to_mirror(report, lacking)),
        outcomes: WORST_FIRST.map(|outcome| label(outcome, is_stored)).into(),
        lines,
    };
    page.write(out)
}

fn scope(report: &Report) -> Vec<String> {
    let mut scope = Vec::from_iter(report.clusters.iter().map(AuditedCluster::sentence));
    if !report.is_of_clusters() {
        let root =
            report.settings.root.as_ref().map_or("no mirror root".into(), |root| format!("the mirror root {root}"));
        scope.push(format!(
            "Checked {}, against {root}",
            some_of(&Vec::from_iter(report.paths.iter().map(String::as_str)))
        ));
    }
    scope.push(totals(report));
    scope
}

/// The name that oc-mirror has to be given, if that is known, and else the one on the mirror.
fn lacked_by_mirror(row: &Row) -> Option<Result<String, String>> {
    row.lookups.iter().find(|lookup| lookup.source == LookupSource::Registry && lookup.status == "missing")?;
    let Artifact { source, target, range, .. } = Artifact::needed_by(&row.finding)?;
    let source = source.or(row.original.as_deref().map(str::to_owned)).filter(|_| range.is_none());
    let whole = source.and_then(|source| Some(ImageRef::parse(&source).ok()?.versioned_name()));
    Some(whole.ok_or_else(|| redact(&target.unwrap_or_default()).into_owned()))
}

fn to_mirror(report: &Report, lacking: BTreeSet<Result<String, String>>) -> Option<Paste> {
    let mut paste = Paste { heading: "To add to the mirror's ImageSetConfiguration".into(), ..Paste::default() };
    if let Some(gaps) = &report.image_set {
        paste.text.clone_from(&gaps.additions);
        paste.by_hand.extend(gaps.by_hand.iter().chain(&gaps.collisions).cloned());
    }
    // What the set has and the mirror lacks only needs another run of oc-mirror.
    for name in lacking.into_iter().filter(|_| report.image_set.is_none()) {
        match name {
            Ok(name) if paste.text.is_empty() => {
                paste.text = format!("mirror:\n  additionalImages:\n    - name: {name}\n")
            }
            Ok(name) => paste.text += &format!("    - name: {name}\n"),
            Err(target) => paste.by_hand.push(format!("what {target} is a copy of")),
        }
    }
    (!paste.text.is_empty() || !paste.by_hand.is_empty()).then_some(paste)
}

fn skips(report: &Report) -> impl Iterator<Item = String> {
    report.skipped.iter().map(|(skip, files)| {
        let reason = skip.reason();
        let names = Vec::from_iter(files.iter().map(String::as_str));
        format!("skipped {}: {reason}: {}", counted(files.len(), "file"), some_of(&names))
    })
}

fn label(outcome: Outcome, is_stored: bool) -> OutcomeLabel {
    let (tone, meaning) = match outcome {
        Outcome::Denied => ("bad", "the webhook refuses it"),
        Outcome::Uncovered => ("caution", "it points outside, and the webhook cannot help"),
        Outcome::Rewritten if is_stored => ("pending", "it is stored with a name that the webhook would change"),
        Outcome::Rewritten => ("good", "the webhook points it at the mirror"),
        Outcome::Deferred => ("later", "it stays, and what is made from it is pointed at the mirror"),
        Outcome::Unchanged => ("quiet", "the webhook leaves it as it is"),
    };
    OutcomeLabel { name: label_of(outcome, is_stored), tone, meaning }
}

fn line(same: &Replicas<Row>, task: usize, notes: Vec<String>) -> Line {
    let row = &same.row;
    let origin = &same.row.origin;
    let is_stored = origin.cluster.is_some();
    let file = origin.file.as_ref().map(|file| format!("{file}:{}", row.line.unwrap_or(1)));
    let place = [file, Some(row.finding.location().into_owned()), origin.described_via()];
    Line {
        outcome: label(row.outcome(), is_stored),
        task,
        count: same.count,
        cluster: origin.cluster.as_deref().unwrap_or_default().into(),
        namespace: match &*origin.namespace {
            "" if is_stored => "cluster-wide".into(),
            "" => "no namespace".into(),
            namespace => namespace.into(),
        },
        subject: same.title(),
        place: Vec::from_iter(place.into_iter().flatten()).join(" "),
        found: row.finding.from.clone(),
        new_value: row.to(),
        notes,
        affected: Vec::new(),
    }
}
