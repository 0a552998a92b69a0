//! The text to paste into an ImageSetConfiguration.

use serde_json::{Value, json};

use super::entries::Mirror;
use super::set::sort;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Lenient, commented, map_in};

/// What `after` has beyond `before`. Empty if that is nothing.
pub fn text(before: &Mirror, mut after: Mirror) -> String {
    // Images are only ever appended.
    let new_images = std::mem::take(&mut after.additional_images).into_iter().skip(before.additional_images.len());
    let images = Value::from_iter(new_images.map(|image| image.to_value()));
    let [before, after] = [before, &after].map(|mirror| {
        let Mirror { platform, operators, helm, .. } = mirror;
        json!({"platform": platform, "operators": operators, "helm": helm})
    });
    let mut mirror = json!({});
    let operators = changed(&before["operators"], &after["operators"], "packages");
    let repositories = changed(&before["helm"]["repositories"], &after["helm"]["repositories"], "charts");
    // It is small, and its keys bear on each other, so it is given whole.
    let platform = if before["platform"] == after["platform"] { Value::Null } else { after["platform"].clone() };
    let parts = [
        ("platform", platform),
        ("operators", operators),
        ("additionalImages", images),
        ("helm", json!({"repositories": repositories})),
    ];
    map_in(&mut mirror)
        .extend(parts.into_iter().filter(|(_, part)| !part.is_blank()).map(|(key, part)| (key.into(), part)));
    sort(&mut mirror);
    if mirror.is_blank() { String::new() } else { commented::write(&Value::from_iter([("mirror", mirror)])) }
}

/// The entries that are new, and of the others those items of their `inner` list that are new or different.
fn changed(before: &Value, after: &Value, inner: &str) -> Value {
    let different = after.items().iter().enumerate().filter(|(index, entry)| before[index] != **entry);
    let entries = different.map(|(index, entry)| {
        let old = &before[index];
        let mut entry = entry.clone();
        if let Some(url) = entry.get_mut("url") {
            *url = redact(url.text()).into_owned().into();
        }
        // oc-mirror refuses a file that has a catalog or a package twice.
        if !old.is_null() && inner.is_empty() {
            commented::comment_on_item(&mut entry, "in place of the entry that you have");
        } else if !old.is_null() {
            entry[inner] = changed(&old[inner], &entry[inner], "");
            commented::comment_on_item(&mut entry, &format!("add these {inner} to the entry that you have"));
        }
        entry
    });
    entries.collect()
}
