//! The one decision that the webhook and every command share.

use serde_json::Value;

use super::World;
use super::codes::Code;
use super::config::Mode;
use super::duplicates;
use super::facts::{MODE_LABEL, Source, Version};
use super::finding::{Finding, Outcome, RefType, Verdict};
use super::kinds::Kind;
use super::original::{self, ORIGINAL, Originals};
use super::resource::{is_being_deleted, label};
use crate::document::{Edit, Field, Node, Shifts};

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
}

impl<'a> Subject<'a> {
    pub fn created(kind: Kind, namespace: &'a str, object: Field<'a>) -> Subject<'a> {
        Subject { kind, namespace, object, stored: None, writer: "", is_ephemeral: false, upgrade: None }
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
}

impl Decision {
    /// Records the verdict on a string field, and the edit if there is one.
    pub(super) fn settle(&mut self, field: Field<'_>, kind: RefType, verdict: Verdict) -> &mut Finding {
        self.edits.extend(verdict.rewrite().map(|to| Edit::replace(&field.pointer, to)));
        let from = field.text();
        self.findings.push_mut(Finding::new(field.pointer, kind, from, verdict))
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
        let shifts = Shifts::of(&self.removals);
        self.edits
            .iter()
            .any(|edit| shifts.new_pointer(&edit.pointer).is_some_and(|now| edit.is_undone_at(&now, object)))
    }

    pub fn patch(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().chain(&self.extras).chain(&self.removals)
    }
}

pub fn decide(world: &World, subject: &Subject<'_>) -> Decision {
    let mode = mode_of(world, subject);
    let mut decision = Decision { mode, ..Decision::default() };
    if is_being_deleted(subject.object.node) {
        return decision;
    }
    subject.kind.apply_rules(world, subject, &mut decision);
    if mode.is_none() {
        let exempt = |finding: Finding| Finding { verdict: Verdict::new(Code::Exempt), ..finding };
        return Decision { findings: decision.findings.into_iter().map(exempt).collect(), ..Decision::default() };
    }
    // The namespace may have been labelled `audit` or `off` since its labels were last seen.
    if !world.facts.state(Source::Namespaces).is_current() {
        for verdict in decision.findings.iter_mut().map(|finding| &mut finding.verdict) {
            verdict.must_change = false;
            verdict.outcome = if verdict.outcome == Outcome::Denied { Outcome::Uncovered } else { verdict.outcome };
        }
    }
    // A Pod's lists are merged by name.
    if subject.kind != Kind::Pod {
        decision.removals = duplicates::after_edits(&subject.object, subject.stored, &decision.edits);
    }
    if !subject.is_ephemeral {
        annotate(subject, &mut decision);
    }
    decision
}

fn mode_of(world: &World, subject: &Subject<'_>) -> Option<Mode> {
    let configured = world.config.mode(subject.kind)?;
    let namespace = world.facts.namespaces.get(subject.namespace).filter(|_| subject.kind.is_namespaced());
    let namespace = namespace.copied().unwrap_or_default();
    let is_off = namespace.is_off || label(subject.object.node, MODE_LABEL) == Some("off");
    (!is_off).then_some(namespace.mode.unwrap_or(configured))
}

fn annotate(subject: &Subject<'_>, decision: &mut Decision) {
    let mut entries = std::mem::take(&mut decision.annotations);
    if decision.edits.is_empty() && entries.is_empty() {
        return;
    }
    let object = subject.object.node;
    let mut originals = Originals::of(object);
    let shifts = Shifts::of(&decision.removals);
    // An operation is gone after its sync; recording it would change the object for nothing.
    for finding in decision.with_outcome(Outcome::Rewritten).filter(|finding| !finding.path.starts_with("/operation/"))
    {
        let field = match subject.kind {
            Kind::Pod => Some(super::kinds::pod::field_name(object, &finding.path)),
            _ => shifts.new_pointer(&finding.location()),
        };
        let Some(field) = field else { continue };
        originals.record(field.into(), &finding.from, finding.verdict.to.as_deref().unwrap_or_default());
    }
    entries.extend(originals.into_json().map(|json| (ORIGINAL, json)));
    if object["metadata"].is_map() {
        let annotations = subject.object.at("/metadata/annotations");
        decision.extras.extend(Edit::set_keys(&annotations, original::fitting(annotations.node, entries)));
    }
}
