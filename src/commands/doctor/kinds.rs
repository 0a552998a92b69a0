//! Whether the webhook's entries match the kinds as the cluster serves them. One that does not is never called.

use serde_json::Value;

use super::check::{Check, CheckName, named};
use crate::cluster::{Api, Failure, declarations};
use crate::engine::config::Config;
use crate::engine::kinds::Kind;
use crate::engine::model::resource::{MUTATING_WEBHOOKS, Resource};
use crate::scan::report::Remedy;
use crate::webhook::install::NAME;

const DEFINITIONS: Resource<'_> =
    Resource::new("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions");
const KINDS: CheckName = CheckName("kinds-served");

pub async fn examine(api: &Api, config: &Config) -> Check {
    compare(api, config).await.unwrap_or_else(|failure| KINDS.unchecked(&failure))
}

async fn compare(api: &Api, config: &Config) -> Result<Check, Failure> {
    let registered = api.get(MUTATING_WEBHOOKS, "", NAME).await?.unwrap_or_default();
    let mut unseen = Vec::new();
    for kind in config.kinds_to_list("") {
        unseen.extend(version_to_add(api, kind, &registered).await?);
    }
    let declared = declarations::compare(api, config).await?;
    let remedy =
        Remedy::run("mirrorgate manifests --cluster | oc apply -f -").preceded_by("correct that under kinds, and ");
    Ok(if let Some(mistakes) = named(declared.mistakes) {
        KINDS.fail(mistakes.to_string(), remedy).about(&mistakes)
    } else if let Some(entries) = named(unseen) {
        KINDS
            .fail(
                format!("the webhook is not called for {entries}"),
                "add that version to the apiVersions of the kind's webhook entries",
            )
            .about(&entries)
    } else if let Some(unserved) = named(declared.unserved) {
        KINDS
            .warn(unserved.to_string(), remedy.preceded_by("unless its operator is still to be installed, "))
            .about(&unserved)
    } else {
        KINDS.pass("each kind that the cluster has is served as mirrorgate expects")
    })
}

/// The API server converts to the version that an entry asks for, as long as the CRD has that one, served or not.
async fn version_to_add(api: &Api, kind: &Kind, registered: &Value) -> Result<Option<String>, Failure> {
    let name = format!("{}.mirrorgate.io", kind.entry_name());
    let Some(entry) = items(&registered["webhooks"]).find(|entry| entry["name"] == name) else { return Ok(None) };
    let is_asked_for =
        |version: &str| items(&entry["rules"][0]["apiVersions"]).any(|asked| asked == "*" || asked == version);
    let served = api.served(kind.resource()).await?;
    let Some(best) = served.first().filter(|_| !served.iter().any(|served| is_asked_for(&served.version))) else {
        return Ok(None);
    };
    let definition = api
        .get(DEFINITIONS, "", &format!("{}.{}", kind.declared.plural, kind.declared.group))
        .await?
        .unwrap_or_default();
    let is_converted =
        items(&definition["spec"]["versions"]).filter_map(|version| version["name"].as_str()).any(is_asked_for);
    Ok((!is_converted).then(|| format!("{}, which are served at {}", kind.key(), best.version)))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
