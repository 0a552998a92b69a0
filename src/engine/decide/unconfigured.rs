//! What a replica does while it has no configuration: it rewrites nothing new, and keeps what was rewritten.
//!
//! An owner sends its original values with every apply. The stored object's annotation says what each had become.

use std::collections::{HashMap, HashSet};

use super::annotation::grants::{self, SOURCE_REPOS};
use super::embedded::decide_in_text;
use super::rules::{pattern, pod};
use super::subject::Subject;
use super::{fields, references};
use crate::engine::kinds::Rules;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::original::{
    self, FORM_SEPARATOR, Originals, RecordedRewrite, chart_beside, text_around, without_indexes,
};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Budget, Edit, Field, Node, OverBudget};

type VisitReference<'v> = &'v mut dyn FnMut(&str, Field<'_>, &mut Decision) -> Result<(), OverBudget>;

pub fn keep_stored_rewrites(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let Some(stored) = subject.stored else { return Ok(()) };
    let originals = Originals::recorded_in(stored);
    match subject.kind.traits.rules {
        Some(Rules::Pod) => {
            pod::decide(snapshot, subject, decision)?;
            decision.findings.retain(|finding| finding.verdict.code() == Code::ImageKept);
            let kept: HashSet<&str> = decision.findings.iter().map(|finding| finding.path.as_str()).collect();
            decision.edits.retain(|edit| kept.contains(edit.group()));
            return Ok(());
        }
        Some(Rules::Project) => return keep_permissions(subject, stored, &originals, decision),
        Some(Rules::Pattern | Rules::PatternsConfig) => keep_defaults(subject, stored, &originals, decision)?,
        _ => {}
    }
    keep_values(subject, stored, &originals, decision)?;
    keep_catalog_namespace(subject, stored, &originals, decision)
}

/// A value is matched by its place without positions, since lists get reordered, and a repository also by its chart.
fn keep_values(
    subject: &Subject<'_>,
    stored: &Node<'_>,
    originals: &Originals<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let mut rewritten: HashMap<(String, &str), StoredTargets<'_>> = HashMap::new();
    let mut sections = HashSet::new();
    // What stands inside Helm values is taken on trust, since a second parse would cost more than a rewrite does.
    let is_current = |field: &str, to: &str| text_around(field).is_some() || stored.at(field).text() == to;
    for (field, change) in originals.all().filter(|(field, change)| is_current(field, &change.to)) {
        let chart =
            chart_beside(field).map_or("", |at| originals.get(&at).map_or(stored.at(&at).text(), |chart| &chart.from));
        let first = || StoredTargets { first: &change.to, by_chart: HashMap::new() };
        rewritten
            .entry((without_indexes(field), &change.from))
            .or_insert_with(first)
            .by_chart
            .insert(chart, &change.to);
        sections.extend(field.split('/').nth(1));
    }
    let with_new_credentials = with_new_credentials(subject, originals, &mut decision.budget)?;
    let mut keep = |place: &str, field: Field<'_>, decision: &mut Decision| {
        if with_new_credentials.contains(place) {
            return Ok(());
        }
        // The annotation holds no credentials, so what is sent is compared in the same form.
        let sent = redact(field.text());
        let in_place = originals.get(place).filter(|change| change.from == sent && is_current(place, &change.to));
        if let Some(change) = in_place.filter(|change| !change.with.is_empty()) {
            return keep_with_companions(subject, field, change, decision);
        }
        let Some(targets) = rewritten.get(&(without_indexes(place), &*sent)) else { return Ok(()) };
        let chart = chart_beside(place).map_or("", |at| subject.object.node.at(&at).text());
        let to = targets.by_chart.get(chart).copied().unwrap_or(targets.first);
        if stored.at(place).text() == field.text() {
            return Ok(());
        }
        decision.record(field, type_of(to), Verdict::with_target(Code::RewriteKept, to.into()))
    };
    let mut rewritten_sections = subject.object.entries().filter(|(key, _)| sections.contains(key));
    rewritten_sections.try_for_each(|(_, section)| each_text(&section, "", decision, &mut keep))
}

/// The references beside which this write sets credentials that the stored rewrite did not see.
fn with_new_credentials(
    subject: &Subject<'_>,
    originals: &Originals<'_>,
    budget: &mut Budget,
) -> Result<HashSet<String>, OverBudget> {
    let mut pointers = HashSet::new();
    for found in references::find(subject, budget)? {
        let change = originals.get(&found.value.pointer);
        let is_known = |sent: Field<'_>| {
            let replaced = change
                .and_then(|change| change.with.get(&original::companion_key(&found.value.pointer, &sent.pointer)));
            subject.stored_at(&sent.pointer) == Some(sent.node) || replaced.is_some_and(|old| old.from == sent.text())
        };
        if !fields::credentials::all(&found).all(is_known) {
            let chart = found.beside(&found.declared.beside.chart).map(|chart| chart.pointer);
            pointers.extend(chart.into_iter().chain([found.value.pointer]));
        }
    }
    Ok(pointers)
}

/// Either alone could name a catalog or a chart that does not exist, so the whole is kept or nothing.
fn keep_with_companions(
    subject: &Subject<'_>,
    field: Field<'_>,
    change: &RecordedRewrite<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let mut edits = Vec::new();
    for (key, companion) in &change.with {
        let sent = subject.object.at(&original::companion_pointer(&field.pointer, key));
        let parent = subject.object.node.at(sent.pointer.rsplit_once('/').map_or("", |(parent, _)| parent));
        // An apply leaves a key that the rewrite added.
        if !parent.is_map() || ![&companion.from, &companion.to].contains(&&redact(sent.text())) {
            return Ok(());
        }
        edits.push(Edit::add(sent.pointer, &*companion.to).grouped_with(&field.pointer));
    }
    decision.edit(edits)?;
    decision.record(field, type_of(&change.to), Verdict::with_target(Code::RewriteKept, change.to.to_string()))
}

/// What one original value has become. A rule may send each chart of a repository somewhere else.
struct StoredTargets<'s> {
    first: &'s str,
    by_chart: HashMap<&'s str, &'s str>,
}

/// Visits each string that a rule may have changed, with the place by which the annotation names it.
fn each_text(
    field: &Field<'_>,
    outer: &str,
    decision: &mut Decision,
    visit: VisitReference<'_>,
) -> Result<(), OverBudget> {
    if field.node.as_str().is_none() {
        let mut children = field.items().chain(field.entries().map(|(_, child)| child));
        return children.try_for_each(|child| each_text(&child, outer, decision, visit));
    }
    if outer.is_empty() && field.pointer.ends_with("/helm/values") {
        let outer = format!("{}#", field.pointer);
        let within = decide_in_text(field, &mut decision.budget, |root, inner| each_text(&root, &outer, inner, visit))?;
        decision.absorb(within.unwrap_or_default());
        return Ok(());
    }
    decision.budget.spend(Budget::TEXT_COPY * (field.pointer.len() + field.text().len()))?;
    visit(&[outer, &field.pointer].concat(), field.clone(), decision)
}

/// The annotation does not record it. It only labels a metric.
fn type_of(to: &str) -> RefType {
    if to.contains('/') { RefType::Url } else { RefType::Catalog }
}

/// patterns-operator has defaults for what is left out, so those rewrites added a key.
fn keep_defaults(
    subject: &Subject<'_>,
    stored: &Node<'_>,
    originals: &Originals<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let mut added: Vec<(Field<'_>, Vec<(&str, String)>)> = Vec::new();
    for (map, key) in pattern::DEFAULTED_KEYS {
        let map = subject.object.at(map);
        let sent = map.get(key);
        let change = originals.get(&map.get(key).pointer);
        let Some(change) = change.filter(|change| stored.at(&sent.pointer).text() == change.to) else { continue };
        let has_parent = map.pointer == "/data" || subject.object.node["spec"].is_map();
        if sent.text().is_empty() && has_parent && pattern::is_default(&change.from) {
            let verdict = Verdict::with_target(Code::RewriteKept, change.to.to_string());
            decision.report(Finding::new(sent.pointer, type_of(&change.to), &change.from, verdict))?;
            match added.last_mut().filter(|(last, _)| last.pointer == map.pointer) {
                Some((_, entries)) => entries.push((key, change.to.to_string())),
                None => added.push((map, vec![(key, change.to.to_string())])),
            }
        }
    }
    decision.edit(added.into_iter().flat_map(|(map, entries)| Edit::set_keys(&map, entries)))
}

fn keep_catalog_namespace(
    subject: &Subject<'_>,
    stored: &Node<'_>,
    originals: &Originals<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let declared = subject.kind.matches(&subject.object, &mut decision.budget)?.into_iter();
    let mut catalogs = Vec::from_iter(
        declared.filter_map(|found| Some((found.beside(&found.declared.beside.namespace)?, found.value))),
    );
    if subject.kind.has_rules(Rules::PatternsConfig) {
        let data = subject.object.get("data");
        catalogs.push((data.get(pattern::NAMESPACE_KEY), data.get(pattern::CATALOG_KEY)));
    }
    // What the annotation has under `with` is kept already. An older one has nothing there for these kinds.
    catalogs.retain(|(_, name)| {
        originals.get(&name.pointer).is_none_or(|change| change.with.is_empty() || change.was.is_some())
    });
    for (namespace, name) in catalogs {
        let Some(kept) = stored.at(&namespace.pointer).as_str().filter(|kept| *kept != namespace.text()) else {
            continue;
        };
        // A rewrite of the namespace alone is recorded as one of the name to itself.
        let is_same = |text: &str| text == name.text();
        let recorded = originals.get(&name.pointer).filter(|_| is_same(stored.at(&name.pointer).text()));
        if recorded.is_some_and(|change| is_same(&change.from) && is_same(&change.to)) {
            let verdict = Verdict::with_target(Code::RewriteKept, name.text().into());
            decision.report(Finding::new(&name.pointer, RefType::Catalog, name.text(), verdict))?;
        }
        if decision.findings.iter().any(|finding| finding.path == name.pointer) {
            decision.edit([Edit::add(namespace.pointer, kept).grouped_with(&name.pointer)])?;
        }
    }
    Ok(())
}

/// An entry of `sourceRepos` stays, and its mirrored forms were appended.
fn keep_permissions(
    subject: &Subject<'_>,
    stored: &Node<'_>,
    originals: &Originals<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    grants::revoke(subject, decision)?;
    let list = subject.object.at(SOURCE_REPOS);
    let forms: HashMap<&str, &str> = originals.all().map(|(_, change)| (&*change.from, &*change.to)).collect();
    let mut lacking: HashSet<&str> = stored["spec"]["sourceRepos"].strings().collect();
    for entry in list.node.strings() {
        lacking.remove(entry);
    }
    for entry in list.items() {
        let Some(to) = forms.get(&*redact(entry.text())) else { continue };
        decision.budget.spend(Budget::TEXT_COPY * to.len())?;
        let added: Vec<&str> = to.split(FORM_SEPARATOR).filter(|form| lacking.remove(form)).collect();
        if !added.is_empty() {
            decision.edit(added.iter().map(|form| Edit::add(format!("{}/-", list.pointer), *form)))?;
            let verdict = Verdict::with_target(Code::RewriteKept, added.join(FORM_SEPARATOR));
            decision.report(Finding::new(&entry.pointer, RefType::Url, entry.text(), verdict))?;
        }
    }
    Ok(())
}
