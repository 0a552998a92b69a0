//! Runs helm, kustomize and git, within limits on time, memory and output.

use std::collections::BTreeSet;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::complaints::gist;
use super::limits::{Deadline, MAX_TEXT_MEBIBYTES, Total, check_size};
use crate::checkout::ending::{end_with_descendants, hold_signals};

/// Helm and kustomize end soon, so collecting garbage early is wasted on them. The second keeps a large render from
/// reaching the limit on memory with garbage.
const GO_SETTINGS: [(&str, &str); 2] = [("GOGC", "400"), ("GOMEMLIMIT", "1GiB")];

const EXIT_POLL: Duration = Duration::from_micros(200);

/// One of the programs that a render runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Program {
    Helm,
    Kustomize,
    Git,
}

impl Program {
    /// The commands that will do, the best first.
    fn commands(self) -> &'static [&'static [&'static str]] {
        match self {
            Program::Helm => &[&["helm"]],
            Program::Kustomize => &[&["kustomize", "build"], &["kubectl", "kustomize"], &["oc", "kustomize"]],
            Program::Git => &[&["git"]],
        }
    }

    fn name(self) -> &'static str {
        self.commands()[0][0]
    }

    fn if_missing(self) -> &'static str {
        match self {
            Program::Helm => "helm is not on the PATH; install Helm 3 or 4",
            Program::Kustomize => "kustomize is not on the PATH; install it, or kubectl or oc",
            Program::Git => "git is not on the PATH; install it",
        }
    }

    fn find(self) -> Option<(PathBuf, &'static [&'static str])> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_program = |file: &PathBuf| {
            file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
        };
        self.commands().iter().find_map(|command| {
            // A relative entry, such as `.`, would find a program of the repository.
            let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
            Some((folders.map(|folder| folder.join(command[0])).find(is_program)?, &command[1..]))
        })
    }
}

/// Runs them, and remembers which are not installed.
pub struct Programs {
    /// In the order of `Program`.
    found: [Option<(PathBuf, &'static [&'static str])>; 3],
    missed: Mutex<BTreeSet<Program>>,
    folder: PathBuf,
    printed: Total,
    deadline: Arc<Deadline>,
}

impl Programs {
    /// They run in `folder`.
    pub fn new(folder: &Path, deadline: Arc<Deadline>) -> Programs {
        let found = [Program::Helm, Program::Kustomize, Program::Git].map(Program::find);
        Programs { found, missed: Mutex::default(), folder: folder.into(), printed: Total::default(), deadline }
    }

    pub fn has(&self, program: Program) -> bool {
        self.found[program as usize].is_some()
    }

    /// An error for each program that was needed and is missing.
    pub fn missing(&self) -> Vec<String> {
        let missed = self.missed.lock().unwrap_or_else(PoisonError::into_inner);
        missed.iter().map(|program| program.if_missing().to_owned()).collect()
    }

    /// What it prints. `prepare` adds the arguments.
    pub fn run(&self, program: Program, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Result<String, String> {
        let Some((file, first_arguments)) = &self.found[program as usize] else {
            self.missed.lock().unwrap_or_else(PoisonError::into_inner).insert(program);
            return Err(program.if_missing().into());
        };
        self.printed.check()?;
        self.deadline.check()?;
        let name = program.name();
        let mut command = Command::new(file);
        command.args(*first_arguments).current_dir(&self.folder).env("KUBECONFIG", self.folder.join("no-cluster"));
        command.envs(GO_SETTINGS);
        prepare(&mut command).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Nothing starts while a signal ends what is running.
        let held = hold_signals();
        let mut child = command.spawn().map_err(|error| format!("cannot start {}: {error}", file.display()))?;
        drop(held);
        limit_memory(&child);
        let printed = self.collect(name, &mut child).inspect_err(|_| end_with_descendants(Pid::from_child(&child)));
        let status = child.wait().map_err(|error| format!("cannot wait for {name}: {error}"))?;
        let [out, complaints] = printed?;
        self.printed.add(out.len());
        if !status.success() {
            let said = if complaints.trim().is_empty() { status.to_string() } else { gist(&complaints) };
            return Err(format!("{name} failed: {said}"));
        }
        self.deadline.count_success();
        Ok(out)
    }

    /// Standard output and standard error.
    fn collect(&self, name: &str, child: &mut Child) -> Result<[String; 2], String> {
        let start = Instant::now();
        let seconds = self.deadline.for_one.as_secs();
        let late = || format!("{name} was stopped after {seconds} s; if it needs longer, raise --render-timeout");
        let pipes = [drain(child.stdout.take()), drain(child.stderr.take())];
        let mut texts = [String::new(), String::new()];
        for (pipe, text) in pipes.iter().zip(&mut texts) {
            let bytes = pipe.recv_timeout(self.deadline.for_one.saturating_sub(start.elapsed())).map_err(|_| late())?;
            check_size(bytes.len(), format_args!("the output of {name}"))?;
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
        // A program can close its output and go on.
        while child.try_wait().is_ok_and(|status| status.is_none()) {
            if start.elapsed() > self.deadline.for_one {
                return Err(late());
            }
            std::thread::sleep(EXIT_POLL);
        }
        Ok(texts)
    }
}

/// The thread is not waited for, since a daemon that the program has started can keep the pipe open.
fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(pipe) = pipe {
            let _ = pipe.take((MAX_TEXT_MEBIBYTES as u64) << 20 | 1).read_to_end(&mut bytes);
        }
        sender.send(bytes)
    });
    receiver
}

/// Helm holds all of its output before it prints any, so the limit on output does not bound its memory.
#[cfg(target_os = "linux")]
fn limit_memory(child: &Child) {
    use rustix::process::{Resource, Rlimit, prlimit};

    let bytes = Some(super::limits::MAX_MEMORY_GIBIBYTES << 30);
    // This fails only if the program has ended, or has a lower limit.
    let _ = prlimit(Some(Pid::from_child(child)), Resource::Data, Rlimit { current: bytes, maximum: bytes });
}

#[cfg(not(target_os = "linux"))]
fn limit_memory(_: &Child) {}
