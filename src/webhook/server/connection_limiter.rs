//! Keeps the connections of one port within a number and an amount of memory.
//!
//! A new connection is never turned away, or stalled ones could lock the API server out. Another is evicted instead.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use foldhash::HashMap;
use prometheus_client::metrics::counter::Counter;
use tokio::sync::oneshot;

use super::connection_usage::ConnectionUsage;

/// Reading waits while evicted connections still hold more than this.
const MAX_EVICTED_BYTES: usize = 1 << 20;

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
}

#[derive(Default)]
struct Connections {
    next_id: u64,
    open: HashMap<u64, OpenConnection>,
    open_bytes: usize,
    /// The bytes of each evicted connection whose task has not yet run, and so still holds them.
    evicted: HashMap<u64, usize>,
    evicted_bytes: usize,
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
        Arc::new(ConnectionLimiter { limits, connections: Mutex::default(), evictions })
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

    fn enforce_limits(&self, connections: &mut Connections) {
        while connections.exceed(&self.limits) {
            self.evict_one(connections);
        }
    }

    fn evict_one(&self, connections: &mut Connections) {
        let now = Instant::now();
        let chosen = connections.open.iter().max_by_key(|(_, open)| open.usage.eviction_rank(now));
        let Some((&id, open)) = chosen else { return };
        let bytes = self.bytes_of(&open.usage);
        connections.open.remove(&id);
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
        let mut connections = self.limiter.lock();
        let usage = &mut connections.open.get_mut(&self.id)?.usage;
        let before = self.limiter.bytes_of(usage);
        let result = change(usage);
        let after = self.limiter.bytes_of(usage);
        connections.open_bytes = connections.open_bytes - before + after;
        self.limiter.enforce_limits(&mut connections);
        Some(result)
    }

    /// Whether evicted connections still hold so much that reading more would take memory that is not free yet.
    pub fn must_wait_for_evictions(&self) -> bool {
        self.limiter.lock().evicted_bytes > MAX_EVICTED_BYTES
    }
}

impl Drop for ConnectionGuard {
    fn drop(&mut self) {
        let ConnectionHandle { limiter, id } = &self.handle;
        let mut connections = limiter.lock();
        if let Some(open) = connections.open.remove(id) {
            connections.open_bytes -= limiter.bytes_of(&open.usage);
        } else if let Some(bytes) = connections.evicted.remove(id) {
            connections.evicted_bytes -= bytes;
        }
    }
}
