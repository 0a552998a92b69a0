//! Benchmarks of the whole program, on loopback. Each prints its figures beside their goals, and fails on a miss.

#[path = "../../tests/suite/support/mod.rs"]
mod support;

mod check;
mod cpu;
mod latency;
mod load;
mod measure;
mod memory;
mod opa;

use std::process::ExitCode;

use measure::Goals;

fn main() -> ExitCode {
    let mut goals = Goals::default();
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "cpu" => cpu::against_opa(&mut goals),
        "growth" => cpu::growth(&mut goals),
        "latency" => latency::through_the_api_server(&mut goals),
        "memory" => memory::under_load(&mut goals),
        "cluster" => memory::with_a_large_cluster(&mut goals),
        "check" => check::scaling(&mut goals),
        _ => {
            eprintln!("Run scripts/bench with one of: cpu, growth, latency, memory, cluster, check, micro");
            return ExitCode::from(2);
        }
    }
    ExitCode::from(u8::from(goals.has_miss))
}
