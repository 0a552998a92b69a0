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

use super::batching::in_batch;
use super::body::{HttpError, ReceivedBody, SMALL_BODY_BYTES};
use super::replica::Replica;
use super::worker::Worker;
use super::{own_config, reporter};
use crate::engine::config::Config;
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::{PROBE, PROBE_ANSWER, PROBE_CONFIG};
use crate::engine::model::object::{MAX_NAMESPACE_BYTES, annotation};
use crate::engine::model::resource::PODS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Budget;
use crate::syntax::document::text::shortened;
use crate::webhook::admission::{Answer, AnswerAction, Review, ReviewRoute};

/// A larger body takes long enough to parse that it would hold up the others.
const MAX_INLINE_BYTES: usize = 256 * 1024;
/// About a millisecond. A review that needs more starts again on a worker.
const INLINE_BUDGET: Budget = Budget::of_values(Budget::REVIEW.values() / 50);

pub fn router(replica: Arc<Replica>) -> Router {
    Router::new().route("/mutate", post(mutate)).route("/validate", post(validate)).with_state(replica)
}

async fn mutate(State(replica): State<Arc<Replica>>, request: Request) -> Response {
    admit(replica, ReviewRoute::Mutate, request).await
}

async fn validate(State(replica): State<Arc<Replica>>, request: Request) -> Response {
    admit(replica, ReviewRoute::Validate, request).await
}

async fn admit(replica: Arc<Replica>, route: ReviewRoute, request: Request) -> Response {
    let started = Instant::now();
    let version = request.version();
    let reply = match replica.bodies.read(request.into_body()).await {
        Ok(body) => match in_batch(body.bytes().len(), || reply_inline(&replica, route, body.bytes())).await {
            Some(json) => Ok(json),
            None => reply_on_worker(&replica, route, body).await,
        },
        Err(error) => Err(error),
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

/// The reply, made on the request thread. `None` if the review is one for a worker.
fn reply_inline(replica: &Replica, route: ReviewRoute, body: &[u8]) -> Option<Vec<u8>> {
    if body.len() > MAX_INLINE_BYTES {
        return None;
    }
    let snapshot = replica.snapshot.load();
    let review = Review::within(body, &snapshot.config.kinds, INLINE_BUDGET)?;
    if own_config::is_own(&replica.config_source, &review) {
        return None;
    }
    let replied = catch_unwind(AssertUnwindSafe(|| {
        let decision = review.decide_within(&snapshot, INLINE_BUDGET)?;
        Some(reply(replica, &snapshot, route, &review, &decision))
    }));
    // After a panic too, a worker tries again.
    replied.unwrap_or(None)
}

async fn reply_on_worker(replica: &Arc<Replica>, route: ReviewRoute, body: ReceivedBody) -> Result<Vec<u8>, HttpError> {
    let (worker, queue) = choose_queue(replica, body.bytes());
    let replica = replica.clone();
    // The whole body moves, so that its share of the memory is held until it is freed.
    let replied = worker.run(queue, move || reply_in_full(&replica, route, body.bytes())).await;
    replied.unwrap_or_else(|| Err((StatusCode::INTERNAL_SERVER_ERROR, "the thread for large reviews has ended".into())))
}

/// The worker for a review, and the queue in which it waits there.
fn choose_queue<'r>(replica: &'r Replica, body: &[u8]) -> (&'r Worker, String) {
    let envelope = Review::envelope(body);
    // Pods have a worker of their own, so that no other kind can delay one.
    let is_pod = envelope.as_ref().is_some_and(|review| review.is_about(PODS));
    let worker = if is_pod { &replica.pod_worker } else { &replica.other_worker };
    let namespace = envelope.as_ref().map_or("", Review::namespace);
    let mut queue = shortened(namespace, MAX_NAMESPACE_BYTES).into_owned();
    // A large body holds memory that others may be waiting for, so it does not wait behind its namespace's small ones.
    if body.len() > SMALL_BODY_BYTES {
        queue += "/large";
    }
    (worker, queue)
}

/// The reply, with the whole budget.
fn reply_in_full(replica: &Replica, route: ReviewRoute, body: &[u8]) -> Result<Vec<u8>, HttpError> {
    let snapshot = replica.snapshot.load_full();
    let review = Review::parse(body, &snapshot.config.kinds).map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
    let replied = catch_unwind(AssertUnwindSafe(|| {
        if route == ReviewRoute::Validate && own_config::is_own(&replica.config_source, &review) {
            let answer = own_config::answer(&replica.config_source, &review);
            reporter::report_own_config(&replica.metrics, &review, &answer);
            return answer.into_json(&review);
        }
        reply(replica, &snapshot, route, &review, &review.decide(&snapshot))
    }));
    // A fault of ours must not block the cluster's writes.
    Ok(replied.unwrap_or_else(|_| {
        error!(uid = review.uid(), "a fault in mirrorgate; the object was admitted as it is");
        let warning = "admitted as it is, because of a fault in mirrorgate".into();
        Answer::plain(AnswerAction::Admitted, "", vec![warning]).into_json(&review)
    }))
}

fn reply(
    replica: &Replica,
    snapshot: &Snapshot,
    route: ReviewRoute,
    review: &Review<'_>,
    decision: &Decision,
) -> Vec<u8> {
    let mut answer = Answer::new(snapshot, route, decision);
    replica.reporter.report(&replica.metrics, route, review, decision, &answer);
    if route == ReviewRoute::Mutate && review.kind.is_some() && annotation(review.object(), PROBE).is_some() {
        answer.warnings.splice(..0, probe_warnings(&snapshot.config, decision));
    }
    answer.into_json(review)
}

/// The warnings that tell a probe the mode of its object, and which configuration is loaded.
fn probe_warnings(config: &Config, decision: &Decision) -> [String; 2] {
    let mode = match decision.mode {
        Some(mode) if config.fault.is_none() => mode.name(),
        _ => "off",
    };
    let fingerprint = if config.fingerprint.is_empty() { "none" } else { &config.fingerprint };
    [format!("{PROBE_ANSWER}{mode}"), format!("{PROBE_CONFIG}{fingerprint}")]
}
