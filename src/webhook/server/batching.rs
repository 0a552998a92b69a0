//! Lets small reviews that arrive together take each step together: all are read, then decided, then answered.
//!
//! Code that runs several times in a row stays in the processor's caches, and a client that gets several answers at once
//! is woken once. No timer is involved: a review waits only while other connections have work.

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::yield_now;

/// A batch holds all its requests at once, so both their number and their size are small.
const MAX_REVIEWS: usize = 16;
const MAX_BODY_BYTES: usize = 32 * 1024;

static PLACES: Semaphore = Semaphore::const_new(MAX_REVIEWS);

/// Runs `work` for a body of this size. Before and after, the other connections that are ready get to run.
pub async fn in_batch<T>(body_bytes: usize, work: impl FnOnce() -> T) -> T {
    let Some(_place) = place_for(body_bytes) else { return work() };
    yield_now().await;
    let result = work();
    yield_now().await;
    result
}

fn place_for(body_bytes: usize) -> Option<SemaphorePermit<'static>> {
    if body_bytes <= MAX_BODY_BYTES { PLACES.try_acquire().ok() } else { None }
}

#[test]
fn a_batch_is_decided_before_any_of_it_is_answered_and_the_rest_do_not_wait() {
    let order = std::cell::RefCell::new(String::new());
    let review = async |bytes| {
        in_batch(bytes, || order.borrow_mut().push('d')).await;
        order.borrow_mut().push('a');
    };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let order_of = |sizes: &[usize]| {
        runtime.block_on(futures_util::future::join_all(sizes.iter().copied().map(review)));
        order.take()
    };
    assert_eq!(order_of(&[1, 1, 1]), "dddaaa");
    assert_eq!(order_of(&[MAX_BODY_BYTES + 1; 2]), "dada");
    assert_eq!(order_of(&[1; MAX_REVIEWS + 2]), ["dada", &"d".repeat(MAX_REVIEWS), &"a".repeat(MAX_REVIEWS)].concat());
}
