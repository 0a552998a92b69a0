//! Who may do what: exactly the permissions that `serve` uses, and those that Prometheus needs to find it.

use k8s_openapi::Resource;
use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
use k8s_openapi::api::core::v1::ServiceAccount;
use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, PolicyRule, Role, RoleBinding, RoleRef, Subject};
use serde_json::{Value, json};

use super::names::{NAME, TLS_SECRET, cluster_metadata, strings};
use super::network::NETWORKS;
use super::options::{Install, Tls};
use crate::engine::facts::FactSource;

const PROMETHEUS_ROLE: &str = "mirrorgate-prometheus";
/// The verbs that keep an existing object up to date.
const MAINTAIN: [&str; 4] = ["get", "list", "watch", "update"];

/// The ServiceAccount, its roles and their bindings.
pub fn for_replicas(install: &Install<'_>) -> Vec<Value> {
    let [account, cluster_role, binding] = account_with_cluster_role(install, NAME, cluster_rules(install));
    // A replica labels its own Pod, whose name is not known beforehand.
    let mut rules = vec![rule("", &["pods"], &["patch"])];
    if install.tls == Tls::SelfManaged {
        rules.extend(rules_to_keep_secret());
    }
    let [role, role_binding] = bound_role(install, NAME, rules, service_account(install.namespace(), NAME));
    vec![account, role, role_binding, cluster_role, binding]
}

/// A ServiceAccount, a ClusterRole and their binding, all of one name.
pub fn account_with_cluster_role(install: &Install<'_>, name: &str, rules: Vec<PolicyRule>) -> [Value; 3] {
    let account = ServiceAccount { metadata: install.metadata(name), ..Default::default() };
    let role = ClusterRole { metadata: cluster_metadata(name), rules: Some(rules), ..Default::default() };
    let binding = ClusterRoleBinding {
        metadata: cluster_metadata(name),
        role_ref: reference_to::<ClusterRole>(name),
        subjects: Some(vec![service_account(install.namespace(), name)]),
    };
    [json!(account), json!(role), json!(binding)]
}

/// The Role and binding that let OpenShift's own Prometheus find the replicas.
pub fn for_prometheus(install: &Install<'_>) -> [Value; 2] {
    let read = ["get", "list", "watch"];
    let rules =
        vec![rule("", &["services", "endpoints", "pods"], &read), rule("discovery.k8s.io", &["endpointslices"], &read)];
    bound_role(install, PROMETHEUS_ROLE, rules, service_account("openshift-monitoring", "prometheus-k8s"))
}

/// The rule to watch the Pending Pods, and to set an image. Healing needs no `get`, since a list can ask for one name.
pub fn rule_to_heal() -> PolicyRule {
    rule("", &["pods"], &["list", "watch", "patch"])
}

/// What self-managed TLS adds to the Role.
pub fn rules_to_keep_secret() -> [PolicyRule; 3] {
    [
        // RBAC cannot limit `create` to a name.
        rule("", &["secrets"], &["create"]),
        limited_to(TLS_SECRET, rule("", &["secrets"], &MAINTAIN)),
        limited_to(NAME, rule("", &["serviceaccounts"], &["get"])),
    ]
}

/// What self-managed TLS adds to the ClusterRole.
pub fn rule_to_set_ca_bundle() -> PolicyRule {
    let configurations =
        [MutatingWebhookConfiguration::URL_PATH_SEGMENT, ValidatingWebhookConfiguration::URL_PATH_SEGMENT];
    limited_to(NAME, rule(MutatingWebhookConfiguration::GROUP, &configurations, &MAINTAIN))
}

fn cluster_rules(install: &Install<'_>) -> Vec<PolicyRule> {
    let mut rules = Vec::from(FactSource::ALL.map(rule_to_read));
    rules.push(limited_to("cluster", rule(NETWORKS.group, &[NETWORKS.plural], &["get"])));
    rules.push(rule("", &["events"], &["create", "patch"]));
    if install.tls == Tls::SelfManaged {
        rules.push(rule_to_set_ca_bundle());
    }
    if install.config.heals() {
        rules.push(rule_to_heal());
    }
    rules
}

fn rule_to_read(source: FactSource) -> PolicyRule {
    let verbs: &[&str] = if source == FactSource::PackageManifests { &["list"] } else { &["list", "watch"] };
    rule(source.resource().group, &[source.resource().plural], verbs)
}

pub fn rule(group: &str, resources: &[&str], verbs: &[&str]) -> PolicyRule {
    PolicyRule {
        api_groups: Some(vec![group.into()]),
        resources: Some(strings(resources)),
        verbs: strings(verbs),
        ..Default::default()
    }
}

pub fn limited_to(name: &str, rule: PolicyRule) -> PolicyRule {
    PolicyRule { resource_names: Some(vec![name.into()]), ..rule }
}

/// A Role in mirrorgate's namespace, and the RoleBinding that gives it to `subject`.
fn bound_role(install: &Install<'_>, name: &str, rules: Vec<PolicyRule>, subject: Subject) -> [Value; 2] {
    let role = Role { metadata: install.metadata(name), rules: Some(rules) };
    let binding = RoleBinding {
        metadata: install.metadata(name),
        role_ref: reference_to::<Role>(name),
        subjects: Some(vec![subject]),
    };
    [json!(role), json!(binding)]
}

fn reference_to<R: Resource>(name: &str) -> RoleRef {
    RoleRef { api_group: R::GROUP.into(), kind: R::KIND.into(), name: name.into() }
}

fn service_account(namespace: &str, name: &str) -> Subject {
    Subject { kind: ServiceAccount::KIND.into(), name: name.into(), namespace: Some(namespace.into()), api_group: None }
}
