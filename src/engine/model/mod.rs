//! The words that every other part shares: what is decided about, and what is said of it.

pub mod applied;
pub mod argo;
pub mod artifact;
pub mod codes;
pub mod decision;
pub mod failed_names;
pub mod finding;
pub mod mode;
pub mod object;
pub mod original;
pub mod outcome;
pub mod pulls;
pub mod resource;
pub mod steps;
pub mod tls_version;
pub mod verdict;
pub mod version;
pub mod workloads;
