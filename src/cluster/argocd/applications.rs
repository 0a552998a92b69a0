//! Applications, with what Argo CD says of them.

use serde_json::json;

use crate::cluster::{Api, Failure, Parts, Query, probe};
use crate::engine::kinds;
use crate::engine::model::object::{annotation, name_of, namespace_of};
use crate::syntax::document::{Node, Shape};

pub const REFRESH: &str = "argocd.argoproj.io/refresh";

/// With their managed fields, and as much of their status as tells of drift and errors.
pub async fn list(api: &Api) -> Result<Vec<Node<'static>>, Failure> {
    let parts = Parts::with_status(["conditions", "controllerNamespace", "reconciledAt"])
        .and(&["status", "operationState"], Shape::keys(["phase", "message", "retryCount"]))
        .and(&["status", "sync"], Shape::keys(["status"]))
        .and(&["status", "resources"], Shape::keys(["group", "kind", "namespace", "name", "status"]))
        .with_managed_fields();
    api.objects(&Query::all(kinds::applications().resource(), ""), &parts).await
}

/// The namespace of its Argo CD.
pub fn instance_of<'n>(application: &'n Node<'_>) -> &'n str {
    application["status"]["controllerNamespace"].as_str().unwrap_or(namespace_of(application))
}

/// Its conditions that are errors, and not warnings.
pub fn errors_of<'n, 'a>(application: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    application["status"]["conditions"].items().iter().filter(|condition| condition["type"].text().ends_with("Error"))
}

/// Why its last sync has failed, if that still matters. A manual sync, or one that is being retried, leaves no condition.
pub fn failed_sync<'n>(application: &'n Node<'_>) -> Option<&'n str> {
    let status = &application["status"];
    let operation = &status["operationState"];
    let has_failed = match operation["phase"].text() {
        "Failed" | "Error" => true,
        "Running" => !operation["retryCount"].is_null() && operation["message"].text().contains("Retrying attempt"),
        _ => false,
    };
    (has_failed && status["sync"]["status"].text() == "OutOfSync").then(|| operation["message"].text())
}

/// Whether the webhook would rewrite it on any write. That is for `repoint` to do, which checks the new catalog first.
pub async fn moves_on_any_write(api: &Api, application: &Node<'_>) -> Result<bool, Failure> {
    let resource = kinds::applications().resource();
    let Some(stored) = api.get(resource, namespace_of(application), name_of(application)).await? else {
        return Ok(false);
    };
    Ok(probe::existing(api, resource, application).await.result?["spec"] != stored["spec"])
}

/// Asks Argo CD to compare it with Git again, unless that write would move it. Returns whether it has asked.
pub async fn refresh(api: &Api, application: &Node<'_>) -> Result<bool, Failure> {
    if moves_on_any_write(api, application).await? {
        return Ok(false);
    }
    let patch = json!({"metadata": {"annotations": {REFRESH: "normal"}}});
    api.patch(kinds::applications().resource(), namespace_of(application), name_of(application), &patch).await?;
    Ok(true)
}

/// Argo CD takes the request off once it has compared.
pub fn awaits_refresh(application: &Node<'_>) -> bool {
    annotation(application, REFRESH).is_some()
}
