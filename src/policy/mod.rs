//! The decision: a pure function of configuration, facts and one object. No clock, network or file is touched.

pub mod argo;
pub mod artifact;
pub mod catalogs;
pub mod codes;
pub mod config;
pub mod decision;
mod embedded;
pub mod facts;
pub mod finding;
pub mod glob;
pub mod images;
pub mod kinds;
pub mod location;
pub mod original;
pub mod projects;
pub mod reference;
pub mod repo_url;
pub mod repositories;
pub mod resource;
pub mod steps;
pub mod survey;
mod values;

use std::sync::Arc;

use config::Config;
use facts::Facts;

/// One snapshot of all that a decision may read.
#[derive(Debug, Clone)]
pub struct World {
    pub config: Arc<Config>,
    pub facts: Arc<Facts>,
}

impl World {
    pub fn new(config: Config, facts: Facts) -> World {
        World { config: config.into(), facts: facts.into() }
    }

    /// False on a connected cluster, where pointing outside deserves no warning.
    pub fn knows_a_mirror(&self) -> bool {
        !self.config.image_mirrors.is_empty()
            || !self.config.repositories.is_empty()
            || !self.config.catalog_map.is_empty()
            || !self.facts.mirror_sets.mirrors.is_empty()
            || self.facts.catalogs.iter().any(|catalog| catalog.mirrors.is_some())
    }
}
