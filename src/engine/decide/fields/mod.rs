//! Decides a declared field by what it holds, whatever kind of object it is in.

pub mod catalog;
mod catalog_template;
mod companions;
pub mod credentials;
pub mod image;
mod misfit;
mod repository;
pub mod selector;

pub use catalog::note_operator_moves;

use super::subject::Subject;
use crate::engine::kinds::{Holds, Match};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::resolve::{Snapshot, signatures};
use crate::syntax::document::OverBudget;

/// As if the webhook could change the field. Only one that `is_decided_at_admission` may be changed by it.
pub fn decide(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let is_stored = || subject.stored_at(&found.value.pointer) == Some(found.value.node);
    if subject.kind.traits.change_restarts && is_stored() {
        return Ok(());
    }
    let mut proposal = match found.declared.holds {
        Holds::CatalogSelector => return selector::decide(snapshot, subject, found, decision),
        _ if found.value.text().is_empty() => return Ok(()),
        Holds::Catalog => return catalog::decide(snapshot, found, catalog::History::before(subject, found), decision),
        Holds::Git | Holds::Chart | Holds::Url => {
            repository::propose(snapshot, subject.kind, found, &mut decision.budget)?
        }
        Holds::CatalogImage if found.declared.traits.is_catalog_template => {
            catalog_template::finding(snapshot, found, subject.namespace, &mut decision.budget)?.into()
        }
        Holds::Image | Holds::CatalogImage | Holds::PodImage => {
            let decide_name = |name: &str| image::decide_name(snapshot, found, subject.namespace, name);
            image::finding(snapshot, found, &mut decision.budget, decide_name)?.into()
        }
    };
    if let Some(to) = proposal.finding.verdict.rewrite().filter(|_| found.declared.traits.is_tekton_source)
        && let Some(objection) =
            signatures::tekton_objection(snapshot, subject.namespace, (found.value.text(), to), &mut decision.budget)?
    {
        proposal.finding.verdict = proposal.finding.verdict.left_alone(Code::ImageSigned).with_message(objection);
    }
    companions::record(snapshot, subject, found, proposal, decision)
}
