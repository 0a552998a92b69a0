//! Certificates, when this machine's clock or the API server's is wrong.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use k8s_openapi::jiff::fmt::rfc2822::DateTimePrinter;
use k8s_openapi::jiff::{SignedDuration, Timestamp};

use crate::support::*;

fn serving(pki: &Pki, files: &Folder, source: &[&str]) -> Server {
    let (certificate, key) = (files.write("tls.crt", &pki.certificate), files.write("tls.key", &pki.key));
    Server::spawn(command(), "version: 1", &[&["--tls-cert", &certificate, "--tls-key", &key], source].concat(), None)
}

/// An API server that serves no kind at all, and whose clock is this many days ahead. Returns a kubeconfig.
fn api_server_ahead(days: i64, folder: &Folder) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let cluster = json!({"name": "a", "cluster": {"server": format!("http://{}", listener.local_addr().unwrap())}});
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let is_discovery = head.first().is_some_and(|line| line.starts_with("GET /api "));
            let (status, body) = if is_discovery { ("200 OK", r#"{"versions": []}"#) } else { ("404 Not Found", "") };
            let now = Timestamp::now() + SignedDuration::from_hours(24 * days);
            let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&now).unwrap();
            let _ = write!(stream, "HTTP/1.1 {status}\r\ndate: {date}\r\nconnection: close\r\n\r\n{body}");
        }
    });
    let context = json!({"name": "a", "context": {"cluster": "a"}});
    folder
        .write("kubeconfig", json!({"current-context": "a", "clusters": [cluster], "contexts": [context]}).to_string())
}

#[track_caller]
fn assert_unready(server: &Server, cause: &str) {
    eventually(cause, || matches!(server.admin("/readyz"), (503, said) if said.contains(cause)));
    server.await_log(&format!("ERROR not ready: the certificate {cause}"));
    assert_eq!(server.admin("/healthz").0, 200);
}

#[test]
fn a_certificate_outside_its_dates_keeps_a_replica_unready_until_a_good_one_comes() {
    for (days, cause) in [(-1, "has expired"), (400, "is not valid yet")] {
        let (files, good) = (Folder::new(), Pki::new());
        let server = serving(&Pki::ending_in(days), &files, &["--from", "examples/cluster-resources"]);
        assert_unready(&server, cause);
        files.write("tls.crt", &good.certificate);
        files.write("tls.key", &good.key);
        let server = server.ready();

        let bad = Pki::ending_in(days);
        files.write("tls.crt", &bad.certificate);
        files.write("tls.key", &bad.key);
        server.await_log(&format!("tls.key: the certificate {cause}"));
        assert!(good.client("http/1.1", None).post(server.url("/mutate")).send().is_ok(), "it replaced a good one");
    }
}

#[test]
fn the_dates_are_judged_by_the_api_servers_clock() {
    let started = |pki: &Pki, days: i64| {
        let files = Folder::new();
        let server = serving(pki, &files, &["--kubeconfig", &api_server_ahead(days, &files)]);
        server.await_log("the clocks differ");
        (server, files)
    };
    assert_unready(&started(&Pki::new(), -100).0, "is not valid yet");
    assert_unready(&started(&Pki::new(), 400).0, "has expired");
    // Here it is this machine that is wrong, which does no harm.
    let (server, _files) = started(&Pki::ending_in(400), 100);
    server.ready();
}
