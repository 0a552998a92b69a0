//! The objects that install mirrorgate. This is their one source: `generated` writes the kustomize base and the
//! chart's tables from it.

mod access;
mod audit_job;
pub mod certificates;
mod conditions;
mod config_map;
#[cfg(test)]
mod generated;
mod monitoring;
mod names;
mod network;
mod objects;
mod options;
mod placement;
pub mod webhooks;
mod workload;
mod yaml;

pub use audit_job::SCHEDULE;
pub use config_map::{is_as_generated, keeps_hand_edits};
pub use names::{CONFIG_KEY, NAME, REPLICA_SELECTOR, TLS_SECRET, WEBHOOK_PORT, service_host};
pub use objects::objects;
pub use options::{DEFAULT_REPLICAS, Install, Monitoring, Tls};
pub use placement::Placement;
pub use yaml::to_yaml_documents;
