//! Reads request bodies within limits of size, time and total memory.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use bytes::Bytes;
use futures_util::FutureExt;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout, timeout_at};

use super::memory_pool::{MemoryPool, Reservation};
use super::spare_buffers::SpareBuffers;

const DEADLINE: Duration = Duration::from_secs(10);
/// A body up to this size never waits for memory. It counts against its connection instead.
pub const SMALL_BODY_BYTES: usize = 512 * 1024;
/// Bodies up to this size have a pool of their own, so that huge bodies cannot crowd them out.
const MEDIUM_BODY_BYTES: usize = 2 << 20;
const MEDIUM_POOL_BYTES: usize = 4 << 20;
const LARGE_POOL_BYTES: usize = 12 << 20;
/// A length is easy to declare, so a body reserves from a pool only once this much has really arrived.
const RESERVE_AFTER_BYTES: usize = 64 * 1024;
/// While others wait for its memory, a body has to grow by `MIN_PROGRESS_BYTES` this often.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
const MIN_PROGRESS_BYTES: usize = 256 * 1024;
/// A buffer grows to this many times what has arrived. Doubling makes the allocator hand pages back and fetch them
/// again for each large Pod, which costs it a third more CPU.
const GROWTH: usize = 4;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

/// The status and the cause of an answer that is no AdmissionReview.
pub type HttpError = (StatusCode, String);

/// Reads the bodies of all requests, which share its memory.
pub struct BodyReader {
    limit: usize,
    medium_pool: Arc<MemoryPool>,
    large_pool: Arc<MemoryPool>,
    spares: SpareBuffers,
}

/// A whole body, which holds its share of that memory until it is dropped.
pub struct ReceivedBody {
    bytes: Bytes,
    _reservation: Option<Reservation>,
}

impl ReceivedBody {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl BodyReader {
    pub fn new(limit: usize) -> BodyReader {
        BodyReader {
            limit,
            medium_pool: MemoryPool::new(MEDIUM_POOL_BYTES),
            large_pool: MemoryPool::new(LARGE_POOL_BYTES),
            spares: SpareBuffers::new(),
        }
    }

    pub async fn read(&self, mut body: Body) -> Result<ReceivedBody, HttpError> {
        let declared = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        if declared.is_some_and(|length| length > self.limit) {
            return Err(self.refuse_as_too_large(body).await);
        }
        let mut first = Bytes::new();
        if let Some(ready) = next_chunk(&mut body).now_or_never() {
            first = ready?.unwrap_or_default();
        }
        // Most bodies have arrived with their headers, and need no timer and no copy.
        if declared == Some(first.len()) {
            return Ok(ReceivedBody { bytes: first, _reservation: None });
        }
        match timeout(DEADLINE, self.collect(first, &mut body, declared)).await {
            Ok(Ok(Some(received))) => Ok(received),
            Ok(Ok(None)) => Err(self.refuse_as_too_large(body).await),
            Ok(Err(error)) => Err(error),
            Err(_) => Err(too_slow()),
        }
    }

    /// Reads the rest of a body. `None` if it is over the limit.
    async fn collect(
        &self,
        mut chunk: Bytes,
        body: &mut Body,
        declared: Option<usize>,
    ) -> Result<Option<ReceivedBody>, HttpError> {
        let mut buffer = self.spares.take(declared);
        let bytes = &mut buffer.bytes;
        let mut reservation = None;
        let mut size_at_last_progress = 0;
        let mut next_check = Instant::now() + PROGRESS_INTERVAL;
        loop {
            let size = bytes.len() + chunk.len();
            if size > self.limit {
                return Ok(None);
            }
            let expected = declared.unwrap_or(size);
            let must_reserve = reservation.is_none() && size > RESERVE_AFTER_BYTES && expected > SMALL_BODY_BYTES;
            if must_reserve {
                reservation = self.reserve(declared.unwrap_or(self.limit)).await;
                bytes.reserve_exact(expected.saturating_sub(bytes.len()));
            }
            if declared.is_some() && size > bytes.capacity() {
                bytes.reserve_exact(expected.min(GROWTH * size).saturating_sub(bytes.len()));
            }
            bytes.extend_from_slice(&std::mem::take(&mut chunk));
            if must_reserve || size >= size_at_last_progress + MIN_PROGRESS_BYTES {
                size_at_last_progress = size;
                next_check = Instant::now() + PROGRESS_INTERVAL;
            }
            match timeout_at(next_check, next_chunk(body)).await {
                Ok(Ok(Some(next))) => chunk = next,
                Ok(Ok(None)) => {
                    return Ok(Some(ReceivedBody { bytes: Bytes::from_owner(buffer), _reservation: reservation }));
                }
                Ok(Err(error)) => return Err(error),
                // A slow body may go on for as long as nobody waits for its memory.
                Err(_) => match &reservation {
                    Some(held) if held.is_blocking_others() => return Err(too_slow()),
                    Some(_) => next_check = Instant::now() + PROGRESS_INTERVAL / 5,
                    None => next_check = Instant::now() + DEADLINE,
                },
            }
        }
    }

    async fn reserve(&self, bytes: usize) -> Option<Reservation> {
        let pool = if bytes > MEDIUM_BODY_BYTES { &self.large_pool } else { &self.medium_pool };
        pool.reserve(bytes).await
    }

    async fn refuse_as_too_large(&self, mut body: Body) -> HttpError {
        // A client that is cut off while it sends never reads the answer.
        let _ = timeout(DRAIN_TIMEOUT, async { while let Ok(Some(_)) = next_chunk(&mut body).await {} }).await;
        (StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {} bytes; raise --max-body-bytes", self.limit))
    }
}

fn too_slow() -> HttpError {
    (StatusCode::REQUEST_TIMEOUT, "the body arrived too slowly".into())
}

async fn next_chunk(body: &mut Body) -> Result<Option<Bytes>, HttpError> {
    let frame = body.frame().await.transpose();
    let frame = frame.map_err(|cause| (StatusCode::BAD_REQUEST, format!("the body broke off: {cause}")))?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
