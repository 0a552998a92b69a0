//! Untyped requests. Typed structs would drop the fields of newer clusters, and fail a list on one odd object.

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{AsyncBufRead, AsyncRead, AsyncReadExt};
use hyper::Request;
use k8s_openapi::jiff::fmt::rfc2822;
use kube::client::Body;
use kube::config::{KubeConfigOptions, Kubeconfig};
use reqwest::Url;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::Query;
use super::shapes::Parts;
use crate::document::text::{causes, redact};
use crate::document::{Bounded, Node};
use crate::model::object::{name_of, namespace_of, qualified};
use crate::model::resource::Resource;

pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const PAGE_SIZE: &str = "250";
const FIELD_MANAGER: (&str, &str) = ("fieldManager", "mirrorgate");
const JSON: &str = "application/json";

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// The HTTP status, or 0 if the API server gave no answer.
    pub code: u16,
    pub message: String,
}

impl Failure {
    pub fn unanswered(cause: impl std::fmt::Display) -> Failure {
        Failure { code: 0, message: format!("no answer from the API server: {}", redact(&cause.to_string())) }
    }

    pub fn is_not_found(&self) -> bool {
        self.code == 404
    }

    pub fn is_conflict(&self) -> bool {
        self.code == 409
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Failure {
        match error {
            kube::Error::Api(status) => Failure { code: status.code, message: redact(&status.message).into() },
            other => Failure::unanswered(causes(&other)),
        }
    }
}

/// Where a watch goes on after a list.
#[derive(Debug)]
pub struct Listed<'a> {
    /// The query, at the version that answered.
    pub served: Query<'a>,
    pub resource_version: String,
}

#[derive(Clone)]
pub struct Api {
    pub(super) client: kube::Client,
}

impl Api {
    pub async fn connect(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Api> {
        let options = KubeConfigOptions { context: context.map(str::to_owned), ..KubeConfigOptions::default() };
        // A parser's own message could quote a line that holds a token.
        let unreadable = |name: String| move |_| anyhow::anyhow!("{name} is no readable kubeconfig; check the file");
        let mut config = match kubeconfig {
            Some(path) => {
                let file = Kubeconfig::read_from(path).map_err(unreadable(path.display().to_string()))?;
                kube::Config::from_custom_kubeconfig(file, &options).await?
            }
            None => match (Kubeconfig::read(), kube::Config::incluster()) {
                (Ok(file), _) => kube::Config::from_custom_kubeconfig(file, &options).await?,
                (Err(_), Ok(in_cluster)) => in_cluster,
                _ => anyhow::bail!("found no readable kubeconfig; give --kubeconfig, or read files with --from"),
            },
        };
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        config.default_retry = false;
        let client = kube::Client::try_from(config).context("cannot use the kubeconfig's credentials")?;
        Ok(Api { client })
    }

    pub async fn get(&self, resource: Resource<'_>, namespace: &str, name: &str) -> Result<Option<Value>, Failure> {
        match self.send("GET", uri(resource, namespace, name, &[]), JSON, Vec::new()).await {
            Err(failure) if failure.is_not_found() => Ok(None),
            other => other.map(Some),
        }
    }

    pub async fn create(&self, resource: Resource<'_>, namespace: &str, object: &Value) -> Result<Value, Failure> {
        self.send("POST", uri(resource, namespace, "", &[FIELD_MANAGER]), JSON, object.to_string().into()).await
    }

    /// Fails with a conflict if the object's `resourceVersion` is out of date.
    pub async fn replace(&self, resource: Resource<'_>, object: &Value) -> Result<Value, Failure> {
        let text = |key: &str| object["metadata"][key].as_str().unwrap_or_default();
        self.send(
            "PUT",
            uri(resource, text("namespace"), text("name"), &[FIELD_MANAGER]),
            JSON,
            object.to_string().into(),
        )
        .await
    }

    /// A list is a JSON Patch, and a map a merge patch.
    pub async fn patch(
        &self,
        resource: Resource<'_>,
        namespace: &str,
        name: &str,
        patch: &Value,
    ) -> Result<Value, Failure> {
        let media = if patch.is_array() { "application/json-patch+json" } else { "application/merge-patch+json" };
        self.send("PATCH", uri(resource, namespace, name, &[FIELD_MANAGER]), media, patch.to_string().into()).await
    }

    /// The API server's time in Unix seconds; `None` if its answer has no date. A refusal has one too.
    pub async fn time(&self) -> Result<Option<i64>, Failure> {
        let request = Request::get("/version").body(Body::empty()).map_err(Failure::unanswered)?;
        let response = timeout(REQUEST_TIMEOUT, self.client.send(request)).await.map_err(Failure::unanswered)??;
        let date = response.headers().get("date");
        Ok(date.and_then(|date| rfc2822::DateTimeParser::new().parse_timestamp(date).ok()).map(|time| time.as_second()))
    }

    /// Visits each item as it arrives, since even one page can be hundreds of megabytes.
    pub async fn list<'q>(
        &self,
        query: &Query<'q>,
        parts: &Parts,
        mut visit: impl FnMut(Bounded<'static>),
    ) -> Result<Listed<'q>, Failure> {
        let mut served = query.clone();
        let mut result = self.list_pages(&served, parts, &mut visit).await;
        if query.resource.kind.ends_with("ImagePolicy") && result.as_ref().is_err_and(Failure::is_not_found) {
            served.resource.version = Some("v1alpha1");
            result = self.list_pages(&served, parts, &mut visit).await;
        }
        Ok(Listed { served, resource_version: result? })
    }

    /// Returns the list's `resourceVersion`.
    async fn list_pages(
        &self,
        query: &Query<'_>,
        parts: &Parts,
        mut visit: impl FnMut(Bounded<'static>),
    ) -> Result<String, Failure> {
        let mut next = String::new();
        loop {
            let body = self.open(query, &[("limit", PAGE_SIZE), ("continue", &next)], "List").await?;
            let reader = BufReader::new(Blocking { body: Box::pin(body), runtime: Handle::current() });
            let (sender, mut items) = mpsc::channel(1);
            let parts = parts.clone();
            let parsed = tokio::task::spawn_blocking(move || {
                parts.item.parse_items(reader, parts.max_values, &mut |item| drop(sender.blocking_send(item)))
            });
            while let Some(item) = items.recv().await {
                visit(Bounded { node: query.resource.identified(item.node), ..item });
            }
            let metadata = parsed.await.map_err(Failure::unanswered)?.map_err(Failure::unanswered)?;
            let version = metadata["resourceVersion"].text().to_owned();
            metadata["continue"].text().clone_into(&mut next);
            if next.is_empty() {
                return Ok(version);
            }
        }
    }

    /// Every object, less most of its status. A kind that the cluster does not serve has none.
    pub async fn objects(&self, query: &Query<'_>) -> Result<Vec<Node<'static>>, Failure> {
        let mut all = Vec::new();
        match self.list(query, &Parts::whole_objects(), |object| all.push(whole(object))).await {
            Err(failure) if !failure.is_not_found() => Err(failure),
            _ => all.into_iter().collect(),
        }
    }

    /// `suffix` is "List" for a list, and empty for a watch.
    pub(super) async fn open(
        &self,
        query: &Query<'_>,
        parameters: &[(&str, &str)],
        suffix: &str,
    ) -> Result<impl AsyncBufRead + use<>, Failure> {
        let selector = [("fieldSelector", &query.field_selector), ("labelSelector", &query.label_selector)]
            .map(|(key, value)| (key, value.as_deref().unwrap_or_default()));
        let parameters: Vec<(&str, &str)> = parameters.iter().copied().chain(selector).collect();
        let metadata = format!("{JSON};as=PartialObjectMetadata{suffix};g=meta.k8s.io;v=v1,{JSON}");
        let request = Request::get(uri(query.resource, &query.namespace, "", &parameters))
            .header("accept", if query.is_metadata_only { &metadata } else { JSON });
        let request = request.body(Vec::new()).map_err(Failure::unanswered)?;
        Ok(timeout(REQUEST_TIMEOUT, self.client.request_stream(request)).await.map_err(Failure::unanswered)??)
    }

    async fn send(&self, method: &str, uri: String, media: &str, body: Vec<u8>) -> Result<Value, Failure> {
        let request = Request::builder().method(method).uri(uri).header("content-type", media).body(body);
        let response = self.client.request_text(request.map_err(Failure::unanswered)?);
        let text = timeout(REQUEST_TIMEOUT, response).await.map_err(Failure::unanswered)??;
        serde_json::from_str(&text).map_err(Failure::unanswered)
    }
}

pub fn whole(object: Bounded<'_>) -> Result<Node<'_>, Failure> {
    if !object.is_cut {
        return Ok(object.node);
    }
    let name = qualified(namespace_of(&object.node), name_of(&object.node));
    Err(Failure { code: 0, message: format!("{name} is nested too deeply to read; flatten it") })
}

/// Empty segments and parameters are left out; the rest is escaped.
pub(super) fn uri(resource: Resource<'_>, namespace: &str, name: &str, parameters: &[(&str, &str)]) -> String {
    let Ok(mut url) = Url::parse("http://api") else { return String::new() };
    let root = if resource.group.is_empty() { "api" } else { "apis" };
    let scope = if namespace.is_empty() { "" } else { "namespaces" };
    let segments = [root, resource.group, resource.version.unwrap_or("v1"), scope, namespace, resource.plural, name];
    if let Ok(mut path) = url.path_segments_mut() {
        path.extend(segments.iter().filter(|segment| !segment.is_empty()));
    }
    url.query_pairs_mut().extend_pairs(parameters.iter().filter(|(_, value)| !value.is_empty()));
    format!("{}?{}", url.path(), url.query().unwrap_or_default())
}

struct Blocking<R> {
    body: R,
    runtime: Handle,
}

impl<R: AsyncRead + Unpin> Read for Blocking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.runtime.block_on(async { timeout(REQUEST_TIMEOUT, self.body.read(buffer)).await? })
    }
}
