//! The one scan behind `check` and `audit`. Its inputs only find objects; `object.rs` turns each into results.

mod charts;
mod cluster;
mod fetches;
mod files;
mod kustomization;
mod object;
mod outdated;
mod patches;
mod patterns;
mod pins;
mod places;
mod recipes;
mod rendered;
mod secrets;
mod templates;
mod unrendered;

pub use cluster::{ClusterEntries, ClusterScan, forbidden};
pub use files::FileScan;
pub use object::Scan;
pub use recipes::Recipes;
