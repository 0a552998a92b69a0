//! Notices a writer that keeps sending back what was rewritten. It never changes an answer.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, Instant};

pub const THRESHOLD: u32 = 5;
const WINDOW: Duration = Duration::from_secs(3600);
const MAX_OBJECTS: usize = 4096;

/// How often each writer has lately undone a rewrite of each object.
#[derive(Debug, Default)]
pub struct Fights {
    /// The count and the last time, by a hash of object and writer.
    seen: HashMap<u64, (u32, Instant)>,
}

impl Fights {
    /// True once per fight. A fight is over after a quiet `WINDOW`.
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
fn a_fight_is_reported_once_and_memory_stays_bounded() {
    let (mut fights, start) = (Fights::default(), Instant::now());
    let reports = |fights: &mut Fights, at| (0..50).filter(|_| fights.count("a", at)).count();
    assert_eq!(reports(&mut fights, start), 1);
    assert_eq!(reports(&mut fights, start + WINDOW / 2), 0);
    assert_eq!(reports(&mut fights, start + WINDOW * 2), 1);
    assert!((0..3 * MAX_OBJECTS).all(|object| !fights.count(object, start + WINDOW * 2)));
    assert!(fights.seen.len() <= MAX_OBJECTS);
}
