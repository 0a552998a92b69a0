use std::process::Command;

use reqwest::blocking::Client;

use super::objects::{self, MARKETPLACE};
use super::*;

const TOKEN: &str = "test-administrator";

/// A real kube-apiserver and etcd on loopback, with no controllers and no nodes.
pub struct Cluster {
    api_server: Option<Process>,
    etcd: Option<Process>,
    pub folder: Folder,
    client: Client,
    pki: Pki,
    ports: [u16; 3],
    flags: Vec<String>,
}

#[must_use = "a write that is refused would go unnoticed; call `accepted`"]
pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub warnings: String,
}

impl Reply {
    /// The stored object. A write that is refused fails the test.
    #[track_caller]
    pub fn accepted(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.body);
        self.body
    }
}

impl Cluster {
    /// With no CRDs.
    pub fn bare(flags: &[&str]) -> Cluster {
        let (folder, pki, ports) = (Folder::new(), Pki::new(), [free_port(), free_port(), free_port()]);
        let [_, etcd_url, peer_url] = ports.map(|port| format!("http://127.0.0.1:{port}"));
        let mut etcd = Command::new("etcd");
        etcd.args(["--data-dir", &folder.path("etcd"), "--listen-peer-urls", &peer_url, "--unsafe-no-fsync"]);
        etcd.args(["--listen-client-urls", &etcd_url, "--advertise-client-urls", &etcd_url]);
        let etcd = Some(Process::start(etcd.stdout(folder.log("etcd.log")).stderr(folder.log("etcd.log"))));
        let (client, flags) = (pki.client("http/1.1", None), flags.iter().map(ToString::to_string).collect());
        let mut cluster = Cluster { api_server: None, etcd, folder, client, pki, ports, flags };
        cluster.kubeconfig("admin", TOKEN);
        cluster.start();
        eventually("the default namespace", || {
            cluster.request("GET", "/api/v1/namespaces/default", None).status == 200
        });
        cluster.put(&objects::namespace(MARKETPLACE));
        cluster
    }

    pub fn new() -> Cluster {
        let cluster = Cluster::bare(&[]);
        cluster.define(&crds::KINDS.map(|kind| kind.2));
        cluster
    }

    pub fn start(&mut self) {
        let folder = &self.folder;
        let (certificate, key) =
            (folder.write("tls.crt", &self.pki.certificate), folder.write("tls.key", &self.pki.key));
        let mut command = Command::new("kube-apiserver");
        command.args([
            &format!("--etcd-servers=http://127.0.0.1:{}", self.ports[1])[..],
            &format!("--secure-port={}", self.ports[0]),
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
        self.api_server = Some(Process::start(command.args(&self.flags).stderr(folder.log("api.log"))));
        eventually("the API server is ready", || {
            let has_ended = self.api_server.as_mut().unwrap().0.try_wait().unwrap().is_some();
            assert!(!has_ended, "{}", self.folder.read("api.log"));
            self.request("GET", "/readyz", None).status == 200
        });
    }

    pub fn stop(&mut self) {
        self.api_server = None;
    }

    pub fn define(&self, kinds: &[&str]) {
        // kubectl reads input that starts with a brace as JSON, which has no `---`.
        let all: String = kinds.iter().map(|kind| format!("---\n{}\n", crds::definition(kind))).collect();
        self.kubectl(&["create", "--validate=false", "-f", "-"], &all).exits(0);
        kinds.iter().for_each(|kind| self.await_kind(kind));
    }

    pub fn define_schemaless(&self, kind: &str) {
        self.put(&crds::schemaless(kind));
        self.await_kind(kind);
    }

    /// For a kind or version that is not among `crds::KINDS`.
    pub fn define_other(&self, group: &str, version: &str, kind: &str, is_namespaced: bool) {
        self.define_as(group, version, kind, &crds::plural(kind), is_namespaced);
    }

    /// As `define_other`, for a kind whose plural is irregular.
    pub fn define_as(&self, group: &str, version: &str, kind: &str, plural: &str, is_namespaced: bool) {
        let names = json!({"metadata": {"name": format!("{plural}.{group}")}, "spec": {"names": {"plural": plural}}});
        self.put(&with(crds::schemaless_at(group, version, kind, is_namespaced), names));
        self.await_version(group, version, plural);
    }

    /// By its upstream CRD if there is one. Returns whether there was.
    pub fn define_kind_of(&self, object: &Value) -> bool {
        let ((group, version), kind) = (text(&object["apiVersion"]).split_once('/').unwrap(), text(&object["kind"]));
        let Some(definition) = crds::upstream(group, &crds::plural(kind)) else {
            self.define_other(group, version, kind, object["metadata"]["namespace"].is_string());
            return false;
        };
        self.kubectl(&["create", "--validate=false", "-f", "-"], &definition).exits(0);
        self.await_version(group, version, &crds::plural(kind));
        true
    }

    fn await_kind(&self, kind: &str) {
        let (group, version, ..) = crds::KINDS.into_iter().find(|known| known.2 == kind).unwrap();
        self.await_version(group, version, &crds::plural(kind));
    }

    fn await_version(&self, group: &str, version: &str, plural: &str) {
        let discovery = format!("/apis/{group}/{version}");
        eventually(plural, || {
            self.request("GET", &format!("{discovery}/{plural}"), None).status == 200
                && list(&self.request("GET", &discovery, None).body["resources"])
                    .iter()
                    .any(|own| own["name"] == plural)
        });
    }

    pub fn kubeconfig(&self, name: &str, token: &str) -> String {
        let server = format!("https://127.0.0.1:{}", self.ports[0]);
        let cluster = json!({"server": server, "certificate-authority": self.folder.write("ca.crt", &self.pki.ca)});
        let config = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}], "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        });
        self.folder.write(name, config.to_string())
    }

    pub fn kubeconfig_of(&self, namespace: &str, account: &str) -> String {
        self.kubeconfig(account, self.kubectl(&["create", "token", "-n", namespace, account], "").exits(0).out.trim())
    }

    pub fn kubectl(&self, args: &[&str], input: &str) -> Output {
        let mut command = Command::new("kubectl");
        command.env("KUBECONFIG", self.folder.path("admin")).arg(format!("--cache-dir={}", self.folder.path("cache")));
        execute(command.args(args), input.as_bytes())
    }

    pub fn apply(&self, object: &Value, flags: &[&str]) -> Output {
        self.kubectl(&[&["apply", "-o", "json", "-f", "-"], flags].concat(), &object.to_string())
    }

    pub fn mirrorgate(&self, args: &[&str]) -> Output {
        execute(command().env("KUBECONFIG", self.folder.path("admin")).args(args), b"")
    }

    /// `kind` is the method, or for a patch its type: `merge`, `json` or `apply`.
    pub fn request(&self, kind: &str, path: &str, body: Option<&Value>) -> Reply {
        self.request_as("", kind, path, body)
    }

    pub fn request_as(&self, user: &str, kind: &str, path: &str, body: Option<&Value>) -> Reply {
        let (method, media) = match kind {
            "merge" => ("PATCH", "application/merge-patch+json"),
            "apply" => ("PATCH", "application/apply-patch+yaml"),
            "json" => ("PATCH", "application/json-patch+json"),
            method => (method, "application/json"),
        };
        let mut request =
            self.client.request(method.parse().unwrap(), format!("https://127.0.0.1:{}{path}", self.ports[0]));
        if !user.is_empty() {
            request = request.header("impersonate-user", user).header("impersonate-group", "system:masters");
        }
        let request = request
            .bearer_auth(TOKEN)
            .header("content-type", media)
            .body(body.map(Value::to_string).unwrap_or_default());
        let Ok(response) = request.send().inspect_err(|error| note_seen(format_args!("{kind} {path}: {error:?}")))
        else {
            return Reply { status: 0, body: Value::Null, warnings: String::new() };
        };
        let warnings =
            response.headers().get_all("warning").iter().map(|one| String::from_utf8_lossy(one.as_bytes())).collect();
        let status = response.status().as_u16();
        let body = response.bytes().unwrap();
        note_seen(format_args!("{kind} {path}: {status} {}", String::from_utf8_lossy(&body)));
        Reply { status, warnings, body: serde_json::from_slice(&body).unwrap_or_default() }
    }

    pub fn collection(object: &Value) -> String {
        let version = text(&object["apiVersion"]);
        let scope =
            object["metadata"]["namespace"].as_str().map(|name| format!("/namespaces/{name}")).unwrap_or_default();
        format!(
            "/{}/{version}{scope}/{}",
            if version == "v1" { "api" } else { "apis" },
            crds::plural(text(&object["kind"]))
        )
    }

    pub fn path(object: &Value) -> String {
        format!("{}/{}", Cluster::collection(object), text(&object["metadata"]["name"]))
    }

    pub fn dry_run(&self, object: &Value) -> Reply {
        self.request("POST", &format!("{}?dryRun=All", Cluster::collection(object)), Some(object))
    }

    /// Creates or merges the object, its status included, and returns what is stored.
    #[track_caller]
    pub fn put(&self, object: &Value) -> Value {
        let mut reply = self.request("POST", &Cluster::collection(object), Some(object));
        if reply.status == 409 {
            reply = self.request("merge", &Cluster::path(object), Some(object));
        }
        if reply.status < 300 && !object["status"].is_null() && reply.body["status"] != object["status"] {
            reply =
                self.request("merge", &(Cluster::path(object) + "/status"), Some(&json!({"status": object["status"]})));
        }
        reply.accepted()
    }

    pub fn put_all(&self, objects: &[Value]) {
        objects.iter().for_each(|object| drop(self.put(object)));
    }

    pub fn get(&self, object: &Value) -> Value {
        self.request("GET", &Cluster::path(object), None).body
    }

    #[track_caller]
    pub fn delete(&self, object: &Value) {
        self.request("DELETE", &Cluster::path(object), None).accepted();
    }

    pub fn events(&self, reason: &str) -> Vec<Value> {
        list(&self.request("GET", &format!("/api/v1/events?fieldSelector=reason={reason}"), None).body["items"])
            .to_vec()
    }

    /// Applies the real manifests but for the webhook configurations, which it returns.
    pub fn prepare(&self, config: &Value) -> Vec<Value> {
        let file = self.folder.write("install.yaml", config.to_string());
        let printed =
            mirrorgate(&["manifests", "-c", &file, "--image", "localhost/mirrorgate", "-o", "json"], "").exits(0);
        let mut objects = list(&printed.json()["items"]).to_vec();
        let webhooks = objects.split_off(objects.len() - 2);
        // The API server then calls loopback under the Service's name, over HTTP/1.1 as in production.
        let service = objects.iter_mut().find(|object| object["kind"] == "Service").unwrap();
        service["spec"] = json!({"type": "ExternalName", "externalName": "127.0.0.1"});
        self.put_all(&objects);
        webhooks
    }

    /// A replica under the real ServiceAccount.
    pub fn replica(&self, config: &Value, args: &[&str]) -> Server {
        let kubeconfig = self.kubeconfig_of("mirrorgate", "mirrorgate");
        Server::spawn(command(), &config.to_string(), &[&["--kubeconfig", &kubeconfig], args].concat(), None)
    }

    pub fn register(&self, mut webhooks: Vec<Value>, server: &Server) {
        for entry in webhooks.iter_mut().flat_map(|own| own["webhooks"].as_array_mut().unwrap()) {
            entry["clientConfig"]["service"]["port"] = server.port.into();
        }
        self.put_all(&webhooks);
        let calls = |route: &str| server.metric("requests_total", &[route]);
        let has_olm = self.request("GET", "/apis/operators.coreos.com/v1alpha1/subscriptions", None).status == 200;
        let probe =
            if has_olm { objects::subscription("probe", "probe") } else { objects::pod("probe", &["localhost/a"]) };
        let before = (calls("mutate"), calls("validate"));
        eventually("the API server calls the webhook", || {
            self.dry_run(&probe).status < 300
                && calls("mutate") > before.0
                && (calls("validate") > before.1 || !has_olm)
        });
    }

    pub fn install(&self, config: Value) -> Server {
        let webhooks = self.prepare(&config);
        let server = self.replica(&config, &["--tls-self-managed"]).ready();
        self.register(webhooks, &server);
        server
    }

    pub fn install_example(&self) -> Server {
        self.install(documents(&std::fs::read_to_string("examples/config.yaml").unwrap()).remove(0))
    }
}
