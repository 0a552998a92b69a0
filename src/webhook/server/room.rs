//! Keeps the connections of one port within a number and an amount of memory.
//!
//! A new connection is never turned away, or stalled ones could lock the API server out. Room is made for it instead.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use prometheus_client::metrics::counter::Counter;
use tokio::sync::oneshot;

/// An honest peer has sent its request, or taken its answer, by then.
const OVERDUE: Duration = Duration::from_millis(250);
/// A flood of connections that say nothing of use costs the least, so those age faster than the others.
const AGEING_BEFORE_REPLY: u32 = 8;
/// Reading waits while evicted connections still hold more than this.
const MAX_LEAVING_BYTES: usize = 1 << 20;
/// A connection's task, its TLS state and its smallest buffers.
const CONNECTION_BYTES: usize = 24 * 1024;
/// Buffers grow with the largest request up to this, and do not shrink.
const BUFFER_BYTES: usize = 80 * 1024;
/// A request's task and its parsed head.
const REQUEST_BYTES: usize = 16 * 1024;

/// What the connections of one port may hold together.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub connections: usize,
    pub bytes: usize,
    /// What one request can hold here. The rest of a large body is paid for elsewhere.
    pub bytes_of_request: usize,
}

/// The account of one port's connections.
pub struct Room {
    limits: Limits,
    seats: Mutex<Seats>,
    evictions: Counter,
}

#[derive(Default)]
struct Seats {
    taken: HashMap<u64, Usage>,
    next_id: u64,
    bytes: usize,
    /// Evicted connections whose tasks have not yet run, and so still hold their memory.
    leaving: HashMap<u64, usize>,
    leaving_bytes: usize,
}

/// What one connection is doing.
pub struct Usage {
    pub is_h2: bool,
    /// The peer has sent enough to get a reply, if only within the handshake.
    pub has_had_reply: bool,
    in_flight: usize,
    has_asked: bool,
    /// Bytes that were read for requests that have no answer yet, and the most that there have been.
    unanswered: usize,
    most_unanswered: usize,
    unsent: usize,
    /// When the peer began its request, or got its last answer.
    since: Instant,
    /// Dropped to evict the connection.
    _presence: oneshot::Sender<()>,
}

impl Usage {
    pub fn has_read(&mut self, bytes: usize) {
        if !self.is_waited_for() && !self.is_h2 {
            self.since = Instant::now();
        }
        self.unanswered += bytes;
        self.most_unanswered = self.most_unanswered.max(self.unanswered);
    }

    pub fn begin_request(&mut self) {
        if !self.is_waited_for() {
            self.since = Instant::now();
        }
        (self.in_flight, self.has_asked) = (self.in_flight + 1, true);
    }

    /// `freed` is as much of its body as is known to have been read.
    pub fn end_request(&mut self, freed: usize) {
        (self.in_flight, self.since) = (self.in_flight - 1, Instant::now());
        self.unanswered = if self.in_flight == 0 { 0 } else { self.unanswered.saturating_sub(freed) };
    }

    pub fn begin_answer(&mut self, bytes: usize) {
        self.unsent += bytes;
    }

    pub fn end_answer(&mut self, bytes: usize) {
        self.unsent -= bytes;
    }

    pub fn is_busy(&self) -> bool {
        self.in_flight > 0
    }

    /// False for a connection that is only kept alive. HTTP/2 peers send pings and window updates between requests.
    pub fn is_waited_for(&self) -> bool {
        !self.has_asked || self.is_busy() || self.unsent > 0 || (self.unanswered > 0 && !self.is_h2)
    }

    pub fn elapsed(&self) -> Duration {
        self.since.elapsed()
    }

    /// An estimate.
    fn bytes(&self, limits: &Limits) -> usize {
        let requests = self.unanswered.min(self.in_flight.max(1) * limits.bytes_of_request);
        let buffers = self.most_unanswered.min(BUFFER_BYTES);
        // A body's buffer is copied as it grows. Its unused part is not touched, and so takes next to no memory.
        CONNECTION_BYTES + buffers + self.in_flight * REQUEST_BYTES + requests * 3 / 2 + self.unsent
    }
}

/// A connection's handle on its usage. Once it has been evicted or has ended, this does nothing.
#[derive(Clone)]
pub struct Seat {
    room: Arc<Room>,
    id: u64,
}

/// Held by the connection's task.
pub struct Stay {
    pub seat: Seat,
    /// Ends when the connection has to.
    pub evicted: oneshot::Receiver<()>,
}

impl Room {
    pub fn new(limits: Limits, evictions: Counter) -> Arc<Room> {
        Arc::new(Room { limits, seats: Mutex::default(), evictions })
    }

    fn seats(&self) -> MutexGuard<'_, Seats> {
        self.seats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn enter(self: &Arc<Self>) -> Stay {
        let (_presence, evicted) = oneshot::channel();
        let usage = Usage {
            is_h2: false,
            has_had_reply: false,
            in_flight: 0,
            has_asked: false,
            unanswered: 0,
            most_unanswered: 0,
            unsent: 0,
            since: Instant::now(),
            _presence,
        };
        let mut seats = self.seats();
        let id = seats.next_id;
        (seats.next_id, seats.bytes) = (id + 1, seats.bytes + usage.bytes(&self.limits));
        seats.taken.insert(id, usage);
        self.make_room(&mut seats);
        Stay { seat: Seat { room: self.clone(), id }, evicted }
    }

    /// For when something else has run out, such as file descriptors. False if nobody is overdue.
    pub fn evict_overdue(&self) -> bool {
        let mut seats = self.seats();
        let is_any = seats.taken.values().any(|usage| usage.is_waited_for() && usage.elapsed() > OVERDUE);
        is_any && self.evict(&mut seats)
    }

    fn make_room(&self, seats: &mut Seats) {
        while (seats.taken.len() > self.limits.connections || seats.bytes > self.limits.bytes) && self.evict(seats) {}
    }

    /// Takes the one that has stalled longest, or else the one that was used least lately.
    fn evict(&self, seats: &mut Seats) -> bool {
        let now = Instant::now();
        let rank = |usage: &Usage| {
            let age = now - usage.since;
            (usage.is_waited_for() && age > OVERDUE, age * if usage.has_had_reply { 1 } else { AGEING_BEFORE_REPLY })
        };
        let id = seats.taken.iter().max_by_key(|(_, usage)| rank(usage)).map(|(id, _)| *id);
        let Some((id, usage)) = id.and_then(|id| seats.taken.remove_entry(&id)) else { return false };
        let bytes = usage.bytes(&self.limits);
        (seats.bytes, seats.leaving_bytes) = (seats.bytes - bytes, seats.leaving_bytes + bytes);
        seats.leaving.insert(id, bytes);
        self.evictions.inc();
        true
    }
}

impl Seat {
    pub fn update<T>(&self, change: impl FnOnce(&mut Usage) -> T) -> Option<T> {
        let (limits, mut seats) = (&self.room.limits, self.room.seats());
        let usage = seats.taken.get_mut(&self.id)?;
        let (before, result, after) = (usage.bytes(limits), change(usage), usage.bytes(limits));
        seats.bytes = seats.bytes - before + after;
        self.room.make_room(&mut seats);
        Some(result)
    }

    /// Until then, more reading would take memory that is not free yet.
    pub fn is_room_being_made(&self) -> bool {
        self.room.seats().leaving_bytes > MAX_LEAVING_BYTES
    }
}

impl Drop for Stay {
    fn drop(&mut self) {
        let mut seats = self.seat.room.seats();
        match seats.taken.remove(&self.seat.id) {
            Some(usage) => seats.bytes -= usage.bytes(&self.seat.room.limits),
            None => seats.leaving_bytes -= seats.leaving.remove(&self.seat.id).unwrap_or_default(),
        }
    }
}
