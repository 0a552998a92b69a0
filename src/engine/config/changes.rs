//! What one configuration would change of another.

use serde_json::Value;

use super::file::ConfigFile;
use crate::syntax::document::text::shortened;

/// One long list must not crowd the other settings out of a warning.
const MAX_VALUE_BYTES: usize = 100;

/// Each setting that differs, with its old value.
pub fn describe_changes(old: &ConfigFile, new: &ConfigFile) -> Vec<String> {
    let mut changes = Vec::new();
    collect("", &old.changed_settings(), &new.changed_settings(), &mut changes);
    changes
}

fn collect(path: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    if old.is_object() || new.is_object() {
        let added = keys(new).filter(|key| old.get(key).is_none());
        for key in keys(old).chain(added) {
            let below = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            collect(&below, &old[key], &new[key], changes);
        }
    } else if old.is_null() && !new.is_null() {
        changes.push(format!("{path} was not set"));
    } else if old != new {
        changes.push(format!("{path} was {}", shortened(&old.to_string(), MAX_VALUE_BYTES)));
    }
}

fn keys(settings: &Value) -> impl Iterator<Item = &String> {
    settings.as_object().into_iter().flat_map(|map| map.keys())
}
