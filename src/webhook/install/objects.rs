//! The whole installation, put together from its parts.

use anyhow::Result;
use k8s_openapi::api::core::v1::Namespace;
use serde_json::{Value, json};

use super::names::cluster_metadata;
use super::options::{Install, Monitoring, Tls};
use super::{access, audit_job, certificates, config_map, monitoring, network, webhooks, workload};

/// OpenShift's own Prometheus looks only at namespaces with this label.
pub const MONITORED: &str = "openshift.io/cluster-monitoring";

/// All the objects, in the order in which they have to be applied.
pub fn objects(install: &Install<'_>) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    if install.owns_namespace() {
        objects.push(json!(namespace(install)));
    }
    objects.extend(access::for_replicas(install));
    objects.push(json!(config_map::config_map(install)?));
    if install.tls == Tls::CertManager {
        objects.extend(certificates::cert_manager_objects(install));
    }
    objects.push(json!(workload::service(install)));
    objects.push(json!(workload::deployment(install)));
    objects.push(json!(workload::disruption_budget(install)));
    if let Some(scope) = &install.network_policy {
        objects.push(json!(network::policy(install, scope)));
    }
    if install.monitoring == Some(Monitoring::Cluster) {
        objects.extend(access::for_prometheus(install));
    }
    if let Some(monitoring) = install.monitoring {
        objects.extend(monitoring::objects(install, monitoring)?);
        if install.has_dashboard {
            objects.push(json!(monitoring::dashboard()));
        }
    }
    if let Some(schedule) = &install.audit_schedule {
        objects.extend(audit_job::access(install));
        objects.push(json!(audit_job::cron_job(install, schedule)));
    }
    objects.push(json!(webhooks::mutating_configuration(install)));
    objects.push(json!(webhooks::validating_configuration(install)));
    objects.iter_mut().for_each(put_metadata_after_kind);
    Ok(objects)
}

/// The types write their fields in alphabetical order, which puts a ConfigMap's data before its name.
fn put_metadata_after_kind(object: &mut Value) {
    if let Value::Object(fields) = object
        && let Some(metadata) = fields.shift_remove("metadata")
    {
        fields.shift_insert(2, "metadata".into(), metadata);
    }
}

fn namespace(install: &Install<'_>) -> Namespace {
    let mut metadata = cluster_metadata(install.namespace());
    let labels = metadata.labels.get_or_insert_default();
    labels.insert("pod-security.kubernetes.io/enforce".into(), "restricted".into());
    if install.monitoring == Some(Monitoring::Cluster) {
        labels.insert(MONITORED.into(), "true".into());
    }
    Namespace { metadata, ..Default::default() }
}
