//! Server-side dry runs that show whether the webhook is called, and in which mode.

use std::sync::OnceLock;

use hyper::header::WARNING;
use hyper::{HeaderMap, Request};
use kube::api::{ApiResource, Patch, PatchParams, PostParams};
use kube::client::Body;
use kube::core::{Status, request};
use serde_json::{Value, json};

use super::api::{Api, requests_for};
use super::client::in_time;
use super::failure::Failure;
use crate::document::Node;
use crate::model::mode::{Mode, PROBE, PROBE_ANSWER};
use crate::model::object::{name_of, namespace_of};
use crate::model::resource::Resource;

/// What came of a dry run.
#[derive(Debug)]
pub struct Probed {
    /// Whether the webhook saw it, even if it was then refused.
    pub has_answered: bool,
    pub mode: Option<Mode>,
    /// What would have been stored.
    pub result: Result<Value, Failure>,
}

/// Writes the stored object again, unchanged.
pub async fn existing(api: &Api, resource: Resource<'_>, object: &Node<'_>) -> Probed {
    let patch = Patch::Merge(json!({"metadata": {"annotations": {PROBE: ""}}}));
    let params = PatchParams::default().dry_run();
    send(api, resource, |served| requests_for(served, namespace_of(object)).patch(name_of(object), &params, &patch))
        .await
}

/// Creates an object with this `spec`.
pub async fn new(api: &Api, resource: Resource<'_>, namespace: &str, spec: Value) -> Probed {
    let metadata = json!({"generateName": "mirrorgate-probe-", "annotations": {PROBE: ""}});
    let params = PostParams { dry_run: true, ..PostParams::default() };
    let create = |served: &ApiResource| {
        let object = json!({"apiVersion": served.api_version, "kind": served.kind, "metadata": metadata, "spec": spec});
        requests_for(served, namespace).create(&params, object.to_string().into())
    };
    send(api, resource, create).await
}

/// The webhook answers in a header, which kube's `Api` does not hand out.
async fn send(
    api: &Api,
    resource: Resource<'_>,
    build: impl Fn(&ApiResource) -> Result<Request<Vec<u8>>, request::Error>,
) -> Probed {
    let answer = OnceLock::new();
    let send_at = async |served: ApiResource| {
        let (head, body) = in_time(api.client.send(build(&served)?.map(Body::from))).await?.into_parts();
        if let Some(mode) = answer_in(&head.headers) {
            answer.get_or_init(|| Mode::parse(mode));
        }
        let body = in_time(body.collect_bytes()).await?;
        if head.status.is_success() {
            return Ok(serde_json::from_slice(&body)?);
        }
        let as_text = |_| Status::failure(String::from_utf8_lossy(&body).trim(), "");
        Err(Failure::from(serde_json::from_slice(&body).unwrap_or_else(as_text).with_code(head.status.as_u16())))
    };
    let result = api.at_served_version(resource, send_at).await;
    Probed { has_answered: answer.get().is_some(), mode: answer.into_inner().flatten(), result }
}

fn answer_in(headers: &HeaderMap) -> Option<&str> {
    let mut warnings = headers.get_all(WARNING).iter().filter_map(|warning| warning.to_str().ok());
    warnings.find_map(|warning| Some(warning.split_once(PROBE_ANSWER)?.1.trim_end_matches('"')))
}
