//! The objects that install mirrorgate. This is their one source: `generated` writes the kustomize base and the
//! chart's tables from it.

mod access;
mod audit_job;
pub mod certificates;
mod conditions;
mod config_map;
#[cfg(test)]
mod generated;
mod image;
mod monitoring;
mod names;
mod network;
mod objects;
mod options;
mod placement;
mod read_back;
pub mod webhooks;
mod workload;
mod yaml;

pub use access::rule_to_heal;
pub use audit_job::SCHEDULE;
pub use config_map::{is_as_generated, keeps_hand_edits};
pub use image::default_image;
pub use names::{CONFIG_KEY, HELM_RELEASE, NAME, REPLICA_SELECTOR, TLS_SECRET, WEBHOOK_PORT, service_host};
pub use network::{HOST_NETWORK_LABEL, NETWORKS, ON_OVN};
pub use objects::{MONITORED, objects};
pub use options::{Install, Monitoring, PolicyScope, Tls};
pub use placement::Placement;
pub use read_back::{StoredObjects, mounted_secret};
pub use yaml::to_yaml_documents;
