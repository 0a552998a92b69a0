//! The one scan behind `check` and `audit`. Its two inputs only find objects; `object.rs` turns each into results.

mod charts;
mod cluster;
mod fetches;
mod files;
mod kustomization;
mod object;
mod patches;
mod patterns;
mod pins;
mod recipes;
mod unrendered;

pub use cluster::scan_cluster;
pub use files::FileScan;
