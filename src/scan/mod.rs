//! The one scan behind `check` and `audit`. Its two inputs only find objects; `object.rs` turns each into results.

mod cluster;
mod files;
mod object;

pub use cluster::scan_cluster;
pub use files::FileScan;
