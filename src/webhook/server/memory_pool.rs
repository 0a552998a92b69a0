//! The memory that large request bodies share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

/// A semaphore that serves the newest waiter first: an honest request then never queues behind stalled ones.
pub struct MemoryPool {
    total: usize,
    state: Mutex<PoolState>,
}

struct PoolState {
    free: usize,
    /// The bytes that each wants, the newest last.
    waiters: Vec<(usize, oneshot::Sender<Reservation>)>,
}

/// Bytes of a pool, which go back to it when this is dropped.
pub struct Reservation {
    pool: Arc<MemoryPool>,
    bytes: usize,
}

impl MemoryPool {
    pub fn new(total: usize) -> Arc<MemoryPool> {
        Arc::new(MemoryPool { total, state: Mutex::new(PoolState { free: total, waiters: Vec::new() }) })
    }

    fn state(&self) -> MutexGuard<'_, PoolState> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.waiters.retain(|(_, waiter)| !waiter.is_closed());
        state
    }

    /// Waits until so many bytes are free, or the whole pool if it is smaller.
    pub async fn reserve(self: &Arc<Self>, bytes: usize) -> Option<Reservation> {
        let (sender, granted) = oneshot::channel();
        self.state().waiters.push((bytes.min(self.total), sender));
        self.grant();
        granted.await.ok()
    }

    fn grant(self: &Arc<Self>) {
        loop {
            let mut state = self.state();
            let free = state.free;
            let Some((bytes, waiter)) = state.waiters.pop_if(|(bytes, _)| *bytes <= free) else { return };
            state.free -= bytes;
            // A reservation that nobody takes is dropped, which needs the lock.
            drop(state);
            drop(waiter.send(Reservation { pool: self.clone(), bytes }));
        }
    }
}

impl Reservation {
    pub fn is_blocking_others(&self) -> bool {
        !self.pool.state().waiters.is_empty()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.state().free += self.bytes;
        self.pool.grant();
    }
}
