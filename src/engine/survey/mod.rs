//! Every reference in a manifest: those the webhook decides, those in templates, and those nothing will fix.

mod loose;
mod templates;

use std::collections::HashSet;

pub use templates::ImageStreams;

use super::decide::{Decision, Subject, decide};
use super::rules::subscription::GENERATED_BY;
use super::rules::{Kind, pod};
use crate::document::{Budget, Field, Node};
use crate::model::codes::Code;
use crate::model::object::{annotation, group_of, is_being_deleted, namespace_of};
use crate::model::outcome::Outcome;
use crate::resolve::World;

#[derive(Debug, Clone, Copy)]
pub struct Survey<'a> {
    pub world: &'a World,
    /// For objects that name none.
    pub default_namespace: &'a str,
    pub image_streams: &'a ImageStreams,
    /// For each object that a rule decides.
    pub budget: Budget,
}

impl Survey<'_> {
    /// Judges the object as if it were created now. The edits are those that fix the manifest itself.
    pub fn of(&self, object: &Field<'_>) -> Decision {
        self.of_request(object, None, "")
    }

    /// As `of`, for a write whose stored object and writer are known.
    pub fn of_request(&self, object: &Field<'_>, stored: Option<&Node<'_>>, writer: &str) -> Decision {
        let namespace = Some(namespace_of(object.node)).filter(|own| !own.is_empty()).unwrap_or(self.default_namespace);
        if is_being_deleted(object.node) {
            return Decision::default();
        }
        let inner = Survey { default_namespace: namespace, ..*self };
        let mut decision = Decision::default();
        // Reported elsewhere, or on purpose not at all.
        let mut claimed = HashSet::new();
        // A kind that is turned off still points where it points.
        if let Some(kind) = Kind::of(object.node).filter(|kind| self.world.config.mode(*kind).is_some()) {
            let subject = Subject {
                stored,
                // A stored static Pod was written by its node.
                writer: if writer.is_empty() && kind == Kind::Pod { pod::NODE_USER } else { writer },
                is_namespace_assumed: writer.is_empty() && namespace_of(object.node).is_empty(),
                budget: self.budget,
                ..Subject::created(kind, namespace, object.clone())
            };
            decision = decide(self.world, &subject);
            if kind == Kind::Pod {
                inner.spare_image_streams(object, object, &mut decision);
            }
            if kind == Kind::Subscription && stored.is_none() && annotation(object.node, GENERATED_BY).is_some() {
                mark_as_unseen(&mut decision);
            }
            if decision.mode.is_none() || stored.is_some() {
                return decision;
            }
        }
        inner.decide_templates(object, &mut decision, &mut claimed);
        let kind = (group_of(object.node), object.node["kind"].text());
        if !matches!(kind, ("", "Secret") | (_, "CustomResourceDefinition") | ("mirror.openshift.io", _)) {
            loose::scan(&inner, object, claimed, &mut decision);
        }
        decision
    }
}

/// The edits stay, since they are right for Git.
fn mark_as_unseen(decision: &mut Decision) {
    for verdict in decision.findings.iter_mut().map(|finding| &mut finding.verdict) {
        if matches!(verdict.outcome, Outcome::Rewritten | Outcome::Denied) {
            *verdict = verdict.clone().left(Code::GeneratedSubscription);
        }
    }
}
