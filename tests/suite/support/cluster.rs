use std::process::Command;
use std::sync::Arc;

use super::control_plane::{ControlPlane, TOKEN};
use super::objects::{self, MARKETPLACE};
use super::*;

/// A real kube-apiserver and etcd on loopback, with no controllers and no nodes.
pub struct Cluster {
    plane: Arc<ControlPlane>,
    pub folder: Folder,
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
    /// One for this test alone, with no CRDs.
    pub fn bare(flags: &[&str]) -> Cluster {
        let cluster = Cluster::on(Arc::new(ControlPlane::new(flags)));
        eventually("the default namespace", || {
            cluster.request("GET", "/api/v1/namespaces/default", None).status == 200
        });
        cluster.put(&objects::namespace(MARKETPLACE));
        cluster
    }

    /// One with all of `crds::KINDS`. An earlier test may have used it, but has left no object.
    pub fn new() -> Cluster {
        crds::note_use();
        if let Some(plane) = pool::take() {
            let cluster = Cluster::on(plane);
            cluster.await_no_webhook();
            return cluster;
        }
        let cluster = Cluster::bare(&[]);
        cluster.define(&crds::KINDS.map(|kind| kind.2));
        pool::add(&cluster.plane);
        cluster
    }

    fn on(plane: Arc<ControlPlane>) -> Cluster {
        let cluster = Cluster { plane, folder: Folder::new() };
        cluster.kubeconfig("admin", TOKEN);
        cluster
    }

    /// The API server learns of changes in their order. Once it has seen a later webhook come and go, it no longer
    /// calls one that was deleted before.
    fn await_no_webhook(&self) {
        const NAME: &str = "marker.tests.example";
        let webhook = json!({
            "name": NAME, "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "clientConfig": {"service": {"namespace": "default", "name": "missing"}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"], "operations": ["CREATE"]}],
        });
        let secret = objects::object("v1", "Secret", "default", "probe", Value::Null);
        for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
            let marker = objects::object("admissionregistration.k8s.io/v1", kind, "", "marker", Value::Null);
            let marker = self.put(&with(marker, json!({"webhooks": [webhook]})));
            eventually("the marker is called", || text(&self.dry_run(&secret).body["message"]).contains(NAME));
            self.delete(&marker);
            eventually("the marker is forgotten", || self.dry_run(&secret).status == 201);
        }
    }

    pub fn start(&mut self) {
        self.own_plane().start_api_server();
    }

    pub fn stop(&mut self) {
        self.own_plane().stop_api_server();
    }

    fn own_plane(&mut self) -> &mut ControlPlane {
        Arc::get_mut(&mut self.plane).expect("other tests use this API server; call Cluster::bare")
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
        let ca = self.folder.write("ca.crt", &self.plane.pki.ca);
        let cluster = json!({"server": self.plane.url, "certificate-authority": ca});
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
        execute(command.envs([FEWER_COLLECTIONS]).args(args), input.as_bytes())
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
        let mut request = self.plane.client.request(method.parse().unwrap(), format!("{}{path}", self.plane.url));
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
        // The API server caches a configuration by its name. If a write makes it read one just as the replica updates
        // it, it can keep the one without a CA until the next update.
        let has_ca = |entry: &Value| entry["clientConfig"]["caBundle"].is_string();
        eventually("the replica sets the CA", || {
            webhooks.iter().all(|configuration| list(&self.get(configuration)["webhooks"]).iter().all(has_ca))
        });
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
