//! Whether a value comes from its owner's manifest.
//!
//! A mirrored name in an update may be an earlier rewrite that the write has not touched, or the owner may have taken
//! it into Git. The object looks the same in both cases, but for the records of an apply.

use crate::engine::decide::subject::Subject;
use crate::engine::model::applied::{Applied, LAST_APPLIED};
use crate::engine::model::object::annotation;
use crate::engine::model::original::ORIGINAL;
use crate::syntax::document::{Budget, Node, OverBudget, child_pointer};

/// What is known of the manifest behind one write.
pub struct SentManifest<'a> {
    sent: &'a Node<'a>,
    applied: Applied<'a>,
    /// Empty if this write cannot be taken for a server-side apply.
    field_manager: &'a str,
    /// It was copied from a cluster, annotation and all. Its mirrored names are then the webhook's, not its owner's.
    pub is_exported: bool,
}

impl<'a> SentManifest<'a> {
    pub fn of(subject: &Subject<'a>, budget: &mut Budget) -> Result<SentManifest<'a>, OverBudget> {
        let sent = subject.object.node;
        let field_manager = if subject.brings_annotation() { "" } else { subject.field_manager };
        // Most updates are those of Pods by their controllers, which apply nothing.
        let is_plain_pod = subject.is_pod() && field_manager.is_empty() && annotation(sent, LAST_APPLIED).is_none();
        let applied = if is_plain_pod { Applied::default() } else { Applied::read(sent, budget)? };
        let manifest = SentManifest { sent, applied, field_manager, is_exported: false };
        let is_exported = manifest.states(&child_pointer("/metadata/annotations", ORIGINAL), budget)?;
        Ok(SentManifest { is_exported, ..manifest })
    }

    /// Whether the manifest itself has the value that is sent at this pointer.
    pub fn states(&self, pointer: &str, budget: &mut Budget) -> Result<bool, OverBudget> {
        budget.spend(self.applied.cost_of_asking(pointer))?;
        let mut appliers = self.applied.owners(self.sent, pointer);
        appliers.retain(|owner| owner.has_applied);
        if !appliers.is_empty() {
            // What a client-side apply has left is out of date then.
            return Ok(appliers.iter().any(|owner| owner.manager == self.field_manager));
        }
        let value = self.applied.manifest.at(pointer);
        budget.spend_on_tree(value, 0)?;
        Ok(!value.is_null() && value == self.sent.at(pointer))
    }

    /// Whether the last change of this list gave all of its items, as a server-side apply and Helm 3 do.
    pub fn has_replaced(&self, list: &str) -> bool {
        self.applied.owners(self.sent, list).iter().any(|owner| owner.has_applied || owner.manager == "helm")
    }

    /// The value at this pointer in the last client-side apply.
    pub fn last_applied(&self, pointer: &str) -> &Node<'a> {
        self.applied.manifest.at(pointer)
    }
}
