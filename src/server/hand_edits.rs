//! Tells when generated manifests are applied over a ConfigMap that was edited by hand.

use serde_json::Value;

use crate::document::Node;
use crate::document::hash::sha256;
use crate::install::{CONFIG_KEY, GENERATED_HASH};
use crate::model::object::annotation;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn are_replaced(stored: &Node<'_>, sent: &Node<'_>) -> bool {
    // A kustomize overlay changes the file and not its hash, so there only kubectl's own record tells.
    (is_as_generated(sent) && !is_as_generated(stored))
        || (is_as_applied(sent) == Some(true) && is_as_applied(stored) == Some(false))
}

fn is_as_generated(config_map: &Node<'_>) -> bool {
    annotation(config_map, GENERATED_HASH) == Some(&sha256(config_map["data"][CONFIG_KEY].text().as_bytes()))
}

/// `None` if no client-side apply has written it.
fn is_as_applied(config_map: &Node<'_>) -> Option<bool> {
    let applied: Value = serde_json::from_str(annotation(config_map, LAST_APPLIED)?).ok()?;
    Some(applied["data"][CONFIG_KEY].as_str() == config_map["data"][CONFIG_KEY].as_str())
}

/// Each setting that differs, with its old value. Both hold only what differs from the defaults.
pub fn changed_settings(old: &Value, new: &Value) -> Vec<String> {
    let mut changes = Vec::new();
    collect_changes("", old, new, &mut changes);
    changes
}

fn collect_changes(path: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    if old.is_object() || new.is_object() {
        let keys =
            |settings: &Value| Vec::from_iter(settings.as_object().into_iter().flat_map(|map| map.keys().cloned()));
        let added = keys(new).into_iter().filter(|key| old.get(key).is_none());
        for key in keys(old).into_iter().chain(added) {
            let below = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            collect_changes(&below, &old[&key], &new[&key], changes);
        }
    } else if old != new {
        changes.push(if old.is_null() { format!("{path} was not set") } else { format!("{path} was {old}") });
    }
}
