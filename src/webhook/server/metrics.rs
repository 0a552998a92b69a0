//! Prometheus metrics. Their names and labels are public; docs/operations.md lists them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use super::logging;
use crate::engine::facts::{FactSource, FactState, Facts};
use crate::engine::kinds::{Kind, Kinds};
use crate::engine::model::finding::Finding;
use crate::engine::model::mode::Mode;
use crate::webhook::admission::{AnswerAction, ReviewRoute};

const BUCKETS: [f64; 9] = [0.0001, 0.00025, 0.0005, 0.001, 0.005, 0.025, 0.1, 1.0, 3.0];
const MAX_WRITERS: usize = 32;
const MAX_WRITER_BYTES: usize = 160;

type Labels<const N: usize> = [(&'static str, &'static str); N];
/// Labels whose values can be owned, since a configuration can bring new kinds.
type LabelsWithKind<const N: usize> = [(&'static str, Cow<'static, str>); N];

/// Every series of one replica.
pub struct Metrics {
    registry: Registry,
    requests: Family<LabelsWithKind<4>, Counter>,
    references: Family<Labels<3>, Counter>,
    /// One for each route.
    durations: [Histogram; 2],
    refused: Family<[(&'static str, u16); 1], Counter>,
    over_budget: Family<LabelsWithKind<2>, Counter>,
    fact_states: Family<Labels<2>, Gauge>,
    left_out: Family<Labels<1>, Gauge>,
    evictions: Family<Labels<1>, Counter>,
    reload_failed: Family<Labels<1>, Gauge>,
    reloads: Family<Labels<2>, Counter>,
    expiry: Gauge,
    repeats: Family<[(&'static str, String); 2], Counter>,
    /// The writers that have a series of their own in `repeats`.
    writers: Mutex<HashSet<String>>,
    dropped_lines: Counter,
    pub dropped_events: Counter,
    pub failed_handshakes: Counter,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new() -> Metrics {
        let mut registry = Registry::with_prefix("mirrorgate");
        let all = &mut registry;
        let durations: Family<Labels<1>, Histogram> = Family::new_with_constructor(|| Histogram::new(BUCKETS));
        let durations = add(all, "request_duration_seconds", "Time from a request's head to its answer", durations);
        let timer = |route: ReviewRoute| durations.get_or_create_owned(&[("route", route.name())]);
        Metrics {
            requests: add(all, "requests", "Admission requests, by what was done", Family::default()),
            references: add(all, "references", "References decided on /mutate, dry runs left out", Family::default()),
            durations: [ReviewRoute::Mutate, ReviewRoute::Validate].map(timer),
            refused: add(all, "refused_requests", "Requests that were no usable review", Family::default()),
            fact_states: add(all, "fact_state", "1 for the state that each fact is in", Family::default()),
            over_budget: add(all, "over_budget", "Reviews that were given up as too large", Family::default()),
            left_out: add(
                all,
                "facts_left_out",
                "Namespaces with an object that was too large to keep",
                Family::default(),
            ),
            evictions: add(all, "evicted_connections", "Connections that were closed to make room", Family::default()),
            reload_failed: add(all, "reload_failed", "1 while the newest version is refused", Family::default()),
            reloads: add(all, "reloads", "New versions of the configuration and TLS files", Family::default()),
            expiry: add(all, "certificate_expiry_timestamp_seconds", "When the certificate ends", Gauge::default()),
            repeats: add(all, "repeated_rewrites", "Objects whose writer keeps undoing a rewrite", Family::default()),
            dropped_lines: add(all, "dropped_log_lines", "Log lines that could not be written", Counter::default()),
            dropped_events: add(all, "dropped_events", "Occurrences that reached no Event", Counter::default()),
            failed_handshakes: add(all, "failed_handshakes", "TLS handshakes that failed", Counter::default()),
            writers: Mutex::default(),
            registry,
        }
    }

    /// Starts the series that alerts watch, since `increase()` misses the first event of one that did not exist before.
    pub fn start_series(&self, kinds: &Kinds) {
        for kind in kinds.iter().filter(|kind| kind.declared.admit) {
            drop(self.over_budget.get_or_create(&over_budget_labels(ReviewRoute::Mutate, kind)));
            if kind.traits.rejects {
                let labels =
                    request_labels(ReviewRoute::Validate, Some(kind.metric_label()), AnswerAction::Rejected, false);
                drop(self.requests.get_or_create(&labels));
            }
        }
    }

    pub fn count_request(&self, route: ReviewRoute, kind: Option<&str>, action: AnswerAction, is_dry_run: bool) {
        self.requests.get_or_create(&request_labels(route, kind, action, is_dry_run)).inc();
    }

    pub fn count_reference(&self, mode: Mode, finding: &Finding) {
        let outcome = finding.verdict.outcome().name();
        self.references
            .get_or_create(&[("mode", mode.name()), ("type", finding.kind.name()), ("outcome", outcome)])
            .inc();
    }

    pub fn count_over_budget(&self, route: ReviewRoute, kind: &Kind) {
        self.over_budget.get_or_create(&over_budget_labels(route, kind)).inc();
    }

    pub fn evictions(&self, port: &'static str) -> Counter {
        self.evictions.get_or_create_owned(&[("port", port)])
    }

    pub fn time(&self, route: ReviewRoute, elapsed: Duration) {
        self.durations[route as usize].observe(elapsed.as_secs_f64());
    }

    pub fn count_refused(&self, status: u16) {
        self.refused.get_or_create(&[("status", status)]).inc();
    }

    pub fn set_reload_failed(&self, what: &'static str, has_failed: bool) {
        self.reload_failed.get_or_create(&[("what", what)]).set(has_failed.into());
    }

    pub fn count_reload(&self, what: &'static str, is_good: bool) {
        self.set_reload_failed(what, !is_good);
        self.reloads.get_or_create(&[("what", what), ("result", if is_good { "loaded" } else { "refused" })]).inc();
    }

    pub fn count_repeat(&self, kind: &Kind, writer: &str) {
        // The encoder does not escape label values.
        let is_safe = |c: char| c.is_ascii_graphic() && !matches!(c, '"' | '\\');
        let writer: String = writer.chars().map(|c| if is_safe(c) { c } else { '_' }).take(MAX_WRITER_BYTES).collect();
        let mut writers = self.writers.lock().unwrap_or_else(PoisonError::into_inner);
        if writers.len() < MAX_WRITERS {
            writers.insert(writer.clone());
        }
        let writer = if writers.contains(&writer) { writer } else { "other".into() };
        self.repeats.get_or_create(&[("kind", kind.metric_label().into()), ("writer", writer)]).inc();
    }

    pub fn encode(&self, facts: &Facts, expiry: Option<i64>) -> String {
        for source in FactSource::ALL {
            for state in FactState::ALL {
                let labels = [("source", source.name()), ("state", state.name())];
                self.fact_states.get_or_create(&labels).set((facts.state(source) == state).into());
            }
            let namespaces = facts.incomplete_namespaces(source).try_into().unwrap_or(i64::MAX);
            self.left_out.get_or_create(&[("source", source.name())]).set(namespaces);
        }
        self.expiry.set(expiry.unwrap_or_default());
        self.dropped_lines.inc_by(logging::dropped_lines().saturating_sub(self.dropped_lines.get()));
        let mut text = String::new();
        // Writing to a String cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

fn request_labels(route: ReviewRoute, kind: Option<&str>, action: AnswerAction, is_dry_run: bool) -> LabelsWithKind<4> {
    let kind = kind.map_or("other".into(), |kind| kind.to_owned().into());
    let dry_run = if is_dry_run { "true" } else { "false" };
    [("route", route.name().into()), ("kind", kind), ("action", action.name().into()), ("dry_run", dry_run.into())]
}

fn over_budget_labels(route: ReviewRoute, kind: &Kind) -> LabelsWithKind<2> {
    [("route", route.name().into()), ("kind", kind.metric_label().to_owned().into())]
}
