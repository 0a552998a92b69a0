//! Decides a stored object again, from the originals that its annotation records.

use std::collections::{BTreeSet, HashMap};

use super::permissions;
use super::undo::undo;
use crate::document::text::MASK;
use crate::document::{Edit, Field, Node, patched};
use crate::engine::decide::decide;
use crate::engine::subject::Subject;
use crate::facts::identify;
use crate::kinds::Rules;
use crate::model::codes::{Code, Warn};
use crate::model::decision::Decision;
use crate::model::finding::{Finding, RefType};
use crate::model::original::{Change, Originals, text_around};
use crate::model::outcome::Outcome;
use crate::model::verdict::{Companion, Verdict};
use crate::reference::repo_url::RepoUrl;
use crate::resolve::Snapshot;

/// What it takes to bring a stored object in line with today's configuration.
#[derive(Debug, Default)]
pub struct Redone {
    /// The edits that put outdated rewrites back. They come first in a patch.
    pub undo: Vec<Edit>,
    /// For the object after those. Each finding is told from the value that is stored.
    pub decision: Decision,
    /// Rewrites that would not be made today, but that stay, since their original is not known to work.
    pub lapsed: Vec<Finding>,
}

/// What becomes of one recorded rewrite.
enum Fate {
    /// Today's configuration makes it too.
    Same,
    /// The decision on the stored value deals with it.
    Stays,
    /// To a new rewrite, or back to its original.
    Changes(Finding),
    Lapsed(Finding),
}

/// The fates of an object's rewrites.
#[derive(Default)]
struct Fates<'o> {
    same: Vec<&'o str>,
    changes: Vec<Finding>,
    lapsed: Vec<Finding>,
}

/// `subject` is a write of the stored object as it is.
pub fn decide_again(snapshot: &Snapshot, subject: &Subject<'_>) -> Redone {
    let as_stored = Redone { decision: decide(snapshot, subject), ..Redone::default() };
    let originals = Originals::recorded_in(subject.object.node);
    if originals.is_empty() || as_stored.decision.mode.is_none() || as_stored.decision.is_over_budget() {
        as_stored
    } else if subject.kind.has_rules(Rules::Project) {
        redo_permissions(snapshot, subject).unwrap_or(as_stored)
    } else {
        let Fates { same, changes, lapsed } = compare(snapshot, subject, &originals, &as_stored.decision);
        Redone { lapsed, ..redo_fields(snapshot, subject, changes, &same).unwrap_or(as_stored) }
    }
}

/// `None` if none is outdated.
fn redo_permissions(snapshot: &Snapshot, subject: &Subject<'_>) -> Option<Redone> {
    let removed = Some(permissions::outdated(snapshot, subject.object.node)).filter(|all| !all.is_empty())?;
    let undo = Vec::from_iter(removed.iter().map(|finding| Edit::remove(&finding.path)));
    let mut decision = decide_after(snapshot, subject, &undo)?;
    decision.findings.extend(removed);
    Some(Redone { undo, decision, lapsed: Vec::new() })
}

/// `None` if there are no changes.
fn redo_fields(snapshot: &Snapshot, subject: &Subject<'_>, changes: Vec<Finding>, same: &[&str]) -> Option<Redone> {
    if changes.is_empty() {
        return None;
    }
    // A change in a text moves its neighbours. They are rewritten again, so that the annotation has their new places.
    let changed_paths = BTreeSet::from_iter(changes.iter().map(|change| change.path.as_str()));
    let neighbours = same.iter().filter(|field| text_around(field).is_some_and(|text| changed_paths.contains(text)));
    let mut fields = BTreeSet::from_iter(changes.iter().map(|change| change.location().into_owned()));
    fields.extend(neighbours.map(|field| field.to_string()));
    let undo = undo(subject.object.node, &fields);
    let mut decision = decide_after(snapshot, subject, &undo)?;
    decision.findings.retain(|finding| !fields.contains(&*finding.location()));
    decision.findings.extend(changes);
    Some(Redone { undo, decision, lapsed: Vec::new() })
}

fn decide_after(snapshot: &Snapshot, subject: &Subject<'_>, undo: &[Edit]) -> Option<Decision> {
    let sent = patched(subject.object.node.to_value(), undo)?;
    let sent = Node::from(&sent);
    let decision = decide(snapshot, &Subject { object: Field::root(&sent), ..subject.clone() });
    (!decision.is_over_budget()).then_some(decision)
}

fn compare<'o>(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    originals: &'o Originals<'_>,
    as_stored: &Decision,
) -> Fates<'o> {
    let all = undo(subject.object.node, &originals.all().map(|(field, _)| field.to_owned()).collect());
    let Some(as_sent) = decide_after(snapshot, subject, &all) else { return Fates::default() };
    let [stored, sent] = [as_stored, &as_sent]
        .map(|decision| HashMap::<_, _>::from_iter(decision.findings.iter().map(|it| (it.location(), it))));
    let mut fates = Fates::default();
    for (field, change) in originals.all() {
        let (stored, sent) = (stored.get(field).copied(), sent.get(field).copied());
        let Some(place) = stored.or(sent).cloned().or_else(|| unrecognised(subject, field, change)) else { continue };
        if stored.is_some_and(|finding| finding.from != change.to) {
            continue;
        }
        match fate(snapshot, change, &place, stored, sent.filter(|it| it.from == change.from)) {
            Fate::Same => fates.same.push(field),
            Fate::Stays => {}
            Fate::Changes(finding) => fates.changes.push(finding),
            Fate::Lapsed(finding) => fates.lapsed.push(finding),
        }
    }
    fates
}

/// A URL in Helm values is a reference only while an entry of `repositories` knows it.
fn unrecognised(subject: &Subject<'_>, field: &str, change: &Change<'_>) -> Option<Finding> {
    let outer = text_around(field).unwrap_or(field);
    let is_in_place = subject.object.node.at(outer).text().contains(&*change.to) && change.from.contains('/');
    let inner = field.get(outer.len() + 1..).map(str::to_owned);
    is_in_place
        .then(|| Finding { inner, ..Finding::new(outer, RefType::Url, &change.to, Verdict::new(Code::RewriteKept)) })
}

/// `stored` and `sent` are the findings on the rewrite and on its original. `place` tells where those stand.
fn fate(
    snapshot: &Snapshot,
    change: &Change<'_>,
    place: &Finding,
    stored: Option<&Finding>,
    sent: Option<&Finding>,
) -> Fate {
    let told = |verdict: Verdict| Finding { from: change.to.to_string(), stripped: None, verdict, ..place.clone() };
    let moves_anyway = stored.and_then(|finding| finding.verdict.rewrite());
    let today = sent.map(|finding| &finding.verdict);
    if let Some(verdict) = today.filter(|verdict| verdict.outcome() == Outcome::Rewritten) {
        let message = format!("decided again from its original, {}", change.from);
        return match moves_anyway {
            Some(_) => Fate::Stays,
            None if verdict.rewrite() == Some(&change.to) => Fate::Same,
            None => Fate::Changes(told(verdict.clone().with_message(message))),
        };
    }
    // `repoint --to` has moved it on purpose.
    if change.from == change.to || (place.kind == RefType::Catalog && identify(&change.from, "").1.is_some()) {
        return Fate::Stays;
    }
    let mut original = Verdict::with_target(Code::TakenBack, change.from.to_string());
    let catalog = snapshot.facts.catalogs.iter().find(|catalog| catalog.name == change.from);
    original.companion = catalog.map(|catalog| Companion::CatalogNamespace(catalog.namespace.clone()));
    let is_known_to_work = match today {
        _ if place.kind == RefType::Catalog && catalog.is_none() => false,
        Some(verdict) => verdict.outcome() == Outcome::Unchanged && verdict.code().warn() == Warn::Never,
        None => RepoUrl::parse(&change.from).is_some_and(|url| snapshot.is_reachable(&url.host)),
    };
    let is_a_move = snapshot.looks_like_a_move(&change.from, moves_anyway.unwrap_or(&change.to));
    if is_known_to_work && !is_a_move && !change.from.contains(MASK) {
        return Fate::Changes(told(original));
    }
    if moves_anyway.is_some() {
        return Fate::Stays;
    }
    let why = today.map(|verdict| format!(" ({})", verdict.message)).unwrap_or_default();
    let message = format!(
        "its original, {}, would not be rewritten today{why}; it stays until that is written again",
        change.from
    );
    let mut verdict = Verdict::new(today.map_or(Code::RewriteKept, Verdict::code)).stranded().with_message(message);
    verdict.unknown_host = today.filter(|_| !is_a_move).and_then(|verdict| verdict.unknown_host.clone());
    Fate::Lapsed(told(verdict))
}
