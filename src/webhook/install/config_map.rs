//! The ConfigMap that holds the configuration.

use anyhow::Result;
use k8s_openapi::api::core::v1::ConfigMap;

use super::names::{CONFIG_KEY, NAME};
use super::options::Install;
use crate::engine::model::object::annotation;
use crate::syntax::document::Node;
use crate::syntax::document::hash::sha256;

/// The annotation with the SHA-256 of the file as it was generated, by which an edit by hand is told.
const GENERATED_HASH: &str = "mirrorgate.io/generated-sha256";
/// Its value where the file was generated from an edited one, so that those edits are still protected.
const EDITED: &str = "none, since it keeps edits made by hand";

/// The ConfigMap. It holds only what differs from the defaults, so that a later release can improve those.
pub fn config_map(install: &Install<'_>) -> Result<ConfigMap> {
    let file = serde_saphyr::to_string(&install.config.file.changed_settings())?;
    let hash = if install.keeps_hand_edits { EDITED.into() } else { sha256(file.as_bytes()) };
    let mut metadata = install.metadata(NAME);
    metadata.annotations = Some([(GENERATED_HASH.into(), hash)].into());
    Ok(ConfigMap { metadata, data: Some([(CONFIG_KEY.into(), file)].into()), ..Default::default() })
}

pub fn is_as_generated(config_map: &Node<'_>) -> bool {
    annotation(config_map, GENERATED_HASH) == Some(&sha256(config_map["data"][CONFIG_KEY].text().as_bytes()))
}

/// Whether `manifests --cluster` made it from an edited one.
pub fn keeps_hand_edits(config_map: &Node<'_>) -> bool {
    annotation(config_map, GENERATED_HASH) == Some(EDITED)
}
