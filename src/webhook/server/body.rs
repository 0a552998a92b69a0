//! Reads request bodies within limits of size, time and total memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use bytes::Bytes;
use futures_util::FutureExt;
use http_body_util::BodyExt;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout, timeout_at};

const DEADLINE: Duration = Duration::from_secs(10);
/// A body up to this size never waits for memory. It counts against its connection instead.
pub const FREE_BYTES: usize = 512 * 1024;
/// A length is easy to declare, so a larger body takes its share only once this much has really arrived.
const EARNEST_BYTES: usize = 64 * 1024;
/// Bodies up to this size have a pool of their own, so that huge bodies cannot crowd them out.
const MEDIUM_BYTES: usize = 2 << 20;
const POOLS: [usize; 2] = [4 << 20, 12 << 20];
/// While others wait for its memory, a body has to grow by `MIN_GROWTH_BYTES` this often.
const STALL: Duration = Duration::from_millis(250);
const MIN_GROWTH_BYTES: usize = 256 * 1024;
/// A buffer grows to this many times what has arrived. Doubling makes the allocator hand pages back and fetch them again
/// for each large Pod, which costs it a third more CPU.
const GROWTH: usize = 4;
const DRAIN: Duration = Duration::from_secs(2);

pub type Refusal = (StatusCode, String);

/// Reads the bodies of all requests, which share its memory.
pub struct Reader {
    limit: usize,
    pools: [Arc<Pool>; 2],
}

/// A whole body, which holds its share of that memory until it is dropped.
pub struct Received {
    pub bytes: Bytes,
    _lease: Option<Lease>,
}

impl AsRef<[u8]> for Received {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Reader {
    pub fn new(limit: usize) -> Reader {
        Reader { limit, pools: POOLS.map(Pool::new) }
    }

    pub async fn read(&self, mut body: Body) -> Result<Received, Refusal> {
        let declared = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        // Most bodies have arrived with their headers, and need no timer and no copy.
        let first = match next_chunk(&mut body).now_or_never().transpose()?.flatten() {
            Some(bytes) if Some(bytes.len()) == declared && bytes.len() <= self.limit => {
                return Ok(Received { bytes, _lease: None });
            }
            first => first.unwrap_or_default(),
        };
        let deadline = Instant::now() + DEADLINE;
        if declared.is_none_or(|length| length <= self.limit)
            && let Some(received) =
                timeout_at(deadline, self.collect(first, &mut body, declared)).await.map_err(|_| late())??
        {
            return Ok(received);
        }
        // A client that is cut off while it sends never reads the answer.
        let _ = timeout(DRAIN, async { while let Ok(Some(_)) = next_chunk(&mut body).await {} }).await;
        Err((StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {} bytes; raise --max-body-bytes", self.limit)))
    }

    /// `None` if the body is over the limit.
    async fn collect(
        &self,
        first: Bytes,
        body: &mut Body,
        declared: Option<usize>,
    ) -> Result<Option<Received>, Refusal> {
        let (mut bytes, mut lease, mut chunk) = (Vec::new(), None, first);
        let mut milestone = (0, Instant::now() + STALL);
        loop {
            let size = bytes.len() + chunk.len();
            if size > self.limit {
                return Ok(None);
            }
            if lease.is_none() && size > EARNEST_BYTES && declared.unwrap_or(size) > FREE_BYTES {
                let wanted = declared.unwrap_or(self.limit);
                lease = self.pools[usize::from(wanted > MEDIUM_BYTES)].lease(wanted).await;
                milestone = (size, Instant::now() + STALL);
                bytes.reserve_exact(declared.unwrap_or(size).saturating_sub(bytes.len()));
            }
            if let Some(declared) = declared.filter(|_| size > bytes.capacity()) {
                bytes.reserve_exact(declared.min(GROWTH * size).saturating_sub(bytes.len()));
            }
            bytes.extend_from_slice(&std::mem::take(&mut chunk));
            if size >= milestone.0 + MIN_GROWTH_BYTES {
                milestone = (size, Instant::now() + STALL);
            }
            match timeout_at(milestone.1, next_chunk(body)).await {
                Ok(Ok(Some(next))) => chunk = next,
                Ok(Ok(None)) => return Ok(Some(Received { bytes: bytes.into(), _lease: lease })),
                Ok(Err(refusal)) => return Err(refusal),
                Err(_) if lease.as_ref().is_some_and(Lease::is_in_the_way) => return Err(late()),
                Err(_) => milestone.1 = Instant::now() + if lease.is_some() { STALL / 5 } else { DEADLINE },
            }
        }
    }
}

fn late() -> Refusal {
    (StatusCode::REQUEST_TIMEOUT, "the body arrived too slowly".into())
}

async fn next_chunk(body: &mut Body) -> Result<Option<Bytes>, Refusal> {
    let frame = body.frame().await.transpose();
    let frame = frame.map_err(|cause| (StatusCode::BAD_REQUEST, format!("the body broke off: {cause}")))?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

/// A semaphore that serves the newest waiter first: an honest request then never queues behind stalled ones.
struct Pool {
    total: usize,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    free: usize,
    waiters: Vec<(usize, oneshot::Sender<Lease>)>,
}

struct Lease {
    pool: Arc<Pool>,
    bytes: usize,
}

impl Pool {
    fn new(total: usize) -> Arc<Pool> {
        Arc::new(Pool { total, ledger: Mutex::new(Ledger { free: total, waiters: Vec::new() }) })
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.waiters.retain(|(_, waiter)| !waiter.is_closed());
        ledger
    }

    async fn lease(self: &Arc<Self>, bytes: usize) -> Option<Lease> {
        let (sender, granted) = oneshot::channel();
        self.ledger().waiters.push((bytes.min(self.total), sender));
        self.grant();
        granted.await.ok()
    }

    fn grant(self: &Arc<Self>) {
        loop {
            let mut ledger = self.ledger();
            let free = ledger.free;
            let Some((bytes, waiter)) = ledger.waiters.pop_if(|(bytes, _)| *bytes <= free) else { return };
            ledger.free -= bytes;
            // A lease that nobody takes is dropped, which needs the lock.
            drop(ledger);
            drop(waiter.send(Lease { pool: self.clone(), bytes }));
        }
    }
}

impl Lease {
    fn is_in_the_way(&self) -> bool {
        !self.pool.ledger().waiters.is_empty()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.ledger().free += self.bytes;
        self.pool.grant();
    }
}
