//! Logs through a bounded buffer, so that a blocked or closed pipe costs lines and never a request.
//!
//! tracing-appender would do, but wakes its thread for every line, which costs as much as a decision.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const CAPACITY: usize = 1 << 20;
const BATCH_PAUSE: Duration = Duration::from_millis(10);
const FLUSH_LIMIT: Duration = Duration::from_secs(1);

struct LogBuffer {
    bytes: Vec<u8>,
    is_writing: bool,
}

static BUFFER: Mutex<LogBuffer> = Mutex::new(LogBuffer { bytes: Vec::new(), is_writing: false });
static CHANGED: Condvar = Condvar::new();
static DROPPED: AtomicU64 = AtomicU64::new(0);

fn buffer() -> MutexGuard<'static, LogBuffer> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the log, and returns the thread that writes it.
///
/// The text format quotes a field that is a string, but lets a newline through in a message or a `%field`. So a user's
/// text goes into those only by way of `printable`.
pub fn start(level: Level, is_json: bool) -> io::Result<JoinHandle<()>> {
    let writer = std::thread::Builder::new().name("log".into()).spawn(drain)?;
    let layer = tracing_subscriber::fmt::layer().with_writer(|| BufferWriter).with_target(false);
    // Libraries log requests, and with them whatever those carry.
    let registry = tracing_subscriber::registry().with(Targets::new().with_target("mirrorgate", level));
    if is_json {
        registry.with(layer.json().flatten_event(true)).init();
    } else {
        registry.with(layer).init();
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = panic.location().map(ToString::to_string), "panic")));
    Ok(writer)
}

/// Waits briefly for the last lines to be written.
pub fn flush() {
    drop(CHANGED.wait_timeout_while(buffer(), FLUSH_LIMIT, |buffer| buffer.is_writing || !buffer.bytes.is_empty()));
}

pub fn dropped_lines() -> u64 {
    DROPPED.load(Ordering::Relaxed)
}

/// Copies the buffer to standard error, for ever.
fn drain() {
    let mut batch = Vec::new();
    loop {
        let filled = CHANGED.wait_while(buffer(), |buffer| buffer.bytes.is_empty());
        let mut filled = filled.unwrap_or_else(PoisonError::into_inner);
        std::mem::swap(&mut filled.bytes, &mut batch);
        filled.is_writing = true;
        drop(filled);
        if io::stderr().write_all(&batch).is_err() {
            DROPPED.fetch_add(batch.iter().filter(|&&byte| byte == b'\n').count() as u64, Ordering::Relaxed);
        }
        batch.clear();
        buffer().is_writing = false;
        CHANGED.notify_all();
        std::thread::sleep(BATCH_PAUSE);
    }
}

/// The writer that tracing-subscriber is given. It adds a line to the buffer, or drops it if that is full.
struct BufferWriter;

impl Write for BufferWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut buffer = buffer();
        if buffer.bytes.len() + line.len() > CAPACITY {
            DROPPED.fetch_add(1, Ordering::Relaxed);
        } else {
            if buffer.bytes.is_empty() {
                CHANGED.notify_all();
            }
            buffer.bytes.extend_from_slice(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
