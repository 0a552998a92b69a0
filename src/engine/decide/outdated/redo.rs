//! Decides a stored object again, from the originals that its annotation records.

use std::collections::BTreeSet;

use super::fate::{Fates, compare};
use super::permissions;
use super::undo::{decide_after, undo};
use crate::engine::decide::decide;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::Rules;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::original::{Originals, text_around};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Edit;

/// What it takes to bring a stored object in line with today's configuration.
#[derive(Debug, Default)]
pub struct Redone {
    /// The edits that put outdated rewrites back. They come first in a patch.
    pub undo: Vec<Edit>,
    /// For the object after those. Each finding is told from the value that is stored.
    pub decision: Decision,
    /// Rewrites that would not be made today, but that stay, since their original is not known to work.
    pub lapsed: Vec<Finding>,
}

/// `subject` is a write of the stored object as it is. An AppProject loses no entry here: see `revoke_outdated`.
pub fn decide_again(snapshot: &Snapshot, subject: &Subject<'_>) -> Redone {
    let as_stored = Redone { decision: decide(snapshot, subject), ..Redone::default() };
    let originals = Originals::recorded_in(subject.object.node);
    let is_decided = as_stored.decision.mode.is_some() && !as_stored.decision.is_over_budget();
    if originals.is_empty() || !is_decided || subject.kind.has_rules(Rules::Project) {
        return as_stored;
    }
    let Fates { same, changes, lapsed } = compare(snapshot, subject, &originals, &as_stored.decision);
    Redone { lapsed, ..redo_fields(snapshot, subject, changes, &same).unwrap_or(as_stored) }
}

/// As `decide_again`, for an AppProject whose Applications fetch from these URLs. `None` if it keeps all its entries.
pub fn revoke_outdated(snapshot: &Snapshot, subject: &Subject<'_>, in_use: &[String]) -> Option<Redone> {
    let removed = permissions::outdated(snapshot, subject.object.node);
    // All or none, since an entry that denies must not go before the one that permits.
    if removed.is_empty() || permissions::is_any_needed(&removed, in_use) {
        return None;
    }
    let undo = Vec::from_iter(removed.iter().map(|finding| Edit::remove(&finding.path)));
    let mut decision = decide_after(snapshot, subject, &undo).filter(|decision| decision.mode.is_some())?;
    decision.findings.extend(removed);
    Some(Redone { undo, decision, lapsed: Vec::new() })
}

/// `None` if there are no changes.
fn redo_fields(snapshot: &Snapshot, subject: &Subject<'_>, changes: Vec<Finding>, same: &[&str]) -> Option<Redone> {
    if changes.is_empty() {
        return None;
    }
    // A change in a text moves its neighbours. They are rewritten again, so that the annotation has their new places.
    let changed_paths = BTreeSet::from_iter(changes.iter().map(|change| change.path.as_str()));
    let neighbours = same.iter().filter(|field| text_around(field).is_some_and(|text| changed_paths.contains(text)));
    let mut fields = BTreeSet::from_iter(changes.iter().map(|change| change.location().into_owned()));
    fields.extend(neighbours.map(|field| field.to_string()));
    let undo = undo(subject, &fields);
    let mut decision = decide_after(snapshot, subject, &undo)?;
    decision.findings.retain(|finding| !fields.contains(&*finding.location()));
    decision.findings.extend(changes);
    Some(Redone { undo, decision, lapsed: Vec::new() })
}
