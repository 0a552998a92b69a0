//! The names, labels and ports by which the installed objects find each other.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement, ObjectMeta};

/// The name of the Deployment, Service, ConfigMap, ServiceAccount and both webhook configurations.
pub const NAME: &str = "mirrorgate";
/// The Secret of self-managed TLS.
pub const TLS_SECRET: &str = "mirrorgate-tls";
/// The configuration's key in the ConfigMap.
pub const CONFIG_KEY: &str = "config.yaml";
/// The label in which the API server gives each namespace its name.
pub const NAMESPACE_NAME_LABEL: &str = "kubernetes.io/metadata.name";
/// The annotation that Helm puts on what it has installed.
pub const HELM_RELEASE: &str = "meta.helm.sh/release-name";

/// Where the API server calls the Service.
pub const SERVICE_PORT: i32 = 443;
/// Where a replica answers reviews.
pub const WEBHOOK_PORT: i32 = 8443;
/// Where a replica answers probes and gives its metrics.
pub const ADMIN_PORT: i32 = 8080;

/// The name that the serving certificate has to hold.
pub fn service_host(namespace: &str) -> String {
    format!("{NAME}.{namespace}.svc")
}

pub const NAME_LABEL: &str = "app.kubernetes.io/name";
/// `labels`, as a list's label selector.
pub const REPLICA_SELECTOR: &str = "app.kubernetes.io/name=mirrorgate";

/// The labels that every installed object has.
pub fn labels() -> BTreeMap<String, String> {
    BTreeMap::from([(NAME_LABEL.into(), NAME.into())])
}

/// Selects what has `labels`.
pub fn selector() -> LabelSelector {
    LabelSelector { match_labels: Some(labels()), ..Default::default() }
}

/// The metadata of an object that has no namespace.
pub fn cluster_metadata(name: &str) -> ObjectMeta {
    ObjectMeta { name: Some(name.into()), labels: Some(labels()), ..Default::default() }
}

/// Selects what meets all the requirements.
pub fn matching_all(requirements: Vec<LabelSelectorRequirement>) -> LabelSelector {
    LabelSelector { match_expressions: Some(requirements), ..Default::default() }
}

pub fn label_in(key: &str, values: &[&str]) -> LabelSelectorRequirement {
    LabelSelectorRequirement { key: key.into(), operator: "In".into(), values: Some(strings(values)) }
}

pub fn label_not_in(key: &str, values: &[&str]) -> LabelSelectorRequirement {
    LabelSelectorRequirement { key: key.into(), operator: "NotIn".into(), values: Some(strings(values)) }
}

/// A list of names, as Kubernetes' types hold it.
pub fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}
