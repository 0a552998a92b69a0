//! Whether operators can be installed.

use std::collections::BTreeMap;

use super::check::{Check, CheckName, CheckStatus, Listing, named};
use crate::cluster::Failure;
use crate::engine::decide::decide;
use crate::engine::decide::subject::Subject;
use crate::engine::facts::{DEFAULT_CATALOGS, DefaultCatalog, FactSource, FactState, Facts, Family};
use crate::engine::kinds;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::model::object::{namespace_of, qualified, qualified_name};
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::catalogs::{self, CatalogUse};
use crate::scan::report::{REPOINT, Remedy};
use crate::syntax::document::Field;

const DEFAULT: CheckName = CheckName("default-catalog");
const REACHABLE: CheckName = CheckName("catalogs-reachable");
const IN_USE: CheckName = CheckName("catalogs-in-use");
const FAMILY: Family = Family::CatalogSource;

pub fn examine(
    snapshot: &Snapshot,
    unread: &BTreeMap<FactSource, Failure>,
    subscriptions: &Listing,
    applications: &Listing,
) -> Vec<Check> {
    if let Some(failure) = unread.get(&FactSource::CatalogSources).or(unread.get(&FactSource::OperatorHub)) {
        return [DEFAULT, REACHABLE, IN_USE].map(|topic| topic.unchecked(failure)).into();
    }
    let reachable = reachable(&snapshot.facts, unread.get(&FactSource::ClusterCatalogs));
    if snapshot.facts.state(FactSource::CatalogSources) == FactState::Absent {
        return match snapshot.facts.state(FactSource::ClusterCatalogs) {
            FactState::Absent => vec![DEFAULT.pass("this cluster has no OLM")],
            _ => vec![DEFAULT.pass("this cluster has no CatalogSources"), reachable],
        };
    }
    let used = used_defaults(snapshot, subscriptions, applications);
    let defaults = DEFAULT_CATALOGS.iter().map(|default| {
        let check = default_catalog(snapshot, default.name, default.index);
        let is_unused = used.as_ref().is_some_and(|used| !used.contains(&default));
        match check.status {
            CheckStatus::Warn if is_unused => DEFAULT.pass(format!("{}; nothing uses it", check.message)),
            _ => check,
        }
    });
    defaults.chain([reachable, in_use(snapshot, subscriptions)]).collect()
}

/// Those that a Subscription or an Application's values name, or name the counterpart of. `None` if that is not known.
fn used_defaults(
    snapshot: &Snapshot,
    subscriptions: &Listing,
    applications: &Listing,
) -> Option<Vec<&'static DefaultCatalog>> {
    let in_values = applications.as_ref().ok()?.iter().flat_map(|application| {
        let subject = Subject::created(kinds::applications(), namespace_of(application), Field::root(application));
        decide(snapshot, &subject).findings.into_iter().filter(|finding| finding.kind == RefType::Catalog)
    });
    let subscribed = subscriptions.as_ref().ok()?.iter().map(|it| it["spec"]["source"].text().to_owned());
    let default_behind = |name: String| {
        let mirrored = || snapshot.facts.catalog(FAMILY, FAMILY.namespace(), &name)?.mirrors;
        DefaultCatalog::named(FAMILY, &name).or_else(mirrored)
    };
    Some(subscribed.chain(in_values.map(|finding| finding.from)).filter_map(default_behind).collect())
}

fn default_catalog(snapshot: &Snapshot, name: &str, index: &str) -> Check {
    let verdict = catalogs::decide(snapshot, CatalogUse::new(FAMILY, name));
    let namespace = verdict.new_catalog_namespace().unwrap_or(FAMILY.namespace());
    let target = verdict.rewrite().unwrap_or(name);
    let route = if target == name { format!("{name} stays as it is") } else { format!("{name} goes to {target}") };
    let remedy = format!("if it is needed, mirror {index} and apply its CatalogSource, or set catalogs.map");
    match snapshot.facts.catalog(FAMILY, namespace, target) {
        _ if verdict.code() == Code::CatalogTargetMissing => {
            DEFAULT.fail(verdict.message, "create it, or correct catalogs.map")
        }
        Some(catalog) if verdict.outcome() != Outcome::Denied => match (catalog.is_ready(), verdict.code()) {
            (false, _) => DEFAULT.fail(
                format!("{route}, which is {}, not READY", catalog.state.as_deref().unwrap_or("not started")),
                format!("read the events of its Pod in {namespace}"),
            ),
            (true, Code::CatalogOtherVersion) => DEFAULT.warn(format!("{route}: {}", verdict.message), remedy),
            (true, Code::CatalogNotMirrored) => DEFAULT.warn(format!("{name} is enabled, but not mirrored"), remedy),
            (true, _) => DEFAULT.pass(format!("{route}, which is READY")),
        },
        _ => DEFAULT.warn(format!("{name} has no mirrored catalog, so Subscriptions on it are rejected"), remedy),
    }
}

/// A ClusterCatalog that is not serving blocks every ClusterExtension without a selector.
fn reachable(facts: &Facts, unread_cluster_catalogs: Option<&Failure>) -> Check {
    let all = facts.catalogs_of(FAMILY).chain(facts.catalogs_of(Family::ClusterCatalog));
    let down = all.filter(|catalog| catalog.is_available && !catalog.is_ready()).map(|catalog| {
        format!(
            "{} ({})",
            qualified(&catalog.namespace, &catalog.name),
            catalog.state.as_deref().unwrap_or("not started")
        )
    });
    match named(down) {
        None if let Some(failure) = unread_cluster_catalogs => REACHABLE.unchecked(failure),
        None => REACHABLE.pass("every CatalogSource is READY, and every ClusterCatalog is serving"),
        Some(names) => REACHABLE
            .fail(
                format!("an unreachable catalog blocks every resolution that can see it: {names}"),
                "repair or delete it; turn a default off with disableAllDefaultSources in the OperatorHub, or \
             for a ClusterCatalog with availabilityMode: Unavailable",
            )
            .about(&names),
    }
}

fn in_use(snapshot: &Snapshot, subscriptions: &Listing) -> Check {
    let subscriptions = match subscriptions {
        Ok(all) => all,
        Err(failure) => return IN_USE.unchecked(failure),
    };
    let stranded = subscriptions.iter().filter_map(|subscription| {
        let namespace = subscription["spec"]["sourceNamespace"].text();
        let name = subscription["spec"]["source"].text();
        let asked = CatalogUse { namespace, ..CatalogUse::new(FAMILY, name) };
        let is_gone = !name.is_empty()
            && (snapshot.facts.catalog(FAMILY, namespace, name).is_none() || catalogs::is_dead(snapshot, asked));
        is_gone.then(|| format!("{} (on {name})", qualified_name(subscription)))
    });
    match named(stranded) {
        None => IN_USE.pass("every Subscription names a catalog that exists"),
        Some(names) => IN_USE
            .fail(
                format!("these Subscriptions name a catalog that does not exist: {names}"),
                Remedy::run(REPOINT).followed_by(
                    ", with --to after an upgrade; for what it skips, mirror the catalog or set catalogs.map",
                ),
            )
            .about(&names),
    }
}
