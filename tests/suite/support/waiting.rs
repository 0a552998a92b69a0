//! Waits and background work that end even when a test fails.

use std::cell::RefCell;
use std::fmt::Display;
use std::sync::mpsc::{TryRecvError, channel};
use std::time::{Duration, Instant};

const SHOWN_CHARACTERS: usize = 3000;

thread_local! {
    static LAST_SEEN: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps an answer of a server or a command, for `eventually` to show if it gives up.
pub(super) fn note_seen(answer: impl Display) {
    LAST_SEEN.set(format!("{:.SHOWN_CHARACTERS$}", answer.to_string()));
}

/// The limit only ends a test that would otherwise hang. Each `Server` of a failed test then prints its log.
#[track_caller]
pub fn eventually(what: &str, mut is_true: impl FnMut() -> bool) {
    let start = Instant::now();
    note_seen("no answer of a server or a command");
    while !is_true() {
        assert!(start.elapsed() < Duration::from_secs(120), "never happened: {what}\nlast seen: {}", LAST_SEEN.take());
        std::thread::sleep(Duration::from_millis(20).max(start.elapsed() / 20));
    }
}

/// As `eventually`, for a list of what is still wrong.
#[track_caller]
pub fn eventually_empty(what: &str, mut faults: impl FnMut() -> Vec<String>) {
    eventually(what, || {
        let faults = faults();
        note_seen(format_args!("{} left:\n{}", faults.len(), faults.join("\n")));
        faults.is_empty()
    });
}

/// Repeats `background` on another thread, at least once, until `work` returns or panics.
pub fn while_repeating(mut background: impl FnMut() + Send, work: impl FnOnce()) {
    std::thread::scope(|scope| {
        let (_dropped_after_work, signal) = channel::<()>();
        scope.spawn(move || {
            background();
            while signal.try_recv() == Err(TryRecvError::Empty) {
                background();
            }
        });
        work();
    });
}
