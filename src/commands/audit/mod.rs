//! `mirrorgate audit`: reports on the objects that a cluster has stored.

mod cluster;
mod command;
mod outdated;
mod publish;
mod templates;

pub use cluster::ClusterScan;
pub use command::Audit;
