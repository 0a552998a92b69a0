//! A connection to the API server, and requests for single objects.
//!
//! Objects that others wrote stay JSON. Even kube's `DynamicObject` has typed metadata, and what a type does not know
//! of a newer cluster's object would be lost on writing it back.

use std::path::Path;
use std::sync::Arc;

use hyper::Request;
use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::jiff::fmt::rfc2822;
use kube::Resource as _;
use kube::api::{
    ApiResource, DeleteParams, DynamicObject, GetParams, GroupVersionKind, Patch, PatchParams, PostParams,
};
use kube::client::Body;
use serde_json::{Value, json};

use super::client::{self, in_time};
use super::discovery::{self, Served};
use super::failure::{Failure, Reason};
use super::kubeconfig;
use crate::engine::model::resource::{PODS, Resource};

const FIELD_MANAGER: &str = "mirrorgate";

/// One cluster. Cloning is cheap, and shares the connections.
#[derive(Clone)]
pub struct Api {
    pub(super) client: kube::Client,
    context: Arc<str>,
}

impl Api {
    /// Reads the kubeconfig. Nothing is sent yet.
    pub async fn connect(kubeconfig: Option<&Path>, context: Option<&str>) -> anyhow::Result<Api> {
        let (config, context) = kubeconfig::load(kubeconfig, context)?;
        Ok(Api { client: client::build(config).await?, context: context.into() })
    }

    /// The name of the kubeconfig's context, by which reports know the cluster.
    pub fn context(&self) -> &str {
        &self.context
    }

    /// The versions at which the cluster serves this kind, with the one that requests use first. Empty if it has none.
    pub async fn served(&self, resource: Resource<'_>) -> Result<Vec<Served>, Failure> {
        discovery::served(&self.client, resource).await
    }

    /// `None` if the object or its kind does not exist. The namespace is empty for a cluster-wide kind.
    pub async fn get(&self, resource: Resource<'_>, namespace: &str, name: &str) -> Result<Option<Value>, Failure> {
        match self.send(resource, namespace, |requests| requests.get(name, &GetParams::default())).await {
            Err(failure) if failure.is_not_found() => Ok(None),
            other => other.map(Some),
        }
    }

    /// Fails with a conflict if the object's `resourceVersion` is out of date.
    pub async fn replace(&self, resource: Resource<'_>, object: &Value) -> Result<Value, Failure> {
        let [namespace, name] = ["namespace", "name"].map(|key| object["metadata"][key].as_str().unwrap_or_default());
        self.send(resource, namespace, |requests| requests.replace(name, &post_params(), object.to_string().into()))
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
        let patch = match patch {
            Value::Array(_) => Patch::Json(serde_json::from_value(patch.clone()).map_err(Failure::malformed)?),
            _ => Patch::Merge(patch),
        };
        self.send(resource, namespace, |requests| requests.patch(name, &patch_params(), &patch)).await
    }

    /// Creates the object, or makes the fields that mirrorgate has set equal to these.
    pub async fn apply(&self, resource: Resource<'_>, object: &Value) -> Result<Value, Failure> {
        let [namespace, name] = ["namespace", "name"].map(|key| object["metadata"][key].as_str().unwrap_or_default());
        let params = patch_params().force();
        self.send(resource, namespace, |requests| requests.patch(name, &params, &Patch::Apply(object))).await
    }

    /// An object that is gone already is no failure.
    pub async fn delete(&self, resource: Resource<'_>, namespace: &str, name: &str) -> Result<(), Failure> {
        match self.send(resource, namespace, |requests| requests.delete(name, &DeleteParams::default())).await {
            Err(failure) if !failure.is_not_found() => Err(failure),
            _ => Ok(()),
        }
    }

    /// Fails with a conflict if the Pod is no longer at this `resourceVersion`.
    pub async fn evict(&self, namespace: &str, name: &str, resource_version: &str) -> Result<(), Failure> {
        let eviction = json!({
            "apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"namespace": namespace, "name": name},
            "deleteOptions": {"preconditions": {"resourceVersion": resource_version}},
        });
        let request = |requests: kube::core::Request| {
            requests.create_subresource("eviction", name, &post_params(), eviction.to_string().into())
        };
        self.send(PODS, namespace, request).await.map(drop)
    }

    /// The API server's time in Unix seconds; `None` if its answer has no date. A refusal has one too.
    pub async fn time(&self) -> Result<Option<i64>, Failure> {
        // kube's `apiserver_version` does not hand out the headers.
        let request = Request::get("/version").body(Body::empty()).map_err(Failure::malformed)?;
        let response = in_time(self.client.send(request)).await?;
        let date = response.headers().get("date");
        Ok(date.and_then(|date| rfc2822::DateTimeParser::new().parse_timestamp(date).ok()).map(|time| time.as_second()))
    }

    /// Access to a kind that every cluster serves, as its k8s-openapi type.
    pub fn typed<K>(&self, namespace: &str) -> Typed<K>
    where
        K: kube::Resource<Scope = NamespaceResourceScope, DynamicType = ()>,
    {
        Typed(kube::Api::namespaced(self.client.clone(), namespace))
    }

    /// Makes a request at the resource's preferred version. If the cluster does not have that, or there is none, makes
    /// it at a version that discovery names. Nothing is remembered, so a CRD may change at any time.
    pub(super) async fn at_served_version<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        resource: Resource<'_>,
        request: impl Fn(ApiResource) -> F,
    ) -> Result<T, Failure> {
        let request_at = |version: &str| {
            let kind = GroupVersionKind::gvk(resource.group, version, resource.kind);
            request(ApiResource::from_gvk_with_plural(&kind, resource.plural))
        };
        if let Some(preferred) = resource.version {
            match request_at(preferred).await {
                Err(failure) if failure.reason == Reason::NoSuchPath => {}
                answer => return answer,
            }
        }
        match self.served(resource).await?.first() {
            Some(best) => request_at(&best.version).await,
            None => Err(Failure::no_such_kind(resource)),
        }
    }

    async fn send(
        &self,
        resource: Resource<'_>,
        namespace: &str,
        build: impl Fn(kube::core::Request) -> Result<Request<Vec<u8>>, kube::core::request::Error>,
    ) -> Result<Value, Failure> {
        let send_at = |served: ApiResource| {
            let request = build(requests_for(&served, namespace));
            async move { in_time(self.client.request(request?)).await }
        };
        self.at_served_version(resource, send_at).await
    }
}

/// kube's typed API for one namespace, with the same timeout and failures as every other request.
pub struct Typed<K>(kube::Api<K>);

impl<K: Clone + std::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned> Typed<K> {
    /// `None` if the object does not exist.
    pub async fn get(&self, name: &str) -> Result<Option<K>, Failure> {
        in_time(self.0.get_opt(name)).await
    }

    pub async fn create(&self, object: &K) -> Result<K, Failure> {
        in_time(self.0.create(&post_params(), object)).await
    }

    /// Writes the fields that `changes` sets, and leaves all others as they are stored.
    pub async fn merge(&self, name: &str, changes: &K) -> Result<K, Failure> {
        in_time(self.0.patch(name, &patch_params(), &Patch::Merge(changes))).await
    }
}

/// kube's request builder for a collection. An empty namespace stands for all of them, or for a cluster-wide kind.
pub(super) fn requests_for(served: &ApiResource, namespace: &str) -> kube::core::Request {
    kube::core::Request::new(DynamicObject::url_path(served, Some(namespace).filter(|name| !name.is_empty())))
}

fn post_params() -> PostParams {
    PostParams { field_manager: Some(FIELD_MANAGER.into()), ..PostParams::default() }
}

fn patch_params() -> PatchParams {
    PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() }
}
