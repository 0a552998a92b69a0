//! `/mutate` and `/validate`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use axum::body::Body;
use axum::extract::{Request, State as Shared};
use axum::http::header::{CONNECTION, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode, Version};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::post};
use tracing::{error, warn};

use super::State;
use super::body::Refusal;
use crate::admission::{Answer, Review, Route};
use crate::policy::config::Mode;
use crate::policy::decision::{Decision, decide};
use crate::policy::resource::{PROBE, PROBE_ANSWER, annotation};

/// A larger body takes long enough to parse that it would hold up the others.
const MAX_INLINE_BYTES: usize = 256 * 1024;

pub fn router(state: Arc<State>) -> Router {
    let handler = |route| post(move |Shared(state): Shared<Arc<State>>, request| admit(state, route, request));
    Router::new()
        .route("/mutate", handler(Route::Mutate))
        .route("/validate", handler(Route::Validate))
        .with_state(state)
}

async fn admit(state: Arc<State>, route: Route, request: Request) -> Response {
    let (started, version) = (Instant::now(), request.version());
    let reply = match state.bodies.read(request.into_body()).await {
        Ok(body) if body.bytes.len() <= MAX_INLINE_BYTES => reply(&state, route, &body.bytes),
        Ok(body) => {
            let state = state.clone();
            // The whole body moves, so that its share of the budget is held until it is freed.
            let task = tokio::task::spawn_blocking(move || reply(&state, route, body.as_ref()));
            task.await.unwrap_or_else(|cause| Err((StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())))
        }
        Err(refusal) => Err(refusal),
    };
    state.metrics.time(route, started.elapsed());
    let mut response = match reply {
        Ok(json) => ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], Body::from(json)).into_response(),
        Err((status, cause)) => {
            state.metrics.count_refused(status.as_u16());
            warn!(route = route.name(), status = status.as_u16(), cause, "refused a request");
            (status, cause + "\n").into_response()
        }
    };
    // Moves the API server off its kept-alive connection between requests, where no request can be lost.
    if state.is_stopping.load(Ordering::Relaxed) && version != Version::HTTP_2 {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn reply(state: &State, route: Route, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    let review = Review::parse(body).map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
    let answered = catch_unwind(AssertUnwindSafe(|| {
        let (world, subject) = (state.world.load(), review.subject());
        let decision = subject.as_ref().map_or_else(Decision::default, |subject| decide(&world, subject));
        let mut answer = Answer::new(&world, route, &decision);
        if review.is_unreadable {
            answer.warnings.push("mirrorgate: admitted as it is, since it is too large or too deeply nested".into());
        }
        state.observer.observe(&state.metrics, route, &review, &decision, &answer);
        if route == Route::Mutate && subject.is_some_and(|subject| annotation(subject.object.node, PROBE).is_some()) {
            answer.warnings.insert(0, [PROBE_ANSWER, decision.mode.map_or("off", Mode::name)].concat());
        }
        answer.to_json(&review)
    }));
    // A fault of ours must not block the cluster's writes.
    Ok(answered.unwrap_or_else(|_| {
        error!(uid = review.uid(), "a fault in mirrorgate; the object was admitted as it is");
        Answer::default().to_json(&review)
    }))
}
