//! Server-side dry runs that show whether the webhook is called, and in which mode.

use std::sync::OnceLock;
use std::time::Duration;

use hyper::header::{CONTENT_TYPE, WARNING};
use hyper::{HeaderMap, Request};
use kube::api::{ApiResource, Patch, PatchParams, PostParams};
use kube::client::Body;
use kube::core::{Status, request};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::api::{Api, requests_for};
use super::client::in_time;
use super::failure::Failure;
use crate::engine::model::mode::{Mode, PROBE, PROBE_ANSWER, PROBE_CONFIG};
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::resource::Resource;
use crate::syntax::document::Node;

const REPLICA_TIMEOUT: Duration = Duration::from_secs(10);

/// What came of a dry run.
#[derive(Debug)]
pub struct Probed {
    /// Whether the webhook saw it, even if it was then refused.
    pub has_answered: bool,
    pub mode: Option<Mode>,
    /// That of the configuration of the replica that answered.
    pub fingerprint: Option<String>,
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

/// The fingerprint of one replica's configuration. It is asked through the API server's proxy, and on the webhook's
/// port, since a NetworkPolicy closes the other.
pub async fn replica(api: &Api, pod: &Node<'_>, port: i32) -> Result<String, Failure> {
    let namespace = namespace_of(pod);
    let name = name_of(pod);
    let request = json!({
        "uid": "probe", "kind": {"group": "", "version": "v1", "kind": "Pod"}, "operation": "CREATE", "dryRun": true,
        "namespace": namespace, "object": {"metadata": {"annotations": {PROBE: ""}}},
    });
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    let request = Request::post(format!("/api/v1/namespaces/{namespace}/pods/https:{name}:{port}/proxy/mutate"))
        .header(CONTENT_TYPE, "application/json")
        .body(review.to_string().into_bytes());
    let answer: Value = timeout(REPLICA_TIMEOUT, api.client.request(request.map_err(Failure::malformed)?)).await??;
    let mut warnings = answer["response"]["warnings"].as_array().into_iter().flatten();
    let fingerprint = warnings.find_map(|warning| warning.as_str()?.strip_prefix(PROBE_CONFIG));
    fingerprint.map(str::to_owned).ok_or_else(|| Failure::malformed("it does not name its configuration"))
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
        if let Some(mode) = answer_in(&head.headers, PROBE_ANSWER) {
            answer.get_or_init(|| (Mode::parse(mode), answer_in(&head.headers, PROBE_CONFIG).map(str::to_owned)));
        }
        let body = in_time(body.collect_bytes()).await?;
        if head.status.is_success() {
            return Ok(serde_json::from_slice(&body)?);
        }
        let as_text = |_| Status::failure(String::from_utf8_lossy(&body).trim(), "");
        Err(Failure::from(serde_json::from_slice(&body).unwrap_or_else(as_text).with_code(head.status.as_u16())))
    };
    let result = api.at_served_version(resource, send_at).await;
    let has_answered = answer.get().is_some();
    let (mode, fingerprint) = answer.into_inner().unwrap_or_default();
    Probed { has_answered, mode, fingerprint, result }
}

fn answer_in<'h>(headers: &'h HeaderMap, start: &str) -> Option<&'h str> {
    let mut warnings = headers.get_all(WARNING).iter().filter_map(|warning| warning.to_str().ok());
    warnings.find_map(|warning| Some(warning.split_once(start)?.1.trim_end_matches('"')))
}
