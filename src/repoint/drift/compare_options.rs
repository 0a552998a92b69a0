//! Takes off the `ServerSideDiff=true` that an earlier release added.

use serde_json::json;

use super::report::{Change, Options};
use crate::argocd::applications::REFRESH;
use crate::argocd::server_side_diff::{COMPARE_OPTIONS, OPTION, SetBy, set_by};
use crate::cluster::Api;
use crate::document::Node;
use crate::kinds;
use crate::model::object::{name_of, namespace_of};
use crate::repoint::plan::Status;

/// `None` for an Application that does not have the option.
pub async fn clean(api: &Api, options: &Options<'_>, application: &Node<'_>) -> Option<Change> {
    let (status, reason) = match set_by(application)? {
        SetBy::Owner => (Status::Skipped, format!("its owner has set {OPTION}, so that stays")),
        SetBy::Webhook { others } => {
            let reason = format!("takes {OPTION}, which an earlier release added, out of {COMPARE_OPTIONS}");
            match options.applies {
                false => (Status::Planned, reason),
                true => write(api, application, others)
                    .await
                    .map_or_else(|cause| (Status::Failed, cause), |()| (Status::Repointed, reason)),
            }
        }
    };
    let (namespace, name) = (namespace_of(application).into(), name_of(application).into());
    Some(Change {
        kind: kinds::applications().resource().kind,
        namespace,
        name,
        status,
        reason,
        manifest: String::new(),
    })
}

async fn write(api: &Api, application: &Node<'_>, others: &str) -> Result<(), String> {
    let others = Some(others).filter(|others| !others.is_empty());
    // Argo CD keeps the result of a server-side diff until it is asked to refresh.
    let patch = json!({"metadata": {"annotations": {COMPARE_OPTIONS: others, REFRESH: "normal"}}});
    let resource = kinds::applications().resource();
    let stored = api
        .patch(resource, namespace_of(application), name_of(application), &patch)
        .await
        .map_err(|failure| failure.message)?;
    if stored["metadata"]["annotations"][COMPARE_OPTIONS].as_str() != others {
        return Err(format!("the webhook has added {OPTION} again; upgrade the installed mirrorgate first"));
    }
    Ok(())
}
