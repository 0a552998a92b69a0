//! The syntax of image names, registry locations, repository URLs and wildcards. Knows nothing of any cluster.

pub mod glob;
pub mod helm_range;
pub mod image;
pub mod location;
pub mod public_registries;
pub mod repo_url;
pub mod wanted_version;
