//! The ServiceMonitor and alerts, for OpenShift's own Prometheus.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::access::{RBAC, binding, rule};
use super::{Install, NAME, labels};
use crate::document::yaml;

const ALERTS: &str = include_str!("../../manifests/helm/mirrorgate/files/alerts.yaml");
const MONITORING: &str = "monitoring.coreos.com/v1";
const SCRAPER: &str = "mirrorgate-prometheus";

pub fn objects(install: &Install<'_>) -> Result<Vec<Value>> {
    if !install.has_monitoring {
        return Ok(Vec::new());
    }
    let read = ["get", "list", "watch"];
    let rules =
        [rule("", &["services", "endpoints", "pods"], &read), rule("discovery.k8s.io", &["endpointslices"], &read)];
    let monitor = json!({"selector": {"matchLabels": labels()}, "endpoints": [{"port": "admin"}]});
    let alerts = yaml::load(ALERTS).documents.first().context("the built-in alerts are unreadable")?.root.to_value();
    Ok(vec![
        install.object(RBAC, "Role", SCRAPER, json!({"rules": rules})),
        install.object(
            RBAC,
            "RoleBinding",
            SCRAPER,
            binding("Role", SCRAPER, "openshift-monitoring", "prometheus-k8s"),
        ),
        install.object(MONITORING, "ServiceMonitor", NAME, json!({"spec": monitor})),
        install.object(MONITORING, "PrometheusRule", NAME, json!({"spec": alerts})),
    ])
}
