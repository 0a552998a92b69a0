//! Lets only a few connections at a time send a large request. The others' bytes wait in the kernel.
//!
//! Otherwise a burst is read all at once, each body a part at a time, and none is done when the memory runs out.

use std::collections::VecDeque;
use std::task::Waker;

use foldhash::HashMap;

const MAX_HOLDERS: usize = 24;
/// A holder that sends less in one round has stalled. It keeps its connection, but no longer holds others up.
const MIN_BYTES_PER_ROUND: usize = 8 * 1024;
const MAX_ROUNDS: usize = 24;

/// The connections that have a turn or wait for one, by their ids.
#[derive(Default)]
pub struct Turns {
    holders: HashMap<u64, SendingTurn>,
    queue: VecDeque<u64>,
    /// An id in the queue that is not here has gone.
    waiters: HashMap<u64, Waker>,
}

#[derive(Default)]
struct SendingTurn {
    rounds: usize,
    bytes_in_round: usize,
}

impl Turns {
    /// Whether it has a turn now, or can have one at once.
    pub fn take(&mut self, id: u64) -> bool {
        if self.holders.len() < MAX_HOLDERS {
            self.holders.entry(id).or_default();
        }
        self.holders.contains_key(&id)
    }

    pub fn wait(&mut self, id: u64, waker: &Waker) {
        if self.waiters.insert(id, waker.clone()).is_none() {
            self.queue.push_back(id);
        }
    }

    pub fn has_waiters(&self) -> bool {
        !self.waiters.is_empty()
    }

    pub fn count_read(&mut self, id: u64, bytes: usize) {
        if let Some(turn) = self.holders.get_mut(&id) {
            turn.bytes_in_round += bytes;
        }
    }

    /// Ends its turn, and gives that to the one that has waited longest.
    fn pass_on(&mut self, id: u64) {
        self.holders.remove(&id);
        while self.holders.len() < MAX_HOLDERS {
            let Some(next) = self.queue.pop_front() else { return };
            if let Some(waker) = self.waiters.remove(&next) {
                self.holders.insert(next, SendingTurn::default());
                waker.wake();
            }
        }
    }

    /// Ends its turn or its wait.
    pub fn forget(&mut self, id: u64) {
        if let Some(waker) = self.waiters.remove(&id) {
            waker.wake();
        }
        self.pass_on(id);
    }

    /// Takes the turns of those that are slow, and returns their ids.
    pub fn end_round(&mut self) -> Vec<u64> {
        let mut slow = Vec::new();
        for (&id, turn) in &mut self.holders {
            // Its first round may have begun only just now.
            if (turn.rounds > 0 && turn.bytes_in_round < MIN_BYTES_PER_ROUND) || turn.rounds == MAX_ROUNDS {
                slow.push(id);
            }
            *turn = SendingTurn { rounds: turn.rounds + 1, bytes_in_round: 0 };
        }
        for &id in &slow {
            self.pass_on(id);
        }
        slow
    }
}
