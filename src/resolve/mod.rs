//! One reference in, a verdict out: where an image, a catalog or a repository is fetched from.

pub mod catalogs;
pub mod images;
pub mod projects;
pub mod repositories;
mod signatures;
pub mod upgrades;
mod world;

pub use world::World;
