//! The one decision that the webhook and every command share.

use serde_json::Value;

use super::rules::{Kind, pod};
use super::{duplicates, held};
use crate::document::{Budget, Edit, Field, Node, OverBudget, Shifts};
use crate::facts::Source;
use crate::model::codes::Code;
use crate::model::finding::{Finding, RefType, Verdict};
use crate::model::mode::{MODE_LABEL, Mode};
use crate::model::object::{is_being_deleted, label};
use crate::model::original::{self, MAX_ANNOTATION_BYTES, ORIGINAL, Originals};
use crate::model::outcome::Outcome;
use crate::model::version::Version;
use crate::resolve::World;

/// What a file or a list holds beside the parts that a rule reads.
const UNREAD_KEYS: [&str; 2] = ["status", "managedFields"];
/// Below `spec`. The webhook reads no deeper, so the other commands must not either.
const MAX_LEVELS: usize = 96;

#[derive(Debug, Clone)]
pub struct Subject<'a> {
    pub kind: Kind,
    pub namespace: &'a str,
    pub object: Field<'a>,
    /// On UPDATE, the object as it is stored.
    pub stored: Option<&'a Node<'a>>,
    /// The user name of whoever writes.
    pub writer: &'a str,
    /// A write to `pods/ephemeralcontainers`, which can change nothing else.
    pub is_ephemeral: bool,
    /// Set by `repoint --to` alone.
    pub upgrade: Option<Version>,
    /// A file that names no namespace can end up in any.
    pub is_namespace_assumed: bool,
    pub budget: Budget,
}

impl<'a> Subject<'a> {
    pub fn created(kind: Kind, namespace: &'a str, object: Field<'a>) -> Subject<'a> {
        Subject {
            kind,
            namespace,
            object,
            stored: None,
            writer: "",
            is_ephemeral: false,
            upgrade: None,
            is_namespace_assumed: false,
            budget: Budget::REVIEW,
        }
    }

    pub(super) fn known_namespace(&self) -> Option<&'a str> {
        (!self.is_namespace_assumed).then_some(self.namespace)
    }

    /// A new Pod cannot be on its way out, whatever its writer claims.
    fn is_being_deleted(&self) -> bool {
        is_being_deleted(self.object.node) && (self.stored.is_some() || self.kind != Kind::Pod)
    }
}

#[derive(Debug, Default)]
pub struct Decision {
    /// `None` if mirrorgate is turned off for this object.
    pub mode: Option<Mode>,
    pub findings: Vec<Finding>,
    /// Edits of references.
    pub edits: Vec<Edit>,
    /// Annotations and pull secrets, which only the webhook adds.
    pub extras: Vec<Edit>,
    /// Items of lists that the edits turn into copies. A patch removes them after all else; `rewrite` does not.
    removals: Vec<Edit>,
    /// Annotations that a kind's rules want set.
    pub(super) annotations: Vec<(&'static str, String)>,
    pub(super) budget: Budget,
}

impl Decision {
    pub(super) fn within(budget: Budget) -> Decision {
        Decision { budget, ..Decision::default() }
    }

    /// Records the verdict on a string field, and the edit if there is one.
    pub(super) fn settle(
        &mut self,
        field: Field<'_>,
        kind: RefType,
        verdict: Verdict,
    ) -> Result<&mut Finding, OverBudget> {
        self.edit(verdict.rewrite().map(|to| Edit::replace(&field.pointer, to)))?;
        let from = field.text();
        self.report(Finding::new(field.pointer, kind, from, verdict))
    }

    pub(super) fn report(&mut self, finding: Finding) -> Result<&mut Finding, OverBudget> {
        self.budget.spend(finding.cost())?;
        Ok(self.findings.push_mut(finding))
    }

    pub(super) fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<(), OverBudget> {
        edits.into_iter().try_for_each(|edit| self.budget.spend_on_edit(self.edits.push_mut(edit)))
    }

    pub fn is_over_budget(&self) -> bool {
        self.findings.first().is_some_and(|finding| finding.verdict.code == Code::OverBudget)
    }

    pub(super) fn absorb(&mut self, other: Decision) {
        self.findings.extend(other.findings);
        self.edits.extend(other.edits);
    }

    /// Withdraws every edit, and revises the verdicts that asked for one.
    pub(super) fn withdraw(&mut self, mut revise: impl FnMut(&Finding) -> Verdict) {
        self.edits.clear();
        for finding in self.findings.iter_mut().filter(|finding| finding.verdict.outcome == Outcome::Rewritten) {
            finding.verdict = revise(finding);
        }
    }

    pub fn with_outcome(&self, outcome: Outcome) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.verdict.outcome == outcome)
    }

    /// Whether an object that should have got this patch holds something else where a reference was changed.
    pub fn is_undone_in(&self, object: &Value) -> bool {
        let shifts = Shifts::after(&self.removals);
        self.edits
            .iter()
            .any(|edit| shifts.new_pointer(&edit.pointer).is_some_and(|now| edit.is_undone_at(&now, object)))
    }

    pub fn patch(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().chain(&self.extras).chain(&self.removals)
    }
}

pub fn decide(world: &World, subject: &Subject<'_>) -> Decision {
    decide_within_budget(world, subject).unwrap_or_else(|OverBudget| over_budget(world, subject))
}

pub fn decide_within_budget(world: &World, subject: &Subject<'_>) -> Result<Decision, OverBudget> {
    let mode = mode_of(world, subject);
    let mut decision = Decision { mode, ..Decision::within(subject.budget) };
    if subject.is_being_deleted() {
        return Ok(decision);
    }
    for object in subject.stored.into_iter().chain([subject.object.node]) {
        pay_for_reading(object, &mut decision.budget)?;
    }
    match world.config.fault {
        None => subject.kind.apply_rules(world, subject, &mut decision)?,
        Some(_) => held::decide(world, subject, &mut decision)?,
    }
    if mode.is_none() {
        let exempt = |finding: Finding| Finding { verdict: Verdict::new(Code::Exempt), ..finding };
        return Ok(Decision { findings: decision.findings.into_iter().map(exempt).collect(), ..Decision::default() });
    }
    if !may_reject(world) {
        for verdict in decision.findings.iter_mut().map(|finding| &mut finding.verdict) {
            verdict.must_change = false;
            verdict.outcome = if verdict.outcome == Outcome::Denied { Outcome::Uncovered } else { verdict.outcome };
        }
    }
    // A Pod's lists are merged by name.
    if subject.kind != Kind::Pod {
        decision.removals =
            duplicates::after_edits(&subject.object, subject.stored, &decision.edits, &mut decision.budget)?;
    }
    if !subject.is_ephemeral {
        annotate(subject, &mut decision);
    }
    Ok(decision)
}

/// The answer for an object that was not looked at to its end: no edit, and one finding that says so.
pub fn over_budget(world: &World, subject: &Subject<'_>) -> Decision {
    let mut decision = Decision { mode: mode_of(world, subject), ..Decision::default() };
    if decision.mode.is_none() || subject.is_being_deleted() {
        return decision;
    }
    // A write that brings no new reference may be one that a controller depends on.
    let sent = subject.object.node;
    let is_changed = |stored: &Node<'_>, key: &str| !sent[key].is_null() && sent[key] != stored[key];
    let has_new_references =
        subject.stored.is_none_or(|stored| is_changed(stored, "spec") || is_changed(stored, "operation"));
    let is_denied = world.config.file.images.require_mirror
        && subject.kind.may_be_rejected()
        && has_new_references
        && may_reject(world)
        && (subject.kind != Kind::Pod || pod::out_of_reach(world, subject).is_none());
    let mut verdict = Verdict::new(Code::OverBudget);
    if is_denied {
        let message = "images.requireMirror is set, and the object is too large or too complex for one review; split or flatten it";
        verdict = Verdict { outcome: Outcome::Denied, ..verdict.saying(message.into()) };
    }
    let kind = if subject.kind == Kind::Pod { RefType::Image } else { RefType::Url };
    decision.findings.push(Finding::new(&subject.object.pointer, kind, "", verdict));
    decision
}

/// The namespace may have been labelled `audit` or `off` since its labels were last seen.
fn may_reject(world: &World) -> bool {
    world.facts.state(Source::Namespaces).is_current()
}

fn pay_for_reading(object: &Node<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
    budget.spend(Originals::cost(object))?;
    let parts = object.entries().iter().filter(|(key, _)| key != "metadata").chain(object["metadata"].entries());
    let mut read = parts.filter(|(key, _)| !UNREAD_KEYS.contains(&&**key));
    read.try_for_each(|(key, part)| {
        budget.spend_on_tree(part, key.len())?;
        if part.is_deeper_than(MAX_LEVELS) { Err(OverBudget) } else { Ok(()) }
    })
}

fn mode_of(world: &World, subject: &Subject<'_>) -> Option<Mode> {
    let configured = world.config.mode(subject.kind)?;
    let namespace = world.facts.namespaces.get(subject.namespace).filter(|_| subject.kind.is_namespaced());
    let namespace = namespace.copied().unwrap_or_default();
    let is_exempt = world.config.file.object_exemptions && label(subject.object.node, MODE_LABEL) == Some("off");
    (!namespace.is_off && !is_exempt).then_some(namespace.mode.unwrap_or(configured))
}

fn annotate(subject: &Subject<'_>, decision: &mut Decision) {
    let mut entries = std::mem::take(&mut decision.annotations);
    if decision.edits.is_empty() && entries.is_empty() {
        return;
    }
    entries.extend(with_rewrites(subject, decision).map(|json| (ORIGINAL, json)));
    if subject.object.node["metadata"].is_map() {
        let annotations = subject.object.at("/metadata/annotations");
        decision.extras.extend(Edit::set_keys(&annotations, original::fitting(annotations.node, entries)));
    }
}

/// The annotation's new value; `None` if there is nothing to add, or more than it could hold.
fn with_rewrites(subject: &Subject<'_>, decision: &Decision) -> Option<String> {
    let mut originals = Originals::of(subject.object.node);
    let (shifts, mut room) = (Shifts::after(&decision.removals), MAX_ANNOTATION_BYTES);
    // An operation is gone after its sync; recording it would change the object for nothing.
    for finding in decision.with_outcome(Outcome::Rewritten).filter(|finding| !finding.path.starts_with("/operation/"))
    {
        let field = match subject.kind {
            Kind::Pod => Some(pod::field_name(subject.object.node, &finding.path)),
            _ => shifts.new_pointer(&finding.location()),
        };
        let to = finding.verdict.to.as_deref().unwrap_or_default();
        room = room.checked_sub(field.as_ref().map_or(0, |field| field.len() + finding.from.len() + to.len()))?;
        let Some(field) = field else { continue };
        originals.record(field.into(), &finding.from, to);
    }
    // A chart that a rule renames has no finding of its own.
    for edit in decision.edits.iter().filter(|edit| edit.group() != edit.pointer && edit.pointer.ends_with("/chart")) {
        let Some(field) = shifts.new_pointer(&edit.pointer).filter(|field| field.starts_with("/spec/")) else {
            continue;
        };
        originals.record(field.into(), subject.object.node.at(&edit.pointer).text(), edit.value.as_str()?);
    }
    originals.into_json()
}
