//! The annotations that go with a decision's edits: the original values, and any that a kind's rules ask for.

use foldhash::HashMap;

use super::rules::pod;
use super::subject::Subject;
use crate::document::text::redact;
use crate::document::{Edit, Shifts};
use crate::kinds::Rules;
use crate::model::decision::Decision;
use crate::model::original::{self, Change, Companions, MAX_ANNOTATION_BYTES, ORIGINAL, Originals};
use crate::model::outcome::Outcome;

pub fn annotate(subject: &Subject<'_>, decision: &mut Decision) {
    if decision.edits.is_empty() {
        return;
    }
    let entries = Vec::from_iter(with_rewrites(subject, decision).map(|json| (ORIGINAL, json)));
    if subject.object.node["metadata"].is_map() {
        let annotations = subject.object.at("/metadata/annotations");
        decision.extras.extend(Edit::set_keys(&annotations, original::within_size_limit(annotations.node, entries)));
    }
}

/// The annotation's new value; `None` if there is nothing to add, or more than it could hold.
fn with_rewrites(subject: &Subject<'_>, decision: &Decision) -> Option<String> {
    let mut originals = Originals::recorded_in(subject.object.node);
    let (shifts, mut room) = (Shifts::after(&decision.removals), MAX_ANNOTATION_BYTES);
    let mut companions = companions_by_reference(subject, decision);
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
        let mut with = still_in_place(subject, &originals, &field);
        with.extend(companions.remove(finding.path.as_str()).unwrap_or_default());
        originals.record(field.into(), Change { with, ..Change::new(&finding.from, to) });
    }
    // An Application's chart that a rule renames has no finding of its own.
    let is_chart = |edit: &&Edit| edit.group() != edit.pointer && edit.pointer.ends_with("/chart");
    for edit in decision.edits.iter().filter(|_| subject.kind.has_rules(Rules::Application)).filter(is_chart) {
        let Some(field) = shifts.new_pointer(&edit.pointer).filter(|field| field.starts_with("/spec/")) else {
            continue;
        };
        originals.record(field.into(), Change::new(subject.object.node.at(&edit.pointer).text(), edit.value.as_str()?));
    }
    originals.into_json()
}

/// A replica with no configuration knows the companions of the reserved kinds. Any other's have to be written down.
fn companions_by_reference<'d>(subject: &Subject<'d>, decision: &'d Decision) -> HashMap<&'d str, Companions<'d>> {
    let mut companions: HashMap<&str, Companions<'_>> = HashMap::default();
    for edit in decision.edits.iter().filter(|edit| !subject.kind.traits.reserved && edit.group() != edit.pointer) {
        let sent = subject.object.node.at(subject.relative(&edit.pointer)).text();
        let change = Change { from: redact(sent), ..Change::new("", edit.value.as_str().unwrap_or_default()) };
        let key = original::companion_key(subject.relative(edit.group()), subject.relative(&edit.pointer));
        companions.entry(edit.group()).or_default().insert(key, change);
    }
    companions
}

/// An apply sends the original reference again, but leaves a key that the rewrite added.
fn still_in_place<'o>(subject: &Subject<'_>, originals: &Originals<'o>, field: &str) -> Companions<'o> {
    let mut earlier = originals.get(field).map(|change| change.with.clone()).unwrap_or_default();
    earlier.retain(|key, change| subject.object.node.at(&original::companion_pointer(field, key)).text() == change.to);
    earlier
}
