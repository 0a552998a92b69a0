//! One reference in, a verdict out: where an image, a catalog or a repository is fetched from.

pub mod backwards;
pub mod catalogs;
mod evidence;
pub mod images;
pub mod projects;
pub mod repositories;
pub mod signatures;
mod snapshot;
pub mod upgrades;
mod verifiers;

pub use snapshot::Snapshot;
