//! What one connection is doing, and how much memory that takes.

use std::time::{Duration, Instant};

/// An honest peer has sent its request, or taken its answer, by then.
const OVERDUE: Duration = Duration::from_millis(250);
/// A flood of connections that say nothing of use costs the least, so those age faster than the others.
const AGEING_BEFORE_REPLY: u32 = 8;
/// A connection's task, its TLS state and its smallest buffers.
const CONNECTION_BYTES: usize = 24 * 1024;
/// Buffers grow with the largest request up to this, and do not shrink.
const BUFFER_BYTES: usize = 44 * 1024;
/// A request's task and its parsed head.
const REQUEST_BYTES: usize = 16 * 1024;

/// The counters of one connection.
pub struct ConnectionUsage {
    pub is_h2: bool,
    /// The peer has sent enough to get a reply, if only within the handshake.
    pub has_had_reply: bool,
    /// It has asked for a turn, and has not read since.
    pub has_waited: bool,
    /// This request was too slow for its turn, and goes on without one.
    pub has_had_turn: bool,
    has_had_request: bool,
    requests_in_flight: usize,
    /// Bytes that were read for requests that have no answer yet.
    unanswered_bytes: usize,
    peak_unanswered_bytes: usize,
    unsent_bytes: usize,
    /// When the peer began its request, or got its last answer.
    since: Instant,
}

impl ConnectionUsage {
    pub fn new() -> ConnectionUsage {
        ConnectionUsage {
            is_h2: false,
            has_had_reply: false,
            has_waited: false,
            has_had_turn: false,
            has_had_request: false,
            requests_in_flight: 0,
            unanswered_bytes: 0,
            peak_unanswered_bytes: 0,
            unsent_bytes: 0,
            since: Instant::now(),
        }
    }

    pub fn count_read(&mut self, bytes: usize) {
        if self.is_idle() && !self.is_h2 {
            self.since = Instant::now();
        }
        self.unanswered_bytes += bytes;
        self.peak_unanswered_bytes = self.peak_unanswered_bytes.max(self.unanswered_bytes);
    }

    pub fn unanswered_bytes(&self) -> usize {
        self.unanswered_bytes
    }

    /// The time that it has waited was not the peer's fault.
    pub fn stop_waiting(&mut self) {
        if std::mem::take(&mut self.has_waited) {
            self.since = Instant::now();
        }
    }

    pub fn begin_request(&mut self) {
        if self.is_idle() {
            self.since = Instant::now();
        }
        self.requests_in_flight += 1;
        self.has_had_request = true;
    }

    /// `freed` is as much of the request's body as is known to have been read.
    pub fn end_request(&mut self, freed: usize) {
        self.requests_in_flight -= 1;
        self.has_waited = false;
        self.has_had_turn = false;
        self.since = Instant::now();
        self.unanswered_bytes = if self.is_busy() { self.unanswered_bytes.saturating_sub(freed) } else { 0 };
    }

    pub fn begin_answer(&mut self, bytes: usize) {
        self.unsent_bytes += bytes;
    }

    pub fn end_answer(&mut self, bytes: usize) {
        self.unsent_bytes -= bytes;
    }

    pub fn is_busy(&self) -> bool {
        self.requests_in_flight > 0
    }

    /// Whether the connection is only kept alive. HTTP/2 peers send pings and window updates between requests.
    pub fn is_idle(&self) -> bool {
        let has_begun_request = self.unanswered_bytes > 0 && !self.is_h2;
        self.has_had_request && !self.is_busy() && self.unsent_bytes == 0 && !has_begun_request
    }

    pub fn elapsed(&self) -> Duration {
        self.since.elapsed()
    }

    pub fn is_overdue(&self, now: Instant) -> bool {
        !self.is_idle() && now - self.since > OVERDUE
    }

    /// The highest rank is evicted first: the connection that has stalled longest, or else the least recently used.
    pub fn eviction_rank(&self, now: Instant) -> (bool, Duration) {
        let ageing = if self.has_had_reply { 1 } else { AGEING_BEFORE_REPLY };
        (self.is_overdue(now), (now - self.since) * ageing)
    }

    /// An estimate of its memory, if each request counts for at most `bytes_per_request`.
    pub fn bytes(&self, bytes_per_request: usize) -> usize {
        let bodies = self.unanswered_bytes.min(self.requests_in_flight.max(1) * bytes_per_request);
        let buffers = self.peak_unanswered_bytes.min(BUFFER_BYTES);
        // A body's buffer is copied as it grows. Its unused part is not touched, and so takes next to no memory.
        CONNECTION_BYTES + buffers + self.requests_in_flight * REQUEST_BYTES + bodies * 3 / 2 + self.unsent_bytes
    }
}
