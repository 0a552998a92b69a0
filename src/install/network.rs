//! The NetworkPolicy that closes both ports to everyone but the API server and monitoring.

use ipnet::IpNet;
use serde_json::{Value, json};

use super::{Install, NAME, labels};

/// OpenShift's network plug-ins match traffic from the host network, where the API server is, by this namespace label.
const HOST_NETWORK_LABEL: &str = "policy-group.network.openshift.io/host-network";
const MONITORING_NAMESPACES: [&str; 2] = ["openshift-monitoring", "openshift-user-workload-monitoring"];

/// The kubelet's probes need no rule, since a node may always reach its own Pods.
pub fn policy(install: &Install<'_>, api_servers: &[IpNet]) -> Value {
    let host_network = json!({"namespaceSelector": {"matchLabels": {HOST_NETWORK_LABEL: ""}}});
    let ranges = api_servers.iter().map(|range| json!({"ipBlock": {"cidr": range.to_string()}}));
    let by_name = json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": MONITORING_NAMESPACES});
    let ingress = json!([
        {"from": Vec::from_iter([host_network].into_iter().chain(ranges)), "ports": [{"protocol": "TCP", "port": 8443}]},
        {"from": [{"namespaceSelector": {"matchExpressions": [by_name]}}], "ports": [{"protocol": "TCP", "port": 8080}]},
    ]);
    let spec = json!({"podSelector": {"matchLabels": labels()}, "policyTypes": ["Ingress"], "ingress": ingress});
    install.object("networking.k8s.io/v1", "NetworkPolicy", NAME, json!({"spec": spec}))
}
