//! Whether one object moves, and whether its new catalog can serve it.

use super::{Move, Options, Status};
use crate::document::{Field, Node, patched};
use crate::policy::World;
use crate::policy::catalogs::offers;
use crate::policy::codes::Code;
use crate::policy::decision::{Subject, decide};
use crate::policy::facts::{Family, MARKETPLACE, Source, State};
use crate::policy::finding::{Finding, Needs, Outcome, RefType};
use crate::policy::kinds::Kind;
use crate::policy::resource::namespace_of;

const SKIP_CHECK: &str = "give --skip-package-check to move it all the same";

enum Obstacle {
    Unserved(String),
    Unreadable(String),
}

/// `None` if the object is fine as it is.
pub fn of(world: &World, options: &Options<'_>, kind: Kind, object: Node<'static>) -> Option<Move> {
    let created = Subject::created(kind, namespace_of(&object), Field::root(&object));
    let decision = decide(world, &Subject { stored: Some(&object), upgrade: options.upgrade, ..created });
    let is_stranded = |finding: &Finding| {
        finding.verdict.outcome == Outcome::Uncovered
            && (finding.kind == RefType::Catalog || finding.verdict.code == Code::OwnerCompares)
    };
    let (changes, stranded): (Vec<Finding>, Vec<Finding>) = (decision.findings.into_iter())
        .filter(|finding| finding.verdict.outcome == Outcome::Rewritten || is_stranded(finding))
        .partition(|finding| finding.verdict.outcome == Outcome::Rewritten);
    let reason = changes.first().or(stranded.first())?.message();
    let mut own = Move {
        kind,
        object,
        status: if changes.is_empty() { Status::Skipped } else { Status::Planned },
        changes: if changes.is_empty() { stranded } else { changes },
        reason,
        upgrades_by_itself: false,
        edits: decision.edits,
        extras: decision.extras,
        is_unserved: false,
    };
    let catalogs =
        || own.changes.iter().filter(|finding| finding.kind == RefType::Catalog && finding.verdict.rewrite().is_some());
    let is_upgrade = catalogs().any(|finding| finding.verdict.code == Code::CatalogUpgraded);
    let obstacle = catalogs().find_map(|finding| check_catalog(world, options, &own, finding).err());
    own.upgrades_by_itself =
        is_upgrade && kind == Kind::Subscription && own.object["spec"]["installPlanApproval"].text() != "Manual";
    own.is_unserved = obstacle.is_some();
    match obstacle {
        Some(Obstacle::Unserved(reason)) => own.stop(Status::Skipped, reason),
        Some(Obstacle::Unreadable(reason)) => own.stop(Status::Failed, reason),
        None => {}
    }
    Some(own)
}

fn check_catalog(world: &World, options: &Options<'_>, own: &Move, finding: &Finding) -> Result<(), Obstacle> {
    let (facts, name) = (&world.facts, finding.verdict.to.as_deref().unwrap_or_default());
    let after = patched(own.object.to_value(), &own.edits).unwrap_or_default();
    let (family, namespace) = match own.kind {
        Kind::ClusterExtension => (Family::ClusterCatalog, Some("")),
        Kind::Subscription => (Family::CatalogSource, after["spec"]["sourceNamespace"].as_str()),
        _ => (Family::CatalogSource, after["data"]["gitops.sourceNamespace"].as_str().filter(|own| !own.is_empty())),
    };
    let catalog = facts.catalog(family, namespace.unwrap_or(MARKETPLACE), name);
    let catalog = catalog.ok_or_else(|| Obstacle::Unserved(format!("the catalog {name} does not exist; create it")))?;
    if !catalog.is_ready() {
        let state = catalog.state.as_deref().unwrap_or("not started");
        return Err(Obstacle::Unserved(format!("the catalog {name} is {state}, not READY; check its Pod")));
    }
    let (Needs::Package(wanted), true) = (&finding.needs, options.checks_packages) else { return Ok(()) };
    if family == Family::ClusterCatalog {
        return Err(Obstacle::Unserved(format!("a ClusterCatalog's packages cannot be listed; {SKIP_CHECK}")));
    }
    if facts.state(Source::PackageManifests) != State::Known {
        return Err(Obstacle::Unreadable(format!("PackageManifests cannot be read; {SKIP_CHECK}")));
    }
    let none =
        || Err(format!("{name} lists no package {}, nor any other; wait for it, or mirror again", wanted.package));
    offers(facts, catalog, wanted).unwrap_or_else(none).map_err(Obstacle::Unserved)
}
