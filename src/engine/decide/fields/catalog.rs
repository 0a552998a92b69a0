//! A field that names a CatalogSource, as a Subscription's `source` does.

use crate::engine::decide::subject::Subject;
use crate::engine::facts::{Family, MARKETPLACE};
use crate::engine::kinds::{Holds, Match};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType, WantedPackage};
use crate::engine::model::object::name_of;
use crate::engine::model::original::{Originals, RecordedRewrite};
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::{Companion, Note, Verdict};
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::catalogs::{self, CatalogUse, Occasion};
use crate::engine::resolve::upgrades::{self, Approvals, Installed};
use crate::syntax::document::{Edit, Node, OverBudget};
use crate::syntax::reference::image::is_unresolved;

/// What is known of the field beyond the object as it is sent. A template has none of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct History<'a> {
    /// The namespace and name of the catalog in the stored object.
    stored: Option<(&'a str, &'a str)>,
    is_installed: bool,
    asker: Option<&'a str>,
    upgrade: Option<Version>,
    occasion: Occasion,
    /// The write sends the name that was rewritten to the stored one, as each apply from Git does.
    repeats_original: bool,
}

impl<'a> History<'a> {
    pub fn of_template(upgrade: Option<Version>) -> History<'a> {
        History { upgrade, ..History::default() }
    }

    pub fn before(subject: &Subject<'a>, found: &Match<'_, '_>) -> History<'a> {
        let parent = subject.stored_at(&found.parent.pointer);
        let name = subject.stored_at(&found.value.pointer);
        let is_installed = subject.kind.installed_in(subject.stored.unwrap_or(subject.object.node)).is_some();
        History {
            stored: parent.zip(name).map(|(parent, name)| (namespace_in(parent, found), name.text())),
            is_installed,
            occasion: subject.occasion(is_installed),
            repeats_original: is_installed && repeats_original(subject, found),
            asker: subject.known_namespace(),
            upgrade: subject.upgrade,
        }
    }
}

fn repeats_original(subject: &Subject<'_>, found: &Match<'_, '_>) -> bool {
    let place = subject.relative(&found.value.pointer);
    subject.stored.is_some_and(|stored| {
        let is_repeated =
            |change: &RecordedRewrite<'_>| change.from == found.value.text() && change.to == stored.at(place).text();
        Originals::recorded_in(stored).get(place).is_some_and(is_repeated)
    })
}

/// The rules may have changed since the operator was installed, but its writer asks for no move.
fn kept_where_installed(snapshot: &Snapshot, history: History<'_>, verdict: Verdict) -> Verdict {
    let is_repeat = history.repeats_original && history.occasion == Occasion::UpdateOfInstalled;
    let target = verdict.new_catalog_namespace().zip(verdict.rewrite());
    let Some((namespace, name)) = history.stored.filter(|stored| is_repeat && target.is_some_and(|to| to != *stored))
    else {
        return verdict;
    };
    if snapshot.facts.catalog(Family::CatalogSource, namespace, name).is_none() {
        return verdict;
    }
    let to = verdict.rewrite().unwrap_or_default();
    let note = format!("the installed operator stays on {name}; to move it to {to}, run mirrorgate repoint --apply");
    let mut kept = Verdict::with_target(Code::RewriteKept, name.into()).with_note(note);
    kept.companion = Some(Box::new(Companion::CatalogNamespace(namespace.into())));
    verdict.overruled(Question::OriginalSentAgain, kept)
}

fn namespace_in<'n>(parent: &'n Node<'_>, found: &Match<'_, '_>) -> &'n str {
    found.declared.beside.namespace.as_ref().and_then(|key| parent[key].as_str()).unwrap_or(MARKETPLACE)
}

pub fn decide(
    snapshot: &Snapshot,
    found: &Match<'_, '_>,
    history: History<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let name = &found.value;
    let beside = &found.declared.beside;
    if is_unresolved(name.text()) {
        return decision.record(name.clone(), RefType::Catalog, Verdict::new(Code::Unresolved));
    }
    let wanted = WantedPackage {
        package: found.text_beside(&beside.package),
        channel: found.text_beside(&beside.channel),
        // OLM ignores startingCSV once a version is installed.
        starting_csv: if history.is_installed { String::new() } else { found.text_beside(&beside.version) },
        is_pinned: found.parent.node["installPlanApproval"].text() == "Manual",
        ..WantedPackage::default()
    };
    let asked = CatalogUse {
        family: Family::CatalogSource,
        namespace: namespace_in(found.parent.node, found),
        name: name.text(),
        stored: history.stored,
        wanted: Some(&wanted),
        asker: history.asker,
        upgrade: history.upgrade,
        occasion: history.occasion,
    };
    decision.budget.spend(asked.cost(snapshot))?;
    let mut verdict = kept_where_installed(snapshot, history, catalogs::decide(snapshot, asked));
    let namespace = found.beside(&beside.namespace);
    if namespace.is_none() && verdict.new_catalog_namespace().is_some_and(|new| new != MARKETPLACE) {
        verdict = verdict.rewrite_left_alone(Code::CatalogNamespace);
    }
    decision.edit(verdict.rewrite().filter(|to| *to != name.text()).map(|to| Edit::replace(&name.pointer, to)))?;
    if let (Some(namespace), Some(new)) = (namespace, verdict.new_catalog_namespace())
        && new != namespace.text()
    {
        decision.edit([Edit::add(namespace.pointer, new).grouped_with(&name.pointer)])?;
    }
    let finding = Finding::new(&name.pointer, RefType::Catalog, name.text(), verdict);
    decision.report(Finding { needs: Needs::Package(Box::new(wanted)), ..finding })
}

/// Warns of a write that takes an installed operator to another catalog, whether the writer does that or an edit.
pub fn note_operator_moves(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    matches: &[Match<'_, '_>],
    decision: &mut Decision,
) {
    let installed = subject.stored.and_then(|stored| subject.kind.installed_in(stored));
    let Some(csv) = installed.filter(|_| snapshot.knows_a_mirror()) else { return };
    for found in matches.iter().filter(|found| found.declared.holds == Holds::Catalog) {
        if let Some(finding) = decision.findings.iter_mut().find(|finding| finding.path == found.value.pointer) {
            let note = note_of_move(snapshot, subject, found, &finding.verdict, csv);
            finding.verdict.notes.extend(note);
        }
    }
}

fn note_of_move(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    verdict: &Verdict,
    csv: &str,
) -> Option<Note> {
    let (old_namespace, old_name) = History::before(subject, found).stored?;
    let namespace = verdict.new_catalog_namespace().unwrap_or(namespace_in(found.parent.node, found));
    let name = verdict.rewrite().unwrap_or(found.value.text());
    let asked =
        CatalogUse { namespace, asker: subject.known_namespace(), ..CatalogUse::new(Family::CatalogSource, name) };
    if (namespace, name) == (old_namespace, old_name) || !asked.is_in_sight(snapshot) {
        return None;
    }
    let sent = subject.object.node;
    let beside = &found.declared.beside;
    let installed =
        Installed { package: &found.text_beside(&beside.package), channel: &found.text_beside(&beside.channel), csv };
    let approvals = if upgrades::is_manual(sent) { Approvals::Manual(name_of(sent)) } else { Approvals::Unknown };
    let forecast = upgrades::forecast(&snapshot.facts, (namespace, name), installed, approvals);
    Some(Note::OperatorMoves(format!("on a move from {old_name} to {name}, the installed {}", forecast.reason)))
}
