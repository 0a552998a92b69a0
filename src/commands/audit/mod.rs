//! `mirrorgate audit`: reports on the objects that a cluster has stored.

mod cluster;
mod command;
mod outdated;
mod publish;
mod workload_rows;

pub use cluster::ClusterScan;
pub use command::AuditCommand;
