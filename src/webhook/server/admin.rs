//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Router, routing::get};
use tracing::error;

use super::replica::Replica;
use super::vitals::Vitals;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn router(replica: Arc<Replica>) -> Router {
    let healthz = get(async |State(replica): State<Arc<Replica>>| match replica.is_stopping.load(Ordering::Relaxed) {
        true => (StatusCode::OK, "ok\n".into()),
        false => health(&replica.vitals),
    });
    Router::new()
        .route("/healthz", healthz)
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics))
        .with_state(replica)
}

fn health(vitals: &Vitals) -> (StatusCode, String) {
    let ended = vitals.ended().join(", ");
    if ended.is_empty() {
        return (StatusCode::OK, "ok\n".into());
    }
    error!(ended, "a background task has ended; the liveness probe fails, so that the replica is restarted");
    (StatusCode::INTERNAL_SERVER_ERROR, format!("ended: {ended}\n"))
}

/// No fact goes back to pending, so only the certificate's dates can end readiness before shutdown.
async fn ready(State(replica): State<Arc<Replica>>) -> (StatusCode, String) {
    let pending: Vec<&str> = replica.snapshot.load().facts.awaited().map(|source| source.resource().plural).collect();
    let obstacle = if replica.is_stopping.load(Ordering::Relaxed) {
        "shutting down".into()
    } else if !pending.is_empty() {
        format!("waiting for {}; the log says why", pending.join(", "))
    } else if replica.resolver.current().is_none() {
        "waiting for a certificate; the log says why".into()
    } else if !replica.clock.is_set() {
        "waiting for the API server's time".into()
    } else if let Some(objection) = replica.objection_to_certificate() {
        objection.into()
    } else {
        return (StatusCode::OK, "ok\n".into());
    };
    (StatusCode::SERVICE_UNAVAILABLE, obstacle + "\n")
}

async fn metrics(State(replica): State<Arc<Replica>>) -> impl IntoResponse {
    let expiry = replica.resolver.current().map(|identity| identity.claims.not_after);
    ([("content-type", OPEN_METRICS)], replica.metrics.encode(&replica.snapshot.load().facts, expiry))
}

#[test]
fn a_task_that_dies_fails_the_liveness_probe_by_name() {
    let (runtime, vitals) = (tokio::runtime::Builder::new_current_thread().build().unwrap(), Vitals::default());
    vitals.add_task("steady", runtime.spawn(std::future::pending()));
    vitals.add_task("facts", runtime.spawn(async { panic!("a fault") }));
    assert_eq!(health(&vitals).0, StatusCode::OK);
    runtime.block_on(runtime.spawn(async {})).unwrap();
    assert_eq!(health(&vitals), (StatusCode::INTERNAL_SERVER_ERROR, "ended: facts\n".into()));
}
