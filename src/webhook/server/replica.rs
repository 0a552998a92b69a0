//! The state of a running webhook.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arc_swap::{ArcSwap, ArcSwapOption};

use super::lanes::Lane;
use super::{body, clock, metrics, observer, vitals};
use crate::engine::config::{Config, ConfigSource};
use crate::engine::facts::Facts;
use crate::engine::resolve::Snapshot;
use crate::webhook::tls::Resolver;

/// What the threads of one running webhook share.
pub struct Replica {
    pub snapshot: ArcSwap<Snapshot>,
    pub config_source: ConfigSource,
    pub clock: clock::Clock,
    pub resolver: Arc<Resolver>,
    pub tls: ArcSwapOption<rustls::ServerConfig>,
    pub bodies: body::Reader,
    pub pod_lane: Lane,
    pub other_lane: Lane,
    pub vitals: vitals::Vitals,
    pub metrics: metrics::Metrics,
    pub observer: observer::Observer,
    pub is_stopping: AtomicBool,
}

impl Replica {
    pub fn set_config(&self, config: Config) {
        self.metrics.start_series(&config.kinds);
        let config = Arc::new(config);
        self.snapshot.rcu(|snapshot| Snapshot { config: config.clone(), facts: snapshot.facts.clone() });
    }

    pub fn objection_to_certificate(&self) -> Option<&'static str> {
        self.clock.objection(&self.resolver.current()?.claims)
    }

    pub fn set_facts(&self, facts: Facts) {
        let facts = Arc::new(facts);
        self.snapshot.rcu(|snapshot| Snapshot { config: snapshot.config.clone(), facts: facts.clone() });
    }
}
