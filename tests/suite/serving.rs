//! HTTP, TLS, reloads and shutdown.

use std::io::{Read, Write};
use std::os::unix::fs::symlink;

use crate::support::objects::*;
use crate::support::*;

#[test]
fn both_http_versions_are_served() {
    let (server, body) = (Server::example(&[]), review(&annotated(pod("p", &["a:1"]), "big", &"x".repeat(900_000))));
    for (protocol, version) in [("http/1.1", reqwest::Version::HTTP_11), ("h2", reqwest::Version::HTTP_2)] {
        let client = server.pki.client(protocol, None);
        let response = client.post(server.url("/mutate?timeout=10s")).body(body.to_string()).send().unwrap();
        assert_eq!(response.version(), version);
        assert_has(response.text().unwrap(), &["JSONPatch"]);
    }
}

#[test]
fn a_body_that_is_no_review_gets_400_with_the_cause() {
    let server = Server::example(&[]);
    for (body, cause) in [
        ("", "not JSON"),
        ("{\"kind\": \n!", "line 2"),
        ("[]", "not an AdmissionReview"),
        (&pod("p", &[]).to_string(), "not an AdmissionReview"),
        (r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}"#, "request.uid"),
    ] {
        let (status, said) = server.post("/mutate", body);
        assert_eq!(status, 400, "{body}");
        assert_has(said, &[cause]);
    }
    assert_eq!(server.metric("refused_requests_total", &["400"]), 5.0);
}

#[test]
fn a_body_over_the_limit_gets_413() {
    let padded = |size: usize| {
        let mut body = review(&pod("p", &["a"])).to_string().into_bytes();
        body.resize(size, b' ');
        body
    };
    for (server, limit) in [(Server::example(&[]), 8 << 20), (Server::example(&["--max-body-bytes", "1000"]), 1000)] {
        assert_eq!([limit, limit + 1].map(|size| server.post("/validate", padded(size)).0), [200, 413]);
        let chunked = |size| reqwest::blocking::Body::new(std::io::Cursor::new(padded(size)));
        let status = |size| server.client.post(server.url("/mutate")).body(chunked(size)).send().unwrap().status();
        assert_eq!([limit, limit + 1].map(status), [200, 413]);
    }
}

#[test]
fn a_strange_object_gets_a_normal_answer() {
    let server = Server::example(&[]);
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    for sent in [pod("p", &[]), subscription("s", ""), acm("a", "")] {
        for object in
            ["null", "7", "[]", "{}", r#"{"spec": 1}"#, r#"{"spec": {"containers": [null, {"image": 1e999}]}}"#, &deep]
        {
            let body =
                with(review(&sent), json!({"request": {"object": "HERE"}})).to_string().replace("\"HERE\"", object);
            let (status, answer) = server.post("/mutate", body);
            assert_eq!(status, 200, "{answer}");
            assert_has(answer, &[r#""uid":"test","allowed":true"#]);
        }
    }
    let deployment = object("apps/v1", "Deployment", "default", "d", json!({"template": pod("p", &["a:1"])}));
    assert_eq!(server.create(&deployment), deployment);
}

#[test]
fn users_text_stays_on_one_line_and_warnings_fit() {
    let server = Server::example(&["--mode", "audit"]);
    let mut images = vec!["a\nFORGED line\u{1b}[2J"];
    images.extend(["quay.io/a/b:1"; 200]);
    let mut sent = review(&pod("name\nFORGED", &images));
    sent["request"]["userInfo"]["username"] = "user\nFORGED".into();
    let warnings = server.ask("/mutate", &sent)["warnings"].clone();
    assert!(list(&warnings).iter().map(|warning| text(warning).len()).sum::<usize>() < 4096);
    assert_has(&warnings, &["more;"]);
    assert!(!server.warnings(&pod("p", &images[..1])).contains(['\n', '\u{1b}']));
    server.await_log("not an image reference");
    assert!(server.log().lines().all(|line| line.starts_with("20") && !line.contains('\u{1b}')), "{}", server.log());
}

#[test]
fn a_dry_run_gets_the_same_answer_and_its_own_count() {
    let (server, sent) = (Server::example(&[]), review(&pod("p", &["a:1"])));
    assert_eq!(
        server.ask("/mutate", &sent),
        server.ask("/mutate", &with(sent.clone(), json!({"request": {"dryRun": true}})))
    );
    for dry_run in ["dry_run=\"true\"", "dry_run=\"false\""] {
        assert_eq!(server.metric("requests_total", &["patched", dry_run]), 1.0);
    }
    assert_eq!(server.metric("references_total", &["rewritten"]), 1.0);
}

#[test]
fn the_configuration_reloads_and_a_bad_one_keeps_the_last_good() {
    let server = Server::example(&[]);
    server.folder.write("config.yaml", "mirror: second.example/m\n");
    eventually("the new root", || server.image("a:1") == "second.example/m/library/a:1");
    for (count, (bad, cause)) in
        [("mode: audit\nmirror: <host>\n", "config.yaml:2"), ("", "empty")].into_iter().enumerate()
    {
        server.folder.write("config.yaml", bad);
        server.await_log(cause);
        assert_eq!(server.metric("reloads_total", &["refused"]), count as f64 + 1.0);
        assert_eq!(server.metric("reload_failed", &["config"]), 1.0);
        assert_eq!(server.image("a:1"), "second.example/m/library/a:1");
    }
    server.folder.write("config.yaml", "mirror: third.example/m\n");
    eventually("the alarm ends", || server.metric("reload_failed", &["config"]) == 0.0);
}

#[test]
fn the_key_pair_reloads_through_the_kubelets_symlink_swap() {
    let (mount, first, second) = (Folder::new(), Pki::new(), Pki::new());
    let publish = |version: &str, certificate: &str, key: &str| {
        mount.write(&format!("{version}/tls.crt"), certificate);
        mount.write(&format!("{version}/tls.key"), key);
        symlink(version, mount.path("..data_tmp")).unwrap();
        std::fs::rename(mount.path("..data_tmp"), mount.path("..data")).unwrap();
    };
    publish("..1", &first.certificate, &first.key);
    ["tls.crt", "tls.key"].iter().for_each(|name| symlink(format!("..data/{name}"), mount.path(name)).unwrap());
    let server = Server::example(&["--tls-cert", &mount.path("tls.crt"), "--tls-key", &mount.path("tls.key")]);
    let is_served = |pki: &Pki| pki.client("http/1.1", None).post(server.url("/mutate")).send().is_ok();
    assert!(is_served(&first) && !is_served(&second));
    publish("..2", &second.certificate, &second.key);
    eventually("the second pair", || is_served(&second));
    publish("..3", &first.certificate, &second.key);
    server.await_log("does not go with the certificate");
    assert!(is_served(&second) && server.metric("reload_failed", &["tls"]) == 1.0);
}

#[test]
fn a_client_ca_admits_only_its_own_clients() {
    let (folder, trusted) = (Folder::new(), Pki::new());
    let server = Server::example(&["--client-ca", &folder.write("ca.crt", &trusted.ca)]);
    let is_admitted = |own: Option<&Pki>| server.pki.client("http/1.1", own).post(server.url("/mutate")).send().is_ok();
    let next = Pki::new();
    assert_eq!([Some(&trusted), Some(&next), None].map(is_admitted), [true, false, false]);
    folder.write("ca.crt", &next.ca);
    eventually("the new CA", || is_admitted(Some(&next)));
}

#[test]
fn the_webhooks_port_takes_only_posts_to_its_two_paths() {
    let (server, body) = (Server::example(&[]), review(&pod("p", &["a:1"])).to_string());
    let paths = ["/mutate", "/validate?timeout=5s", "/", "/mutate/", "/metrics"];
    assert_eq!(paths.map(|path| server.post(path, body.clone()).0), [200, 200, 404, 404, 404]);
    let refused = server.client.get(server.url("/mutate")).send().unwrap();
    assert_eq!((refused.status().as_u16(), refused.headers()["allow"].to_str().unwrap()), (405, "POST"));
}

#[test]
fn a_burst_of_reviews_on_many_connections_evicts_none() {
    use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).unwrap();
    for (size, count) in [("typical", 1000), ("large", 500)] {
        let server = Server::example(&[]);
        let body = std::fs::read_to_string(format!("benches/data/pod-{size}.json")).unwrap();
        let request = format!("POST /mutate HTTP/1.1\r\nhost: a\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        let is_answered = |stream: &mut dyn Read| {
            let mut answer = [0; 16 * 1024];
            stream.read(&mut answer).is_ok_and(|length| answer[..length].starts_with(b"HTTP/1.1 200"))
        };
        let used_connection = |_| {
            let mut stream = server.tls();
            stream.sock.set_nodelay(true).unwrap();
            stream.write_all(request.as_bytes()).unwrap();
            assert!(is_answered(&mut stream));
            stream
        };
        let mut streams = Vec::from_iter((0..count).map(used_connection));
        // So that it finds all the requests waiting at once.
        let signal = |signal| kill_process(Pid::from_child(&server.process.0), signal).unwrap();
        signal(Signal::STOP);
        let sent = streams.iter_mut().try_for_each(|stream| stream.write_all(request.as_bytes()));
        signal(Signal::CONT);
        sent.unwrap();
        assert_eq!(streams.iter_mut().map(|stream| is_answered(stream)).filter(|it| *it).count(), count, "{size}");
        assert_eq!(server.metric("evicted_connections_total", &[]), 0.0, "{size}");
    }
}

#[test]
fn tls_1_2_is_accepted_unless_the_minimum_is_1_3() {
    let accepted = |server: Server| {
        [&rustls::version::TLS12, &rustls::version::TLS13].map(|version| {
            let client = reqwest::blocking::Client::builder().no_proxy();
            let client = client.tls_backend_preconfigured(server.pki.tls_of_versions(&[version], "http/1.1", None));
            client.build().unwrap().post(server.url("/mutate")).send().is_ok()
        })
    };
    assert_eq!(accepted(Server::example(&[])), [true, true]);
    assert_eq!(accepted(Server::example(&["--tls-min-version", "1.3"])), [false, true]);
}

#[test]
fn sigterm_finishes_the_request_in_flight() {
    let mut server = Server::example(&[]);
    let (mut stream, body) = (server.tls(), review(&pod("p", &["a:1"])).to_string());
    let head =
        format!("POST /mutate HTTP/1.1\r\nhost: a\r\nexpect: 100-continue\r\ncontent-length: {}\r\n\r\n", body.len());
    stream.write_all(head.as_bytes()).unwrap();
    stream.read_exact(&mut [0; 25]).unwrap();
    server.terminate();
    eventually("not ready", || server.admin("/readyz").0 == 503);
    stream.write_all(body.as_bytes()).unwrap();
    let mut answer = String::new();
    let _ = stream.read_to_string(&mut answer);
    assert_has(answer, &["200 OK", "connection: close", "JSONPatch"]);
    assert!(server.process.0.wait().unwrap().success());
    assert_has(server.log(), &["is_drained=true"]);
}
