//! `--registry`, against Debian's docker-registry.

use std::process::Command;

use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use axum::extract::Request;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::support::objects::*;
use crate::support::*;

const LOGIN: &str = "tester:test-password";
const HTPASSWD: &str = "tester:$2y$04$DCmnvojrtQ0oFVAYWCWr2ujW0S2cTwgKHjUWKBYWnQAguXl7KAg5S";

struct Registry {
    _process: Process,
    folder: Folder,
    host: String,
}

impl Registry {
    /// Holds `mirror/a/app:1`.
    fn start(settings: impl FnOnce(&Folder) -> Value) -> Registry {
        let (folder, host) = (Folder::new(), format!("127.0.0.1:{}", free_port()));
        let config = json!({"mediaType": "application/vnd.oci.image.config.v1+json", "digest": DIGEST, "size": 2});
        let manifest = json!({"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json", "config": config, "layers": []});
        let hash = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, manifest.to_string().as_bytes());
        let hash: String = hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        folder.write(&format!("docker/registry/v2/blobs/sha256/{}/{hash}/data", &hash[..2]), manifest.to_string());
        for link in [format!("revisions/sha256/{hash}"), "tags/1/current".into()] {
            folder.write(
                &format!("docker/registry/v2/repositories/mirror/a/app/_manifests/{link}/link"),
                format!("sha256:{hash}"),
            );
        }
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

    fn auth_file(&self, name: &str, login: &str) -> String {
        self.folder.write(name, json!({"auths": {&self.host: {"auth": STANDARD.encode(login)}}}).to_string())
    }

    fn statuses(&self, images: &[&str], flags: &[&str]) -> Vec<String> {
        let root = format!("{}/mirror", self.host);
        let mut command = command();
        command
            .env("HOME", self.folder.path(""))
            .args(["check", "-", "--registry", "-o", "json", "--mirror", &root])
            .args(flags);
        let output = execute(&mut command, pod("p", images).to_string().as_bytes());
        assert!(!output.out.contains("test-password") && !output.out.contains(&STANDARD.encode(LOGIN)));
        let statuses: Vec<String> =
            output.results().iter().map(|row| text(&row["registry"]["status"]).into()).collect();
        output.exits(statuses.iter().any(|status| status != "present").into());
        statuses
    }
}

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn an_image_that_is_left_to_the_node_is_looked_for_on_each_of_its_mirrors() {
    let registry = Registry::start(|_| json!({}));
    let sets = ["empty", "mirror"].map(|name| tag_mirror(name, "quay.io/a", &format!("{}/{name}/a", registry.host)));
    let from = registry.folder.write("facts.yaml", stream(&sets));
    let statuses = registry.statuses(&["quay.io/a/app:1", "quay.io/a/app:2"], &["--plain-http", "--from", &from]);
    assert_eq!(statuses, ["present", "missing"]);
}

const IMAGES: [&str; 3] = ["quay.io/a/app:1", "ghcr.io/a/app:1", "quay.io/a/app:2"];

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn each_problem_is_told_apart_and_each_target_is_asked_once() {
    let pki = Pki::new();
    let registry = Registry::start(|folder| {
        let tls =
            json!({"certificate": folder.write("tls.crt", &pki.certificate), "key": folder.write("tls.key", &pki.key)});
        json!({"http": {"tls": tls}, "auth": {"htpasswd": {"realm": "test", "path": folder.write("htpasswd", HTPASSWD)}}})
    });
    let ca = registry.folder.write("ca.crt", &pki.ca);
    let right = registry.auth_file("right.json", LOGIN);
    assert_eq!(
        registry.statuses(&IMAGES, &["--ca-file", &ca, "--auth-file", &right]),
        ["present", "present", "missing"]
    );
    eventually("two lookups", || registry.folder.read("access").matches("HEAD").count() == 2);
    assert_eq!(registry.statuses(&IMAGES[..1], &["--auth-file", &right]), ["tls-failure"]);
    assert_eq!(registry.statuses(&IMAGES[..1], &["--ca-file", &ca]), ["unauthorized"]);
    registry.auth_file(".docker/config.json", "tester:wrong");
    assert_eq!(registry.statuses(&IMAGES[..1], &["--ca-file", &ca]), ["unauthorized"]);
    registry.auth_file(".config/containers/auth.json", LOGIN);
    assert_eq!(registry.statuses(&IMAGES[..1], &["--ca-file", &ca]), ["present"]);
    let gone = Registry { host: format!("127.0.0.1:{}", free_port()), ..registry };
    assert_eq!(gone.statuses(&IMAGES[..1], &[]), ["unreachable"]);
}

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn a_self_signed_certificate_is_trusted_only_when_it_is_given() {
    let mut params = rcgen::CertificateParams::new(["127.0.0.1".into()]).unwrap();
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let key = rcgen::KeyPair::generate().unwrap();
    let registry = Registry::start(|folder| {
        let certificate = folder.write("tls.crt", params.self_signed(&key).unwrap().pem());
        json!({"http": {"tls": {"certificate": certificate, "key": folder.write("tls.key", key.serialize_pem())}}})
    });
    assert_eq!(registry.statuses(&IMAGES[..1], &["--ca-file", &registry.folder.path("tls.crt")]), ["present"]);
    assert_eq!(
        registry.statuses(&IMAGES[..1], &["--ca-file", &registry.folder.write("other", Pki::new().ca)]),
        ["tls-failure"]
    );
}

/// A token that the registry verifies against the CA.
fn signed_token(pki: &Pki) -> String {
    let certificate = CertificateDer::from_pem_slice(pki.certificate.as_bytes()).unwrap();
    let head = json!({"typ": "JWT", "alg": "ES256", "x5c": [STANDARD.encode(certificate)]});
    let access = json!([{"type": "repository", "name": "mirror/a/app", "actions": ["pull"]}]);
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

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn a_token_service_is_used() {
    let (pki, runtime) = (Pki::new(), tokio::runtime::Runtime::new().unwrap());
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let (realm, token) = (format!("http://{}/token", listener.local_addr().unwrap()), signed_token(&pki));
    let issue = async move |request: Request| {
        let is_known = request
            .headers()
            .get("authorization")
            .is_some_and(|own| *own == format!("Basic {}", STANDARD.encode(LOGIN)));
        let is_scoped = request.uri().query() == Some("scope=repository%3Amirror%2Fa%2Fapp%3Apull&service=test");
        (is_known && is_scoped).then(|| json!({"token": token}).to_string()).ok_or(axum::http::StatusCode::UNAUTHORIZED)
    };
    runtime.spawn(axum::serve(listener, axum::Router::new().fallback(issue)).into_future());
    let registry = Registry::start(
        |folder| json!({"auth": {"token": {"realm": realm, "service": "test", "issuer": "test", "rootcertbundle": folder.write("ca", &pki.ca)}}}),
    );
    assert_eq!(registry.statuses(&IMAGES[..1], &["--plain-http"]), ["unauthorized"]);
    registry.auth_file(".docker/config.json", LOGIN);
    assert_eq!(registry.statuses(&IMAGES, &["--plain-http"]), ["present", "present", "missing"]);
    assert_eq!(registry.statuses(&IMAGES[..1], &[]), ["tls-failure"]);
}
