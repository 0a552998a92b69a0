//! A label selector that picks ClusterCatalogs by name, as an OLM v1 ClusterExtension has.

use crate::engine::decide::subject::Subject;
use crate::engine::facts::{CATALOG_NAME_LABEL, DefaultCatalog, Family};
use crate::engine::kinds::Match;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType, WantedPackage};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Note;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::catalogs::{self, CatalogUse};
use crate::syntax::document::{Field, Node, OverBudget};

const FAMILY: Family = Family::ClusterCatalog;
const COST_OF_STORED: usize = 128;

pub fn decide(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let stored_choices = subject.stored_at(&found.value.pointer).map(|selector| choices(&Field::root(selector)));
    let stored: Vec<&str> = stored_choices.iter().flatten().flatten().map(Field::text).collect();
    let installed = subject.stored.and_then(|stored| subject.kind.installed_in(stored));
    let occasion = subject.occasion(installed.is_some());
    let wanted = wanted_beside(found);
    let channels = wanted.extension_channels.iter().flatten().map(|channel| channel.len() + size_of::<String>());
    let copied = wanted.package.len() + wanted.channel.len() + wanted.range.len() + channels.sum::<usize>();
    decision.budget.spend(copied)?;
    for names in choices(&found.value) {
        let mut choice = Decision::within(decision.budget);
        for name in names {
            // Each name is looked for among the stored ones, and gets a copy of the package.
            let asked = CatalogUse { upgrade: subject.upgrade, ..CatalogUse::new(FAMILY, name.text()) };
            choice.budget.spend(asked.cost(snapshot) + COST_OF_STORED * stored.len() + copied)?;
            let previous = stored_form(snapshot, &stored, name.text()).map(|old| (FAMILY.namespace(), old));
            let mut verdict = catalogs::decide(snapshot, CatalogUse { stored: previous, occasion, ..asked });
            let catalog = verdict.rewrite().unwrap_or(name.text());
            if let Some(installed) = installed.filter(|_| !stored.contains(&catalog) && snapshot.knows_a_mirror()) {
                let note = format!("on a move to {catalog}, the installed {installed} may upgrade by itself");
                verdict.notes.push(Note::OperatorMoves(note));
            }
            let finding = Finding::new(&name.pointer, RefType::Catalog, name.text(), verdict);
            choice.record_finding(Finding { needs: Needs::Package(Box::new(wanted.clone())), ..finding })?;
        }
        if choice.findings.iter().any(|finding| finding.verdict.outcome() != Outcome::Denied) {
            choice.revise(|verdict, _, _| match verdict.outcome() {
                Outcome::Denied => verdict.without_rejection(Question::AnotherCatalogWorks),
                _ => verdict,
            });
        }
        decision.budget = choice.budget;
        decision.absorb(choice);
    }
    Ok(())
}

/// The package that stands beside a selector.
pub fn wanted_beside(found: &Match<'_, '_>) -> WantedPackage {
    let beside = &found.declared.beside;
    let listed = found.beside(&beside.channel).map_or(&Node::Null, |field| field.node);
    let channels: Vec<String> = listed.strings().chain(listed.as_str()).map(str::to_owned).collect();
    WantedPackage {
        package: found.text_beside(&beside.package),
        channel: if let [only] = &channels[..] { only.clone() } else { String::new() },
        range: found.text_beside(&beside.version),
        extension_channels: Some(channels),
        ..WantedPackage::default()
    }
}

/// The stored name that stands for this one: itself, or the counterpart that replaced it.
fn stored_form<'s>(snapshot: &Snapshot, stored: &[&'s str], name: &str) -> Option<&'s str> {
    let default = DefaultCatalog::named(FAMILY, name);
    let has_replaced_it =
        |old: &&&str| snapshot.facts.catalog(FAMILY, FAMILY.namespace(), old).is_some_and(|old| old.mirrors == default);
    stored.iter().find(|old| **old == name).or(stored.iter().find(has_replaced_it)).copied()
}

/// Each requirement on the catalog's name, as the names that satisfy it.
fn choices<'a>(selector: &Field<'a>) -> Vec<Vec<Field<'a>>> {
    let is_choice =
        |expression: &Node<'_>| expression["key"].text() == CATALOG_NAME_LABEL && expression["operator"].text() == "In";
    let expressions = selector.get("matchExpressions").items().filter(|expression| is_choice(expression.node));
    let mut choices = vec![vec![selector.get("matchLabels").get(CATALOG_NAME_LABEL)]];
    choices.extend(expressions.map(|expression| expression.get("values").items().collect()));
    for names in choices.iter_mut() {
        names.retain(|name| !name.text().is_empty());
    }
    choices
}
