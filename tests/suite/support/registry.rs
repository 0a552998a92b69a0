//! Debian's docker-registry, on loopback.

use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{DIGEST, Folder, Process, Value, eventually, execute, free_port, json, with};

pub const LOGIN: &str = "tester:test-password";
pub const HTPASSWD: &str = "tester:$2y$04$DCmnvojrtQ0oFVAYWCWr2ujW0S2cTwgKHjUWKBYWnQAguXl7KAg5S";

pub struct Registry {
    _process: Process,
    pub folder: Folder,
    pub host: String,
}

impl Registry {
    /// Holds `mirror/a/app:1`.
    pub fn start(settings: impl FnOnce(&Folder) -> Value) -> Registry {
        let (folder, host) = (Folder::new(), format!("127.0.0.1:{}", free_port()));
        let config = json!({"mediaType": "application/vnd.oci.image.config.v1+json", "digest": DIGEST, "size": 2});
        let manifest = json!({"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json", "config": config, "layers": []});
        store_manifest(&folder, "1", &manifest);
        let base = json!({"version": "0.1", "storage": {"filesystem": {"rootdirectory": folder.path("")}}, "http": {"addr": host}});
        let file = folder.write("config.yml", with(base, settings(&folder)).to_string());
        let process = Process::start(
            Command::new("docker-registry")
                .args(["serve", &file])
                .stdout(folder.log("access"))
                .stderr(folder.log("log")),
        );
        eventually("the registry listens", || std::net::TcpStream::connect(&host).is_ok());
        Registry { _process: process, folder, host }
    }

    /// An artifact with one layer. The registry has to be open, and without TLS.
    pub fn push(&self, name: &str, tag: &str, media_type: &str, layer: Vec<u8>) {
        let curl = |arguments: &[&str], body: &[u8]| {
            let mut curl = Command::new("curl");
            execute(curl.args(["-fsS", "--noproxy", "*", "--data-binary", "@-"]).args(arguments), body).exits(0).out
        };
        let base = format!("http://{}/v2/{name}", self.host);
        let upload = |media_type: &str, content: &[u8]| {
            let headers = curl(&["-D", "-", &format!("{base}/blobs/uploads/")], b"");
            let location = headers.lines().find_map(|line| line.strip_prefix("Location: ")).unwrap();
            let digest = format!("sha256:{}", sha256(content));
            curl(
                &["-XPUT", "-HContent-Type: application/octet-stream", &format!("{location}&digest={digest}")],
                content,
            );
            json!({"mediaType": media_type, "digest": digest, "size": content.len()})
        };
        let config = upload("application/vnd.cncf.flux.config.v1+json", b"{}");
        let manifest = json!({"schemaVersion": 2, "config": config, "layers": [upload(media_type, &layer)]});
        let content_type = "-HContent-Type: application/vnd.oci.image.manifest.v1+json";
        curl(&["-XPUT", content_type, &format!("{base}/manifests/{tag}")], manifest.to_string().as_bytes());
    }

    pub fn auth_file(&self, name: &str, login: &str) -> String {
        self.folder.write(name, json!({"auths": {&self.host: {"auth": STANDARD.encode(login)}}}).to_string())
    }
}

/// As `mirror/a/app`, straight into the storage, where nothing checks what it refers to.
pub fn store_manifest(folder: &Folder, tag: &str, manifest: &Value) {
    let hash = sha256(manifest.to_string().as_bytes());
    folder.write(&format!("docker/registry/v2/blobs/sha256/{}/{hash}/data", &hash[..2]), manifest.to_string());
    for link in [format!("revisions/sha256/{hash}"), format!("tags/{tag}/current")] {
        folder.write(
            &format!("docker/registry/v2/repositories/mirror/a/app/_manifests/{link}/link"),
            format!("sha256:{hash}"),
        );
    }
}

fn sha256(bytes: &[u8]) -> String {
    let hash = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, bytes);
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
