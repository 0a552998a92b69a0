//! The packages of each catalog. PackageManifests cannot be watched, so they are polled, at a bounded rate.

use std::collections::BTreeMap;
use std::time::Duration;

use hyper::StatusCode;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout_at};
use tracing::warn;

use super::api::Api;
use super::failure::{Failure, Reason};
use super::query::Query;
use super::shapes::Parts;
use super::watch::{ObjectKey, WatchUpdate};
use crate::engine::facts::{FactSource, Facts, Family, Record, is_shared};

const SOURCE: FactSource = FactSource::PackageManifests;
const POLL: Duration = Duration::from_secs(60);
/// No catalog is asked more often. One that has just turned READY lists its packages a little later.
const RETRY: Duration = Duration::from_secs(10);
/// Between any two requests, once a burst is used up.
const SPACING: Duration = Duration::from_secs(2);
const BURST: u32 = 8;
const MAX_BYTES_OF_CATALOG: usize = 8 << 20;

/// Each with whether it is READY.
pub type CatalogReadiness = BTreeMap<ObjectKey, bool>;

/// OpenShift's own catalogs are large, and never a target.
pub fn catalogs_to_poll(facts: &Facts) -> CatalogReadiness {
    let custom = facts.catalogs_of(Family::CatalogSource).filter(|catalog| !catalog.is_stock);
    custom.map(|catalog| ((catalog.namespace.clone(), catalog.name.clone()), catalog.is_ready())).collect()
}

/// All of a catalog's packages or none, since a part would make the others look missing.
pub async fn list(api: &Api, catalog: &ObjectKey) -> Result<Vec<Record>, Failure> {
    let query = Query::labelled(SOURCE.resource(), &catalog.0, format!("catalog={}", catalog.1));
    let mut packages = Some(Vec::new());
    let mut bytes = 0;
    let parts = Parts::for_fact(SOURCE);
    let listed = api.list(&query, &parts, |item| {
        match Record::read(SOURCE, &item.node, &mut Vec::new()).filter(|_| !item.is_cut) {
            // A namespace also lists the packages of a global catalog of the same name.
            Some(Record::Package(package)) if package.catalog != *catalog => {}
            Some(record @ Record::Package(_)) if bytes <= MAX_BYTES_OF_CATALOG => {
                bytes += record.bytes();
                for packages in packages.iter_mut() {
                    packages.push(record.clone());
                }
            }
            _ => packages = None,
        }
    });
    match listed.await {
        // A name that is too long for a label has no packages to select.
        Err(failure) if failure.reason != Reason::Refused(StatusCode::BAD_REQUEST) => Err(failure),
        _ => Ok(packages.unwrap_or_else(|| vec![Record::LeftOut { source: SOURCE, namespace: catalog.0.clone() }])),
    }
}

/// Never returns while `catalogs` has a sender.
pub async fn poll(
    api: &Api,
    mut catalogs: watch::Receiver<CatalogReadiness>,
    report: impl Fn(WatchUpdate<Vec<Record>>),
) {
    let mut schedule = Schedule::new(Instant::now());
    report(WatchUpdate::Listed);
    loop {
        let gone = schedule.follow(&catalogs.borrow_and_update(), Instant::now());
        for catalog in gone {
            report(WatchUpdate::Set(catalog, None));
        }
        let start = schedule.next_start().unwrap_or(Instant::now() + POLL);
        // Waiting for the rate limit first keeps a stream of changes from costing a pass over all catalogs each.
        sleep_until(schedule.earliest_request).await;
        if start > Instant::now() && timeout_at(start, catalogs.changed()).await.is_ok_and(|sent| sent.is_err()) {
            return;
        }
        let Some(catalog) = schedule.take(Instant::now()) else { continue };
        match list(api, &catalog).await {
            Ok(packages) => {
                if let [Record::LeftOut { .. }] = packages[..] {
                    warn!(
                        namespace = catalog.0,
                        catalog = catalog.1,
                        "its packages are left out, as too large to keep"
                    );
                }
                report(WatchUpdate::Set(catalog, Some(packages)));
                report(WatchUpdate::Listed);
            }
            Err(failure) if failure.is_not_found() => report(WatchUpdate::Absent),
            Err(failure) => report(WatchUpdate::Failed(failure)),
        }
    }
}

/// When one catalog was asked, and is next due.
struct Turn {
    is_ready: bool,
    has_changed: bool,
    asked: Option<Instant>,
    due: Instant,
}

/// Which catalog to ask next, and how soon.
struct Schedule {
    turns: BTreeMap<ObjectKey, Turn>,
    earliest_request: Instant,
    /// When the requests so far would have been made, without a burst.
    paid_until: Instant,
}

impl Schedule {
    fn new(now: Instant) -> Schedule {
        Schedule { turns: BTreeMap::new(), earliest_request: now, paid_until: now }
    }

    /// Returns the catalogs that have gone.
    fn follow(&mut self, catalogs: &CatalogReadiness, now: Instant) -> Vec<ObjectKey> {
        for (catalog, &is_ready) in catalogs {
            let new = Turn { is_ready, has_changed: true, asked: None, due: now };
            let turn = self.turns.entry(catalog.clone()).or_insert(new);
            if turn.is_ready != is_ready {
                turn.is_ready = is_ready;
                turn.has_changed = true;
                turn.due = turn.asked.map_or(turn.due, |asked| turn.due.min(asked + RETRY));
            }
        }
        self.turns.extract_if(.., |catalog, _| !catalogs.contains_key(catalog)).map(|(catalog, _)| catalog).collect()
    }

    fn next_start(&self) -> Option<Instant> {
        self.turns.values().map(|turn| turn.due.max(self.earliest_request)).min()
    }

    /// The catalog to ask now, if any. The global ones go first, so that no tenant can keep them waiting.
    fn take(&mut self, now: Instant) -> Option<ObjectKey> {
        let due = self.turns.iter_mut().filter(|(_, turn)| turn.due.max(self.earliest_request) <= now);
        let (catalog, turn) = due.min_by_key(|((namespace, _), turn)| (!is_shared(namespace), turn.due))?;
        turn.due = now + if std::mem::take(&mut turn.has_changed) { RETRY } else { POLL };
        turn.asked = Some(now);
        self.paid_until = self.paid_until.max(now) + SPACING;
        self.earliest_request = now + self.paid_until.saturating_duration_since(now + SPACING * (BURST - 1));
        Some(catalog.clone())
    }
}

#[test]
fn no_churn_raises_the_rate_or_starves_a_global_catalog() {
    use crate::engine::facts::MARKETPLACE;

    let start = Instant::now();
    let global = (MARKETPLACE.to_owned(), "cs".to_owned());
    let asked_in_ten_minutes = |churned: &dyn Fn(u32) -> CatalogReadiness| {
        let mut schedule = Schedule::new(start);
        let ticks = (0..6000).filter_map(|tick| {
            let now = start + Duration::from_millis(100) * tick;
            let mut catalogs = churned(tick);
            catalogs.insert(global.clone(), true);
            schedule.follow(&catalogs, now);
            schedule.take(now)
        });
        let (for_global, others): (Vec<ObjectKey>, Vec<ObjectKey>) = ticks.partition(|catalog| *catalog == global);
        (for_global.len(), others.len())
    };
    let tenant = |name: u32, is_ready| (("team".to_owned(), name.to_string()), is_ready);
    assert_eq!(asked_in_ten_minutes(&|_| CatalogReadiness::new()), (11, 0));
    assert_eq!(asked_in_ten_minutes(&|tick| CatalogReadiness::from([tenant(0, tick % 2 == 0)])), (11, 60));
    let (for_global, others) = asked_in_ten_minutes(&|tick| (tick..tick + 20).map(|name| tenant(name, true)).collect());
    assert!(for_global >= 10 && (290..=308).contains(&(for_global + others)), "{for_global} and {others}");
}
