//! Benchmarks of the whole program, on loopback. Each prints its figures beside their goals, and fails on a miss.

#[path = "../../tests/suite/support/mod.rs"]
mod support;

mod check;
mod cpu;
mod files;
mod latency;
mod load;
mod measure;
mod memory;
mod opa;
mod render;
mod reviews;
mod shapes;
mod stalled;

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
        "healing" => memory::with_stuck_pods(&mut goals),
        "check" => check::scaling(&mut goals),
        "render" => render::overhead(&mut goals),
        "reviews" => {
            reviews::one_at_a_time(&mut goals);
            reviews::all_at_once(&mut goals);
        }
        "stalled" => stalled::clients(&mut goals),
        "facts" => memory::with_oversized_facts(&mut goals),
        "files" => files::growth(&mut goals),
        "kubectl" => files::against_kubectl(&mut goals),
        "huge" => {
            files::large_index(&mut goals);
            files::huge(&mut goals);
        }
        _ => {
            eprintln!(
                "Run scripts/bench with one of: cpu, growth, latency, memory, cluster, healing, check, render, reviews, stalled, facts, files, kubectl, huge, micro"
            );
            return ExitCode::from(2);
        }
    }
    ExitCode::from(u8::from(goals.has_miss))
}
