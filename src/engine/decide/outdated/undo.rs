//! Puts recorded originals back. `argocd/drift.jq` does the same for Argo CD.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::engine::decide::decide;
use crate::engine::decide::embedded::decide_in_text;
use crate::engine::decide::references;
use crate::engine::decide::rules::pattern::NAMESPACE_KEY;
use crate::engine::decide::subject::Subject;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::RefType;
use crate::engine::model::original::{Originals, RecordedRewrite, Unset, chart_beside, companion_pointer, text_around};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Budget, Edit, Field, Node, patched};

/// The edits that give these fields of the annotation their originals, where they still hold the rewrite, and that
/// take their entries out.
pub fn undo(subject: &Subject<'_>, fields: &BTreeSet<String>) -> Vec<Edit> {
    let object = subject.object.node;
    let companions_by_field = possible_companions(subject);
    let recorded = Originals::recorded_in(object);
    let mut remaining = Originals::recorded_in(object);
    let charts = fields.iter().filter_map(|field| chart_beside(field));
    let fields = BTreeSet::from_iter(fields.iter().cloned().chain(charts));
    let mut edits = Vec::new();
    let mut by_text = BTreeMap::<&str, Vec<(&str, &RecordedRewrite<'_>)>>::new();
    for (field, change) in recorded.all().filter(|(field, _)| fields.contains(*field)) {
        remaining.forget(field);
        if let Some(text) = text_around(field) {
            by_text.entry(text).or_default().push((&field[text.len() + 1..], change));
        } else if let Some(edit) = put_back(object, field, change) {
            edits.push(edit);
            for (key, companion) in &change.with {
                let pointer = companion_pointer(field, key);
                let is_possible =
                    key == NAMESPACE_KEY || companions_by_field.contains(&(field.into(), pointer.clone()));
                // `was` is optional in the annotation. Without it, an empty original means that the key was added.
                let was = companion.was.or(companion.from.is_empty().then_some(Unset::Absent));
                edits.extend(
                    put_back(object, &pointer, &RecordedRewrite { was, ..companion.clone() }).filter(|_| is_possible),
                );
            }
        }
    }
    for (text, changes) in by_text {
        let within = decide_in_text(&Field::root(object).at(text), &mut { Budget::REVIEW }, |root, inner| {
            let mut in_place = changes.iter().filter(|(pointer, change)| root.at(pointer).text() == change.to);
            in_place.try_for_each(|(pointer, change)| {
                let original = Verdict::with_target(Code::TakenBack, change.from.to_string());
                inner.record(root.at(pointer), RefType::Url, original)
            })
        });
        edits.extend(within.into_iter().flatten().flat_map(|decision| decision.edits));
    }
    edits.extend(remaining.into_edit(&Field::root(object)));
    edits
}

/// The decision on the object after these edits. `None` if there is none.
pub fn decide_after(snapshot: &Snapshot, subject: &Subject<'_>, undo: &[Edit]) -> Option<Decision> {
    let sent = patched(subject.object.node.to_value(), undo)?;
    let sent = Node::from(&sent);
    let decision = decide(snapshot, &Subject { object: Field::root(&sent), ..subject.clone() });
    (!decision.is_over_budget()).then_some(decision)
}

/// The pointers of each reference and of a value that a rewrite may change with it. The annotation can be forged, and
/// must not have any other field written with the rights of whoever runs `repoint`.
fn possible_companions(subject: &Subject<'_>) -> HashSet<(String, String)> {
    let mut pairs = HashSet::new();
    for found in references::find(subject, &mut { subject.budget }).unwrap_or_default() {
        pairs.extend(found.companions().map(|companion| (found.value.pointer.clone(), companion.pointer)));
    }
    pairs
}

fn put_back(object: &Node<'_>, pointer: &str, change: &RecordedRewrite<'_>) -> Option<Edit> {
    (pointer.starts_with('/') && object.at(pointer).as_str() == Some(&change.to)).then(|| match change.was {
        Some(Unset::Absent) => Edit::remove(pointer),
        Some(Unset::Empty) => Edit::replace(pointer, ""),
        None => Edit::replace(pointer, &*change.from),
    })
}
