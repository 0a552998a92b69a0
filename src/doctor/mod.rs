//! Whether a cluster is ready for the air gap, and whether the webhook works.

mod argo;
mod argo_access;
mod argo_drift;
mod argo_errors;
mod catalogs;
mod check;
mod evidence;
mod guests;
mod install_plans;
mod installation;
mod kinds;
mod loaded;
mod mirror;
mod page;
mod patterns;
mod pods;
mod pull_causes;
mod pull_errors;
mod reinstall;

use std::collections::BTreeMap;

use check::Topic;
pub use check::{Check, Status};
pub use page::page;

use crate::argocd::applications;
use crate::cluster::{Api, Failure, stored};
use crate::facts::FactSource;
use crate::kinds::subscriptions;
use crate::resolve::Snapshot;

const FACTS: Topic = Topic("facts");

pub async fn examine(api: &Api, snapshot: &Snapshot, unread: &BTreeMap<FactSource, Failure>) -> Vec<Check> {
    let subscriptions = stored::all(api, subscriptions(), "").await;
    let applications = applications::list(api).await;
    let mut checks = catalogs::examine(snapshot, unread, &subscriptions, &applications);
    checks.extend(mirror::examine(api, snapshot, unread).await);
    checks.extend(installation::examine(api, snapshot).await);
    checks.push(kinds::examine(api, &snapshot.config).await);
    checks.extend(argo::examine(api, snapshot, unread, &applications).await);
    checks.extend(install_plans::examine(api, &snapshot.facts).await);
    checks.extend(patterns::examine(api).await);
    checks.extend(pods::examine(api, snapshot).await);
    // Other checks decide by these, and would pass on too little. None of them asks what a catalog holds.
    let needed = unread.iter().filter(|(source, _)| **source != FactSource::PackageManifests);
    checks.extend(needed.map(|(_, failure)| FACTS.unchecked(failure)));
    checks
}
