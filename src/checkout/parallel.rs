//! Work on all cores, of which no piece is done twice.

use std::collections::HashMap;
use std::hash::Hash;
use std::panic::resume_unwind;
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const LOTS_PER_THREAD: usize = 32;
/// As much as the main thread has, for which the limits on nesting were chosen.
const STACK_BYTES: usize = 8 << 20;
/// A pipeline passes its items on in parcels, since waking a thread for each would cost more than the item.
const ITEMS_IN_PARCEL: usize = 256;
const MAX_WAITING_PARCELS: usize = 32;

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

/// Makes the items on another thread, if the system grants one, while `consume` takes them on this one, in their order.
pub fn pipeline<I: Iterator<Item: Send>, R>(
    produce: impl Fn() -> I + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = I::Item>) -> R,
) -> R {
    let (sender, parcels) = sync_channel::<Vec<I::Item>>(MAX_WAITING_PARCELS);
    let produce = &produce;
    let send_all = move || {
        let mut items = produce().fuse();
        loop {
            let parcel = Vec::from_iter(items.by_ref().take(ITEMS_IN_PARCEL));
            if parcel.is_empty() || sender.send(parcel).is_err() {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        let Ok(producer) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, send_all) else {
            return consume(&mut produce());
        };
        // Items that a panic has cut short must not pass for all of them.
        let end = std::iter::once_with(|| producer.join().map_or_else(|panic| resume_unwind(panic), |()| Vec::new()));
        consume(&mut parcels.into_iter().chain(end).flatten())
    })
}

/// What can be handed to other threads.
pub trait WorkList: IntoIterator<Item: Send> {}

impl<I: IntoIterator<Item: Send>> WorkList for I {}

/// Zero stands for the number of cores. `None` if the system refuses the threads.
fn pool(threads: usize) -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok()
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

#[test]
fn a_pipeline_keeps_the_order_ends_with_its_consumer_and_passes_a_panic_on() {
    assert_eq!(pipeline(|| 0..20_000, |items| Vec::from_iter(items)), Vec::from_iter(0..20_000));
    assert_eq!(pipeline(|| 0_u64.., |items| items.next()), Some(0));
    let mut has_seen_the_end = false;
    let broken = || (0..1000).inspect(|item| assert!(*item < 900));
    let run = || pipeline(broken, |items| has_seen_the_end = items.count() > 0);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err() && !has_seen_the_end);
}
