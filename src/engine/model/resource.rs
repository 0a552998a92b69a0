//! Names of Kubernetes resources.

/// A type of object, as the API server names it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Resource<'a> {
    pub group: &'a str,
    /// The preferred version, whose fields mirrorgate was written for. `None` if any will do.
    /// A cluster that does not serve it is asked at a version that it does serve.
    pub version: Option<&'a str>,
    pub kind: &'a str,
    pub plural: &'a str,
}

pub const PODS: Resource<'_> = Resource::new("", "v1", "Pod", "pods");
pub const CONFIG_MAPS: Resource<'_> = Resource::new("", "v1", "ConfigMap", "configmaps");
pub const SECRETS: Resource<'_> = Resource::new("", "v1", "Secret", "secrets");
pub const SUBSCRIPTIONS: Resource<'_> =
    Resource::new("operators.coreos.com", "v1alpha1", "Subscription", "subscriptions");
pub const CATALOG_SOURCES: Resource<'_> =
    Resource::new("operators.coreos.com", "v1alpha1", "CatalogSource", "catalogsources");
pub const APP_PROJECTS: Resource<'_> = Resource::new("argoproj.io", "v1alpha1", "AppProject", "appprojects");
pub const APPLICATION_SETS: Resource<'_> =
    Resource::new("argoproj.io", "v1alpha1", "ApplicationSet", "applicationsets");
pub const ARGO_CDS: Resource<'_> = Resource::new("argoproj.io", "v1beta1", "ArgoCD", "argocds");
pub const PATTERNS: Resource<'_> = Resource::new("gitops.hybrid-cloud-patterns.io", "v1alpha1", "Pattern", "patterns");
pub const POLICY_REPORTS: Resource<'_> = Resource::new("wgpolicyk8s.io", "v1alpha2", "PolicyReport", "policyreports");
pub const CLUSTER_POLICY_REPORTS: Resource<'_> =
    Resource::new("wgpolicyk8s.io", "v1alpha2", "ClusterPolicyReport", "clusterpolicyreports");
/// Of each report that `audit --publish` writes.
pub const REPORT_NAME: &str = "mirrorgate";
pub const MUTATING_WEBHOOKS: Resource<'_> = Resource::new(
    "admissionregistration.k8s.io",
    "v1",
    "MutatingWebhookConfiguration",
    "mutatingwebhookconfigurations",
);
pub const VALIDATING_WEBHOOKS: Resource<'_> = Resource::new(
    "admissionregistration.k8s.io",
    "v1",
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
);

impl<'a> Resource<'a> {
    pub const fn new(group: &'a str, version: &'a str, kind: &'a str, plural: &'a str) -> Self {
        Resource { group, version: Some(version), kind, plural }
    }

    pub fn is(self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    /// The `apiVersion` of an object that is served at `version`.
    pub fn api_version_at(self, version: &str) -> String {
        if self.group.is_empty() { version.into() } else { format!("{}/{version}", self.group) }
    }
}
