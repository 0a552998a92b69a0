//! An UPDATE of a kind whose fields cannot change: no new rewrite is made, and none that is stored is undone.

use super::fields;
use super::subject::Subject;
use crate::engine::kinds::{Match, is_set};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::original::Originals;
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Edit, Node, OverBudget};

pub fn decide_update(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    stored: &Node<'_>,
    matches: &[Match<'_, '_>],
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let originals = Originals::recorded_in(stored);
    let created = Subject { stored: None, ..subject.clone() };
    for found in matches {
        let mut as_created = Decision::within(decision.budget);
        fields::decide(snapshot, &created, found, &mut as_created)?;
        decision.budget = as_created.budget;
        for finding in as_created.findings {
            let place = subject.relative(&finding.path);
            let sent = subject.object.node.at(place).text();
            let kept = stored.at(place).text();
            // The annotation still knows after the rules have changed, and the rules if the annotation is lost.
            let is_original = finding.verdict.rewrite() == Some(kept)
                || originals.get(place).is_some_and(|change| change.from == finding.from && change.to == kept);
            if is_original && !brings_credentials(subject, found) {
                keep(subject, found, finding, decision)?;
            } else if sent != kept {
                let verdict = finding.verdict.rewrite_left_alone(finding.kind.outside_code());
                decision.report(Finding { verdict, ..finding })?;
            }
        }
    }
    Ok(())
}

/// Whether the write sets credentials that `keep` would not replace by stored ones.
fn brings_credentials(subject: &Subject<'_>, found: &Match<'_, '_>) -> bool {
    fields::credentials::all(found).any(|sent| {
        let stored = subject.stored_at(&sent.pointer).filter(|stored| is_set(stored));
        let is_put_back = stored.is_some() && found.companions().any(|companion| companion.pointer == sent.pointer);
        !is_put_back && stored != Some(sent.node)
    })
}

/// Puts the stored value back, with those that were rewritten along with it.
fn keep(
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    finding: Finding,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let stored_at = |pointer: &str| subject.stored_at(pointer).and_then(Node::as_str);
    let companions = found.companions().map(|companion| companion.pointer);
    let mut edits = Vec::new();
    for pointer in std::iter::once(finding.path.clone()).chain(companions) {
        let sent = subject.object.node.at(subject.relative(&pointer)).as_str();
        let Some(kept) = stored_at(&pointer).filter(|kept| Some(*kept) != sent) else { continue };
        let edit = if sent.is_some() { Edit::replace(pointer, kept) } else { Edit::add(pointer, kept) };
        edits.push(edit.grouped_with(&finding.path));
    }
    if edits.is_empty() {
        return Ok(());
    }
    decision.edit(edits)?;
    let kept = Verdict::with_target(Code::RewriteKept, stored_at(&finding.path).unwrap_or_default().into());
    decision.report(Finding { verdict: finding.verdict.overruled(Question::OriginalSentAgain, kept), ..finding })
}
