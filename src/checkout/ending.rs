//! How a command ends: with no program that it has started still running, and no file half written or left behind.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Pid, Signal, getpid, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// The folders to remove on a signal. A signal also waits for whoever holds the lock.
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// While the guard lives, a signal does not end the command.
pub fn hold_signals() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the command, and clears up after it or on a signal.
pub fn supervise<T>(command: impl FnOnce() -> T) -> io::Result<T> {
    // A shell that replaces itself with this program leaves its own children to it.
    let inherited = children_of(getpid());
    let end_own_children = move || {
        for child in children_of(getpid()).into_iter().filter(|child| !inherited.contains(child)) {
            end_with_descendants(child);
        }
    };
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM].into_iter().filter(|signal| !is_ignored(*signal)))?;
    let on_signal = end_own_children.clone();
    std::thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let folders = hold_signals();
        on_signal();
        for folder in folders.iter() {
            remove_while_in_use(folder);
        }
        // A shell stops its script only if the command has died of the signal, which a container's first process cannot.
        if !getpid().is_init() {
            let _ = emulate_default_handler(signal);
        }
        std::process::exit(128 + signal);
    })?;
    let result = command();
    let _held = hold_signals();
    end_own_children();
    Ok(result)
}

/// As under `nohup`, which a handler would undo.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}

/// A process group would do too, but would keep a terminal's or a pipeline's own signals from reaching it.
pub fn end_with_descendants(process: Pid) {
    // Once it is stopped it starts no more. Both calls fail only if it has ended.
    let _ = kill_process(process, Signal::STOP);
    for child in children_of(process) {
        end_with_descendants(child);
    }
    let _ = kill_process(process, Signal::KILL);
}

fn children_of(process: Pid) -> Vec<Pid> {
    // A /proc of another PID namespace would name other processes by these numbers.
    if std::fs::read_link("/proc/self").ok() != Some(getpid().as_raw_pid().to_string().into()) {
        return Vec::new();
    }
    let mut children = Vec::new();
    for thread in std::fs::read_dir(format!("/proc/{}/task", process.as_raw_pid())).into_iter().flatten().flatten() {
        let listed = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(listed.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)));
    }
    // One in another session has detached itself to live on, as a browser does that a login program has opened.
    let own_session = session_of(getpid());
    children.retain(|child| session_of(*child) == own_session);
    children
}

/// rustix's `getsid` cannot express the 0 that stands for a session from outside a container.
fn session_of(process: Pid) -> Option<String> {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.as_raw_pid())).ok()?;
    // After the name come the state, the parent, the group and the session.
    Some(stat.rsplit_once(')')?.1.split_whitespace().nth(3)?.into())
}

/// Other threads go on writing, but cannot do so under the new name.
fn remove_while_in_use(folder: &Path) {
    let doomed = folder.with_extension("ended");
    let _ = std::fs::rename(folder, &doomed).and_then(|()| std::fs::remove_dir_all(&doomed));
    let _ = std::fs::remove_dir_all(folder);
}
