//! OPA, serving the equivalent policy.

use std::process::Command;

use crate::load::Target;
use crate::support::{Folder, Pki, Process, eventually, free_port};

pub struct Opa {
    _process: Process,
    _folder: Folder,
    pub target: Target,
}

impl Opa {
    pub fn start() -> Opa {
        let (folder, pki, port) = (Folder::new(), Pki::new(), free_port());
        let mut command = Command::new("opa");
        command.args(["run", "--server", "--skip-version-check", "--log-level=error", "benches/data/mirror.rego"]);
        command.args([
            "--addr",
            &format!("127.0.0.1:{port}"),
            "--tls-cert-file",
            &folder.write("tls.crt", &pki.certificate),
        ]);
        let process = Process::start(command.args(["--tls-private-key-file", &folder.write("tls.key", &pki.key)]));
        let client = pki.client("http/1.1", None);
        eventually("OPA is healthy", || client.get(format!("https://127.0.0.1:{port}/health")).send().is_ok());
        Opa { target: Target { pid: process.0.id(), port, path: "/", pki }, _process: process, _folder: folder }
    }
}
