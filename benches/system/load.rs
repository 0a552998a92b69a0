//! A small HTTP/1.1 client over TLS, which leaves most of the machine to the server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustls::{ClientConnection, StreamOwned};

use crate::measure::cpu_seconds;
use crate::support::objects::{annotated, pod, within};
use crate::support::{Pki, Server, Value, review};

const IN_FLIGHT: usize = 8;

pub struct Target {
    pub pid: u32,
    pub port: u16,
    pub path: &'static str,
    pub pki: Pki,
}

pub struct Connection(BufReader<StreamOwned<ClientConnection, TcpStream>>);

/// The peers would rewrite an image on localhost and mirrorgate would not, so that one gets another host.
pub fn body(size: &str) -> Vec<u8> {
    let captured = std::fs::read_to_string(format!("benches/data/pod-{size}.json")).unwrap();
    captured.replace("localhost:5000/", "r.example:5000/").into_bytes()
}

/// The longest that an honest Pod of 60 or 400 kB, or `/healthz`, took in this many seconds. Each has a new connection.
/// A failure counts as endless.
pub fn slowest_pod(server: &Server, seconds: u64, is_done: &AtomicBool) -> f64 {
    let honest = |bytes| review(&annotated(within("honest", pod("p", &["a:1"])), "a", &"x".repeat(bytes))).to_string();
    let (bodies, target, start, mut slowest) =
        ([60_000, 400_000].map(honest), Target::for_server(server), Instant::now(), 0.0_f64);
    let mut time = |ask: &dyn Fn()| {
        let before = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(ask));
        slowest = slowest.max(result.map_or(f64::INFINITY, |()| before.elapsed().as_secs_f64()));
    };
    while start.elapsed().as_secs() < seconds {
        bodies.iter().for_each(|body| time(&|| assert!(target.ask(body.as_bytes())["patch"].is_string())));
        time(&|| {
            let mut probe = TcpStream::connect(("127.0.0.1", server.admin_port)).unwrap();
            probe.write_all(b"GET /healthz HTTP/1.0\r\n\r\n").unwrap();
            assert!(std::io::read_to_string(probe).unwrap().contains("200 OK"));
        });
        std::thread::sleep(Duration::from_millis(20));
    }
    is_done.store(true, Ordering::Relaxed);
    slowest
}

impl Target {
    pub fn for_server(server: &Server) -> Target {
        Target { pid: server.process.0.id(), port: server.port, path: "/mutate", pki: server.pki.clone() }
    }

    pub fn connect(&self) -> Connection {
        let socket = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        socket.set_nodelay(true).unwrap();
        let tls = ClientConnection::new(self.pki.tls("http/1.1", None).into(), "localhost".try_into().unwrap());
        Connection(BufReader::new(StreamOwned::new(tls.unwrap(), socket)))
    }

    pub fn request(&self, body: &[u8]) -> Vec<u8> {
        let head = format!(
            "POST {} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n",
            self.path,
            body.len()
        );
        [head.as_bytes(), body].concat()
    }

    /// The review's `response`.
    pub fn ask(&self, body: &[u8]) -> Value {
        let mut connection = self.connect();
        connection.send(&self.request(body));
        serde_json::from_slice::<Value>(&connection.receive()).unwrap()["response"].take()
    }

    /// Takes any answer. Under overload, a large body may be refused.
    pub fn send_and_wait(&self, body: &[u8]) {
        let mut stream = self.connect().0;
        let _ = stream.get_mut().write_all(&self.request(body)).and_then(|()| stream.fill_buf().map(drop));
    }

    /// The server's CPU time for one request, in microseconds, with eight kept-alive connections busy.
    pub fn cost(&self, body: &[u8], count: usize) -> f64 {
        let (request, mut connections) = (self.request(body), [(); IN_FLIGHT].map(|()| self.connect()));
        connections.iter_mut().for_each(|connection| connection.send(&request));
        let before = cpu_seconds(self.pid);
        for turn in 0..count {
            let connection = &mut connections[turn % IN_FLIGHT];
            connection.receive();
            connection.send(&request);
        }
        connections.iter_mut().for_each(|connection| drop(connection.receive()));
        (cpu_seconds(self.pid) - before) * 1e6 / count as f64
    }
}

impl Connection {
    pub fn send(&mut self, request: &[u8]) {
        self.0.get_mut().write_all(request).unwrap();
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.0.read_line(&mut line).unwrap() > 0, "the server hung up");
        line.trim_end().to_ascii_lowercase()
    }

    pub fn receive(&mut self) -> Vec<u8> {
        assert_eq!(self.line(), "http/1.1 200 ok");
        let headers: Vec<String> = std::iter::from_fn(|| Some(self.line()).filter(|line| !line.is_empty())).collect();
        let mut body = Vec::new();
        if let Some(length) = headers.iter().find_map(|header| header.strip_prefix("content-length: ")) {
            self.0.by_ref().take(length.parse().unwrap()).read_to_end(&mut body).unwrap();
            return body;
        }
        loop {
            let length = u64::from_str_radix(&self.line(), 16).unwrap();
            self.0.by_ref().take(length).read_to_end(&mut body).unwrap();
            self.line();
            if length == 0 {
                return body;
            }
        }
    }
}
