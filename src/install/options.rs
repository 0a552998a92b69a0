//! What a user can choose about an installation.

use ipnet::IpNet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::names::{TLS_SECRET, cluster_metadata};
use super::placement::Placement;
use crate::config::Config;
use crate::model::tls_version::MinVersion;
use crate::model::version::Version;

pub const DEFAULT_REPLICAS: u16 = 2;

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
    /// Each provider has a Secret of its own. service-ca refuses one that it did not make, and a Certificate that an
    /// apply leaves behind would go on writing a shared one.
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

/// One installation: all that its objects depend on.
#[derive(Debug)]
pub struct Install<'a> {
    pub config: &'a Config,
    /// The configuration was read from a ConfigMap that had been edited.
    pub keeps_hand_edits: bool,
    pub image: String,
    pub replicas: u16,
    /// How many replicas a drain may evict at once.
    pub max_unavailable: u16,
    pub placement: Placement,
    pub tls: Tls,
    pub tls_min_version: MinVersion,
    pub monitoring: Option<Monitoring>,
    pub has_dashboard: bool,
    /// That of the CronJob, if there is to be one.
    pub audit_schedule: Option<String>,
    /// The address ranges of the API servers, if there is to be a NetworkPolicy.
    pub network_policy: Option<Vec<IpNet>>,
    pub cluster_version: Option<Version>,
}

impl Install<'_> {
    pub(super) fn namespace(&self) -> &str {
        &self.config.own_namespace
    }

    /// For an object in mirrorgate's namespace.
    pub(super) fn metadata(&self, name: &str) -> ObjectMeta {
        ObjectMeta { namespace: Some(self.namespace().into()), ..cluster_metadata(name) }
    }
}
