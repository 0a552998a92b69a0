//! mirrorgate's own image, and whether an upgrade may replace it.

use super::names::NAME;
use super::options::Install;
use crate::engine::config::Config;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The Deployment's annotation for an image that was chosen, though it looks like a default that an upgrade would
/// replace.
pub const PINNED: &str = "mirrorgate.io/pinned-image";

pub fn default_image(config: &Config) -> Option<String> {
    config.root().map(|root| format!("{root}/{NAME}:{VERSION}"))
}

/// Whether it is the default of this release or an earlier one, under the root or a previous one.
pub fn is_a_default(config: &Config, image: &str) -> bool {
    let Some((root, tag)) = image.rsplit_once(&format!("/{NAME}:")) else { return false };
    let is_own_root =
        config.root() == Some(root) || config.file.previous_mirrors.iter().any(|previous| previous == root);
    is_own_root && (tag == VERSION || is_earlier_release(tag))
}

fn is_earlier_release(tag: &str) -> bool {
    let Ok(version) = semver::Version::parse(tag) else { return false };
    version.pre.is_empty() && semver::Version::parse(VERSION).is_ok_and(|own| version <= own)
}

/// Whether the Deployment needs the annotation `PINNED`.
pub fn is_pinned(install: &Install<'_>) -> bool {
    is_a_default(install.config, &install.image) && default_image(install.config).as_ref() != Some(&install.image)
}
