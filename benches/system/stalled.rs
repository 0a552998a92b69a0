//! Memory, and the time that an honest Pod takes, beside clients that never finish.

use std::collections::VecDeque;
use std::io::Write;
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::load::{Target, slowest_pod};
use crate::measure::{Goals, capped, mebibytes};
use crate::support::objects::pod;
use crate::support::stalling::{head, over_tls, plain, unfinished_h2, unfinished_handshake};
use crate::support::*;

const SECONDS: u64 = 8;

/// Its name, how many it keeps open, and how it opens one.
type Crowd<'c> = (&'static str, usize, &'c (dyn Fn(&Server) -> TcpStream + Sync));

pub fn clients(goals: &mut Goals) {
    let request = |body: &[u8]| [head(body.len()).as_bytes(), body].concat();
    let with_large_answer = request(review(&pod("p", &["quay.io/a/b:1"; 3000])).to_string().as_bytes());
    let padded = request(format!("{}{}", review(&pod("p", &["a"])), " ".repeat(120_000)).as_bytes());
    let long_head = format!("GET /healthz HTTP/1.1\r\na: {}", "a".repeat(30_000));
    let h1 = |server: &Server, bytes: &[u8]| over_tls(server, "http/1.1", bytes).sock;
    let unfinished = |server: &Server, length: usize| h1(server, (head(length) + &" ".repeat(length - 1)).as_bytes());
    let crowds: [Crowd<'_>; 13] = [
        ("silent connections", 5700, &|server| plain(server.port, b"")),
        ("unfinished handshakes", 3000, &|server| plain(server.port, &unfinished_handshake())),
        ("unfinished heads", 3000, &|server| h1(server, long_head.as_bytes())),
        ("unfinished heads on the admin port", 3350, &|server| plain(server.admin_port, long_head.as_bytes())),
        ("unfinished bodies of 120 kB", 2000, &|server| unfinished(server, 120_000)),
        ("unfinished bodies of 500 kB", 1000, &|server| unfinished(server, 500_000)),
        ("h2 connections of 128 unfinished bodies", 15, &|server| unfinished_h2(server, 128, 16_000)),
        ("unfinished bodies of 1 MB", 500, &|server| unfinished(server, 1_000_000)),
        ("unfinished bodies of 8 MB", 100, &|server| unfinished(server, 8_000_000)),
        ("h2 connections of 32 unfinished bodies", 200, &|server| unfinished_h2(server, 32, 60_000)),
        ("h2 connections of bare heads", 2000, &|server| unfinished_h2(server, 32, 0)),
        ("connections that are idle after a large request", 2000, &|server| h1(server, &padded)),
        ("large answers that are never read", 200, &|server| h1(server, &with_large_answer.repeat(8))),
    ];
    for crowd in &crowds {
        beside(goals, &format!("{} {}", crowd.1, crowd.0), |server, is_done| keep_open(server, crowd, is_done));
    }
    beside(goals, "16 slow uploads", slow_uploads);
    beside(goals, "a quarter of each, at once", |server, is_done| {
        std::thread::scope(|scope| {
            for (name, count, open) in crowds {
                scope.spawn(move || keep_open(server, &(name, count / 4, open), is_done));
            }
            slow_uploads(server, is_done);
        });
    });
}

fn beside(goals: &mut Goals, name: &str, disturb: impl Fn(&Server, &AtomicBool) + Sync) {
    let server = Server::spawn(capped(), &format!("mirror: {ROOT}"), &["--from", "examples/cluster-resources"], None);
    let (server, is_done) = (server.ready(), AtomicBool::new(false));
    let slowest = std::thread::scope(|scope| {
        scope.spawn(|| disturb(&server, &is_done));
        slowest_pod(&server, SECONDS, &is_done)
    });
    goals.at_most(&format!("{name}: peak MiB"), mebibytes(Target::for_server(&server).pid, "VmHWM"), 96.0);
    goals.at_most(&format!("{name}: the slowest Pod or /healthz, seconds"), slowest, 1.0);
}

/// Opens them as fast as it can, and then replaces the oldest, up to three times over.
fn keep_open(server: &Server, (_, count, open): &Crowd<'_>, is_done: &AtomicBool) {
    let mut sockets = VecDeque::new();
    for _ in (0..3 * count).take_while(|_| !is_done.load(Ordering::Relaxed)) {
        sockets.push_back(open(server));
        sockets.drain(..sockets.len().saturating_sub(*count));
    }
    eventually("the end of the run", || is_done.load(Ordering::Relaxed));
}

/// Each takes a share of the memory for bodies, trickles on, and comes back when it is cut off.
fn slow_uploads(server: &Server, is_done: &AtomicBool) {
    let open = || over_tls(server, "http/1.1", (head(520 * 1024) + &" ".repeat(140_000)).as_bytes());
    let (mut uploads, start) = (Vec::from_iter((0..16).map(|_| open())), Instant::now());
    while !is_done.load(Ordering::Relaxed) && start.elapsed().as_secs() < 4 * SECONDS {
        for upload in &mut uploads {
            if upload.write_all(&[b' '; 4000]).and_then(|()| upload.flush()).is_err() {
                *upload = open();
            }
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}
