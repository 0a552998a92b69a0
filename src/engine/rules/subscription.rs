//! OLM Subscriptions.

use super::pattern;
use crate::document::{Edit, Field, Node, OverBudget};
use crate::engine::decide::{Decision, Subject};
use crate::facts::{Family, MARKETPLACE};
use crate::model::codes::Code;
use crate::model::finding::{Finding, Needs, Note, RefType, Verdict, Wanted};
use crate::model::object::name_of;
use crate::model::version::Version;
use crate::reference::image::is_unresolved;
use crate::resolve::World;
use crate::resolve::catalogs::{self, CatalogUse};
use crate::resolve::upgrades::{self, Approvals, Installed, installed_csv};

/// OLM sets this on the Subscriptions that it creates for dependencies, which name the catalog that resolved them.
pub const GENERATED_BY: &str = "olm.generated-by";

/// What a Subscription has beside its spec. A template has none of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct History<'a> {
    stored_spec: Option<&'a Node<'a>>,
    is_installed: bool,
    namespace: Option<&'a str>,
    upgrade: Option<Version>,
}

pub fn decide(world: &World, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let history = History {
        stored_spec: subject.stored.map(|stored| &stored["spec"]),
        is_installed: !installed_csv(subject.stored.unwrap_or(subject.object.node)).is_empty(),
        namespace: subject.known_namespace(),
        upgrade: subject.upgrade,
    };
    decide_spec(world, &subject.object.get("spec"), history, decision)?;
    if pattern::is_managed(world, subject) {
        leave_to_patterns_operator(decision);
    }
    if let Some(note) = note_of_move(world, subject, decision)
        && let Some(finding) = decision.findings.first_mut()
    {
        finding.verdict.notes.push(note);
    }
    Ok(())
}

/// For anything shaped like a Subscription's spec.
pub fn decide_spec(
    world: &World,
    spec: &Field<'_>,
    history: History<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let (source, source_namespace) = (spec.get("source"), spec.get("sourceNamespace"));
    if source.text().is_empty() {
        return Ok(());
    }
    if is_unresolved(source.text()) {
        return decision.settle(source, RefType::Catalog, Verdict::new(Code::Unresolved)).map(drop);
    }
    let text = |key: &str| spec.node[key].scalar().into_owned();
    // OLM ignores startingCSV once a version is installed.
    let starting_csv = if history.is_installed { String::new() } else { text("startingCSV") };
    let wanted = Wanted { package: text("name"), channel: text("channel"), starting_csv };
    let (namespace, name) = catalog_of(spec.node);
    let asked = CatalogUse {
        family: Family::CatalogSource,
        namespace,
        name,
        stored: history.stored_spec.map(catalog_of),
        wanted: Some(&wanted),
        asker: history.namespace,
        upgrade: history.upgrade,
    };
    decision.budget.spend(asked.cost(world))?;
    let (verdict, namespace) = catalogs::decide(world, asked);
    if let Some(to) = verdict.rewrite() {
        decision.edit((to != source.text()).then(|| Edit::replace(&source.pointer, to)))?;
        if namespace != source_namespace.text() {
            decision.edit([Edit::add(&source_namespace.pointer, namespace).grouped_with(&source.pointer)])?;
        }
    }
    let finding = Finding::new(&source.pointer, RefType::Catalog, source.text(), verdict);
    decision.report(Finding { needs: Needs::Package(wanted), ..finding }).map(drop)
}

/// Namespace and name.
pub fn catalog_of<'n>(spec: &'n Node<'_>) -> (&'n str, &'n str) {
    (spec["sourceNamespace"].as_str().unwrap_or(MARKETPLACE), spec["source"].text())
}

fn leave_to_patterns_operator(decision: &mut Decision) {
    decision.withdraw(|finding| {
        let to = finding.verdict.to.as_deref().unwrap_or_default();
        let code = if finding.verdict.must_change { Code::CatalogDisabled } else { Code::OwnerCompares };
        Verdict::to(code, to.into()).saying(format!(
            "patterns-operator stalls if its Subscription is rewritten; set gitops.catalogSource to {to} \
             in the ConfigMap {}",
            pattern::CONFIG_MAP
        ))
    });
    for verdict in decision.findings.iter_mut().map(|finding| &mut finding.verdict) {
        if verdict.to.is_none() && verdict.code == Code::CatalogDisabled {
            verdict.message += ". patterns-operator takes this catalog from gitops.catalogSource in its ConfigMap";
        }
    }
}

/// For a write that takes an installed operator to another catalog, whether the writer does that or an edit.
fn note_of_move(world: &World, subject: &Subject<'_>, decision: &Decision) -> Option<Note> {
    let (sent, stored) = (subject.object.node, subject.stored.filter(|_| world.knows_a_mirror())?);
    let (spec, csv) = (&sent["spec"], installed_csv(stored));
    let edited = |key: &str| decision.edits.iter().find(|edit| edit.split().1 == key)?.value.as_str();
    let (old, (namespace, name)) = (catalog_of(&stored["spec"]), catalog_of(spec));
    let new = (edited("sourceNamespace").unwrap_or(namespace), edited("source").unwrap_or(name));
    let asked = CatalogUse { asker: subject.known_namespace(), ..CatalogUse::new(Family::CatalogSource, new.1) };
    if csv.is_empty() || new == old || !asked.about(new.0, new.1).is_in_sight(world) {
        return None;
    }
    let installed = Installed { package: spec["name"].text(), channel: &spec["channel"].scalar(), csv };
    let approvals = if upgrades::is_manual(sent) { Approvals::Manual(name_of(sent)) } else { Approvals::Unknown };
    let forecast = upgrades::forecast(&world.facts, new, installed, approvals);
    Some(Note::OperatorMoves(format!("on a move from {} to {}, the installed {}", old.1, new.1, forecast.reason)))
}
