//! What a repository can make a render cost. docs/check.md states these.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Applications and the like, each made by the one before.
const MAX_DEPTH: usize = 32;
/// Applications and the like, in all.
const MAX_DEPLOYERS: usize = 5000;
/// The limit on deployers from a source that keeps deploying itself. They can multiply with each level.
const MAX_RECURSIVE_DEPLOYERS: usize = 200;
/// Kustomizations or charts, each inside the one before.
pub const MAX_NESTING: usize = 100;
/// The Applications of one ApplicationSet.
pub const MAX_GENERATED: usize = 2000;

/// The generators that one ApplicationSet runs. A matrix runs its second for each result of its first.
pub const MAX_GENERATOR_RUNS: usize = 5000;

/// The files and folders below one folder, counted for each link that leads to them.
pub const MAX_LISTED: usize = 500_000;

/// One file or download, and what one program prints.
pub const MAX_TEXT_MEBIBYTES: usize = 64;
/// All that is rendered, which is held until it is checked.
const MAX_TOTAL_MEBIBYTES: usize = 512;
/// What one render copies or unpacks.
const MAX_COPIED_MEBIBYTES: u64 = 256;
const MAX_COPIED_FILES: usize = 20_000;
/// The memory of one program.
#[cfg(target_os = "linux")]
pub const MAX_MEMORY_GIBIBYTES: u64 = 4;

/// A pass over the sources has this many times the time for one render, and once more for each so many that succeed.
const TIMEOUTS_FOR_ALL: u32 = 5;
const SUCCESSES_PER_TIMEOUT: u32 = 4;

/// Counts the deployers that are followed.
#[derive(Debug, Default)]
pub struct Followed {
    all: usize,
    recursive: usize,
}

impl Followed {
    pub fn add(&mut self, depth: usize, is_recursive: bool, is_new: bool) -> Result<(), String> {
        let cycle = |sign: String| Err(format!("{sign}, which is taken for a cycle; see what led here, and break it"));
        self.recursive += usize::from(is_recursive);
        if depth > MAX_DEPTH {
            return cycle(format!("it lies over {MAX_DEPTH} Applications or the like deep"));
        }
        if is_recursive && self.recursive > MAX_RECURSIVE_DEPLOYERS {
            return cycle(format!("sources have deployed themselves over {MAX_RECURSIVE_DEPLOYERS} times"));
        }
        self.all += usize::from(is_new);
        if is_new && self.all > MAX_DEPLOYERS {
            return Err(format!(
                "there are over {MAX_DEPLOYERS} Applications and the like; check fewer paths at a time"
            ));
        }
        Ok(())
    }
}

/// Counts rendered bytes.
#[derive(Debug, Default)]
pub struct Total(AtomicUsize);

impl Total {
    pub fn add(&self, bytes: usize) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }

    /// An error if nothing more is to be rendered.
    pub fn check(&self) -> Result<(), String> {
        if self.0.load(Ordering::Relaxed) > MAX_TOTAL_MEBIBYTES << 20 {
            return Err(format!("over {MAX_TOTAL_MEBIBYTES} MiB has been rendered; check fewer paths at a time"));
        }
        Ok(())
    }
}

/// Counts what one render copies or unpacks.
#[derive(Debug, Default)]
pub struct Copied {
    bytes: u64,
    files: usize,
}

impl Copied {
    /// An unpacked archive, with its headers.
    pub const MAX_ARCHIVE_BYTES: u64 = 2 * (MAX_COPIED_MEBIBYTES << 20);

    pub fn add_file(&mut self, bytes: u64) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.files += 1;
        if self.bytes > MAX_COPIED_MEBIBYTES << 20 || self.files > MAX_COPIED_FILES {
            return Err(format!("it needs over {MAX_COPIED_MEBIBYTES} MiB or {MAX_COPIED_FILES} files; split it"));
        }
        Ok(())
    }
}

/// `what` names the text.
pub fn check_size(bytes: usize, what: impl std::fmt::Display) -> Result<(), String> {
    if bytes > MAX_TEXT_MEBIBYTES << 20 {
        return Err(format!("{what} is over {MAX_TEXT_MEBIBYTES} MiB; split it"));
    }
    Ok(())
}

/// The time for one program or download, and for all of them in one pass over the sources.
#[derive(Debug)]
pub struct Deadline {
    pub for_one: Duration,
    pass: Mutex<TimedPass>,
}

#[derive(Debug)]
struct TimedPass {
    start: Instant,
    successes: u32,
    is_cut_short: bool,
}

impl TimedPass {
    fn new() -> TimedPass {
        TimedPass { start: Instant::now(), successes: 0, is_cut_short: false }
    }
}

impl Deadline {
    pub fn new(for_one: Duration) -> Deadline {
        Deadline { for_one, pass: Mutex::new(TimedPass::new()) }
    }

    pub fn begin_pass(&self) {
        *self.pass() = TimedPass::new();
    }

    /// A large repository takes long too, but gets somewhere.
    pub fn count_success(&self) {
        self.pass().successes += 1;
    }

    /// An error if nothing more is to be started.
    pub fn check(&self) -> Result<(), String> {
        let mut pass = self.pass();
        let allowed = self.for_one * TIMEOUTS_FOR_ALL + self.for_one * pass.successes / SUCCESSES_PER_TIMEOUT;
        pass.is_cut_short |= pass.start.elapsed() > allowed;
        drop(pass);
        self.check_whole()
    }

    /// An error if this pass has left something out for lack of time.
    pub fn check_whole(&self) -> Result<(), String> {
        if self.pass().is_cut_short {
            return Err(
                "the time for all renders is up; mend those that were stopped, or raise --render-timeout".into()
            );
        }
        Ok(())
    }

    fn pass(&self) -> MutexGuard<'_, TimedPass> {
        self.pass.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
