//! Asks the cluster at which versions it serves a kind.
//!
//! `kube::discovery::group` downloads the list of all groups each time, and fails if one of a group's versions has just
//! gone. A replica asks every few seconds for each kind that is missing, so this asks about the one group.

use hyper::Request;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIGroup;
use kube::Client;

use super::client::in_time;
use super::failure::{Failure, Reason};
use crate::engine::model::resource::Resource;

/// One version at which a cluster serves a resource.
#[derive(Debug, Clone)]
pub struct Served {
    pub version: String,
    pub kind: String,
    pub is_namespaced: bool,
}

/// The best first: the resource's preferred version, then its group's, then the others. Empty if there is none.
pub async fn served(client: &Client, resource: Resource<'_>) -> Result<Vec<Served>, Failure> {
    let mut served = search(client, resource).await.map_err(|failure| Failure {
        message: format!("cannot discover the versions of {}: {failure}", resource.plural),
        ..failure
    })?;
    served.sort_by_key(|served| resource.version != Some(&served.version));
    Ok(served)
}

async fn search(client: &Client, resource: Resource<'_>) -> Result<Vec<Served>, Failure> {
    let mut served = Vec::new();
    for version in versions_of_group(client, resource.group).await? {
        let listed = match resource.group {
            "" => in_time(client.list_core_api_resources(&version)).await,
            _ => in_time(client.list_api_group_resources(&resource.api_version_at(&version))).await,
        };
        let entry =
            if_served(listed)?.into_iter().flat_map(|list| list.resources).find(|entry| entry.name == resource.plural);
        served.extend(entry.map(|entry| Served { version, kind: entry.kind, is_namespaced: entry.namespaced }));
    }
    Ok(served)
}

/// The group's preferred version comes first.
async fn versions_of_group(client: &Client, name: &str) -> Result<Vec<String>, Failure> {
    if name.is_empty() {
        return Ok(in_time(client.list_core_api_versions()).await?.versions);
    }
    let request = Request::get(format!("/apis/{name}")).body(Vec::new()).map_err(Failure::malformed)?;
    let Some(mut group) = if_served(in_time(client.request::<APIGroup>(request)).await)? else { return Ok(Vec::new()) };
    group.versions.sort_by_key(|entry| group.preferred_version.as_ref() != Some(entry));
    Ok(group.versions.into_iter().map(|entry| entry.version).collect())
}

/// `None` for a group or version that the cluster does not have.
fn if_served<T>(answer: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match answer {
        Err(failure) if failure.reason == Reason::NoSuchPath => Ok(None),
        other => other.map(Some),
    }
}
