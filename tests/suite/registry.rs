//! `--registry`, against Debian's docker-registry.

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{get, post};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::objects::*;
use crate::support::registry::{HTPASSWD, LOGIN, Registry, store_manifest};
use crate::support::*;

impl Registry {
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
    let mut gone = registry;
    gone.host = format!("127.0.0.1:{}", free_port());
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

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn a_token_service_is_used() {
    let (registry, _service) = Registry::with_token_service();
    assert_eq!(registry.statuses(&IMAGES[..1], &["--plain-http"]), ["unauthorized"]);
    registry.auth_file(".docker/config.json", LOGIN);
    assert_eq!(registry.statuses(&IMAGES, &["--plain-http"]), ["present", "present", "missing"]);
    assert_eq!(registry.statuses(&IMAGES[..1], &[]), ["tls-failure"]);
}

/// The status of `quay.io/a/app:1` on a mirror that gives these answers.
fn status_behind(router: axum::Router, prepare: impl FnOnce(&Folder, &str)) -> Value {
    let (runtime, home) = (tokio::runtime::Runtime::new().unwrap(), Folder::new());
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let host = listener.local_addr().unwrap().to_string();
    runtime.spawn(axum::serve(listener, router).into_future());
    prepare(&home, &host);
    let mut command = command();
    command.env("HOME", home.path("")).args([
        "check",
        "-",
        "--registry",
        "--plain-http",
        "-ojson",
        "--mirror",
        &format!("{host}/m"),
    ]);
    execute(&mut command, pod("p", &IMAGES[..1]).to_string().as_bytes()).results()[0]["registry"]["status"].take()
}

const MANIFEST: &str = "/v2/m/a/app/manifests/1";

fn manifest() -> impl IntoResponse {
    ([("content-type", "application/vnd.oci.image.manifest.v1+json")], r#"{"schemaVersion": 2}"#)
}

#[test]
fn a_login_page_is_no_image() {
    let redirect = get(async || Redirect::temporary("/login"));
    let page = || get(async || Html("Please log in"));
    assert_eq!(status_behind(Router::new().route(MANIFEST, redirect).route("/login", page()), |_, _| ()), "error");
    assert_eq!(status_behind(Router::new().route(MANIFEST, page()), |_, _| ()), "error");
}

#[test]
fn a_registry_that_refuses_head_is_asked_with_get_and_an_empty_docker_config_is_none() {
    let router = Router::new().route(MANIFEST, get(async || manifest()).head(async || StatusCode::METHOD_NOT_ALLOWED));
    assert_eq!(status_behind(router, |home, _| drop(home.write(".docker/config.json", ""))), "present");
}

#[test]
fn an_identity_token_is_exchanged_at_the_token_service() {
    let guarded = async |request: Request| match request.headers().get("authorization") {
        Some(given) if given == "Bearer access" => manifest().into_response(),
        _ => {
            let realm = format!("Bearer realm=\"http://{}/token\"", request.headers()["host"].to_str().unwrap());
            (StatusCode::UNAUTHORIZED, [("www-authenticate", realm)]).into_response()
        }
    };
    let exchange = async |form: String| {
        let is_right = form.contains("grant_type=refresh_token") && form.contains("refresh_token=a%2Bb");
        is_right.then_some(r#"{"access_token": "access"}"#).ok_or(StatusCode::UNAUTHORIZED)
    };
    let router = Router::new().route("/token", post(exchange)).fallback(guarded);
    let log_in = |home: &Folder, host: &str| {
        home.write(".docker/config.json", json!({"auths": {host: {"identitytoken": "a+b"}}}).to_string());
    };
    assert_eq!(status_behind(router, log_in), "present");
}

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn an_index_needs_its_images_and_a_range_needs_a_tag() {
    let registry = Registry::start(|_| json!({}));
    let image = registry.folder.read("docker/registry/v2/repositories/mirror/a/app/_manifests/tags/1/current/link");
    for (tag, children) in [("1.2.0", [&*image, &image]), ("sparse", [&image, DIGEST])] {
        let child =
            |digest| json!({"mediaType": "application/vnd.oci.image.manifest.v1+json", "digest": digest, "size": 2});
        let media_type = "application/vnd.oci.image.index.v1+json";
        store_manifest(
            &registry.folder,
            tag,
            &json!({"schemaVersion": 2, "mediaType": media_type, "manifests": children.map(child)}),
        );
    }
    assert_eq!(
        registry.statuses(&["quay.io/a/app:1.2.0", "quay.io/a/app:sparse"], &["--plain-http"]),
        ["present", "missing"]
    );
    let chart = |range| application("a", json!({"repoURL": "quay.io/a", "chart": "app", "targetRevision": range}));
    let flags =
        ["check", "-", "--registry", "--plain-http", "-ojson", "--mirror", &format!("{}/mirror", registry.host)];
    let results = mirrorgate(&flags, &stream(&["1.2.*", "1.2", "~1.3.0"].map(chart))).results();
    assert_eq!(
        Vec::from_iter(results.iter().map(|row| text(&row["registry"]["status"]))),
        ["present", "present", "missing"]
    );
}

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn an_index_needs_only_the_platforms_that_the_image_set_asks_for() {
    let registry = Registry::start(|_| json!({}));
    let image = registry.folder.read("docker/registry/v2/repositories/mirror/a/app/_manifests/tags/1/current/link");
    let children = [(&*image, "amd64"), (DIGEST, "arm64")].map(|(digest, architecture)| {
        let platform = json!({"os": "linux", "architecture": architecture});
        json!({"mediaType": "application/vnd.oci.image.manifest.v1+json", "digest": digest, "size": 2, "platform": platform})
    });
    let index =
        json!({"schemaVersion": 2, "mediaType": "application/vnd.oci.image.index.v1+json", "manifests": children});
    store_manifest(&registry.folder, "sparse", &index);
    for (architecture, status) in [("amd64", "present"), ("arm64", "missing"), ("s390x", "missing")] {
        let entry =
            json!({"name": "quay.io/a/app:sparse", "platforms": [{"os": "linux", "architecture": architecture}]});
        let set = json!({"kind": "ImageSetConfiguration", "mirror": {"additionalImages": [entry]}});
        let flags = ["--plain-http", "--imageset", &registry.folder.write("set.yaml", set.to_string())];
        assert_eq!(registry.statuses(&["quay.io/a/app:sparse"], &flags), [status]);
    }
}

#[test]
#[ignore = "needs docker-registry; scripts/test runs it"]
fn certs_d_gives_a_hosts_ca_and_its_client_certificate() {
    let pki = Pki::new();
    let registry = Registry::start(|folder| {
        let (certificate, key) = (folder.write("tls.crt", &pki.certificate), folder.write("tls.key", &pki.key));
        json!({"http": {"tls": {"certificate": certificate, "key": key, "clientcas": [folder.write("ca.crt", &pki.ca)]}}})
    });
    let put = |name: &str, text: &str| {
        registry.folder.write(&format!(".config/containers/certs.d/{}/{name}", registry.host), text)
    };
    assert_eq!(registry.statuses(&IMAGES[..1], &[]), ["tls-failure"]);
    put("ca.crt", &pki.ca);
    assert_ne!(registry.statuses(&IMAGES[..1], &[]), ["present"]);
    put("client.cert", &pki.certificate);
    put("client.key", &pki.key);
    assert_eq!(registry.statuses(&IMAGES[..1], &[]), ["present"]);
}

#[test]
#[ignore = "needs unshare; scripts/test runs it"]
fn podmans_auth_file_under_run_is_read_when_no_runtime_folder_is_set() {
    // Its error shows that it is read. The namespace keeps it from this machine's own.
    let script = "mount -t tmpfs tmpfs /run && mkdir -p /run/containers/0 && echo x > /run/containers/0/auth.json && \
                  exec env -i \"$0\" check - --registry";
    let mut unshare = std::process::Command::new("unshare");
    let output = execute(unshare.args(["--map-root-user", "--mount", "sh", "-c", script, BINARY]), b"");
    assert_has(output.exits(2).err, &["/run/containers/0/auth.json:1:"]);
}

#[test]
fn a_huge_token_reply_is_not_read_to_its_end() {
    let token = async || " ".repeat(64 << 20) + r#"{"token": "a"}"#;
    let guarded = async |request: Request| {
        let realm = format!("Bearer realm=\"http://{}/token\"", request.headers()["host"].to_str().unwrap());
        match request.headers().contains_key("authorization") {
            true => manifest().into_response(),
            false => (StatusCode::UNAUTHORIZED, [("www-authenticate", realm)]).into_response(),
        }
    };
    let router = Router::new().route("/token", get(token)).fallback(guarded);
    assert_eq!(status_behind(router, |_, _| ()), "unauthorized");
}
