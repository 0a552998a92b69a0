//! Servers on loopback, for `--fetch` and for showing that nothing else contacts them.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

/// Serves the files of a folder, until it is dropped.
pub struct WebServer {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
    _runtime: tokio::runtime::Runtime,
}

impl WebServer {
    /// `login` is `user:password`, or empty.
    pub fn start(folder: String, login: &str) -> WebServer {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind(("127.0.0.1", free_port()))).unwrap();
        let (url, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(Mutex::new(Vec::new())));
        let (log, wanted) =
            (requests.clone(), (!login.is_empty()).then(|| format!("Basic {}", STANDARD.encode(login))));
        let serve = async move |request: Request| {
            log.lock().unwrap().push(request.uri().path().to_owned());
            if wanted.is_some_and(|wanted| request.headers().get("authorization").is_none_or(|given| *given != wanted))
            {
                return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=test")]).into_response();
            }
            std::fs::read(format!("{folder}{}", request.uri().path()))
                .map_err(|_| StatusCode::NOT_FOUND)
                .into_response()
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(serve)).into_future());
        WebServer { url, requests, _runtime: runtime }
    }

    /// The paths that were asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

/// Serves the repositories in a folder over Git's own protocol. Returns the start of their URLs.
pub fn git_daemon(folder: &str) -> (Process, String) {
    // `git daemon` would leave the server running when it is stopped.
    let programs = execute(Command::new("git").arg("--exec-path"), b"").out;
    let (mut daemon, port) = (Command::new(format!("{}/git-daemon", programs.trim())), free_port());
    daemon.args(["--export-all", "--listen=127.0.0.1", &format!("--port={port}"), &format!("--base-path={folder}")]);
    let process = Process::start(daemon.stderr(Stdio::null()));
    eventually("git listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    (process, format!("git://127.0.0.1:{port}"))
}
