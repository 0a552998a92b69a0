//! Shared with the benchmarks, each of which uses a part.
#![allow(dead_code, unused_imports)]

mod basics;
pub mod between;
pub mod cases;
mod cluster;
mod control_plane;
pub mod costly;
pub mod crds;
pub mod objects;
mod pki;
mod pool;
pub mod registry;
mod server;
pub mod stalling;
mod tools;
mod waiting;
pub mod web;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub use basics::*;
pub use cluster::Cluster;
pub use pki::Pki;
use proptest::test_runner::{Config, RngSeed, TestRunner};
pub use server::Server;
use waiting::note_seen;
pub use waiting::{eventually, eventually_empty, while_repeating};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mirrorgate");
/// For a program in Go. It saves an API server a third of its CPU time, for a fifth more memory.
pub const FEWER_COLLECTIONS: (&str, &str) = ("GOGC", "400");
pub const EXAMPLES: [&str; 4] = ["-c", "examples/config.yaml", "--from", "examples/cluster-resources"];

pub struct Output {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Output {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {}\n{}", self.out, self.err))
    }

    #[track_caller]
    pub fn results(&self) -> Vec<Value> {
        list(&self.json()["results"]).to_vec()
    }

    /// The first result about an object of this name.
    #[track_caller]
    pub fn row(&self, name: &str) -> Value {
        self.results()
            .into_iter()
            .find(|row| row["name"] == name)
            .unwrap_or_else(|| panic!("no {name} in {}", self.out))
    }
}

pub fn execute(command: &mut Command, input: &[u8]) -> Output {
    tools::assert_test_is_marked(command);
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs it"));
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let (out, err) = (String::from_utf8_lossy(&output.stdout).into(), String::from_utf8_lossy(&output.stderr).into());
    let output = Output { code: output.status.code().unwrap_or(-1), bytes: output.stdout, out, err };
    note_seen(format_args!("{command:?}: exit {}\n{}{}", output.code, output.err, output.out));
    output
}

/// The binary, with none of the developer's clusters, credentials or settings.
pub fn command() -> Command {
    let mut command = Command::new(std::env::var("MIRRORGATE_TEST_BINARY").unwrap_or(BINARY.into()));
    command.env_clear();
    command
}

pub fn mirrorgate(args: &[&str], input: &str) -> Output {
    execute(command().args(args), input.as_bytes())
}

/// `check` of standard input, with the examples' settings.
pub fn check(input: &str, more: &[&str]) -> Output {
    mirrorgate(&[&["check", "-", "-o", "json"], &EXAMPLES[..], more].concat(), input)
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Atomic, so that a server never reads half of it. Several threads may write at once.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        let draft = self.path(&format!("writing-{:?}", std::thread::current().id()));
        std::fs::write(&draft, content).unwrap();
        std::fs::rename(draft, &path).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into()
    }

    pub fn log(&self, name: &str) -> std::fs::File {
        std::fs::File::options().create(true).append(true).open(self.path(name)).unwrap()
    }
}

/// A child that ends with the test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Process {
        tools::assert_test_is_marked(command);
        Process(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs it")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Below the range that the kernel hands out, where no outgoing connection can take it first.
pub fn free_port() -> u16 {
    static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let next =
        || 10_000 + (std::process::id() * 211 + NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)) % 20_000;
    std::iter::repeat_with(|| next() as u16)
        .find(|port| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .unwrap()
}

/// For property tests. The seed is fixed.
pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() })
}
