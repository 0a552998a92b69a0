//! The one decision that the webhook and every command share.

use super::annotation::annotate;
use super::rules::{application, application_set, helm_release, k3s_chart, pattern, pod, project, tekton};
use super::subject::{MAX_LEVELS, Subject};
use super::values::{Values, ValuesOwner, each_value};
use super::{duplicates, fields, immutable, owners, references, unconfigured};
use crate::engine::facts::FactSource;
use crate::engine::kinds::{self, Kind, Rules};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::mode::{MODE_LABEL, Mode};
use crate::engine::model::object::label;
use crate::engine::model::original::Originals;
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Verdict;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Budget, Field, Node, OverBudget};

/// What the webhook makes of a write. It sees only the kind's shape of an object, and so does this.
pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>) -> Decision {
    let shape = &subject.kind.shape;
    let sent = shape.applied_to(subject.object.node);
    let stored = subject.stored.map(|stored| shape.applied_to(stored));
    let object = Field { node: &sent, pointer: subject.object.pointer.clone() };
    let seen = Subject { object, stored: stored.as_ref(), ..subject.clone() };
    try_decide(snapshot, &seen).unwrap_or_else(|OverBudget| over_budget(snapshot, &seen))
}

/// As `decide`, for objects that were parsed with the kind's shape, and without an answer past the budget.
pub fn try_decide(snapshot: &Snapshot, subject: &Subject<'_>) -> Result<Decision, OverBudget> {
    let mode = mode_of(snapshot, subject);
    let mut decision = Decision { mode, ..Decision::within(subject.budget) };
    if subject.is_being_deleted() {
        return Ok(decision);
    }
    for object in subject.stored.into_iter().chain([subject.object.node]) {
        pay_for_reading(object, &mut decision.budget)?;
    }
    match snapshot.config.fault {
        None => apply_rules(snapshot, subject, &mut decision)?,
        Some(_) => unconfigured::keep_stored_rewrites(snapshot, subject, &mut decision)?,
    }
    if mode.is_none() {
        return Ok(turned_off(decision));
    }
    if !may_reject(snapshot, subject.kind) {
        decision.revise(|verdict, _, _| verdict.without_rejection(Question::MayNotReject));
    }
    // A Pod's lists are merged by name, and an immutable one has to keep its length.
    if !subject.is_pod() && !subject.kind.declared.immutable {
        decision.removals.extend(duplicates::after_edits(subject, &decision.edits, &mut decision.budget)?);
    }
    if !subject.is_ephemeral {
        annotate(subject, &mut decision)?;
    }
    Ok(decision)
}

/// What the webhook would make of these Helm values, if an Application in this namespace passed them to a chart.
pub fn decide_values(
    snapshot: &Snapshot,
    namespace: &str,
    root: &Field<'_>,
    upgrade: Option<Version>,
    budget: Budget,
) -> Result<Decision, OverBudget> {
    let mut decision =
        Decision { mode: mode_in(snapshot, kinds::applications(), namespace), ..Decision::within(budget) };
    pay_for_part(root.node, 0, &mut decision.budget)?;
    let mut values = Values::new(snapshot, ValuesOwner::of_file(upgrade), "", true);
    values.notice(&|visit| each_value("", root.clone(), visit), &mut decision.budget)?;
    each_value("", root.clone(), &mut |name, field| values.decide(name, field, &mut decision))?;
    if decision.mode.is_none() {
        return Ok(turned_off(decision));
    }
    if !may_reject(snapshot, kinds::applications()) {
        decision.revise(|verdict, _, _| verdict.without_rejection(Question::MayNotReject));
    }
    Ok(decision)
}

/// What the webhook would make of this image in a new Pod of this namespace.
pub fn decide_image(snapshot: &Snapshot, namespace: &str, image: &str) -> Verdict {
    let verdict = pod::decide_in_namespace(snapshot, namespace, image);
    if snapshot.config.mode(kinds::pods()).is_none() {
        verdict.left_alone(Code::OutsideImage)
    } else if mode_in(snapshot, kinds::pods(), namespace).is_none() {
        exempt(verdict)
    } else if may_reject(snapshot, kinds::pods()) {
        verdict
    } else {
        verdict.without_rejection(Question::MayNotReject)
    }
}

/// The findings stay, and nothing is edited.
fn turned_off(mut decision: Decision) -> Decision {
    decision.revise(|verdict, _, _| exempt(verdict));
    Decision { findings: decision.findings, ..Decision::default() }
}

pub fn exempt(verdict: Verdict) -> Verdict {
    verdict.overruled(Question::TurnedOff, Verdict::new(Code::Exempt))
}

/// The kind's declared fields, then any code that it has, then whatever its owner forbids.
pub fn apply_rules(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let mut matches = references::find(subject, &mut decision.budget)?;
    matches.retain(|found| found.declared.is_decided_at_admission());
    match subject.stored.filter(|_| subject.kind.declared.immutable) {
        Some(stored) => immutable::decide_update(snapshot, subject, stored, &matches, decision)?,
        None => matches.iter().try_for_each(|found| fields::decide(snapshot, subject, found, decision))?,
    }
    match subject.kind.traits.rules {
        Some(Rules::Pod) => pod::decide(snapshot, subject, decision)?,
        Some(Rules::Application) => application::decide(snapshot, subject, decision)?,
        Some(Rules::ApplicationSet) => application_set::decide(snapshot, subject, decision)?,
        Some(Rules::Project) => project::decide(snapshot, subject, decision)?,
        Some(Rules::Pattern) => pattern::decide(snapshot, subject, decision)?,
        Some(Rules::PatternsConfig) => pattern::decide_config(snapshot, subject, decision)?,
        Some(Rules::HelmRelease) => helm_release::decide(snapshot, subject, decision)?,
        Some(Rules::K3sChart) => k3s_chart::decide(snapshot, subject, decision)?,
        Some(Rules::Tekton) => tekton::spare_signed(&subject.kind.declared.kind, subject.object.node, decision),
        Some(Rules::ResolutionRequest) | None => {}
    }
    owners::yield_to_owner(snapshot, subject, decision);
    fields::note_operator_moves(snapshot, subject, &matches, decision);
    Ok(())
}

/// The answer for an object that was not looked at to its end: no edit, and one finding that says so.
pub fn over_budget(snapshot: &Snapshot, subject: &Subject<'_>) -> Decision {
    let mut decision = Decision { mode: mode_of(snapshot, subject), ..Decision::default() };
    if decision.mode.is_none() || subject.is_being_deleted() {
        return decision;
    }
    // A write that brings no new reference may be one that a controller depends on.
    let sent = subject.object.node;
    let is_changed = |stored: &Node<'_>, key: &str| !sent[key].is_null() && sent[key] != stored[key];
    let has_new_references =
        subject.stored.is_none_or(|stored| is_changed(stored, "spec") || is_changed(stored, "operation"));
    let is_denied = snapshot.config.file.images.require_mirror
        && has_new_references
        && may_reject(snapshot, subject.kind)
        && (!subject.is_pod() || pod::out_of_reach(snapshot, subject).is_none());
    let mut verdict = Verdict::new(Code::OverBudget);
    if is_denied {
        let reason = "the object is too large or too complex for one review; split or flatten it";
        verdict = verdict.with_message(reason.into()).denied_by_require_mirror();
    }
    let kind = if subject.is_pod() { RefType::Image } else { RefType::Url };
    decision.findings.push(Finding::new(&subject.object.pointer, kind, "", verdict));
    decision
}

/// The namespace may have been labelled `audit` or `off` since its labels were last seen.
fn may_reject(snapshot: &Snapshot, kind: &Kind) -> bool {
    kind.traits.rejects && snapshot.facts.state(FactSource::Namespaces).is_current()
}

fn pay_for_reading(object: &Node<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
    budget.spend(Originals::cost(object))?;
    // A status is only compared, or asked for one value.
    let sections = object.entries().iter().filter(|(key, _)| key != "metadata" && key != "status");
    // Managed fields are paid for when they are parsed.
    let metadata = object["metadata"].entries().iter().filter(|(key, _)| key != "managedFields");
    sections.chain(metadata).try_for_each(|(key, part)| pay_for_part(part, key.len(), budget))
}

fn pay_for_part(part: &Node<'_>, pointer_bytes: usize, budget: &mut Budget) -> Result<(), OverBudget> {
    budget.spend_on_tree(part, pointer_bytes)?;
    if part.is_deeper_than(MAX_LEVELS) { Err(OverBudget) } else { Ok(()) }
}

fn mode_of(snapshot: &Snapshot, subject: &Subject<'_>) -> Option<Mode> {
    let mode = mode_in(snapshot, subject.kind, subject.namespace)?;
    let is_exempt = snapshot.config.exempts(label(subject.object.node, MODE_LABEL));
    (!is_exempt).then_some(mode)
}

/// The mode of a kind in a namespace, before any label of the object.
fn mode_in(snapshot: &Snapshot, kind: &Kind, namespace: &str) -> Option<Mode> {
    let configured = snapshot.config.mode(kind)?;
    let labels = snapshot.facts.namespaces.get(namespace).filter(|_| kind.is_namespaced());
    let labels = labels.copied().unwrap_or_default();
    (!labels.is_off).then_some(labels.mode.unwrap_or(configured))
}
