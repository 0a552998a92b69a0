//! Names and helpers that need no process. src/commands/rule_tests shares this file and objects.rs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
pub use serde_json::{Value, json};

pub const ROOT: &str = "quay.example:443/mirror";
pub const RED_HAT: &str = "cs-redhat-operator-index-v4-22";
pub const DIGEST: &str = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn mirrored(path: &str) -> String {
    format!("{ROOT}/{path}")
}

pub fn documents(yaml: &str) -> Vec<Value> {
    let all: Vec<Value> = serde_saphyr::from_multiple(yaml).unwrap();
    all.into_iter().filter(|document| !document.is_null()).collect()
}

pub fn stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}

/// `{key: value}`, without the copy that `json!` makes.
pub fn under(key: &str, value: impl Into<Value>) -> Value {
    Value::from_iter([(key, value.into())])
}

/// `base` with `more` merged in, as by a merge patch.
pub fn with(mut base: Value, more: Value) -> Value {
    let Value::Object(more) = more else { return more };
    if !base.is_object() {
        base = json!({});
    }
    // `json_patch::merge` would copy `more`, which can be megabytes.
    for (key, value) in more {
        if value.is_null() {
            base.as_object_mut().unwrap().remove(&key);
        } else {
            base[&key] = with(base[&key].take(), value);
        }
    }
    base
}

#[track_caller]
pub fn assert_has(whole: impl ToString, parts: &[&str]) {
    let whole = whole.to_string();
    for part in parts {
        assert!(whole.contains(part), "{part:?} is not in:\n{whole}");
    }
}

pub fn review(object: &Value) -> Value {
    let (group, version) = text(&object["apiVersion"]).split_once('/').unwrap_or(("", "v1"));
    let mut review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "test", "kind": {"group": group, "version": version, "kind": object["kind"]}, "operation": "CREATE",
        "name": object["metadata"]["name"], "namespace": object["metadata"]["namespace"],
        "userInfo": {"username": "tester"},
    }});
    review["request"]["object"] = object.clone();
    review
}

pub fn update(old: &Value, new: &Value) -> Value {
    let mut review = review(new);
    (review["request"]["operation"], review["request"]["oldObject"]) = ("UPDATE".into(), old.clone());
    review
}

#[track_caller]
pub fn patched(object: &Value, response: &Value) -> Value {
    let mut object = object.clone();
    assert_eq!(response["patch"].is_null(), response["patchType"].is_null());
    if let Some(patch) = response["patch"].as_str() {
        let patch = STANDARD.decode(patch).unwrap();
        json_patch::patch(&mut object, &serde_json::from_slice::<json_patch::Patch>(&patch).unwrap()).unwrap();
    }
    object
}

pub fn yaml(text: &str) -> Value {
    documents(text).remove(0)
}
