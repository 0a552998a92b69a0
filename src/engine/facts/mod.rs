//! What is known of a cluster, and how surely.

mod catalog;
mod image_streams;
mod mirror_sets;
pub mod project;
mod read;
mod read_mirror_set;
mod record;
mod signatures;
mod size;
mod source;
mod state;
mod tables;
mod verifiers;

pub use catalog::{CATALOG_NAME_LABEL, Catalog, DEFAULT_CATALOGS, DefaultCatalog, Family, MARKETPLACE, identify};
pub use image_streams::ImageStreams;
pub use mirror_sets::{MirrorTable, Redirect};
pub use read::{MANAGED_BY, is_for_patterns_operator, is_marketplace_owned};
pub use record::{Channel, Package, Record};
pub use size::is_shared;
pub use source::FactSource;
pub use state::FactState;
pub use tables::Facts;
pub use verifiers::Verification;
