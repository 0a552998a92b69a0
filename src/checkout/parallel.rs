//! Work on all cores, of which no piece is done twice.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const LOTS_PER_THREAD: usize = 32;

/// Results by their key. Threads that ask for the same one wait for the first.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// `make` must not ask for the same key, or it waits for itself.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }
}

/// With a thread for each core. The results are in the order of the items. `work` must not call this again, or a
/// thread could wait for a `Memo` that it is filling itself.
pub fn in_parallel<I: WorkList, R: Send>(items: I, work: impl Fn(I::Item) -> R + Sync + Send) -> Vec<R> {
    // No thread is started for one file, or for a pipe.
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| pool(0));
    let items = Vec::from_iter(items);
    on_pool(if items.len() > 1 { POOL.as_ref() } else { None }, items, work)
}

/// The same with so many threads, for work that mostly waits.
pub fn on_threads<I: WorkList, R: Send>(threads: usize, items: I, work: impl Fn(I::Item) -> R + Sync + Send) -> Vec<R> {
    on_pool(pool(threads).as_ref(), Vec::from_iter(items), work)
}

/// What can be handed to other threads.
pub trait WorkList: IntoIterator<Item: Send> {}

impl<I: IntoIterator<Item: Send>> WorkList for I {}

/// Zero stands for the number of cores. `None` if the system refuses the threads.
fn pool(threads: usize) -> Option<ThreadPool> {
    // As much stack as the main thread has, for which the limits on nesting were chosen.
    ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build().ok()
}

fn on_pool<T: Send, R: Send>(pool: Option<&ThreadPool>, items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    match pool {
        Some(pool) => {
            // In small lots, so that few items wait behind a slow one.
            let lot = 1 + items.len() / (LOTS_PER_THREAD * pool.current_num_threads());
            pool.install(|| items.into_par_iter().with_max_len(lot).map(work).collect())
        }
        None => items.into_iter().map(work).collect(),
    }
}
