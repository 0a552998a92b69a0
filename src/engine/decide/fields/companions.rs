//! The values that change together with a reference: its Secrets, a chart's name, a repository's type.

use super::credentials;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::{Match, is_set};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::original::{self, Originals, RecordedRewrite};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Edit, OverBudget};

/// For finding the few values near a reference, beside the length of its pointer.
const COST_OF_LOOKING_AROUND: usize = 1024;
/// A HelmRepository's `type` for a web server. An empty one is refused.
const HTTP_TYPE: &str = "default";
const REGISTRY_TYPE: &str = "oci";

/// A verdict on a field, before its credentials are considered.
pub struct Proposal {
    pub finding: Finding,
    /// Other values that have to change if the reference does.
    pub companions: Vec<Edit>,
}

impl From<Finding> for Proposal {
    fn from(finding: Finding) -> Proposal {
        Proposal { finding, companions: Vec::new() }
    }
}

/// Adds the finding, and makes either all of its edits or none.
pub fn record(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    Proposal { mut finding, mut companions }: Proposal,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    if found.declared.has_related_fields() {
        decision.budget.spend(COST_OF_LOOKING_AROUND + 16 * found.value.pointer.len())?;
        match finding.verdict.rewrite().map(|to| credentials::exchange(snapshot, subject, found, to)) {
            Some(Ok(secrets)) => companions.extend(secrets),
            Some(Err(obstacle)) => {
                finding.verdict = obstacle.leave(finding.verdict);
                if companions.iter().any(|edit| edit.value == REGISTRY_TYPE) {
                    finding.verdict = finding.verdict.with_note("the mirror's URL needs type: oci".into());
                }
            }
            None => {}
        }
        if found.declared.traits.verified_if.as_ref().is_some_and(|path| is_set(found.near(path).node)) {
            finding.mark_as_verified();
        }
        let notes = found.declared.traits.notes.iter().filter(|_| finding.verdict.to.is_some());
        for (_, note) in Vec::from_iter(notes.filter(|(path, _)| is_set(found.near(path).node))) {
            finding.verdict = finding.verdict.with_note(note.clone());
        }
        if finding.verdict.rewrite().is_none() {
            finding = after_earlier_rewrite(snapshot, subject, found, finding, decision)?;
        }
    }
    if finding.verdict.rewrite().is_some() {
        decision.edit(companions.into_iter().map(|edit| edit.grouped_with(&finding.path)))?;
    }
    decision.record_finding(finding)
}

/// A patch changes some of the values that were rewritten together, and its writer does not know of the others.
fn after_earlier_rewrite(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    mut finding: Finding,
    decision: &mut Decision,
) -> Result<Finding, OverBudget> {
    let Some(stored) = subject.stored else { return Ok(finding) };
    decision.budget.spend(Originals::cost(stored))?;
    let originals = Originals::recorded_in(stored);
    let place = subject.relative(&found.value.pointer);
    let Some(change) = originals.get(place).filter(|change| change.to == stored.at(place).text()) else {
        return Ok(finding);
    };
    if finding.verdict.code() != Code::Mirrored {
        decision.edit(taken_back(subject, found, change))?;
    } else if let Some(warning) = credentials::warning_of_new_secret(snapshot, subject, found) {
        finding.verdict = finding.verdict.with_note(warning);
    }
    decision.edit(type_for(found, found.value.text()).map(|edit| edit.grouped_with(&found.value.pointer)))?;
    Ok(finding)
}

/// The reference leaves the mirror, so the mirror's Secrets must not stay with it.
fn taken_back(subject: &Subject<'_>, found: &Match<'_, '_>, change: &RecordedRewrite<'_>) -> Vec<Edit> {
    let declared = found.declared;
    let place = subject.relative(&found.value.pointer);
    let secrets = declared.secret.iter().chain(&declared.traits.cert_secret).map(|path| found.near(path));
    let restored = secrets.filter_map(|secret| {
        let recorded = change.with.get(original::companion_key(place, subject.relative(&secret.pointer)).as_str())?;
        (recorded.to == secret.text()).then(|| Edit::replace(secret.pointer, &*recorded.from))
    });
    restored.map(|edit| edit.grouped_with(&found.value.pointer)).collect()
}

/// The edit that makes a chart repository's type fit this URL, if it does not.
pub fn type_for(found: &Match<'_, '_>, url: &str) -> Option<Edit> {
    let field = found.near(found.declared.traits.registry_type.as_ref()?);
    let is_registry = url.starts_with("oci://");
    let fits = is_registry == (field.text() == REGISTRY_TYPE);
    (!fits).then(|| Edit::add(field.pointer, if is_registry { REGISTRY_TYPE } else { HTTP_TYPE }))
}
