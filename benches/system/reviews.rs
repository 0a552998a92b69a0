//! The CPU and memory of the most costly reviews: the largest of each kind that fits the budget, and the largest of all.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::load::{Target, slowest_pod};
use crate::measure::{Goals, capped, cpu_seconds, mebibytes};
use crate::support::costly::{self, Costly};
use crate::support::*;

const REPEATS: usize = 10;

fn server() -> Server {
    let files = Folder::new();
    let from = files.write("facts.yaml", stream(&costly::facts()));
    Server::spawn(capped(), &costly::config().to_string(), &["--from", &from], None).ready()
}

fn body(costly: &Costly, size: usize) -> Vec<u8> {
    (costly.review)(size).to_string().into_bytes()
}

/// Within a fiftieth.
fn largest_within_budget(costly: &Costly, target: &Target) -> usize {
    let (mut within, mut over) = (0, costly.largest());
    while over - within > 1.max(within / 50) {
        let size = (within * over).isqrt().max(within + 1);
        let is_over = target.ask(&body(costly, size))["warnings"].to_string().contains("too large or too complex");
        *(if is_over { &mut over } else { &mut within }) = size;
    }
    within
}

pub fn one_at_a_time(goals: &mut Goals) {
    let (mut most_milliseconds, mut most_mebibytes) = (0.0_f64, 0.0_f64);
    for costly in costly::ALL {
        let server = server();
        let target = Target::for_server(&server);
        let within = largest_within_budget(costly, &target);
        let [inside, just_over, largest] = [within, within + within / 25 + 1, costly.largest()].map(|size| {
            let (body, before) = (body(costly, size.min(costly.largest())), cpu_seconds(target.pid));
            (0..REPEATS).for_each(|_| assert_eq!(target.ask(&body)["allowed"], true));
            (cpu_seconds(target.pid) - before) * 1000.0 / REPEATS as f64
        });
        let peak = mebibytes(target.pid, "VmHWM");
        println!(
            "{}: {within} fit, in {inside:.0} ms; {just_over:.0} ms just over; {largest:.0} ms at 3 MB; {peak:.0} MiB",
            costly.name
        );
        most_milliseconds = most_milliseconds.max(inside).max(just_over).max(largest);
        most_mebibytes = most_mebibytes.max(peak);
    }
    goals.at_most("the most CPU for one review, ms", most_milliseconds, 100.0);
    goals.at_most("the highest peak, MiB", most_mebibytes, 64.0);
}

/// Sixteen clients send them all to one replica, round and round.
pub fn all_at_once(goals: &mut Goals) {
    let (server, is_done) = (server(), AtomicBool::new(false));
    let target = Target::for_server(&server);
    let sizes = costly::ALL
        .iter()
        .flat_map(|costly| [largest_within_budget(costly, &target), costly.largest()].map(|size| (costly, size)));
    let bodies: Vec<Vec<u8>> = sizes.map(|(costly, size)| body(costly, size)).collect();
    let slowest = std::thread::scope(|scope| {
        for client in 0..16 {
            let turns = bodies.iter().cycle().skip(client * 4).take_while(|_| !is_done.load(Ordering::Relaxed));
            scope.spawn(|| turns.for_each(|body| target.send_and_wait(body)));
        }
        slowest_pod(&server, 20, &is_done)
    });
    goals.at_most("beside all of them, the slowest Pod or /healthz, seconds", slowest, 0.25);
    goals.at_most("with all of them at once, peak MiB", mebibytes(target.pid, "VmHWM"), 96.0);
}
