//! The names of a catalog: outside, on the mirror, and in the cluster.

use serde_json::Value;

use crate::engine::facts::DefaultCatalog;
use crate::engine::model::version::Version;
use crate::syntax::document::Lenient;
use crate::syntax::reference::image::{split_image, without_transport};

/// oc-mirror puts no more of a tag or a digest into a catalog's name.
const SUFFIX_BYTES: usize = 12;

/// As Red Hat spells it.
pub fn default_image(default: &DefaultCatalog, version: Version) -> String {
    format!("registry.redhat.io/redhat/{}:v{version}", default.index)
}

/// The catalog's image, after `targetCatalog` and `targetTag`. No two entries may have the same.
pub fn mirrored_name_of(entry: &Value) -> String {
    let (name, suffix) = split_image(without_transport(entry["catalog"].text().trim()));
    let (host, path) = name.split_once('/').unwrap_or(("", name));
    let suffix = match entry["targetTag"].text() {
        "" => suffix.into(),
        tag => format!(":{tag}"),
    };
    if name.is_empty() { String::new() } else { format!("{host}/{}{suffix}", entry["targetCatalog"].text_or(path)) }
}

/// That of its CatalogSource after `cs-`, and of its ClusterCatalog after `cc-`.
pub(super) fn generated_name(entry: &Value) -> String {
    let mirrored = mirrored_name_of(entry);
    let last = mirrored.rsplit('/').next().unwrap_or_default();
    let (repository, suffix) = split_image(last);
    let version = suffix.split(['@', ':']).find(|part| !matches!(*part, "" | "sha256")).unwrap_or("latest");
    let version = version
        .chars()
        .take(SUFFIX_BYTES)
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
    format!("{}-{}", repository.replace('.', "-"), String::from_iter(version))
}
