//! Whether the webhook's entries match the kinds as the cluster serves them. One that does not is never called.

use serde_json::Value;

use super::check::{Check, Topic, named};
use crate::cluster::{Api, Failure, Served};
use crate::config::Config;
use crate::install::NAME;
use crate::kinds::Kind;
use crate::model::resource::MUTATING_WEBHOOKS;

const KINDS: Topic = Topic("kinds-served");

pub async fn examine(api: &Api, config: &Config) -> Check {
    compare(api, config).await.unwrap_or_else(|failure| KINDS.unchecked(&failure))
}

async fn compare(api: &Api, config: &Config) -> Result<Check, Failure> {
    let registered = api.get(MUTATING_WEBHOOKS, "", NAME).await?.unwrap_or_default();
    let (mut misdeclared, mut unseen, mut unserved) = (Vec::new(), Vec::new(), Vec::new());
    for kind in config.kinds_to_list("") {
        let served = api.served(kind.resource()).await?;
        match served.first() {
            Some(best) => misdeclared.extend(mistake_in_declaration(kind, best)),
            None if kind.is_built_in => continue,
            None => unserved.push(format!("{}.{}", kind.declared.plural, kind.declared.group)),
        }
        unseen.extend(version_to_add(kind, &served, &registered));
    }
    Ok(if let Some(mistakes) = named(misdeclared) {
        KINDS.fail(mistakes, "correct that under kinds, and apply the output of mirrorgate manifests")
    } else if let Some(entries) = named(unseen) {
        KINDS.fail(
            format!("the webhook is not called for {entries}"),
            "add that version to the apiVersions of the kind's webhook entries",
        )
    } else if let Some(resources) = named(unserved) {
        let remedy = "check its group and plural under kinds, unless its operator is still to be installed";
        KINDS.warn(format!("the cluster does not serve the declared {resources}"), remedy)
    } else {
        KINDS.pass("each kind that the cluster has is served as mirrorgate expects")
    })
}

fn mistake_in_declaration(kind: &Kind, served: &Served) -> Option<String> {
    let scope = if served.is_namespaced { "Namespaced" } else { "Cluster" };
    (served.kind != kind.declared.kind || served.is_namespaced != kind.is_namespaced())
        .then(|| format!("the cluster serves {} with kind {} and scope {scope}", kind.key(), served.kind))
}

/// The API server converts to the version that an entry asks for, as long as it serves that one too.
fn version_to_add(kind: &Kind, served: &[Served], registered: &Value) -> Option<String> {
    let name = format!("{}.mirrorgate.io", kind.entry_name());
    let entry = registered["webhooks"].as_array()?.iter().find(|entry| entry["name"] == name)?;
    let mut asked = entry["rules"][0]["apiVersions"].as_array()?.iter();
    let is_called = asked.any(|asked| asked == "*" || served.iter().any(|served| *asked == served.version));
    served.first().filter(|_| !is_called).map(|best| format!("{}, which are served at {}", kind.key(), best.version))
}
