//! mirrorgate's own image, and whether an upgrade may replace it.

use super::names::NAME;
use super::options::Install;
use crate::engine::config::Config;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// On the Deployment, it names an image that was chosen although it looks like the default of an earlier release.
pub const PINNED: &str = "mirrorgate.io/pinned-image";

pub fn default_image(config: &Config) -> Option<String> {
    config.root().map(|root| format!("{root}/{NAME}:{VERSION}"))
}

/// Whether it is the default of this release or an earlier one, under the root or a previous one.
pub fn is_a_default(config: &Config, image: &str) -> bool {
    let Some((root, tag)) = image.rsplit_once(&format!("/{NAME}:")) else { return false };
    let is_released = |tag: semver::Version| tag.pre.is_empty() && VERSION.parse().is_ok_and(|own| tag <= own);
    (config.root() == Some(root) || config.file.previous_mirrors.iter().any(|previous| previous == root))
        && (tag == VERSION || tag.parse().is_ok_and(is_released))
}

pub fn is_pinned(install: &Install<'_>) -> bool {
    is_a_default(install.config, &install.image) && default_image(install.config).as_ref() != Some(&install.image)
}
