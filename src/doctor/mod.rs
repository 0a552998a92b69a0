//! Whether a cluster is ready for the air gap, and whether the webhook works.

mod argo;
mod catalogs;
mod check;
mod installation;
mod kinds;
mod mirror;

use std::collections::BTreeMap;

pub use check::{Check, Status};

use crate::cluster::{Api, Failure, stored};
use crate::facts::Source;
use crate::kinds::{applications, subscriptions};
use crate::resolve::World;

pub async fn examine(api: &Api, world: &World, unread: &BTreeMap<Source, Failure>) -> Vec<Check> {
    let list = async |kind| stored::all(api, kind, "").await;
    let (subscriptions, applications) = (list(subscriptions()).await, list(applications()).await);
    let mut checks = catalogs::examine(world, unread, &subscriptions);
    checks.extend(mirror::examine(api, world, unread).await);
    checks.extend(installation::examine(api, world).await);
    checks.push(kinds::examine(api, &world.config).await);
    checks.extend(argo::examine(api, world, unread, &applications).await);
    checks
}
