//! The NetworkPolicy that closes both ports to everyone but the API server and monitoring.

use ipnet::IpNet;
use k8s_openapi::api::networking::v1::{
    IPBlock, NetworkPolicy, NetworkPolicyIngressRule, NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::names::{ADMIN_PORT, NAME, NAMESPACE_NAME_LABEL, WEBHOOK_PORT, label_in, matching_all, selector};
use super::options::Install;

/// OpenShift's network plug-ins match traffic from the host network, where the API server is, by this namespace label.
const HOST_NETWORK_LABEL: &str = "policy-group.network.openshift.io/host-network";
const MONITORING_NAMESPACES: [&str; 2] = ["openshift-monitoring", "openshift-user-workload-monitoring"];

/// The kubelet's probes need no rule, since a node may always reach its own Pods.
pub fn policy(install: &Install<'_>, api_servers: &[IpNet]) -> NetworkPolicy {
    let host_network =
        LabelSelector { match_labels: Some([(HOST_NETWORK_LABEL.into(), String::new())].into()), ..Default::default() };
    let mut callers = vec![from_namespaces(host_network)];
    callers.extend(api_servers.iter().map(from_range));
    let monitoring = from_namespaces(matching_all(vec![label_in(NAMESPACE_NAME_LABEL, &MONITORING_NAMESPACES)]));
    NetworkPolicy {
        metadata: install.metadata(NAME),
        spec: Some(NetworkPolicySpec {
            pod_selector: selector().into(),
            policy_types: Some(vec!["Ingress".into()]),
            ingress: Some(vec![open_port(WEBHOOK_PORT, callers), open_port(ADMIN_PORT, vec![monitoring])]),
            egress: None,
        }),
    }
}

fn open_port(port: i32, peers: Vec<NetworkPolicyPeer>) -> NetworkPolicyIngressRule {
    let port = NetworkPolicyPort { protocol: Some("TCP".into()), port: Some(IntOrString::Int(port)), end_port: None };
    NetworkPolicyIngressRule { from: Some(peers), ports: Some(vec![port]) }
}

fn from_namespaces(selector: LabelSelector) -> NetworkPolicyPeer {
    NetworkPolicyPeer { namespace_selector: Some(selector), ..Default::default() }
}

fn from_range(range: &IpNet) -> NetworkPolicyPeer {
    NetworkPolicyPeer { ip_block: Some(IPBlock { cidr: range.to_string(), except: None }), ..Default::default() }
}
