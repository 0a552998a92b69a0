//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::State as Shared;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Router, routing::get};

use super::State;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn router(state: Arc<State>) -> Router {
    let router = Router::new().route("/healthz", get(async || "ok\n"));
    router.route("/readyz", get(ready)).route("/metrics", get(metrics)).with_state(state)
}

/// No fact goes back to pending, and no certificate is ever unset, so readiness holds until shutdown.
async fn ready(Shared(state): Shared<Arc<State>>) -> (StatusCode, String) {
    let pending: Vec<&str> = state.world.load().facts.awaited().map(|source| source.resource().plural).collect();
    let obstacle = if state.is_stopping.load(Ordering::Relaxed) {
        "shutting down".into()
    } else if !pending.is_empty() {
        format!("waiting for {}; the log says why", pending.join(", "))
    } else if state.resolver.current().is_none() {
        "waiting for a certificate; the log says why".into()
    } else {
        return (StatusCode::OK, "ok\n".into());
    };
    (StatusCode::SERVICE_UNAVAILABLE, obstacle + "\n")
}

async fn metrics(Shared(state): Shared<Arc<State>>) -> impl IntoResponse {
    let expiry = state.resolver.current().map(|identity| identity.claims.not_after);
    ([("content-type", OPEN_METRICS)], state.metrics.encode(&state.world.load().facts, expiry))
}
