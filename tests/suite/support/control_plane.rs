//! The processes of a cluster.

use std::process::{Command, Stdio};

use reqwest::blocking::Client;

use super::{FEWER_COLLECTIONS, Folder, Pki, Process, eventually, free_port, note_seen};

pub const TOKEN: &str = "test-administrator";

/// A real kube-apiserver and etcd on loopback.
pub struct ControlPlane {
    api_server: Option<Process>,
    etcd: Process,
    folder: Folder,
    pub pki: Pki,
    pub client: Client,
    pub url: String,
    pub etcd_url: String,
    flags: Vec<String>,
}

impl ControlPlane {
    pub fn new(flags: &[&str]) -> ControlPlane {
        let (folder, pki, port) = (Folder::new(), Pki::new(), free_port());
        let [etcd_url, peer_url] = [free_port(), free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        let mut etcd = Command::new("etcd");
        etcd.args(["--data-dir", &folder.path("etcd"), "--listen-peer-urls", &peer_url, "--unsafe-no-fsync"]);
        etcd.args(["--listen-client-urls", &etcd_url, "--advertise-client-urls", &etcd_url]);
        etcd.envs([FEWER_COLLECTIONS]).stdout(folder.log("etcd.log")).stderr(folder.log("etcd.log"));
        let mut plane = ControlPlane {
            api_server: None,
            etcd: Process::start(&mut etcd),
            folder,
            client: pki.client("http/1.1", None),
            pki,
            url: format!("https://127.0.0.1:{port}"),
            etcd_url,
            flags: flags.iter().map(ToString::to_string).chain([format!("--secure-port={port}")]).collect(),
        };
        plane.start_api_server();
        plane
    }

    pub fn start_api_server(&mut self) {
        let folder = &self.folder;
        let (certificate, key) =
            (folder.write("tls.crt", &self.pki.certificate), folder.write("tls.key", &self.pki.key));
        let mut command = Command::new("kube-apiserver");
        command.args([
            &format!("--etcd-servers={}", self.etcd_url)[..],
            &format!("--tls-cert-file={certificate}"),
            &format!("--tls-private-key-file={key}"),
            &format!("--service-account-key-file={certificate}"),
            &format!("--service-account-signing-key-file={key}"),
            &format!("--token-auth-file={}", folder.write("tokens.csv", format!("{TOKEN},admin,1,system:masters\n"))),
            "--service-account-issuer=https://kubernetes.default.svc",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--allow-privileged",
            "--disable-admission-plugins=ServiceAccount",
        ]);
        command.args(&self.flags).envs([FEWER_COLLECTIONS]).stderr(folder.log("api.log"));
        let process = self.api_server.insert(Process::start(&mut command));
        eventually("the API server is ready", || {
            assert!(process.0.try_wait().unwrap().is_none(), "{}", folder.read("api.log"));
            let answer = self.client.get(format!("{}/readyz", self.url)).bearer_auth(TOKEN).send();
            let answer = answer.and_then(|answer| Ok((answer.status(), answer.text()?)));
            note_seen(format_args!("{answer:?}"));
            answer.is_ok_and(|(status, _)| status == 200)
        });
    }

    pub fn stop_api_server(&mut self) {
        self.api_server = None;
    }

    /// For one that may never be dropped: a shell that removes it when this process ends in any way, since that
    /// closes the shell's input.
    pub fn remove_at_exit(&self) -> Process {
        let ids = self.api_server.iter().chain([&self.etcd]).map(|process| process.0.id().to_string());
        let script = r#"trap "" INT TERM; read -r _; kill -9 "$@"; rm -rf "$0""#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, &self.folder.path("")]).args(ids);
        Process::start(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()))
    }
}
