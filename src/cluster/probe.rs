//! Server-side dry runs that show whether the webhook is called, and in which mode.

use hyper::Request;
use kube::client::Body;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::api::{REQUEST_TIMEOUT, uri};
use super::{Api, Failure};
use crate::document::Node;
use crate::document::text::redact;
use crate::model::mode::{Mode, PROBE, PROBE_ANSWER};
use crate::model::object::{name_of, namespace_of};
use crate::model::resource::Resource;

const DRY_RUN: [(&str, &str); 1] = [("dryRun", "All")];

#[derive(Debug)]
pub struct Probed {
    pub has_answered: bool,
    pub mode: Option<Mode>,
    /// What would have been stored.
    pub result: Result<Value, Failure>,
}

/// Writes the stored object again, unchanged.
pub async fn existing(api: &Api, resource: Resource<'_>, object: &Node<'_>) -> Probed {
    let request = Request::patch(uri(resource, namespace_of(object), name_of(object), &DRY_RUN));
    let patch = json!({"metadata": {"annotations": {PROBE: ""}}});
    send(api, request.header("content-type", "application/merge-patch+json"), &patch).await
}

pub async fn new(api: &Api, resource: Resource<'_>, namespace: &str, spec: Value) -> Probed {
    let metadata = json!({"generateName": "mirrorgate-probe-", "annotations": {PROBE: ""}});
    let object =
        json!({"apiVersion": resource.api_version(), "kind": resource.kind, "metadata": metadata, "spec": spec});
    send(api, Request::post(uri(resource, namespace, "", &DRY_RUN)).header("content-type", "application/json"), &object)
        .await
}

async fn send(api: &Api, request: hyper::http::request::Builder, body: &Value) -> Probed {
    let mut answer = None;
    let exchange = async {
        let request = request.body(Body::from(body.to_string().into_bytes())).map_err(Failure::unanswered)?;
        let (head, body) = api.client.send(request).await?.into_parts();
        let mut warnings = head.headers.get_all("warning").iter().filter_map(|warning| warning.to_str().ok());
        answer =
            warnings.find_map(|warning| Some(warning.split_once(PROBE_ANSWER)?.1.trim_end_matches('"').to_owned()));
        let body: Value = serde_json::from_slice(&body.collect_bytes().await?).unwrap_or_default();
        if head.status.is_success() {
            return Ok(body);
        }
        let message = body["message"].as_str().unwrap_or(head.status.as_str());
        Err(Failure { code: head.status.as_u16(), message: redact(message).into() })
    };
    let result = timeout(REQUEST_TIMEOUT, exchange).await.unwrap_or_else(|late| Err(Failure::unanswered(late)));
    Probed { has_answered: answer.is_some(), mode: answer.as_deref().and_then(Mode::parse), result }
}
