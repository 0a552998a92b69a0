//! The ServiceMonitor and alerts, for OpenShift's own Prometheus.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::names::{NAME, selector};
use super::options::Install;

const ALERTS: &str = include_str!("../../manifests/helm/mirrorgate/files/alerts.yaml");
const MONITORING: &str = "monitoring.coreos.com/v1";

pub fn objects(install: &Install<'_>) -> Result<[Value; 2]> {
    let metadata = install.metadata(NAME);
    let monitor = json!({"selector": selector(), "endpoints": [{"port": "admin"}]});
    let alerts: Value = serde_saphyr::from_str(ALERTS).context("the built-in alerts are unreadable")?;
    Ok([
        json!({"apiVersion": MONITORING, "kind": "ServiceMonitor", "metadata": metadata, "spec": monitor}),
        json!({"apiVersion": MONITORING, "kind": "PrometheusRule", "metadata": metadata, "spec": alerts}),
    ])
}
