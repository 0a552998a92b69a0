//! Notices a writer that keeps sending back what was rewritten. It never changes an answer.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, Instant};

pub const THRESHOLD: u32 = 5;
const WINDOW: Duration = Duration::from_secs(3600);
const MAX_OBJECTS: usize = 4096;

/// How often each writer has lately undone a rewrite of each object.
#[derive(Debug, Default)]
pub struct RepeatedRewrites {
    /// The count and the last time, by a hash of object and writer.
    seen: HashMap<u64, (u32, Instant)>,
}

impl RepeatedRewrites {
    /// Counts one more, and says whether that reaches `THRESHOLD`. The count starts again after a quiet `WINDOW`.
    pub fn count(&mut self, object_and_writer: impl Hash, now: Instant) -> bool {
        let key = self.seen.hasher().hash_one(object_and_writer);
        if self.seen.len() >= MAX_OBJECTS && !self.seen.contains_key(&key) {
            self.seen.retain(|_, (count, last)| *count > 1 && now - *last < WINDOW);
            if self.seen.len() > MAX_OBJECTS / 2 {
                self.seen.clear();
            }
        }
        let (count, last) = self.seen.entry(key).or_insert((0, now));
        *count = if now - *last < WINDOW { count.saturating_add(1) } else { 1 };
        *last = now;
        *count == THRESHOLD
    }
}

#[test]
fn a_repeating_writer_is_reported_once_and_memory_stays_bounded() {
    let mut repeats = RepeatedRewrites::default();
    let start = Instant::now();
    let reports = |repeats: &mut RepeatedRewrites, at| (0..50).filter(|_| repeats.count("a", at)).count();
    assert_eq!(reports(&mut repeats, start), 1);
    assert_eq!(reports(&mut repeats, start + WINDOW / 2), 0);
    assert_eq!(reports(&mut repeats, start + WINDOW * 2), 1);
    assert!((0..3 * MAX_OBJECTS).all(|object| !repeats.count(object, start + WINDOW * 2)));
    assert!(repeats.seen.len() <= MAX_OBJECTS);
}
