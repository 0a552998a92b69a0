//! Takes off the `ServerSideDiff=true` that an earlier release added.

use serde_json::json;

use super::report::{ArgoChange, ArgoOptions};
use crate::cluster::argocd::applications::{REFRESH, moves_on_any_write};
use crate::cluster::argocd::server_side_diff::{COMPARE_OPTIONS, OPTION, SetBy, set_by};
use crate::cluster::{Api, Failure};
use crate::commands::repoint::moves::MoveStatus;
use crate::engine::kinds;
use crate::engine::model::object::{annotation, name_of, namespace_of};
use crate::syntax::document::{Edit, Node, child_pointer};

/// `None` for an Application that does not have the option.
pub async fn clean(api: &Api, options: &ArgoOptions<'_>, application: &Node<'_>) -> Option<ArgoChange> {
    let (status, reason) = match set_by(application)? {
        SetBy::Owner => (
            MoveStatus::Skipped,
            format!("its owner has set {OPTION}; if you do not want that, edit its {COMPARE_OPTIONS}"),
        ),
        SetBy::Webhook { others } => remove(api, options, application, others)
            .await
            .unwrap_or_else(|failure| (MoveStatus::Failed, failure.message)),
    };
    let namespace = namespace_of(application).into();
    let name = name_of(application).into();
    let kind = kinds::applications().resource().kind;
    Some(ArgoChange { kind, namespace, name, status, reason, manifest: String::new() })
}

async fn remove(
    api: &Api,
    options: &ArgoOptions<'_>,
    application: &Node<'_>,
    others: &str,
) -> Result<(MoveStatus, String), Failure> {
    let reason = format!("takes {OPTION}, which an earlier release added, out of {COMPARE_OPTIONS}");
    if !options.applies {
        return Ok((MoveStatus::Planned, reason));
    }
    if moves_on_any_write(api, application).await? {
        let remedy = "run mirrorgate repoint --apply, and then this again";
        return Ok((MoveStatus::Failed, format!("it keeps {OPTION}, since any write would move it too; {remedy}")));
    }
    let [pointer, refresh] = [COMPARE_OPTIONS, REFRESH].map(|key| child_pointer("/metadata/annotations", key));
    let patch = json!([
        {"op": "test", "path": pointer, "value": annotation(application, COMPARE_OPTIONS)},
        if others.is_empty() { Edit::remove(&pointer) } else { Edit::replace(&pointer, others) },
        // Argo CD keeps the result of a server-side diff until it is asked to refresh.
        Edit::add(refresh, "normal"),
    ]);
    let resource = kinds::applications().resource();
    let stored = api.patch(resource, namespace_of(application), name_of(application), &patch).await?;
    if stored.pointer(&pointer).and_then(|options| options.as_str()).unwrap_or_default() != others {
        let remedy = "upgrade the installed mirrorgate first";
        return Ok((MoveStatus::Failed, format!("the webhook has added {OPTION} again; {remedy}")));
    }
    Ok((MoveStatus::Repointed, reason))
}
