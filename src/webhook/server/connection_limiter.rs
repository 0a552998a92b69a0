//! Keeps the connections of one port within a number and an amount of memory.
//!
//! A new connection is never turned away, or stalled ones could lock the API server out. Another is evicted instead.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use prometheus_client::metrics::counter::Counter;
use tokio::sync::{Notify, oneshot};

use super::connection_usage::ConnectionUsage;
use super::turns::Turns;

/// Reading waits while evicted connections still hold more than this.
const MAX_EVICTED_BYTES: usize = 1 << 20;
/// A request up to this size needs no turn, so a usual Pod never waits.
const BYTES_WITHOUT_TURN: usize = 12 * 1024;
const ROUND: Duration = Duration::from_millis(4);
/// With less than this to spare, a connection that holds large buffers is asked to close after its answer.
const SPARE_BYTES: usize = 4 << 20;

/// What the connections of one port may hold together.
#[derive(Debug, Clone, Copy)]
pub struct ConnectionLimits {
    pub connections: usize,
    pub bytes: usize,
    /// The most that one request counts for. The rest of a large body is reserved from a `MemoryPool`.
    pub bytes_per_request: usize,
}

/// The account of one port's connections, which evicts some when they exceed the limits.
pub struct ConnectionLimiter {
    limits: ConnectionLimits,
    connections: Mutex<Connections>,
    evictions: Counter,
    has_waiters: Notify,
}

#[derive(Default)]
struct Connections {
    next_id: u64,
    open: HashMap<u64, OpenConnection>,
    open_bytes: usize,
    /// The bytes of each evicted connection whose task has not yet run, and so still holds them.
    evicted: HashMap<u64, usize>,
    evicted_bytes: usize,
    turns: Turns,
}

impl Connections {
    fn exceed(&self, limits: &ConnectionLimits) -> bool {
        !self.open.is_empty() && (self.open.len() > limits.connections || self.open_bytes > limits.bytes)
    }
}

struct OpenConnection {
    usage: ConnectionUsage,
    /// Dropping it tells the connection's task to end.
    _evict_on_drop: oneshot::Sender<()>,
}

/// A connection's way to update its usage. Once the connection has been evicted or has ended, it does nothing.
#[derive(Clone)]
pub struct ConnectionHandle {
    limiter: Arc<ConnectionLimiter>,
    id: u64,
}

/// A guard that the connection's task holds. The connection counts against the limits until it is dropped.
pub struct ConnectionGuard {
    pub handle: ConnectionHandle,
    /// Completes when the connection has to end.
    pub evicted: oneshot::Receiver<()>,
}

impl ConnectionLimiter {
    pub fn new(limits: ConnectionLimits, evictions: Counter) -> Arc<ConnectionLimiter> {
        Arc::new(ConnectionLimiter { limits, connections: Mutex::default(), evictions, has_waiters: Notify::new() })
    }

    pub fn register(self: &Arc<Self>) -> ConnectionGuard {
        let (sender, evicted) = oneshot::channel();
        let usage = ConnectionUsage::new();
        let mut connections = self.lock();
        let id = connections.next_id;
        connections.next_id += 1;
        connections.open_bytes += self.bytes_of(&usage);
        connections.open.insert(id, OpenConnection { usage, _evict_on_drop: sender });
        self.enforce_limits(&mut connections);
        ConnectionGuard { handle: ConnectionHandle { limiter: self.clone(), id }, evicted }
    }

    /// Evicts one connection when something else has run out, such as file descriptors. False if none is overdue.
    pub fn evict_overdue(&self) -> bool {
        let mut connections = self.lock();
        let now = Instant::now();
        let has_overdue = connections.open.values().any(|open| open.usage.is_overdue(now));
        if has_overdue {
            self.evict_one(&mut connections);
        }
        has_overdue
    }

    /// Keeps stalled connections from holding turns that others wait for. It never returns.
    pub async fn keep_turns_moving(self: Arc<Self>) {
        loop {
            self.has_waiters.notified().await;
            while self.lock().turns.has_waiters() {
                tokio::time::sleep(ROUND).await;
                let mut connections = self.lock();
                for id in connections.turns.end_round() {
                    connections.open.entry(id).and_modify(|open| open.usage.has_had_turn = true);
                }
            }
        }
    }

    fn enforce_limits(&self, connections: &mut Connections) {
        while connections.exceed(&self.limits) {
            self.evict_one(connections);
        }
    }

    fn evict_one(&self, connections: &mut Connections) {
        let now = Instant::now();
        // One that waits for its turn is kept waiting by this server.
        let rank = |usage: &ConnectionUsage| (!usage.has_waited, usage.eviction_rank(now));
        let chosen = connections.open.iter().max_by_key(|(_, open)| rank(&open.usage));
        let Some((&id, open)) = chosen else { return };
        let bytes = self.bytes_of(&open.usage);
        connections.open.remove(&id);
        connections.turns.forget(id);
        connections.open_bytes -= bytes;
        connections.evicted.insert(id, bytes);
        connections.evicted_bytes += bytes;
        self.evictions.inc();
    }

    fn bytes_of(&self, usage: &ConnectionUsage) -> usize {
        usage.bytes(self.limits.bytes_per_request)
    }

    fn lock(&self) -> MutexGuard<'_, Connections> {
        self.connections.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConnectionHandle {
    /// Reads or changes the usage, and evicts connections if it has grown too much. `None` if this one is gone.
    pub fn update<T>(&self, change: impl FnOnce(&mut ConnectionUsage) -> T) -> Option<T> {
        self.update_in(&mut self.limiter.lock(), change)
    }

    fn update_in<T>(&self, connections: &mut Connections, change: impl FnOnce(&mut ConnectionUsage) -> T) -> Option<T> {
        let usage = &mut connections.open.get_mut(&self.id)?.usage;
        let before = self.limiter.bytes_of(usage);
        let result = change(usage);
        let after = self.limiter.bytes_of(usage);
        connections.open_bytes = connections.open_bytes - before + after;
        self.limiter.enforce_limits(connections);
        Some(result)
    }

    /// If not, the waker is woken when to ask again. `unread` tells how many bytes the socket holds.
    pub fn may_read(&self, waker: &Waker, unread: impl FnOnce() -> usize) -> bool {
        let mut connections = self.limiter.lock();
        if connections.evicted_bytes > MAX_EVICTED_BYTES {
            // Reading would take memory that is not free yet. The evicted tasks are due to run, and end when they do.
            waker.wake_by_ref();
            return false;
        }
        let Connections { open, turns, .. } = &mut *connections;
        let Some(OpenConnection { usage, .. }) = open.get_mut(&self.id) else { return true };
        let read = usage.unanswered_bytes();
        // Asking the socket costs a system call, which is only worth it in a burst.
        let is_small =
            if turns.has_waiters() { read + unread() <= BYTES_WITHOUT_TURN } else { read < BYTES_WITHOUT_TURN };
        if !usage.has_waited && (is_small || usage.has_had_turn) {
            return true;
        }
        if usage.has_had_turn || turns.take(self.id) {
            usage.stop_waiting();
            return true;
        }
        usage.has_waited = true;
        turns.wait(self.id, waker);
        self.limiter.has_waiters.notify_one();
        false
    }

    pub fn count_read(&self, bytes: usize) {
        let mut connections = self.limiter.lock();
        connections.turns.count_read(self.id, bytes);
        self.update_in(&mut connections, |usage| usage.count_read(bytes));
    }

    pub fn end_request(&self, freed_bytes: usize) {
        let mut connections = self.limiter.lock();
        // It may be waiting only to read past the end of this request, and has to ask anew.
        connections.turns.forget(self.id);
        self.update_in(&mut connections, |usage| usage.end_request(freed_bytes));
    }

    /// Closing it after an answer loses no request, as an eviction may.
    pub fn should_close(&self) -> bool {
        let connections = self.limiter.lock();
        connections.open_bytes + SPARE_BYTES > self.limiter.limits.bytes
            && connections.open.get(&self.id).is_some_and(|open| open.usage.unanswered_bytes() > BYTES_WITHOUT_TURN)
    }
}

impl Drop for ConnectionGuard {
    fn drop(&mut self) {
        let ConnectionHandle { limiter, id } = &self.handle;
        let mut connections = limiter.lock();
        connections.turns.forget(*id);
        if let Some(open) = connections.open.remove(id) {
            connections.open_bytes -= limiter.bytes_of(&open.usage);
        } else if let Some(bytes) = connections.evicted.remove(id) {
            connections.evicted_bytes -= bytes;
        }
    }
}
