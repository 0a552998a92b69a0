//! Small servers on loopback that stand between mirrorgate and an API server, or in the place of a registry.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::{Cluster, Value, json};

/// Serves each connection on a thread of its own until it is dropped, and keeps a line about each request.
pub struct Between {
    pub port: u16,
    seen: Arc<Mutex<Vec<String>>>,
    is_stopping: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

pub struct Request {
    pub method: String,
    pub target: String,
    /// The names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: Option<Value>,
}

pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    pub body: Value,
}

impl Between {
    /// A plain HTTP server. It sees `METHOD target`.
    pub fn http(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Between {
        Between::start(move |mut client, see| {
            let request = Request::read(&client)?;
            see(format!("{} {}", request.method, request.target));
            let Response { status, retry_after, body } = answer(&request);
            let retry_after = retry_after.map(|value| format!("retry-after: {value}\r\n")).unwrap_or_default();
            let body = if request.method == "HEAD" { String::new() } else { body.to_string() };
            let head = format!("HTTP/1.1 {status} Mock\r\nconnection: close\r\ncontent-length: {}", body.len());
            client.write_all(format!("{head}\r\n{retry_after}\r\n{body}").as_bytes())
        })
    }

    /// An HTTP proxy that leads to `port` on loopback, whatever is asked for. It sees `host:port authorization`.
    pub fn http_proxy(port: u16) -> Between {
        Between::start(move |mut client, see| {
            let request = Request::read(&client)?;
            see(format!("{} {}", request.target, request.headers.get("proxy-authorization").map_or("-", |text| text)));
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            tunnel(&client, port)
        })
    }

    /// The same in SOCKS 5, with no login. It sees the host.
    pub fn socks_proxy(port: u16) -> Between {
        const IPV4: u8 = 1;
        Between::start(move |client, see| {
            let take = |count: u8| {
                let mut bytes = vec![0; count.into()];
                (&client).read_exact(&mut bytes).map(|()| bytes)
            };
            let methods = take(2)?[1];
            take(methods)?;
            (&client).write_all(&[5, 0])?;
            see(match take(4)?[3] {
                IPV4 => take(4)?.iter().map(u8::to_string).collect::<Vec<_>>().join("."),
                _ => String::from_utf8(take(take(1)?[0])?).unwrap(),
            });
            let _port = take(2)?;
            (&client).write_all(&[5, 0, 0, IPV4, 0, 0, 0, 0, 0, 0])?;
            tunnel(&client, port)
        })
    }

    /// What it has seen since the last call.
    pub fn take_seen(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }

    fn start(serve: impl Fn(TcpStream, &dyn Fn(String)) -> io::Result<()> + Send + Sync + 'static) -> Between {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let mut between = Between { port, seen: Arc::default(), is_stopping: Arc::default(), thread: None };
        let (seen, is_stopping) = (between.seen.clone(), between.is_stopping.clone());
        between.thread = Some(thread::spawn(move || {
            let (serve, see) = (&serve, &|line| seen.lock().unwrap().push(line));
            thread::scope(|scope| {
                for client in listener.incoming().flatten().take_while(|_| !is_stopping.load(Ordering::Relaxed)) {
                    scope.spawn(move || serve(client, see));
                }
            });
        }));
        between
    }
}

impl Drop for Between {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        let _ = TcpStream::connect(("127.0.0.1", self.port));
        let has_panicked = self.thread.take().unwrap().join().is_err();
        assert!(!has_panicked || thread::panicking(), "the server in between panicked");
    }
}

impl Request {
    fn read(client: &TcpStream) -> io::Result<Request> {
        let mut reader = BufReader::new(client);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let [method, target, _] = head.first().map_or(Vec::new(), |line| line.split(' ').collect())[..] else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        let fields = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        Ok(Request { method: method.into(), target: target.into(), headers, body: serde_json::from_slice(&body).ok() })
    }

    /// What the real API server answers, if an administrator asks. Not for watches or patches.
    pub fn pass_to(&self, cluster: &Cluster) -> Response {
        let reply = cluster.request(&self.method, &self.target, self.body.as_ref());
        // The 404 for an unknown path is plain text, which `Cluster` does not keep.
        Response {
            status: reply.status,
            retry_after: None,
            body: if reply.body.is_object() { reply.body } else { "no JSON".into() },
        }
    }
}

impl Response {
    /// With a body in the API server's form.
    pub fn with_status(status: u16) -> Response {
        let body = json!({"kind": "Status", "code": status, "message": format!("the mock says {status}")});
        Response { status, retry_after: None, body }
    }

    pub fn too_many_requests(retry_after: &str) -> Response {
        Response { retry_after: Some(retry_after.into()), ..Response::with_status(429) }
    }
}

fn tunnel(client: &TcpStream, port: u16) -> io::Result<()> {
    let server = TcpStream::connect(("127.0.0.1", port))?;
    let copy = |mut from: &TcpStream, mut to: &TcpStream| {
        let _ = io::copy(&mut from, &mut to);
        to.shutdown(Shutdown::Both)
    };
    thread::scope(|scope| {
        scope.spawn(|| copy(client, &server));
        copy(&server, client)
    })
}
