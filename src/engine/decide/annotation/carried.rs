//! The entries of the annotation that are still true after a write.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::manifest::SentManifest;
use crate::engine::decide::rules::pod;
use crate::engine::decide::subject::Subject;
use crate::engine::model::decision::Decision;
use crate::engine::model::original::{
    Companions, Originals, RecordedRewrite, chart_beside, companion_pointer, text_around, without_indexes,
};
use crate::syntax::document::{Budget, OverBudget, Shifts};

/// By field, as the object will be stored.
pub fn carried_over<'o>(
    subject: &Subject<'_>,
    decision: &Decision,
    earlier: &Originals<'o>,
    manifest: &SentManifest<'_>,
    budget: &mut Budget,
) -> Result<Originals<'o>, OverBudget> {
    let pod_images = if subject.is_pod() { pod::image_pointers(subject.object.node) } else { HashMap::new() };
    let shifts = Shifts::after(&decision.removals);
    let mut is_stated = HashMap::<String, bool>::new();
    let mut carried = Vec::new();
    for (field, mut change) in in_place(subject, decision, earlier, &pod_images, budget)? {
        let pointer = pod_images.get(&field).map_or(text_around(&field).unwrap_or(&field), String::as_str);
        change.with = companions_in_place(subject, &field, &change);
        // A catalog that has only moved to another namespace is recorded as a rewrite of its name to itself.
        let changed: Vec<String> = if change.from == change.to && !change.with.is_empty() {
            change.with.keys().map(|key| companion_pointer(&field, key)).collect()
        } else {
            vec![pointer.into()]
        };
        let mut is_owners_value = !manifest.is_exported;
        for pointer in changed {
            if !is_stated.contains_key(&pointer) {
                is_stated.insert(pointer.clone(), manifest.states(&pointer, budget)?);
            }
            is_owners_value &= is_stated[&pointer];
        }
        let field = if subject.is_pod() { Some(field) } else { shifts.new_pointer(&field) };
        carried.extend(field.filter(|_| !is_owners_value).map(|field| (field, change)));
    }
    Ok(carried.into_iter().collect())
}

/// The values that were rewritten along with a reference, and that the write leaves as they are.
pub fn companions_in_place<'o>(subject: &Subject<'_>, field: &str, change: &RecordedRewrite<'o>) -> Companions<'o> {
    let mut companions = change.with.clone();
    companions.retain(|key, companion| subject.object.node.at(&companion_pointer(field, key)).text() == companion.to);
    companions
}

/// The entries whose new value the write still has, by the field that has it now.
fn in_place<'o>(
    subject: &Subject<'_>,
    decision: &Decision,
    earlier: &Originals<'o>,
    pod_images: &HashMap<String, String>,
    budget: &mut Budget,
) -> Result<BTreeMap<String, RecordedRewrite<'o>>, OverBudget> {
    let sent = subject.object.node;
    let edited: HashSet<&str> = decision.edits.iter().map(|edit| subject.relative(&edit.pointer)).collect();
    let mut untouched_texts = HashSet::new();
    for text in BTreeSet::from_iter(earlier.all().filter_map(|(field, _)| text_around(field))) {
        budget.spend(sent.at(text).text().len())?;
        if (is_as_stored(subject, text) || subject.brings_annotation()) && !edited.contains(text) {
            untouched_texts.insert(text);
        }
    }
    let mut kept = BTreeMap::new();
    let mut displaced = HashMap::<_, Vec<&str>>::new();
    for (field, change) in earlier.all() {
        let is_kept = match text_around(field) {
            Some(text) => untouched_texts.contains(text),
            None => sent.at(pod_images.get(field).map_or(field, String::as_str)).text() == change.to,
        };
        if is_kept {
            kept.insert(field.to_owned(), change.clone());
        } else {
            displaced.entry((without_indexes(field), &*change.to)).or_default().push(field);
        }
    }
    if displaced.is_empty() {
        return Ok(kept);
    }
    // A write may move an item within its list, or change the text around a value.
    for finding in &decision.findings {
        let location = finding.location();
        let field = subject.relative(&location);
        let is_new_here = finding.inner.is_some() || !is_as_stored(subject, field);
        let old_fields = displaced.get_mut(&(without_indexes(field), &*finding.from));
        let Some(old_field) = old_fields.filter(|_| is_new_here && !kept.contains_key(field)).and_then(Vec::pop) else {
            continue;
        };
        kept.extend(
            earlier.get(old_field).map(|change| (field.to_owned(), RecordedRewrite { text: None, ..change.clone() })),
        );
        if let Some((old, new)) = chart_beside(old_field).zip(chart_beside(field))
            && let Some(chart) = earlier.get(&old).filter(|chart| chart.to == sent.at(&new).text())
        {
            kept.insert(new, chart.clone());
        }
    }
    Ok(kept)
}

fn is_as_stored(subject: &Subject<'_>, pointer: &str) -> bool {
    subject.stored.is_none_or(|stored| stored.at(pointer).text() == subject.object.node.at(pointer).text())
}
