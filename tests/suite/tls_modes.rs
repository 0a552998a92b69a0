//! Switches between the providers of the certificate, each with one apply. Stand-ins act as the providers do.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::objects::*;
use crate::support::*;

const MODES: [&str; 3] = ["self-managed", "service-ca", "cert-manager"];
const SERVICE_CA: &str = "service.beta.openshift.io";
const CONFIGURATIONS: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

struct Site {
    cluster: Cluster,
    service_ca: Pki,
    cert_manager: Pki,
    replica: Option<Server>,
}

fn own(api_version: &str, kind: &str, name: &str) -> Value {
    object(api_version, kind, "mirrorgate", name, Value::Null)
}

fn configuration(kind: &str) -> Value {
    object("admissionregistration.k8s.io/v1", kind, "", "mirrorgate", Value::Null)
}

/// Today's binary stands in for that release's replica, so the role gets the one right that it needs to turn ready.
fn released(mode: &str) -> String {
    let mut objects = documents(&std::fs::read_to_string(format!("tests/fixtures/install-v1/{mode}.yaml")).unwrap());
    let role = objects.iter_mut().find(|object| object["kind"] == "ClusterRole").unwrap();
    let rule = json!({"apiGroups": ["config.openshift.io"], "resources": ["images"], "verbs": ["list", "watch"]});
    role["rules"].as_array_mut().unwrap().push(rule);
    stream(&objects)
}

fn current(mode: &str) -> String {
    mirrorgate(&["manifests", "--mirror", ROOT, "--tls", mode], "").exits(0).out
}

impl Site {
    fn new() -> Site {
        let cluster = Cluster::bare(&[]);
        cluster.define(&["Subscription"]);
        ["Certificate", "Issuer"].iter().for_each(|kind| cluster.define_other("cert-manager.io", "v1", kind, true));
        Site { cluster, service_ca: Pki::new(), cert_manager: Pki::new(), replica: None }
    }

    /// As `oc apply`, which removes no object.
    fn apply(&self, manifests: &str) {
        let mut objects = documents(manifests);
        let service = objects.iter_mut().find(|object| object["kind"] == "Service").unwrap();
        service["spec"] = json!({"type": "ExternalName", "externalName": "127.0.0.1"});
        self.cluster.kubectl(&["apply", "--validate=false", "-f", "-"], &stream(&objects)).exits(0);
    }

    fn uninstall(&mut self) {
        self.replica = None;
        let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations,secrets,services,certificates";
        self.cluster.kubectl(&["delete", "-n", "mirrorgate", kinds, "--all"], "").exits(0);
    }

    /// It refuses a Secret that it did not make, gives up for good after ten tries, and sets `caBundle` all the same.
    fn run_service_ca(&self) {
        let service = self.cluster.get(&own("v1", "Service", "mirrorgate"));
        let [name_key, failures_key, maker_key] =
            ["serving-cert-secret-name", "serving-cert-generation-error-num", "originating-service-uid"]
                .map(|key| format!("{SERVICE_CA}/{key}"));
        let annotations = &service["metadata"]["annotations"];
        if let Some(name) = annotations[&name_key].as_str().filter(|_| annotations[&failures_key] != "10") {
            let (secret, uid) = (own("v1", "Secret", name), text(&service["metadata"]["uid"]));
            let stored = self.cluster.get(&secret);
            let is_refused = stored["code"] != 404 && stored["metadata"]["annotations"][&maker_key] != uid;
            if !is_refused {
                self.store(annotated(secret, &maker_key, uid), &self.service_ca, None);
            }
            let failures = json!({"metadata": {"annotations": {failures_key: is_refused.then_some("10")}}});
            self.cluster.request("merge", &Cluster::path(&service), Some(&failures)).accepted();
        }
        self.inject(&format!("{SERVICE_CA}/inject-cabundle"), &self.service_ca);
    }

    /// It overwrites the Secret of every Certificate, whoever made it.
    fn run_cert_manager(&self) {
        let certificate = self.cluster.get(&own("cert-manager.io/v1", "Certificate", "mirrorgate"));
        if let Some(name) = certificate["spec"]["secretName"].as_str() {
            let secret = annotated(own("v1", "Secret", name), "cert-manager.io/certificate-name", "mirrorgate");
            self.store(secret, &self.cert_manager, Some(&self.cert_manager.ca));
        }
        self.inject("cert-manager.io/inject-ca-from", &self.cert_manager);
    }

    fn store(&self, secret: Value, pki: &Pki, ca: Option<&str>) {
        let data = json!({"tls.crt": pki.certificate, "tls.key": pki.key, "ca.crt": ca});
        self.cluster.put(&with(secret, json!({"type": "kubernetes.io/tls", "stringData": data})));
    }

    fn inject(&self, annotation: &str, pki: &Pki) {
        for kind in CONFIGURATIONS {
            if self.cluster.get(&configuration(kind))["metadata"]["annotations"][annotation].is_string() {
                self.set_in_entries(kind, "caBundle", json!(STANDARD.encode(&pki.ca)));
            }
        }
    }

    fn set_in_entries(&self, kind: &str, field: &str, value: Value) {
        let count = list(&self.cluster.get(&configuration(kind))["webhooks"]).len();
        let set =
            |index| json!({"op": "add", "path": format!("/webhooks/{index}/clientConfig/{field}"), "value": value});
        self.cluster
            .request("json", &Cluster::path(&configuration(kind)), Some(&(0..count).map(set).collect()))
            .accepted();
    }

    /// As the kubelet would, from the stored Deployment.
    fn start_replica(&self) -> Server {
        let deployment = self.cluster.get(&own("apps/v1", "Deployment", "mirrorgate"));
        let pod = &deployment["spec"]["template"]["spec"];
        let mut args: Vec<String> = list(&pod["containers"][0]["args"])
            .iter()
            .map(text)
            .filter(|arg| arg.starts_with("--tls"))
            .map(Into::into)
            .collect();
        if let Some(name) = list(&pod["volumes"]).iter().find_map(|volume| volume["secret"]["secretName"].as_str()) {
            let secret = self.cluster.get(&own("v1", "Secret", name));
            for (key, value) in secret["data"].as_object().unwrap_or_else(|| panic!("no Secret {name} to mount")) {
                self.cluster.folder.write(&format!("{name}/{key}"), STANDARD.decode(text(value)).unwrap());
            }
            args.iter_mut().for_each(|arg| *arg = arg.replace("/etc/mirrorgate/tls", &self.cluster.folder.path(name)));
        }
        self.cluster.replica(&json!({"mirror": ROOT}), &Vec::from_iter(args.iter().map(String::as_str))).ready()
    }

    /// The old replica runs until the new one is ready, and the providers run all the while.
    fn switch_to(&mut self, manifests: &str, what: &str) {
        self.apply(manifests);
        self.run_service_ca();
        self.run_cert_manager();
        let replica = self.start_replica();
        CONFIGURATIONS.iter().for_each(|kind| self.set_in_entries(kind, "service/port", json!(replica.port)));
        self.replica = Some(replica);
        eventually(what, || {
            self.run_service_ca();
            self.run_cert_manager();
            let image = self.cluster.dry_run(&pod("p", &["a"])).body["spec"]["containers"][0]["image"].take();
            let checks = self.cluster.mirrorgate(&["doctor", "-v"]).out;
            image == mirrored("library/a")
                && self.replica.as_ref().unwrap().metric("requests_total", &["mutate"]) > 0.0
                && ["pass  certificate", "pass  ca-bundle"].iter().all(|line| checks.contains(line))
        });
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn every_switch_works_with_one_apply() {
    let mut site = Site::new();
    // Each ordered pair of modes follows once.
    for index in [0, 1, 2, 0, 2, 1, 0] {
        site.switch_to(&current(MODES[index]), &format!("the switch to {}", MODES[index]));
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_install_of_the_first_release_upgrades_to_any_mode_with_one_apply() {
    let mut site = Site::new();
    for (old, new) in MODES.into_iter().flat_map(|old| MODES.map(|new| (old, new))) {
        site.switch_to(&released(old), old);
        site.switch_to(&current(new), &format!("the upgrade from {old} to {new}"));
        site.uninstall();
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_install_on_which_service_ca_has_given_up_comes_back() {
    let mut site = Site::new();
    site.switch_to(&released("self-managed"), "the install");
    site.apply(&released("service-ca"));
    site.run_service_ca();
    assert_has(site.cluster.get(&own("v1", "Service", "mirrorgate")), &[r#"error-num":"10""#]);
    site.switch_to(&current("service-ca"), "the recovery");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_self_managed_replica_does_not_fight_an_injector() {
    let mut site = Site::new();
    site.switch_to(&current("self-managed"), "the install");
    let injected = annotated(configuration(CONFIGURATIONS[0]), &format!("{SERVICE_CA}/inject-cabundle"), "true");
    site.cluster.request("merge", &Cluster::path(&injected), Some(&injected)).accepted();
    site.run_service_ca();
    site.replica.as_ref().unwrap().await_log("annotated for service-ca or cert-manager");
    let bundle = site.cluster.get(&injected)["webhooks"][0]["clientConfig"]["caBundle"].take();
    assert_eq!(bundle, STANDARD.encode(&site.service_ca.ca));
}
