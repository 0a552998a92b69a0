//! The NetworkPolicy that closes the ports to those who have no business there.

use ipnet::IpNet;
use k8s_openapi::api::networking::v1::{
    IPBlock, NetworkPolicy, NetworkPolicyIngressRule, NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::names::{ADMIN_PORT, NAME, NAMESPACE_NAME_LABEL, WEBHOOK_PORT, label_in, labels, matching_all};
use super::options::{Install, PolicyScope};
use crate::engine::model::resource::Resource;

/// OpenShift says in the one named `cluster` which network plug-in it runs.
pub const NETWORKS: Resource<'_> = Resource::new("config.openshift.io", "v1", "Network", "networks");
/// OVN-Kubernetes matches traffic from the host network, where the API server is, by this namespace label.
pub const HOST_NETWORK_LABEL: &str = "policy-group.network.openshift.io/host-network";
/// A replica gives its Pod this label where `HOST_NETWORK_LABEL` works.
pub const ON_OVN: (&str, &str) = ("mirrorgate.io/network", "ovn-kubernetes");
/// The namespaces that call from the Pod network.
const CALLING_NAMESPACES: [&str; 4] = [
    // The tunnel of a hosted control plane.
    "kube-system",
    // The API servers of OpenShift's own kinds, such as ImageStreams and Builds.
    "openshift-apiserver",
    "openshift-oauth-apiserver",
    // It dials each webhook, and reports one that it cannot reach.
    "openshift-kube-apiserver-operator",
];
const MONITORING_NAMESPACES: [&str; 2] = ["openshift-monitoring", "openshift-user-workload-monitoring"];

pub fn policy(install: &Install<'_>, scope: &PolicyScope) -> NetworkPolicy {
    let mut selected = labels();
    if *scope == PolicyScope::WhereSafe {
        selected.insert(ON_OVN.0.into(), ON_OVN.1.into());
    }
    let edits = &install.edits.ingress;
    let mut ingress = Vec::new();
    for rule in rules(scope) {
        // A rule that is open to all would undo an edit that closes its port.
        let is_narrowed = rule.from.is_none() && edits.iter().any(|edit| edit.ports == rule.ports);
        if !is_narrowed {
            ingress.push(rule);
        }
    }
    ingress.extend_from_slice(edits);
    NetworkPolicy {
        metadata: install.metadata(NAME),
        spec: Some(NetworkPolicySpec {
            pod_selector: LabelSelector { match_labels: Some(selected), ..Default::default() }.into(),
            policy_types: Some(vec!["Ingress".into()]),
            ingress: Some(ingress),
            egress: None,
        }),
    }
}

/// The rule for each port. The kubelet's probes need no rule, since a node may always reach its own Pods.
pub fn rules(scope: &PolicyScope) -> [NetworkPolicyIngressRule; 2] {
    let host_network =
        LabelSelector { match_labels: Some([(HOST_NETWORK_LABEL.into(), String::new())].into()), ..Default::default() };
    let mut callers = vec![from_namespaces(host_network), from_named(&CALLING_NAMESPACES)];
    let scrapers = match scope {
        // Any Prometheus may be scraping it, and the metrics name no namespace.
        PolicyScope::WhereSafe => None,
        PolicyScope::Always { api_servers } => {
            callers.extend(api_servers.iter().map(from_range));
            Some(vec![from_named(&MONITORING_NAMESPACES)])
        }
    };
    [open_port(WEBHOOK_PORT, Some(callers)), open_port(ADMIN_PORT, scrapers)]
}

fn open_port(port: i32, from: Option<Vec<NetworkPolicyPeer>>) -> NetworkPolicyIngressRule {
    let port = NetworkPolicyPort { protocol: Some("TCP".into()), port: Some(IntOrString::Int(port)), end_port: None };
    NetworkPolicyIngressRule { from, ports: Some(vec![port]) }
}

fn from_named(namespaces: &[&str]) -> NetworkPolicyPeer {
    from_namespaces(matching_all(vec![label_in(NAMESPACE_NAME_LABEL, namespaces)]))
}

fn from_namespaces(selector: LabelSelector) -> NetworkPolicyPeer {
    NetworkPolicyPeer { namespace_selector: Some(selector), ..Default::default() }
}

fn from_range(range: &IpNet) -> NetworkPolicyPeer {
    NetworkPolicyPeer { ip_block: Some(IPBlock { cidr: range.to_string(), except: None }), ..Default::default() }
}
