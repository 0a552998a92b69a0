//! Debian's docker-registry, on loopback.

use std::collections::HashMap;
use std::process::Command;
use std::sync::Arc;

use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use axum::extract::Request;
use axum::http::StatusCode;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::{DIGEST, Folder, Pki, Process, Value, eventually, execute, free_port, json, with};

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

    /// Without TLS. The service grants `LOGIN` what it asks for, and ends with the runtime.
    pub fn with_token_service() -> (Registry, tokio::runtime::Runtime) {
        let (pki, runtime) = (Arc::new(Pki::new()), tokio::runtime::Runtime::new().unwrap());
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let realm = format!("http://{}/token", listener.local_addr().unwrap());
        let registry = Registry::start(|folder| {
            let ca = folder.write("ca", &pki.ca);
            json!({"auth": {"token": {"realm": realm, "service": "test", "issuer": "test", "rootcertbundle": ca}}})
        });
        let issue = async move |request: Request| {
            let url = reqwest::Url::parse(&format!("http://service{}", request.uri())).unwrap();
            let query: HashMap<_, _> = url.query_pairs().collect();
            let login = request.headers().get("authorization");
            if query["service"] != "test" || login.is_none_or(|own| *own != format!("Basic {}", STANDARD.encode(LOGIN)))
            {
                return Err(StatusCode::UNAUTHORIZED);
            }
            Ok(json!({"token": signed_token(&pki, query.get("scope").map_or("", |scope| scope))}).to_string())
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(issue)).into_future());
        (registry, runtime)
    }

    /// An artifact with these media types and layers. The registry has to be open, and without TLS.
    pub fn push(&self, name: &str, tag: &str, layers: &[(&str, Vec<u8>)]) {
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
        let layers = Vec::from_iter(layers.iter().map(|(media_type, layer)| upload(media_type, layer)));
        let manifest = json!({"schemaVersion": 2, "config": config, "layers": layers});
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

/// A token that the registry verifies against the CA.
fn signed_token(pki: &Pki, scope: &str) -> String {
    let certificate = CertificateDer::from_pem_slice(pki.certificate.as_bytes()).unwrap();
    let head = json!({"typ": "JWT", "alg": "ES256", "x5c": [STANDARD.encode(certificate)]});
    let [_, name, actions] = Vec::from_iter(scope.split(':'))[..] else { return "no-access".into() };
    let access = json!([{"type": "repository", "name": name, "actions": Vec::from_iter(actions.split(','))}]);
    let claims =
        json!({"iss": "test", "aud": "test", "sub": "tester", "nbf": 0, "exp": 99_999_999_999_u64, "access": access});
    let signed = [head, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let key = PrivateKeyDer::from_pem_slice(pki.key.as_bytes()).unwrap();
    let key = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, key.secret_der()).unwrap();
    format!(
        "{signed}.{}",
        URL_SAFE_NO_PAD.encode(key.sign(&aws_lc_rs::rand::SystemRandom::new(), signed.as_bytes()).unwrap())
    )
}

fn sha256(bytes: &[u8]) -> String {
    let hash = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, bytes);
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
