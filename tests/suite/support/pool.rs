//! API servers that one test after another uses. Two at once cannot, since webhooks and audits span the cluster.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::control_plane::ControlPlane;
use super::{Process, Value, json, list, text};

static POOL: Mutex<Vec<Pooled>> = Mutex::new(Vec::new());

/// Adding one of these changes what the API server serves, which it is slow to forget.
const LASTING: [&str; 2] = ["/registry/apiextensions.k8s.io/", "/registry/apiregistration.k8s.io/"];
/// The API server writes these by itself, at any time.
const ITS_OWN: [&str; 3] =
    ["/registry/leases/kube-system/apiserver-", "/registry/flowschemas/", "/registry/prioritylevelconfigurations/"];

struct Pooled {
    /// First, so that it ends before the processes whose ids it holds.
    _remover: Process,
    /// A test holds a copy for as long as it uses it.
    plane: Arc<ControlPlane>,
    /// What etcd held before the first test.
    fresh: BTreeMap<String, Value>,
}

/// Later tests get it as it is now, once the caller has dropped it.
pub fn add(plane: &Arc<ControlPlane>) {
    let pooled = Pooled { _remover: plane.remove_at_exit(), plane: plane.clone(), fresh: revisions(plane) };
    POOL.lock().unwrap().push(pooled);
}

/// One that no test uses, with the last test's objects deleted. One that takes more than that to restore is ended.
pub fn take() -> Option<Arc<ControlPlane>> {
    loop {
        let idle = {
            let mut pool = POOL.lock().unwrap();
            let index = pool.iter().position(|pooled| Arc::strong_count(&pooled.plane) == 1)?;
            pool.remove(index)
        };
        let Some(added) = idle.added_keys() else { continue };
        for key in added {
            ask_etcd(&idle.plane, "deleterange", json!({"key": STANDARD.encode(key)}));
        }
        let plane = idle.plane.clone();
        POOL.lock().unwrap().push(idle);
        return Some(plane);
    }
}

impl Pooled {
    /// `None` if deleting them would not undo all that was done.
    fn added_keys(&self) -> Option<Vec<String>> {
        let now = revisions(&self.plane);
        let is_intact = self.fresh.iter().all(|(key, revision)| now.get(key) == Some(revision));
        let added = Vec::from_iter(now.into_keys().filter(|key| !self.fresh.contains_key(key)));
        let is_lasting = |key: &String| LASTING.iter().any(|prefix| key.starts_with(prefix));
        (is_intact && !added.iter().any(is_lasting)).then_some(added)
    }
}

/// The revision in which each object was last written, by its key.
fn revisions(plane: &ControlPlane) -> BTreeMap<String, Value> {
    // `0` is the character after `/`.
    let [key, range_end] = ["/registry/", "/registry0"].map(|key| STANDARD.encode(key));
    let found = ask_etcd(plane, "range", json!({"key": key, "range_end": range_end, "keys_only": true}));
    let entries = list(&found["kvs"]).iter().map(|entry| {
        (String::from_utf8(STANDARD.decode(text(&entry["key"])).unwrap()).unwrap(), entry["mod_revision"].clone())
    });
    entries.filter(|(key, _)| !ITS_OWN.iter().any(|prefix| key.starts_with(prefix))).collect()
}

fn ask_etcd(plane: &ControlPlane, method: &str, body: Value) -> Value {
    let request = plane.client.post(format!("{}/v3/kv/{method}", plane.etcd_url)).body(body.to_string());
    serde_json::from_str(&request.send().unwrap().error_for_status().unwrap().text().unwrap()).unwrap()
}
