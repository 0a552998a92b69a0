//! `/mutate` and `/validate`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONNECTION, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode, Version};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use tracing::{error, warn};

use super::body::{FREE_BYTES, Received, Refusal};
use super::replica::Replica;
use super::{observer, own_config};
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::{Mode, PROBE, PROBE_ANSWER, PROBE_CONFIG};
use crate::engine::model::object::{MAX_NAMESPACE_BYTES, annotation};
use crate::engine::model::resource::PODS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Budget;
use crate::syntax::document::text::shortened;
use crate::webhook::admission::{Action, Answer, Review, Route};

/// A larger body takes long enough to parse that it would hold up the others.
const MAX_INLINE_BYTES: usize = 256 * 1024;
/// About a millisecond. A review that needs more starts again in a lane.
const INLINE_BUDGET: Budget = Budget::of_values(Budget::REVIEW.values() / 50);

pub fn router(replica: Arc<Replica>) -> Router {
    Router::new().route("/mutate", post(mutate)).route("/validate", post(validate)).with_state(replica)
}

async fn mutate(State(replica): State<Arc<Replica>>, request: Request) -> Response {
    admit(replica, Route::Mutate, request).await
}

async fn validate(State(replica): State<Arc<Replica>>, request: Request) -> Response {
    admit(replica, Route::Validate, request).await
}

async fn admit(replica: Arc<Replica>, route: Route, request: Request) -> Response {
    let (started, version) = (Instant::now(), request.version());
    let reply = match replica.bodies.read(request.into_body()).await {
        Ok(body) => match reply_at_once(&replica, route, &body.bytes) {
            Some(json) => Ok(json),
            None => reply_in_lane(&replica, route, body).await,
        },
        Err(refusal) => Err(refusal),
    };
    replica.metrics.time(route, started.elapsed());
    let mut response = match reply {
        Ok(json) => ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], Body::from(json)).into_response(),
        Err((status, cause)) => {
            replica.metrics.count_refused(status.as_u16());
            warn!(route = route.name(), status = status.as_u16(), cause, "refused a request");
            (status, cause + "\n").into_response()
        }
    };
    // Moves the API server off its kept-alive connection between requests, where no request can be lost.
    if replica.is_stopping.load(Ordering::Relaxed) && version != Version::HTTP_2 {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn reply_at_once(replica: &Replica, route: Route, body: &[u8]) -> Option<Vec<u8>> {
    let snapshot = replica.snapshot.load();
    let review =
        (body.len() <= MAX_INLINE_BYTES).then(|| Review::within(body, &snapshot.config.kinds, INLINE_BUDGET))??;
    if own_config::is_own(&replica.config_source, &review) {
        return None;
    }
    let replied = catch_unwind(AssertUnwindSafe(|| {
        Some(reply(replica, &snapshot, route, &review, &review.decide_within(&snapshot, INLINE_BUDGET)?))
    }));
    // After a panic too, the lane has the last word.
    replied.ok().flatten()
}

/// Pods have a lane of their own, so that no other kind can delay one.
async fn reply_in_lane(replica: &Arc<Replica>, route: Route, body: Received) -> Result<Vec<u8>, Refusal> {
    let envelope = Review::envelope(&body.bytes);
    let lane = if envelope.as_ref().is_some_and(|review| review.is_about(PODS)) {
        &replica.pod_lane
    } else {
        &replica.other_lane
    };
    let namespace = shortened(envelope.as_ref().map_or("", Review::namespace), MAX_NAMESPACE_BYTES);
    // A large body holds memory that others may be waiting for, so it does not wait behind its namespace's small ones.
    let queue = format!("{namespace}{}", if body.bytes.len() > FREE_BYTES { "/large" } else { "" });
    drop(envelope);
    let replica = replica.clone();
    // The whole body moves, so that its share of the memory is held until it is freed.
    let replied = lane.run(queue, move || reply_in_full(&replica, route, body.as_ref())).await;
    replied.unwrap_or_else(|| Err((StatusCode::INTERNAL_SERVER_ERROR, "the thread for large reviews has ended".into())))
}

fn reply_in_full(replica: &Replica, route: Route, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    let snapshot = replica.snapshot.load_full();
    let review = Review::parse(body, &snapshot.config.kinds).map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
    let replied = catch_unwind(AssertUnwindSafe(|| {
        if route == Route::Validate && own_config::is_own(&replica.config_source, &review) {
            let answer = own_config::answer(&replica.config_source, &review);
            observer::observe_own_config(&replica.metrics, &review, &answer);
            return answer.into_json(&review);
        }
        reply(replica, &snapshot, route, &review, &review.decide(&snapshot))
    }));
    // A fault of ours must not block the cluster's writes.
    Ok(replied.unwrap_or_else(|_| {
        error!(uid = review.uid(), "a fault in mirrorgate; the object was admitted as it is");
        let warning = "admitted as it is, because of a fault in mirrorgate".into();
        Answer::plain(Action::Admitted, "", vec![warning]).into_json(&review)
    }))
}

fn reply(replica: &Replica, snapshot: &Snapshot, route: Route, review: &Review<'_>, decision: &Decision) -> Vec<u8> {
    let mut answer = Answer::new(snapshot, route, decision);
    replica.observer.observe(&replica.metrics, route, review, decision, &answer);
    if route == Route::Mutate && review.kind.is_some() && annotation(review.object(), PROBE).is_some() {
        let mode = decision.mode.filter(|_| snapshot.config.fault.is_none());
        let fingerprint = Some(snapshot.config.fingerprint.as_str()).filter(|fingerprint| !fingerprint.is_empty());
        let parts = [[PROBE_ANSWER, mode.map_or("off", Mode::name)], [PROBE_CONFIG, fingerprint.unwrap_or("none")]];
        answer.warnings.splice(..0, parts.map(|parts| parts.concat()));
    }
    answer.into_json(review)
}
