//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Router, routing::get};
use tracing::error;

use super::liveness::Liveness;
use super::replica::Replica;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn router(replica: Arc<Replica>) -> Router {
    Router::new()
        .route("/healthz", get(healthz))
        .route("/readyz", get(readyz))
        .route("/metrics", get(metrics))
        .with_state(replica)
}

async fn healthz(State(replica): State<Arc<Replica>>) -> (StatusCode, String) {
    // The listener's task ends during a shutdown, as it should.
    if replica.is_stopping.load(Ordering::Relaxed) {
        return (StatusCode::OK, "ok\n".into());
    }
    health(&replica.liveness)
}

fn health(liveness: &Liveness) -> (StatusCode, String) {
    let ended = liveness.ended().join(", ");
    if ended.is_empty() {
        return (StatusCode::OK, "ok\n".into());
    }
    error!(ended, "a background task has ended; the liveness probe fails, so that the replica is restarted");
    (StatusCode::INTERNAL_SERVER_ERROR, format!("ended: {ended}\n"))
}

/// No fact goes back to pending, so only the certificate's dates can end readiness before shutdown.
async fn readyz(State(replica): State<Arc<Replica>>) -> (StatusCode, String) {
    let pending: Vec<&str> = replica.snapshot.load().facts.awaited().map(|source| source.resource().plural).collect();
    let reason = if replica.is_stopping.load(Ordering::Relaxed) {
        "shutting down".into()
    } else if !pending.is_empty() {
        format!("waiting for {}; the log says why", pending.join(", "))
    } else if replica.resolver.current().is_none() {
        "waiting for a certificate; the log says why".into()
    } else if !replica.clock.is_set() {
        "waiting for the API server's time".into()
    } else if let Some(problem) = replica.certificate_problem() {
        problem.into()
    } else {
        return (StatusCode::OK, "ok\n".into());
    };
    (StatusCode::SERVICE_UNAVAILABLE, reason + "\n")
}

async fn metrics(State(replica): State<Arc<Replica>>) -> impl IntoResponse {
    let expiry = replica.resolver.current().map(|certificate| certificate.claims.not_after);
    ([("content-type", OPEN_METRICS)], replica.metrics.encode(&replica.snapshot.load().facts, expiry))
}

#[test]
fn a_task_that_dies_fails_the_liveness_probe_by_name() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let liveness = Liveness::default();
    liveness.add_task("steady", runtime.spawn(std::future::pending()));
    liveness.add_task("facts", runtime.spawn(async { panic!("a fault") }));
    assert_eq!(health(&liveness).0, StatusCode::OK);
    runtime.block_on(runtime.spawn(async {})).unwrap();
    assert_eq!(health(&liveness), (StatusCode::INTERNAL_SERVER_ERROR, "ended: facts\n".into()));
}
