//! The objects that install mirrorgate. This is their one source: `generated` writes the kustomize base and the
//! chart's tables from it.

mod access;
pub mod certificates;
mod config_map;
#[cfg(test)]
mod generated;
mod monitoring;
mod names;
mod network;
mod objects;
mod options;
pub mod webhooks;
mod workload;
mod yaml;

pub use names::{CONFIG_KEY, NAME, TLS_SECRET, service_host};
pub use objects::objects;
pub use options::{DEFAULT_REPLICAS, Install, Tls};
pub use yaml::to_yaml_documents;
