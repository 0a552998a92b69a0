//! The list of checks, in the order in which they are printed.

use std::collections::BTreeMap;

use super::check::{Check, CheckName};
use super::{argo, catalogs, install_plans, installation, kinds, mirror, patterns, pods};
use crate::cluster::argocd::applications;
use crate::cluster::{Api, Failure, stored};
use crate::engine::facts::FactSource;
use crate::engine::kinds::subscriptions;
use crate::engine::resolve::Snapshot;

const FACTS: CheckName = CheckName("facts");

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
