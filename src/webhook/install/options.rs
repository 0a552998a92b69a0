//! What a user can choose about an installation.

use ipnet::IpNet;
use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::api::networking::v1::NetworkPolicyIngressRule;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::names::{TLS_SECRET, cluster_metadata};
use super::placement::Placement;
use crate::engine::config::{Config, DEFAULT_NAMESPACE};
use crate::engine::model::tls_version::MinVersion;
use crate::engine::model::version::Version;

const DEFAULT_REPLICAS: u16 = 2;

/// Who provides the serving certificate.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Tls {
    /// mirrorgate issues and rotates its own certificate
    SelfManaged,
    /// OpenShift's service CA does
    ServiceCa,
    /// cert-manager does
    CertManager,
}

impl Tls {
    /// The name of the provider's Secret. Each has its own: service-ca refuses one that it did not make, and a
    /// Certificate that an apply leaves behind would go on writing a shared one.
    pub(super) fn secret(self) -> &'static str {
        match self {
            Tls::SelfManaged => TLS_SECRET,
            Tls::ServiceCa => "mirrorgate-tls-service-ca",
            Tls::CertManager => "mirrorgate-tls-cert-manager",
        }
    }
}

/// Which of OpenShift's Prometheus instances scrapes the replicas.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Monitoring {
    /// The one for users' workloads, which Red Hat supports for this
    UserWorkload,
    /// OpenShift's own, which can also alert when Pods are admitted without an answer
    Cluster,
}

/// Where the NetworkPolicy is in force.
#[derive(Debug, Clone, PartialEq)]
pub enum PolicyScope {
    /// For the replicas that have found that it cannot lock the API server out.
    WhereSafe,
    Always {
        api_servers: Vec<IpNet>,
    },
}

/// What was edited in the installed objects, has no flag, and would be undone by an apply.
#[derive(Debug, Default)]
pub struct CarriedEdits {
    pub resources: Option<ResourceRequirements>,
    pub shutdown_delay: Option<String>,
    /// More flags of `serve`.
    pub arguments: Vec<String>,
    /// More rules of the NetworkPolicy.
    pub ingress: Vec<NetworkPolicyIngressRule>,
}

/// One installation: all that its objects depend on.
#[derive(Debug)]
pub struct Install<'a> {
    pub config: &'a Config,
    /// The configuration was read from a ConfigMap that had been edited.
    pub keeps_hand_edits: bool,
    pub image: String,
    pub replicas: u16,
    /// How many replicas a drain may evict at once, unless all.
    pub max_unavailable: Option<IntOrString>,
    pub placement: Placement,
    pub tls: Tls,
    pub tls_min_version: MinVersion,
    pub monitoring: Option<Monitoring>,
    /// Whether monitoring, if there is any, comes with the dashboard.
    pub has_dashboard: bool,
    /// The schedule of the audit's CronJob, if there is to be one.
    pub audit_schedule: Option<String>,
    pub network_policy: Option<PolicyScope>,
    pub cluster_version: Option<Version>,
    pub edits: CarriedEdits,
}

impl<'a> Install<'a> {
    /// An installation with the default of each choice.
    pub fn new(config: &'a Config, image: String) -> Install<'a> {
        Install {
            config,
            keeps_hand_edits: false,
            image,
            replicas: DEFAULT_REPLICAS,
            max_unavailable: None,
            placement: Placement::default(),
            tls: Tls::SelfManaged,
            tls_min_version: MinVersion::default(),
            monitoring: None,
            has_dashboard: true,
            audit_schedule: None,
            network_policy: Some(PolicyScope::WhereSafe),
            cluster_version: None,
            edits: CarriedEdits::default(),
        }
    }

    /// Whether the namespace is the default one. Any other may hold the user's own objects, whatever its labels say.
    pub fn owns_namespace(&self) -> bool {
        self.namespace() == DEFAULT_NAMESPACE
    }

    pub(super) fn namespace(&self) -> &str {
        &self.config.own_namespace
    }

    /// The metadata of an object in mirrorgate's namespace.
    pub(super) fn metadata(&self, name: &str) -> ObjectMeta {
        ObjectMeta { namespace: Some(self.namespace().into()), ..cluster_metadata(name) }
    }
}
