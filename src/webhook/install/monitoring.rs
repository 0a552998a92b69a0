//! The ServiceMonitor, the alerts, and the console's dashboard.

use anyhow::{Context, Result};
use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::{Value, json};

use super::names::{NAME, cluster_metadata, selector};
use super::options::{Install, Monitoring};

const ALERTS: &str = include_str!("../../../manifests/helm/mirrorgate/files/alerts.yaml");
const DASHBOARD: &str = include_str!("../../../manifests/helm/mirrorgate/files/dashboard.json");
pub const DASHBOARD_NAME: &str = "mirrorgate-dashboard";
/// The console reads dashboards from this one namespace.
pub const DASHBOARD_NAMESPACE: &str = "openshift-config-managed";
const MONITORING: &str = "monitoring.coreos.com/v1";
/// The prefix of the API server's metrics. User-workload monitoring shows a rule only those of its own namespace.
pub const API_SERVER_METRICS: &str = "apiserver_";

pub fn objects(install: &Install<'_>, monitoring: Monitoring) -> Result<[Value; 2]> {
    let metadata = install.metadata(NAME);
    let monitor = json!({"selector": selector(), "endpoints": [{"port": "admin"}]});
    let mut alerts: Value = serde_saphyr::from_str(ALERTS).context("the built-in alerts are unreadable")?;
    if monitoring == Monitoring::UserWorkload
        && let Some(rules) = alerts["groups"][0]["rules"].as_array_mut()
    {
        rules.retain(|rule| !rule["expr"].as_str().unwrap_or_default().contains(API_SERVER_METRICS));
    }
    Ok([
        json!({"apiVersion": MONITORING, "kind": "ServiceMonitor", "metadata": metadata, "spec": monitor}),
        json!({"apiVersion": MONITORING, "kind": "PrometheusRule", "metadata": metadata, "spec": alerts}),
    ])
}

pub fn dashboard() -> ConfigMap {
    let mut metadata = cluster_metadata(DASHBOARD_NAME);
    metadata.namespace = Some(DASHBOARD_NAMESPACE.into());
    metadata.labels.get_or_insert_default().insert("console.openshift.io/dashboard".into(), "true".into());
    ConfigMap { metadata, data: Some([("mirrorgate.json".into(), DASHBOARD.into())].into()), ..Default::default() }
}
