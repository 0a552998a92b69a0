use std::net::TcpStream;
use std::process::{Command, Stdio};

use reqwest::blocking::Client;
use rustls::{ClientConnection, StreamOwned};

use super::{
    Folder, Pki, Process, ROOT, Value, command, eventually, free_port, json, note_seen, patched, review, stream, text,
    with,
};

/// `mirrorgate serve` on loopback.
pub struct Server {
    pub process: Process,
    pub folder: Folder,
    pub pki: Pki,
    pub client: Client,
    pub port: u16,
    pub admin_port: u16,
}

impl Server {
    /// With the examples' configuration and facts.
    pub fn example(args: &[&str]) -> Server {
        let config = std::fs::read_to_string("examples/config.yaml").unwrap();
        Server::spawn(command(), &config, &[&["--from", "examples/cluster-resources"], args].concat(), None).ready()
    }

    pub fn with_facts(config: Value, facts: &[Value], args: &[&str]) -> Server {
        let (files, config) = (Folder::new(), with(json!({"mirror": ROOT}), config).to_string());
        let from = files.write("facts.yaml", stream(facts));
        Server::spawn(command(), &config, &[&["--from", &from], args].concat(), None).ready()
    }

    pub fn spawn(mut command: Command, config: &str, args: &[&str], log: Option<Stdio>) -> Server {
        let (folder, pki, port, admin_port) = (Folder::new(), Pki::new(), free_port(), free_port());
        command.args(["serve", "-c", &folder.write("config.yaml", config)]).args(args);
        command.args(["--listen", &format!("127.0.0.1:{port}"), "--admin-listen", &format!("127.0.0.1:{admin_port}")]);
        if !args.iter().any(|arg| arg.starts_with("--tls") && *arg != "--tls-min-version") {
            command.args(["--tls-cert", &folder.write("tls.crt", &pki.certificate)]);
            command.args(["--tls-key", &folder.write("tls.key", &pki.key)]);
        }
        let process = Process::start(command.stderr(log.unwrap_or(folder.log("log").into())));
        let mut server = Server { process, client: pki.client("http/1.1", None), folder, pki, port, admin_port };
        eventually("the server listens", || {
            assert!(server.process.0.try_wait().unwrap().is_none(), "it ended: {}", server.log());
            server.admin("/healthz").0 == 200
        });
        server
    }

    pub fn ready(self) -> Server {
        eventually("the server is ready", || self.admin("/readyz").0 == 200);
        self
    }

    pub fn log(&self) -> String {
        self.folder.read("log")
    }

    pub fn await_log(&self, part: &str) {
        eventually(&format!("the log has {part:?}"), || self.log().contains(part));
    }

    pub fn admin(&self, path: &str) -> (u16, String) {
        let response = self.client.get(format!("http://127.0.0.1:{}{path}", self.admin_port)).send();
        let (status, body) =
            response.map_or((0, String::new()), |response| (response.status().as_u16(), response.text().unwrap()));
        note_seen(format_args!("{path}: {status} {body}"));
        (status, body)
    }

    /// The sum of the series of `mirrorgate_<name>` that have all these labels.
    pub fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        let mut metrics = String::new();
        // The client's kept-alive connection may have been closed to make room.
        eventually("the metrics", || {
            metrics = self.admin("/metrics").1;
            !metrics.is_empty()
        });
        let own = metrics.lines().filter(|line| line.split(['{', ' ']).next() == Some(&format!("mirrorgate_{name}")));
        let values = own.filter(|line| labels.iter().all(|label| line.contains(label)));
        let sum = values.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum();
        note_seen(format_args!("{name} {labels:?} = {sum}"));
        sum
    }

    pub fn await_fact(&self, source: &str, state: &str) {
        let labels = [&format!("source=\"{source}\"")[..], &format!("state=\"{state}\"")];
        eventually(&format!("{source} is {state}"), || self.metric("fact_state", &labels) == 1.0);
    }

    pub fn url(&self, path: &str) -> String {
        format!("https://127.0.0.1:{}{path}", self.port)
    }

    pub fn post(&self, path: &str, body: impl Into<Vec<u8>>) -> (u16, String) {
        let response = self.client.post(self.url(path)).body(body.into()).send().unwrap();
        (response.status().as_u16(), response.text().unwrap())
    }

    /// The review's `response`.
    pub fn ask(&self, path: &str, review: &Value) -> Value {
        let (status, body) = self.post(path, review.to_string());
        assert_eq!(status, 200, "{body}");
        let response = serde_json::from_str::<Value>(&body).unwrap()["response"].take();
        note_seen(format_args!("{path}: {response}"));
        assert_eq!(response["uid"], review["request"]["uid"]);
        response
    }

    /// Both routes in turn, as the API server calls them: what is stored and the warnings, or the rejection.
    pub fn admit(&self, review: &Value) -> Result<(Value, String), String> {
        let mutated = self.ask("/mutate", review);
        assert_eq!(mutated["allowed"], true, "only /validate may reject");
        let mut review = review.clone();
        review["request"]["object"] = patched(&review["request"]["object"], &mutated);
        let validated = self.ask("/validate", &review);
        assert!(validated["patch"].is_null());
        note_seen(format_args!("{validated}, warnings {}, of {}", mutated["warnings"], review["request"]["object"]));
        match validated["allowed"].as_bool().unwrap() {
            true => {
                Ok((review["request"]["object"].take(), super::list(&mutated["warnings"]).iter().map(text).collect()))
            }
            false => Err(text(&validated["status"]["message"]).into()),
        }
    }

    pub fn create(&self, object: &Value) -> Value {
        self.admit(&review(object)).unwrap().0
    }

    pub fn warnings(&self, object: &Value) -> String {
        self.admit(&review(object)).unwrap().1
    }

    pub fn image(&self, image: &str) -> String {
        self.first_image(&super::objects::pod("p", &[image]))
    }

    pub fn first_image(&self, pod: &Value) -> String {
        text(&self.create(pod)["spec"]["containers"][0]["image"]).into()
    }

    pub fn tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// A connection whose handshake is done.
    pub fn tls(&self) -> StreamOwned<ClientConnection, TcpStream> {
        let connection = ClientConnection::new(self.pki.tls("http/1.1", None).into(), "localhost".try_into().unwrap());
        let mut stream = StreamOwned::new(connection.unwrap(), self.tcp());
        stream.conn.complete_io(&mut stream.sock).unwrap();
        stream
    }

    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.process.0.id())]).status().unwrap().success());
    }
}

impl Drop for Server {
    /// The log goes with its folder, so a failed test shows the end of it.
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = std::fs::read_to_string(self.folder.path("log")).unwrap_or_default();
            let lines: Vec<&str> = log.lines().collect();
            eprintln!("The log of the server on port {} ends:", self.port);
            lines[lines.len().saturating_sub(40)..].iter().for_each(|line| eprintln!("  {line:.500}"));
        }
    }
}
