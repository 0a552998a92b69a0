//! The configuration and the facts, and the questions that take both to answer.

use std::sync::Arc;

use crate::engine::config::Config;
use crate::engine::facts::Facts;
use crate::syntax::reference::image::split_pin;
use crate::syntax::reference::location::canonical;

/// All that a decision may read beside the object, as it was at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub config: Arc<Config>,
    pub facts: Arc<Facts>,
}

impl Snapshot {
    pub fn new(config: Config, facts: Facts) -> Snapshot {
        Snapshot { config: config.into(), facts: facts.into() }
    }

    /// Whether an image or chart of this name is under the root, or under the mirror of a rule or mirror set.
    pub fn is_on_mirror(&self, name: &str) -> bool {
        let name = canonical(name);
        (self.config.image_mirrors.covers(&name) || self.facts.mirror_sets.mirrors.covers(&name))
            && self.config.moved(&name).is_none()
    }

    /// Whether a host, in canonical form, is inside the air gap.
    pub fn is_reachable(&self, host: &str) -> bool {
        self.config.is_reachable(host) || self.facts.image_config.internal_hosts.iter().any(|internal| internal == host)
    }

    /// Whether a host, in canonical form, is known to be outside the air gap, unless it is reachable.
    pub fn is_outside(&self, host: &str) -> bool {
        self.config.is_outside(host) || self.facts.mirror_sets.source_hosts.covers(host)
    }

    /// Whether a recorded rewrite looks like a move from an earlier root: it has dropped more than a host. Once that
    /// root has left `previousMirrors`, nothing else tells its names from ones that were never to be rewritten.
    pub fn looks_like_a_move(&self, from: &str, to: &str) -> bool {
        let below_root = self.config.root().and_then(|root| Some(to.split_once(root)?.1));
        let dropped = below_root.and_then(|rest| split_pin(from).1.strip_suffix(rest));
        dropped.is_some_and(|dropped| dropped.trim_start_matches("oci://").contains('/'))
    }

    /// False on a connected cluster, where pointing outside deserves no warning.
    pub fn knows_a_mirror(&self) -> bool {
        !self.config.image_mirrors.is_empty()
            || !self.config.repositories.is_empty()
            || !self.config.catalog_map.is_empty()
            || !self.facts.mirror_sets.mirrors.is_empty()
            || self.facts.has_mirrored_catalog
    }
}
