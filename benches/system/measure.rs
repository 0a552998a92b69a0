//! Readings from /proc, and their comparison with goals.

use std::fs::read_to_string;
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Default)]
pub struct Goals {
    pub has_miss: bool,
}

impl Goals {
    pub fn at_most(&mut self, what: &str, value: f64, limit: f64) {
        self.report(what, value, format!("at most {limit}"), value <= limit);
    }

    pub fn at_least(&mut self, what: &str, value: f64, limit: f64) {
        self.report(what, value, format!("at least {limit}"), value >= limit);
    }

    fn report(&mut self, what: &str, value: f64, goal: String, is_met: bool) {
        println!("{what}: {value:.2} ({goal}: {})", if is_met { "met" } else { "MISSED" });
        self.has_miss |= !is_met;
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Measures each arm in each round, starting with another arm every time.
pub fn interleaved<const ARMS: usize>(rounds: usize, mut measure: impl FnMut(usize) -> f64) -> Vec<[f64; ARMS]> {
    let mut results = vec![[0.0; ARMS]; rounds];
    for (round, result) in results.iter_mut().enumerate() {
        (0..ARMS).map(|step| (round + step) % ARMS).for_each(|arm| result[arm] = measure(arm));
    }
    results
}

/// User and system time of all threads. Linux counts it in hundredths of a second.
pub fn cpu_seconds(pid: u32) -> f64 {
    let stat = read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// `field` is RssAnon for the heap and stacks, or VmHWM for the peak of all resident memory. Zero once the process has ended.
pub fn mebibytes(pid: u32, field: &str) -> f64 {
    let status = read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(field));
    line.map_or(0.0, |line| line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0)
}

/// The binary under a cap of 1 GiB of data and 120 s of CPU, so that a fault ends it before it harms the machine.
pub fn capped() -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().args(["-c", "ulimit -d 1048576 && ulimit -t 120 && exec \"$@\"", "sh"]);
    shell.arg(crate::support::command().get_program());
    shell
}

pub struct Run {
    pub seconds: f64,
    pub peak_mebibytes: f64,
    pub output: Vec<u8>,
}

/// The binary with these arguments, under GNU time.
pub fn run(args: &[&str]) -> Run {
    let folder = crate::support::Folder::new();
    let mut time = Command::new("time");
    time.args(["-qf", "%M", "-o", &folder.path("peak"), "env", "-i"]);
    time.arg(crate::support::command().get_program()).args(args).stderr(Stdio::null());
    let start = Instant::now();
    let output = time.output().unwrap().stdout;
    let seconds = start.elapsed().as_secs_f64();
    Run { seconds, peak_mebibytes: folder.read("peak").trim().parse::<f64>().unwrap() / 1024.0, output }
}
