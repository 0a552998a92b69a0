//! Puts recorded originals back. `argocd/drift.jq` does the same for Argo CD.

use std::collections::{BTreeMap, BTreeSet};

use crate::document::{Budget, Edit, Field, Node};
use crate::engine::embedded::decide_in_text;
use crate::model::codes::Code;
use crate::model::finding::RefType;
use crate::model::original::{Change, Originals, Unset, chart_beside, companion_pointer, text_around};
use crate::model::verdict::Verdict;

/// The edits that give these fields of the annotation their originals, where they still hold the rewrite, and that
/// take their entries out.
pub fn undo(object: &Node<'_>, fields: &BTreeSet<String>) -> Vec<Edit> {
    let (recorded, mut remaining) = (Originals::recorded_in(object), Originals::recorded_in(object));
    let charts = fields.iter().filter_map(|field| chart_beside(field));
    let fields = BTreeSet::from_iter(fields.iter().cloned().chain(charts));
    let (mut edits, mut by_text) = (Vec::new(), BTreeMap::<&str, Vec<(&str, &Change<'_>)>>::new());
    for (field, change) in recorded.all().filter(|(field, _)| fields.contains(*field)) {
        remaining.forget(field);
        if let Some(text) = text_around(field) {
            by_text.entry(text).or_default().push((&field[text.len() + 1..], change));
        } else if let Some(edit) = put_back(object, field, change) {
            edits.push(edit);
            let companions = change.with.iter();
            edits.extend(companions.filter_map(|(key, it)| put_back(object, &companion_pointer(field, key), it)));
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

fn put_back(object: &Node<'_>, pointer: &str, change: &Change<'_>) -> Option<Edit> {
    (pointer.starts_with('/') && object.at(pointer).as_str() == Some(&change.to)).then(|| match change.was {
        Some(Unset::Absent) => Edit::remove(pointer),
        Some(Unset::Empty) => Edit::replace(pointer, ""),
        None => Edit::replace(pointer, &*change.from),
    })
}
