//! The objects that install mirrorgate. The Helm chart and the kustomize base are tested against these.

mod access;
pub mod certificates;
mod monitoring;
mod network;
pub mod webhooks;
mod workload;

use anyhow::Result;
use ipnet::IpNet;
use serde_json::{Value, json};

use crate::config::{Config, ConfigFile};
use crate::model::version::Version;

/// Of the Deployment, Service, ConfigMap, ServiceAccount and both webhook configurations.
pub const NAME: &str = "mirrorgate";
/// The Secret of self-managed TLS.
pub const TLS_SECRET: &str = "mirrorgate-tls";
pub const CONFIG_KEY: &str = "config.yaml";

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Tls {
    /// mirrorgate issues and rotates its own certificate
    SelfManaged,
    /// OpenShift's service CA does
    ServiceCa,
    /// cert-manager does
    CertManager,
}

impl Tls {
    /// Each provider has a Secret of its own. service-ca refuses one that it did not make, and a Certificate that an
    /// apply leaves behind would go on writing a shared one.
    fn secret(self) -> &'static str {
        match self {
            Tls::SelfManaged => TLS_SECRET,
            Tls::ServiceCa => "mirrorgate-tls-service-ca",
            Tls::CertManager => "mirrorgate-tls-cert-manager",
        }
    }
}

#[derive(Debug)]
pub struct Install<'a> {
    pub config: &'a Config,
    pub image: String,
    pub replicas: u16,
    pub max_unavailable: u16,
    pub tls: Tls,
    pub has_monitoring: bool,
    /// The address ranges of the API servers, if there is to be a NetworkPolicy.
    pub network_policy: Option<Vec<IpNet>>,
    pub cluster_version: Option<Version>,
}

pub fn service_host(namespace: &str) -> String {
    format!("{NAME}.{namespace}.svc")
}

fn labels() -> Value {
    json!({"app.kubernetes.io/name": NAME})
}

/// `body` holds the fields beside `metadata`.
fn cluster_object(api_version: &str, kind: &str, name: &str, body: Value) -> Value {
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": labels()}});
    if let (Some(object), Value::Object(body)) = (object.as_object_mut(), body) {
        object.extend(body);
    }
    object
}

impl Install<'_> {
    /// In the order in which they have to be applied.
    pub fn objects(&self) -> Result<Vec<Value>> {
        let mut objects = vec![self.namespace_object()];
        objects.extend(access::objects(self));
        objects.push(self.object("v1", "ConfigMap", NAME, json!({"data": {CONFIG_KEY: self.config_text()?}})));
        objects.extend(certificates::objects(self));
        objects.extend(workload::objects(self));
        objects.extend(self.network_policy.iter().map(|api_servers| network::policy(self, api_servers)));
        objects.extend(monitoring::objects(self)?);
        objects.extend(webhooks::objects(self));
        Ok(objects)
    }

    fn namespace(&self) -> &str {
        &self.config.own_namespace
    }

    fn object(&self, api_version: &str, kind: &str, name: &str, body: Value) -> Value {
        let mut object = cluster_object(api_version, kind, name, body);
        object["metadata"]["namespace"] = self.namespace().into();
        object
    }

    fn namespace_object(&self) -> Value {
        let mut namespace = cluster_object("v1", "Namespace", self.namespace(), Value::Null);
        let labels = &mut namespace["metadata"]["labels"];
        labels["pod-security.kubernetes.io/enforce"] = "restricted".into();
        if self.has_monitoring {
            labels["openshift.io/cluster-monitoring"] = "true".into();
        }
        namespace
    }

    /// Only what differs from the defaults, so that a later release can improve those.
    fn config_text(&self) -> Result<String> {
        let mut settings = json!(self.config.file);
        let mut defaults = json!(ConfigFile::default());
        (defaults["version"], defaults["mode"]) = (Value::Null, Value::Null);
        remove_defaults(&mut settings, &defaults);
        to_yaml(&settings)
    }
}

fn remove_defaults(settings: &mut Value, defaults: &Value) {
    if let Value::Object(settings) = settings {
        settings.retain(|key, value| *value != defaults[key]);
        settings.iter_mut().for_each(|(key, value)| remove_defaults(value, &defaults[key]));
    }
}

pub fn to_yaml(value: &Value) -> Result<String> {
    Ok(serde_saphyr::to_string(value)?)
}
