//! Whether one object moves, and whether its new catalog can serve it.

use super::moves::{Move, MoveStatus, RepointOptions};
use super::operators::Operators;
use crate::engine::decide::outdated::{Redone, decide_again, revoke_outdated};
use crate::engine::decide::subject::Subject;
use crate::engine::facts::{FactSource, FactState, Family};
use crate::engine::kinds::{Kind, Rules};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::object::namespace_of;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Note;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::catalogs::offers;
use crate::syntax::document::{Field, Node};
use std::sync::Arc;

const SKIP_CHECK: &str = "give --skip-package-check to move it all the same";

enum MoveObstacle {
    Unserved(String),
    Unreadable(String),
}

/// `None` if the object is fine as it is. `in_use` is for an AppProject: the URLs that its Applications will have.
pub fn plan(
    snapshot: &Snapshot,
    options: &RepointOptions<'_>,
    operators: &Operators,
    kind: &Arc<Kind>,
    object: Node<'static>,
    in_use: Option<&[String]>,
) -> Option<Move> {
    let created = Subject::created(kind, namespace_of(&object), Field::root(&object));
    let subject = Subject { stored: Some(&object), upgrade: options.upgrade, ..created };
    let Redone { undo, mut decision, lapsed } = in_use
        .and_then(|urls| revoke_outdated(snapshot, &subject, urls))
        .unwrap_or_else(|| decide_again(snapshot, &subject));
    for finding in &mut decision.findings {
        // The plan knows more than the webhook does, and makes its own forecast.
        finding.verdict.notes.retain(|note| !matches!(note, Note::OperatorMoves(_)));
        if let Needs::Package(wanted) = &mut finding.needs
            && kind.has_rules(Rules::PatternsConfig)
        {
            operators.complete_gitops(&object["data"], wanted);
        }
    }
    let is_stranded = |finding: &Finding| {
        finding.verdict.outcome() == Outcome::Uncovered
            && (finding.kind == RefType::Catalog
                || matches!(finding.verdict.code(), Code::OwnerCompares | Code::CredentialsLeft))
    };
    let (changes, mut stranded): (Vec<Finding>, Vec<Finding>) = (decision.findings.drain(..))
        .filter(|finding| finding.verdict.outcome() == Outcome::Rewritten || is_stranded(finding))
        .partition(|finding| finding.verdict.outcome() == Outcome::Rewritten);
    stranded.extend(lapsed);
    let reason = changes.first().or(stranded.first())?.message();
    let status = if changes.is_empty() { MoveStatus::Skipped } else { MoveStatus::Planned };
    let (changes, left) = if changes.is_empty() { (stranded, Vec::new()) } else { (changes, stranded) };
    let mut planned = Move {
        kind: kind.clone(),
        object,
        status,
        changes,
        left,
        reason,
        cure: None,
        forecast: None,
        undo,
        decision,
        is_unserved: false,
    };
    let mut obstacle = None;
    for finding in planned.changes.iter().filter(|finding| finding.kind == RefType::Catalog) {
        let (Some(namespace), Some(name)) = (finding.verdict.new_catalog_namespace(), finding.verdict.rewrite()) else {
            continue;
        };
        obstacle = obstacle.or(check_catalog(snapshot, options, (namespace, name), &finding.needs).err());
        planned.forecast = operators.forecast(snapshot, (kind, &planned.object), (namespace, name), &finding.needs);
    }
    planned.is_unserved = obstacle.is_some();
    match obstacle {
        Some(MoveObstacle::Unserved(reason)) => planned.stop(MoveStatus::Skipped, reason),
        Some(MoveObstacle::Unreadable(reason)) => planned.stop(MoveStatus::Failed, reason),
        None => {}
    }
    Some(planned)
}

fn check_catalog(
    snapshot: &Snapshot,
    options: &RepointOptions<'_>,
    (namespace, name): (&str, &str),
    needs: &Needs,
) -> Result<(), MoveObstacle> {
    let facts = &snapshot.facts;
    let family =
        if namespace == Family::ClusterCatalog.namespace() { Family::ClusterCatalog } else { Family::CatalogSource };
    let catalog = facts.catalog(family, namespace, name);
    let catalog =
        catalog.ok_or_else(|| MoveObstacle::Unserved(format!("the catalog {name} does not exist; create it")))?;
    if !catalog.is_ready() {
        let state = catalog.state.as_deref().unwrap_or("not started");
        return Err(MoveObstacle::Unserved(format!("the catalog {name} is {state}, not READY; check its Pod")));
    }
    let (Needs::Package(wanted), true) = (needs, options.checks_packages) else { return Ok(()) };
    if family == Family::ClusterCatalog {
        return Err(MoveObstacle::Unserved(format!("a ClusterCatalog's packages cannot be listed; {SKIP_CHECK}")));
    }
    if facts.state(FactSource::PackageManifests) != FactState::Known {
        return Err(MoveObstacle::Unreadable(format!("PackageManifests cannot be read; {SKIP_CHECK}")));
    }
    let none =
        || Err(format!("{name} lists no package {}, nor any other; wait for it, or mirror again", wanted.package));
    offers(facts, catalog, wanted).unwrap_or_else(none).map_err(MoveObstacle::Unserved)
}
