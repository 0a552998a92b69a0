//! `-o html` for `check` and `audit`: which results block readiness, and how each stands in the page.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::page::{Line, OutcomeLabel, Page, Readiness};
use super::replicas::{Replicas, merged};
use super::row::LookupSource;
use super::row::{Row, label_of};
use super::summary::{AuditedCluster, Entries, Report};
use super::text::totals;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::{counted, some_of};

const WORST_FIRST: [Outcome; 5] =
    [Outcome::Denied, Outcome::Uncovered, Outcome::Rewritten, Outcome::Deferred, Outcome::Unchanged];
/// It takes the outcome's place, or a mirrored image that cannot be had would look as if all were well.
const FAILING: OutcomeLabel = OutcomeLabel { name: "failing", tone: "broken" };

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_stored = report.is_of_clusters();
    let fail_on = report.fail_on.clone();
    let rows = report.rows(entries).map(|(row, _)| row);
    let rows: Box<dyn Iterator<Item = Replicas<Row>>> =
        if is_stored { Box::new(merged(rows)) } else { Box::new(rows.map(|row| Replicas { row, count: 1 })) };
    let ResultTable { lines, mut blockers, exempt } = ResultTable::of(rows, &fail_on);
    let mut notes = report.warnings.clone();
    notes.retain(|warning| !report.not_listed.contains(warning));
    let mut pastes = Vec::new();
    if let Some(gaps) = &report.image_set {
        let by_hand = gaps.by_hand.iter().map(|remark| format!("by hand: {remark}"));
        (if gaps.is_fatal { &mut blockers } else { &mut notes }).extend(by_hand);
        notes.extend(gaps.collisions.iter().map(|collision| format!("collision: {collision}")));
        let additions = Some(gaps.additions.clone()).filter(|additions| !additions.is_empty());
        pastes.extend(additions.map(|additions| ("Add to the ImageSetConfiguration".into(), additions)));
    }
    notes.extend(skips(report));
    let unseen = unseen(report);
    let exempt =
        (exempt > 0).then(|| format!("{} not judged, since mirrorgate is turned off there", counted(exempt, "result")));
    let page = Page {
        command: if is_stored { "audit" } else { "check" },
        readiness: match Readiness::of(!blockers.is_empty(), unseen.is_empty()) {
            Readiness::Ready if !report.clusters.iter().all(AuditedCluster::is_enforcing) => Readiness::ReadyToEnforce,
            other => other,
        },
        scope: report.clusters.iter().map(AuditedCluster::sentence).chain([totals(report)]).chain(exempt).collect(),
        blockers: unseen.into_iter().chain(blockers).collect(),
        notes,
        pastes,
        outcomes: [FAILING].into_iter().chain(WORST_FIRST.map(|outcome| label(outcome, is_stored))).collect(),
        lines,
    };
    page.write(out)
}

/// The results, with those that block first.
struct ResultTable {
    lines: Vec<Line>,
    /// A sentence for each cause, the most frequent first.
    blockers: Vec<String>,
    exempt: usize,
}

impl ResultTable {
    fn of(rows: impl Iterator<Item = Replicas<Row>>, fail_on: &[Outcome]) -> ResultTable {
        let mut obstacles = BTreeMap::<String, usize>::new();
        let mut ranked = Vec::new();
        let mut exempt = 0;
        for same in rows {
            let obstacle = obstacle(&same.row, fail_on);
            let severity = WORST_FIRST.iter().position(|outcome| *outcome == same.row.outcome());
            ranked.push(((!same.row.is_failure(fail_on), obstacle.is_none(), severity), line(&same)));
            if let Some(obstacle) = obstacle {
                *obstacles.entry(obstacle).or_default() += same.count;
            }
            if same.row.finding.verdict.code() == Code::Exempt {
                exempt += same.count;
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut obstacles = Vec::from_iter(obstacles);
        obstacles.sort_by_key(|(_, count)| Reverse(*count));
        let blockers = obstacles.into_iter().map(|(cause, count)| format!("{}: {cause}", counted(count, "result")));
        ResultTable { lines: ranked.into_iter().map(|(_, line)| line).collect(), blockers: blockers.collect(), exempt }
    }
}

/// Why this result keeps the page from saying "Ready". Results of one cause share the sentence.
fn obstacle(row: &Row, fail_on: &[Outcome]) -> Option<String> {
    let code = row.finding.verdict.code();
    let failed_lookup = row.lookups.iter().find(|lookup| lookup.is_failure);
    // A stored Pod or run that works needs nothing, and its successor is born right.
    let is_stale = row.outcome() == Outcome::Rewritten && row.origin.is_repointed;
    match failed_lookup {
        // The page lists it among what was not looked at.
        _ if row.accepted.is_some()
            || (row.lacks_only_render() && failed_lookup.is_none() && !fail_on.contains(&row.outcome())) =>
        {
            None
        }
        Some(lookup) if lookup.source == LookupSource::Node => {
            Some("a node cannot pull the image; mirrorgate doctor says why".into())
        }
        Some(lookup) => Some(format!("{} by --{}", lookup.status, lookup.source.name())),
        None if is_stale => Some("still stored with the outside name; run mirrorgate repoint".into()),
        None if row.is_failure(fail_on) || row.outcome() == Outcome::Uncovered => {
            Some(format!("{}, {} [{}]", row.label(), code.text(), code.name()))
        }
        None => None,
    }
}

/// What was not looked at.
fn unseen(report: &Report) -> Vec<String> {
    let mut unseen = [report.errors.as_slice(), &report.not_listed].concat();
    let not_rendered = report.not_rendered;
    if not_rendered > 0 {
        unseen.push(format!("{} not rendered", counted(not_rendered, "source")));
    }
    if unseen.is_empty() && report.objects == 0 {
        unseen.push("there was no object to check".into());
    }
    unseen
}

fn skips(report: &Report) -> impl Iterator<Item = String> {
    report.skipped.iter().map(|(skip, files)| {
        let reason = skip.reason();
        let names = Vec::from_iter(files.iter().map(String::as_str));
        format!("skipped {}: {reason}: {}", counted(files.len(), "file"), some_of(&names))
    })
}

fn label(outcome: Outcome, is_stored: bool) -> OutcomeLabel {
    let tone = match outcome {
        Outcome::Denied => "bad",
        Outcome::Uncovered => "caution",
        Outcome::Rewritten if is_stored => "pending",
        Outcome::Rewritten => "good",
        Outcome::Deferred => "later",
        Outcome::Unchanged => "quiet",
    };
    OutcomeLabel { name: label_of(outcome, is_stored), tone }
}

fn line(same: &Replicas<Row>) -> Line {
    let row = &same.row;
    let origin = &same.row.origin;
    let is_stored = origin.cluster.is_some();
    let file = origin.file.as_ref().map(|file| format!("{file}:{}", row.line.unwrap_or(1)));
    let place = [file, Some(row.finding.location().into_owned()), origin.described_via()];
    let mut remedy = Vec::from_iter(row.problems().map(str::to_owned));
    if is_stored && row.outcome() == Outcome::Rewritten && remedy.is_empty() {
        let next =
            if origin.is_repointed { "run mirrorgate repoint" } else { "an enforcing webhook changes the next one" };
        remedy.push(next.into());
    }
    remedy.push(format!("{} [{}]", row.message(), row.finding.verdict.code().name()));
    remedy.extend(row.accepted.as_ref().map(|acceptance| acceptance.sentence()));
    let is_failing = row.accepted.is_none() && row.lookups.iter().any(|lookup| lookup.is_failure);
    Line {
        outcome: if is_failing { FAILING } else { label(row.outcome(), is_stored) },
        count: same.count,
        cluster: origin.cluster.as_deref().unwrap_or_default().into(),
        namespace: match origin.namespace.as_str() {
            "" if is_stored => "cluster-wide".into(),
            "" => "no namespace".into(),
            namespace => namespace.into(),
        },
        subject: same.title(),
        place: Vec::from_iter(place.into_iter().flatten()).join(" "),
        detail: row.finding.from.clone() + &row.to().map(|to| format!(" → {to}")).unwrap_or_default(),
        remedy: remedy.join("; "),
    }
}
