//! Decides a declared field by what it holds, whatever kind of object it is in.

pub mod catalog;
pub mod image;
mod misfit;
mod repository;
mod selector;

pub use catalog::note_operator_moves;

use super::subject::Subject;
use crate::document::OverBudget;
use crate::kinds::{Holds, Match};
use crate::model::decision::Decision;
use crate::resolve::Snapshot;
use crate::resolve::images::{self, Pull, Puller};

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
    let pulled_by = |puller| move |name: &str| images::decide(snapshot, name, Pull::new(puller, subject.namespace));
    match found.declared.holds {
        Holds::CatalogSelector => selector::decide(snapshot, subject, found, decision),
        _ if found.value.text().is_empty() => Ok(()),
        Holds::Image => image::decide(snapshot, found, decision, pulled_by(Puller::Client)),
        Holds::CatalogImage => image::decide(snapshot, found, decision, pulled_by(Puller::Catalog)),
        // The webhook decides it in its Pod. A survey reports it.
        Holds::PodImage => Ok(()),
        Holds::Git | Holds::Chart | Holds::Url => repository::decide(snapshot, subject.kind, found, decision),
        Holds::Catalog => catalog::decide(snapshot, found, catalog::History::before(subject, found), decision),
    }
}
