//! Names of Kubernetes resources, and the fields that every object has.

use crate::document::Node;

pub const MAX_NAMESPACE_BYTES: usize = 63;
/// The webhook answers an object with this annotation by a warning that names its mode there.
pub const PROBE: &str = "mirrorgate.io/probe";
pub const PROBE_ANSWER: &str = "mirrorgate: the probe reached the webhook, whose mode here is ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Resource {
    pub group: &'static str,
    pub version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
}

pub const PODS: Resource = Resource::new("", "v1", "Pod", "pods");
pub const CONFIG_MAPS: Resource = Resource::new("", "v1", "ConfigMap", "configmaps");
pub const SECRETS: Resource = Resource::new("", "v1", "Secret", "secrets");
pub const SUBSCRIPTIONS: Resource = Resource::new("operators.coreos.com", "v1alpha1", "Subscription", "subscriptions");
pub const CATALOG_SOURCES: Resource =
    Resource::new("operators.coreos.com", "v1alpha1", "CatalogSource", "catalogsources");
pub const CLUSTER_EXTENSIONS: Resource =
    Resource::new("olm.operatorframework.io", "v1", "ClusterExtension", "clusterextensions");
pub const APPLICATIONS: Resource = Resource::new("argoproj.io", "v1alpha1", "Application", "applications");
pub const APPLICATION_SETS: Resource = Resource::new("argoproj.io", "v1alpha1", "ApplicationSet", "applicationsets");
pub const APP_PROJECTS: Resource = Resource::new("argoproj.io", "v1alpha1", "AppProject", "appprojects");
pub const PATTERNS: Resource = Resource::new("gitops.hybrid-cloud-patterns.io", "v1alpha1", "Pattern", "patterns");
pub const MUTATING_WEBHOOKS: Resource = Resource::new(
    "admissionregistration.k8s.io",
    "v1",
    "MutatingWebhookConfiguration",
    "mutatingwebhookconfigurations",
);
pub const VALIDATING_WEBHOOKS: Resource = Resource::new(
    "admissionregistration.k8s.io",
    "v1",
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
);

impl Resource {
    pub const fn new(group: &'static str, version: &'static str, kind: &'static str, plural: &'static str) -> Self {
        Resource { group, version, kind, plural }
    }

    pub fn is(self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    /// The object with this resource's `apiVersion` and `kind`, which a list's items lack.
    pub fn identified(self, object: Node<'_>) -> Node<'_> {
        let mut entries = object.into_entries();
        entries.push(("apiVersion".into(), Node::Text(self.api_version().into())));
        entries.push(("kind".into(), Node::Text(self.kind.into())));
        Node::map(entries)
    }

    pub fn api_version(self) -> String {
        if self.group.is_empty() { self.version.into() } else { format!("{}/{}", self.group, self.version) }
    }
}

pub fn group_of<'n>(object: &'n Node<'_>) -> &'n str {
    object["apiVersion"].text().split_once('/').map_or("", |(group, _)| group)
}

pub fn name_of<'n>(object: &'n Node<'_>) -> &'n str {
    let metadata = &object["metadata"];
    metadata["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(metadata["generateName"].text())
}

pub fn namespace_of<'n>(object: &'n Node<'_>) -> &'n str {
    object["metadata"]["namespace"].text()
}

pub fn label<'n>(object: &'n Node<'_>, key: &str) -> Option<&'n str> {
    object["metadata"]["labels"][key].as_str()
}

pub fn annotation<'n>(object: &'n Node<'_>, key: &str) -> Option<&'n str> {
    object["metadata"]["annotations"][key].as_str()
}

/// The owner reference of the object's controller, or else of its first owner.
pub fn owner_of<'n, 'a>(object: &'n Node<'a>) -> Option<&'n Node<'a>> {
    let owners = object["metadata"]["ownerReferences"].items();
    owners.iter().find(|owner| owner["controller"].is_true()).or(owners.first())
}

pub fn is_being_deleted(object: &Node<'_>) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

/// "namespace/name", or the name alone for a cluster-scoped object.
pub fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.into() } else { format!("{namespace}/{name}") }
}
