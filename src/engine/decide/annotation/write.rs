//! The edit of the annotation that goes with a decision.

use foldhash::HashMap;

use super::carried::{carried_over, companions_in_place};
use super::grants::{self, SOURCE_REPOS};
use super::manifest::SentManifest;
use crate::engine::decide::rules::pod;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::Rules;
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::Mode;
use crate::engine::model::original::{self, Companions, MAX_ANNOTATION_BYTES, Originals, RecordedRewrite, Unset};
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Budget, Edit, OverBudget, Shifts};

pub fn annotate(subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let mut budget = decision.budget;
    let edit = edit_of_annotation(subject, decision, &mut budget)?;
    decision.extras.extend(edit);
    decision.budget = budget;
    Ok(())
}

fn edit_of_annotation(
    subject: &Subject<'_>,
    decision: &Decision,
    budget: &mut Budget,
) -> Result<Option<Edit>, OverBudget> {
    let earlier = Originals::recorded_in(subject.object.node);
    // A survey does not use the edit. With earlier values it goes on all the same, since carrying those over is paid
    // from the budget, which has to run out where the webhook's does.
    if subject.is_surveyed && earlier.is_empty() {
        return Ok(None);
    }
    let is_unedited = decision.edits.is_empty() && decision.removals.is_empty();
    if is_unedited && (earlier.is_empty() || subject.stored.is_none() || decision.mode != Some(Mode::Enforce)) {
        return Ok(None);
    }
    let manifest = if earlier.is_empty() { None } else { Some(SentManifest::of(subject, budget)?) };
    let originals = match &manifest {
        // The annotation would then differ from the one in Git.
        Some(manifest) if is_unedited && manifest.is_exported => return Ok(None),
        _ if subject.kind.has_rules(Rules::Project) => {
            let is_applied = manifest
                .filter(|manifest| !manifest.is_exported)
                .map_or(Ok(false), |manifest| manifest.states(SOURCE_REPOS, budget))?;
            let none = Originals::default();
            grants::recorded(subject, decision, if is_applied { &none } else { &earlier })
        }
        _ => {
            let carried = manifest.map(|manifest| carried_over(subject, decision, &earlier, &manifest, budget));
            let mut originals = carried.transpose()?.unwrap_or_default();
            if record_rewrites(subject, decision, &earlier, &mut originals).is_none() {
                return Ok(None);
            }
            originals
        }
    };
    Ok(if originals == earlier { None } else { originals.into_edit(&subject.object) })
}

/// `None` if they are more than the annotation could hold.
fn record_rewrites<'d>(
    subject: &Subject<'d>,
    decision: &'d Decision,
    earlier: &Originals<'d>,
    originals: &mut Originals<'d>,
) -> Option<()> {
    let shifts = Shifts::after(&decision.removals);
    let mut room = MAX_ANNOTATION_BYTES;
    let mut companions = companions_by_reference(subject, decision);
    // An operation is gone after its sync; recording it would change the object for nothing.
    for finding in decision.with_outcome(Outcome::Rewritten).filter(|finding| !finding.path.starts_with("/operation/"))
    {
        let field = if subject.is_pod() {
            Some(pod::field_name(subject.object.node, &finding.path))
        } else {
            shifts.new_pointer(&finding.location())
        };
        let to = finding.verdict.to.as_deref().unwrap_or_default();
        room = room.checked_sub(field.as_ref().map_or(0, |field| field.len() + finding.from.len() + to.len()))?;
        let Some(field) = field else { continue };
        let mut change = RecordedRewrite { text: finding.in_text.clone(), ..RecordedRewrite::new(&finding.from, to) };
        if !subject.is_pod() {
            change.was = Unset::of(subject.object.node.at(subject.relative(&finding.path)));
        }
        // An apply sends the original reference again, but leaves a key that the rewrite added.
        change.with = earlier.get(&field).map(|old| companions_in_place(subject, &field, old)).unwrap_or_default();
        change.with.extend(companions.remove(finding.path.as_str()).unwrap_or_default());
        // The format gives the chart of an Argo CD source an entry of its own.
        let is_argo = subject.kind.has_rules(Rules::Application) || subject.kind.has_rules(Rules::ApplicationSet);
        if is_argo
            && let Some(chart) = original::chart_beside(&field)
            && let Some(renamed) = change.with.remove("chart")
        {
            originals.record(chart.into(), renamed);
        }
        originals.record(field.into(), change);
    }
    Some(())
}

fn companions_by_reference<'d>(subject: &Subject<'d>, decision: &'d Decision) -> HashMap<&'d str, Companions<'d>> {
    let mut companions: HashMap<&str, Companions<'_>> = HashMap::default();
    for edit in decision.edits.iter().filter(|edit| edit.group() != edit.pointer) {
        let sent = subject.object.node.at(subject.relative(&edit.pointer));
        let change = RecordedRewrite::new(redact(sent.text()), edit.value.as_str().unwrap_or_default());
        let pointer = subject.relative(&edit.pointer);
        // A Pod's fields are no pointers, so a key alone would lead nowhere.
        let key = if subject.is_pod() {
            pointer.into()
        } else {
            original::companion_key(subject.relative(edit.group()), pointer)
        };
        companions.entry(edit.group()).or_default().insert(key, RecordedRewrite { was: Unset::of(sent), ..change });
    }
    companions
}
