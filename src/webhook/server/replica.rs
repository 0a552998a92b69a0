//! The state of a running webhook.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arc_swap::{ArcSwap, ArcSwapOption};

use super::body::BodyReader;
use super::clock::Clock;
use super::liveness::Liveness;
use super::metrics::Metrics;
use super::reporter::AnswerReporter;
use super::worker::Worker;
use crate::engine::config::{Config, ConfigSource};
use crate::engine::facts::Facts;
use crate::engine::resolve::Snapshot;
use crate::webhook::tls::CertificateResolver;

/// What the threads of one running webhook share.
pub struct Replica {
    pub snapshot: ArcSwap<Snapshot>,
    pub config_source: ConfigSource,
    pub clock: Clock,
    pub resolver: Arc<CertificateResolver>,
    pub tls: ArcSwapOption<rustls::ServerConfig>,
    pub bodies: BodyReader,
    pub pod_worker: Worker,
    pub other_worker: Worker,
    pub liveness: Liveness,
    pub metrics: Metrics,
    pub reporter: AnswerReporter,
    pub is_stopping: AtomicBool,
}

impl Replica {
    pub fn set_config(&self, config: Config) {
        self.metrics.start_series(&config.kinds);
        let config = Arc::new(config);
        self.snapshot.rcu(|snapshot| Snapshot { config: config.clone(), facts: snapshot.facts.clone() });
    }

    /// Why the API server would not accept the certificate that is served.
    pub fn certificate_problem(&self) -> Option<&'static str> {
        self.clock.date_problem(&self.resolver.current()?.claims)
    }

    pub fn set_facts(&self, facts: Facts) {
        let facts = Arc::new(facts);
        self.snapshot.rcu(|snapshot| Snapshot { config: snapshot.config.clone(), facts: facts.clone() });
    }
}
