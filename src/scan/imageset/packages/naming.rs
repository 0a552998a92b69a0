//! The names of a catalog: outside, on the mirror, and in the cluster.

use crate::engine::facts::DefaultCatalog;
use crate::engine::model::version::Version;
use crate::scan::imageset::entries::CatalogEntry;
use crate::syntax::reference::image::{ImageRef, split_image, without_transport};

/// oc-mirror puts no more of a tag or a digest into a catalog's name.
const SUFFIX_BYTES: usize = 12;

/// As Red Hat spells it.
pub fn default_image(default: &DefaultCatalog, version: Version) -> String {
    format!("registry.redhat.io/redhat/{}:v{version}", default.index)
}

/// One spelling of an image, with its host and its version. `None` if it is no image's name.
pub fn whole_name(image: &str) -> Option<String> {
    ImageRef::parse(without_transport(image)).ok().map(|image| image.versioned_name())
}

/// The catalog's image, after `targetCatalog` and `targetTag`. No two entries may have the same.
pub fn mirrored_name_of(entry: &CatalogEntry) -> String {
    let (name, suffix) = split_image(without_transport(entry.catalog.trim()));
    let (host, path) = name.split_once('/').unwrap_or(("", name));
    let suffix = match entry.target_tag.as_str() {
        "" => suffix.into(),
        tag => format!(":{tag}"),
    };
    let path = if entry.target_catalog.is_empty() { path } else { &entry.target_catalog };
    if name.is_empty() { String::new() } else { format!("{host}/{path}{suffix}") }
}

/// That of its CatalogSource after `cs-`, and of its ClusterCatalog after `cc-`.
pub(super) fn generated_name(entry: &CatalogEntry) -> String {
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
