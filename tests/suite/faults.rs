//! Peers, pipes and limits that misbehave. Order is asserted, never speed.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use crate::support::objects::*;
use crate::support::stalling::*;
use crate::support::*;

const FROM: [&str; 2] = ["--from", "examples/cluster-resources"];

#[test]
#[ignore = "waits out the server's ten-second limits; scripts/test runs it"]
fn stalled_peers_time_out_and_an_idle_one_outlives_them() {
    let (server, body) = (Server::example(&[]), review(&pod("p", &["a:1"])).to_string());
    let exchange = |stream: &mut (dyn ReadWrite + '_)| {
        stream.write_all((head(body.len()) + &body).as_bytes()).unwrap();
        let mut answer = [0; 4096];
        let length = stream.read(&mut answer).unwrap();
        assert_has(String::from_utf8_lossy(&answer[..length]), &["200 OK", "JSONPatch"]);
    };
    let mut idle = server.tls();
    exchange(&mut idle);
    let mut stalled = Vec::new();
    for _ in 0..10 {
        let mut mid_handshake = server.tcp();
        mid_handshake.write_all(&[0x16, 3, 1, 2, 0, 1]).unwrap();
        stalled.extend([server.tcp(), mid_handshake]);
        for (is_reused, sent) in [(false, ""), (false, "POST /mu"), (true, "POST /mu"), (false, &(head(100) + "{"))] {
            let mut stream = server.tls();
            if is_reused {
                exchange(&mut stream);
            }
            stream.write_all(sent.as_bytes()).unwrap();
            stalled.push(stream.sock);
        }
    }
    assert_eq!(server.image("a:1"), mirrored("library/a:1"));
    assert!(stalled[stalled.len() - 6..].iter().all(is_open), "the honest request waited for a timeout");
    eventually("every stalled connection is closed", || !stalled.iter().any(is_open));
    exchange(&mut idle);
}

trait ReadWrite: Read + Write {}
impl<T: Read + Write> ReadWrite for T {}

#[test]
fn half_sent_large_bodies_give_way_to_an_honest_one() {
    let server = Server::example(&[]);
    let stalled: Vec<_> = (0..64).map(|_| server.tls()).collect();
    let stalled =
        stalled.into_iter().map(|mut stream| stream.write_all((head(3 << 20) + "{").as_bytes()).map(|()| stream.sock));
    let stalled: Vec<_> = stalled.map(Result::unwrap).collect();
    let large = annotated(pod("p", &["a:1"]), "big", &"x".repeat(3 << 20));
    assert!(server.ask("/mutate", &review(&large))["patch"].is_string());
    assert!(stalled.iter().filter(|socket| is_open(socket)).count() > 10, "it queued behind them");
}

#[test]
fn running_out_of_file_descriptors_does_not_end_the_accept_loop() {
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -n 48 && exec \"$@\"", "sh", BINARY]);
    let server = Server::spawn(limited, "mirror: m.example/m", &FROM, None).ready();
    let crowd: Vec<_> = (0..100).map(|_| server.tcp()).collect();
    server.await_log("cannot accept a connection");
    drop(crowd);
    assert_eq!(server.image("a:1"), "m.example/m/library/a:1");
}

#[test]
fn a_blocked_or_closed_log_pipe_costs_only_log_lines() {
    for is_closed in [false, true] {
        let mut server = Server::spawn(command(), "mirror: m.example/m", &FROM, Some(Stdio::piped())).ready();
        let _unread = server.process.0.stderr.take().filter(|_| !is_closed);
        let wordy = review(&pod("p", &["quay.io/a/long-enough-name:1"; 40]));
        for _ in 0..700 {
            assert!(server.ask("/mutate", &wordy)["patch"].is_string());
        }
        assert!(server.metric("dropped_log_lines_total", &[]) > 0.0);
        server.terminate();
        assert!(server.process.0.wait().unwrap().success());
    }
}

#[test]
fn under_reloads_no_request_fails_or_sees_half_of_a_change() {
    let config =
        |name: &str| json!({"mirror": format!("{name}.example/m"), "images": {"pullSecret": name}}).to_string();
    let server = Server::spawn(command(), &config("a"), &FROM, None).ready();
    let ask = || {
        let spec = server.create(&pod("p", &["x"; 30]))["spec"].take();
        let expected = format!("{}.example/m/library/x", text(&spec["imagePullSecrets"][0]["name"]));
        assert!(list(&spec["containers"]).iter().all(|container| container["image"] == expected), "{spec}");
    };
    while_repeating(ask, || {
        for name in ["b", "c", "d", "e"] {
            server.folder.write("config.yaml", config(name));
            eventually("the reload", || server.image("x").starts_with(name));
        }
    });
}

/// Opens stalled connections until the server has closed twenty. An honest peer notices nothing.
fn assert_room_is_made(port: &str, open: impl Fn(&Server) -> TcpStream) {
    const MOST: usize = 900;
    let (server, body) = (Server::example(&[]), review(&pod("p", &["a:1"])).to_string());
    let mut kept_alive = server.tls();
    let mut exchange = || {
        kept_alive.write_all((head(body.len()) + &body).as_bytes()).unwrap();
        let mut answer = [0; 4096];
        let length = kept_alive.read(&mut answer).unwrap();
        assert_has(String::from_utf8_lossy(&answer[..length]), &["JSONPatch"]);
    };
    let mut crowd = Vec::new();
    while server.metric("evicted_connections_total", &[port]) < 20.0 {
        assert!(crowd.len() < MOST, "no room was made among {MOST} on the {port} port");
        // An API server's connection is in use all the time.
        exchange();
        crowd.extend((0..10).map(|_| open(&server)));
    }
    let large_pod = annotated(pod("p", &["a:1"]), "a", &"x".repeat(60_000));
    assert_eq!(server.first_image(&large_pod), mirrored("library/a:1"));
    eventually("the oldest is closed", || !is_open(&crowd[0]));
    exchange();
}

#[test]
fn silent_connections_make_room() {
    assert_room_is_made("admin", |server| plain(server.admin_port, b""));
}

#[test]
fn unfinished_heads_make_room() {
    let start = format!("GET /healthz HTTP/1.1\r\na: {}", "a".repeat(15_000));
    assert_room_is_made("admin", |server| plain(server.admin_port, start.as_bytes()));
}

#[test]
fn unfinished_handshakes_make_room() {
    assert_room_is_made("webhook", |server| plain(server.port, &unfinished_handshake()));
}

#[test]
fn unfinished_bodies_make_room() {
    let start = head(120_000) + &" ".repeat(119_999);
    assert_room_is_made("webhook", |server| over_tls(server, "http/1.1", start.as_bytes()).sock);
}

#[test]
fn unfinished_h2_streams_make_room() {
    assert_room_is_made("webhook", |server| unfinished_h2(server, 32, 48_000));
}

#[test]
fn an_h2_client_is_told_the_limits_on_streams_and_windows() {
    const MAX_STREAMS: [u8; 6] = [0, 3, 0, 0, 0, 32];
    const WINDOW: [u8; 6] = [0, 4, 0, 1, 0, 0];
    let server = Server::example(&[]);
    let greeting = h2_greeting();
    let (mut webhook, mut admin) = (over_tls(&server, "h2", &greeting), plain(server.admin_port, &greeting));
    for stream in [&mut webhook as &mut dyn Read, &mut admin] {
        let (_, settings) = read_h2_frame(stream).unwrap();
        assert!([MAX_STREAMS, WINDOW].iter().all(|wanted| settings.chunks(6).any(|own| own == wanted)), "{settings:?}");
    }
}

#[test]
fn slow_uploads_give_their_memory_to_an_honest_pod() {
    let server = Server::example(&[]);
    let start = head(1_000_000) + &" ".repeat(140_000);
    let mut uploads = Vec::from_iter((0..16).map(|_| over_tls(&server, "http/1.1", start.as_bytes())));
    let trickle = || {
        uploads.retain_mut(|upload| upload.write_all(&[b' '; 4000]).is_ok());
        std::thread::sleep(std::time::Duration::from_millis(100));
    };
    while_repeating(trickle, || {
        for bytes in [60_000, 900_000] {
            assert!(
                server.ask("/mutate", &review(&annotated(pod("p", &["a:1"]), "a", &"x".repeat(bytes))))["patch"]
                    .is_string()
            );
        }
    });
    let cut_off = server.metric("refused_requests_total", &["408"]);
    assert!((1.0..16.0).contains(&cut_off), "{cut_off}: none gave way, or the Pod waited for all their deadlines");
}
