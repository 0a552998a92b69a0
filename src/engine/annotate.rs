//! The annotations that go with a decision's edits: the original values, and any that a kind's rules ask for.

use super::rules::pod;
use super::subject::Subject;
use crate::document::{Edit, Shifts};
use crate::model::decision::Decision;
use crate::model::original::{self, MAX_ANNOTATION_BYTES, ORIGINAL, Originals};
use crate::model::outcome::Outcome;

pub fn annotate(subject: &Subject<'_>, decision: &mut Decision) {
    let mut entries = std::mem::take(&mut decision.annotations);
    if decision.edits.is_empty() && entries.is_empty() {
        return;
    }
    entries.extend(with_rewrites(subject, decision).map(|json| (ORIGINAL, json)));
    if subject.object.node["metadata"].is_map() {
        let annotations = subject.object.at("/metadata/annotations");
        decision.extras.extend(Edit::set_keys(&annotations, original::within_size_limit(annotations.node, entries)));
    }
}

/// The annotation's new value; `None` if there is nothing to add, or more than it could hold.
fn with_rewrites(subject: &Subject<'_>, decision: &Decision) -> Option<String> {
    let mut originals = Originals::recorded_in(subject.object.node);
    let (shifts, mut room) = (Shifts::after(&decision.removals), MAX_ANNOTATION_BYTES);
    // An operation is gone after its sync; recording it would change the object for nothing.
    for finding in decision.with_outcome(Outcome::Rewritten).filter(|finding| !finding.path.starts_with("/operation/"))
    {
        let field = match subject.is_pod() {
            true => Some(pod::field_name(subject.object.node, &finding.path)),
            false => shifts.new_pointer(&finding.location()),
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
