//! OLM v1 ClusterExtensions that select a catalog by name.

use crate::document::{Field, Node, OverBudget};
use crate::engine::decide::{Decision, Subject};
use crate::facts::{DefaultCatalog, Family};
use crate::model::finding::{Needs, Note, RefType, Wanted};
use crate::model::outcome::Outcome;
use crate::resolve::World;
use crate::resolve::catalogs::{self, CatalogUse};

const NAME_LABEL: &str = "olm.operatorframework.io/metadata.name";
const FAMILY: Family = Family::ClusterCatalog;
const COST_OF_STORED: usize = 128;

pub fn decide(world: &World, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let stored: Vec<&str> = subject
        .stored
        .into_iter()
        .flat_map(|stored| choices(&Field::root(stored)))
        .flatten()
        .map(|name| name.text())
        .collect();
    let installed = subject.stored.map_or("", installed_bundle);
    let catalog = subject.object.node.at("/spec/source/catalog");
    let wanted = Wanted {
        package: catalog["packageName"].text().into(),
        channel: catalog["channels"].strings().next().unwrap_or_default().into(),
        starting_csv: String::new(),
    };
    for names in choices(&subject.object) {
        let first = decision.findings.len();
        for name in names {
            // Each name is looked for among the stored ones, and gets a copy of the package.
            let copied = wanted.package.len() + wanted.channel.len();
            decision
                .budget
                .spend(CatalogUse::new(FAMILY, name.text()).cost(world) + COST_OF_STORED * stored.len() + copied)?;
            let default = DefaultCatalog::named(FAMILY, name.text());
            let replaced_it =
                |old: &&&str| world.facts.catalog(FAMILY, "", old).is_some_and(|old| old.mirrors == default);
            let previous = stored.iter().find(|old| **old == name.text()).or(stored.iter().find(replaced_it));
            let asked = CatalogUse {
                stored: previous.map(|old| ("", *old)),
                upgrade: subject.upgrade,
                ..CatalogUse::new(FAMILY, name.text())
            };
            let (mut verdict, _) = catalogs::decide(world, asked);
            let catalog = verdict.rewrite().unwrap_or(name.text());
            if !installed.is_empty() && !stored.contains(&catalog) && world.knows_a_mirror() {
                let note = format!("on a move to {catalog}, the installed {installed} may upgrade by itself");
                verdict.notes.push(Note::OperatorMoves(note));
            }
            decision.settle(name, RefType::Catalog, verdict)?.needs = Needs::Package(wanted.clone());
        }
        // One catalog that works is enough for the selector.
        let group = &mut decision.findings[first..];
        if group.iter().any(|finding| finding.verdict.outcome != Outcome::Denied) {
            for finding in group.iter_mut().filter(|finding| finding.verdict.outcome == Outcome::Denied) {
                finding.verdict.outcome = Outcome::Uncovered;
            }
        }
    }
    Ok(())
}

/// Empty until one is installed.
pub fn installed_bundle<'n>(extension: &'n Node<'_>) -> &'n str {
    extension.at("/status/install/bundle/name").text()
}

/// Each requirement on the catalog's name, as the names that satisfy it.
fn choices<'a>(extension: &Field<'a>) -> Vec<Vec<Field<'a>>> {
    let selector = extension.at("/spec/source/catalog/selector");
    let is_choice =
        |expression: &Node<'_>| expression["key"].text() == NAME_LABEL && expression["operator"].text() == "In";
    let expressions = selector.get("matchExpressions").items().filter(|expression| is_choice(expression.node));
    let mut choices = vec![vec![selector.get("matchLabels").get(NAME_LABEL)]];
    choices.extend(expressions.map(|expression| expression.get("values").items().collect()));
    choices.iter_mut().for_each(|names| names.retain(|name| !name.text().is_empty()));
    choices
}
