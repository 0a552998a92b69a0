//! The ConfigMap that holds the configuration.

use anyhow::Result;
use k8s_openapi::api::core::v1::ConfigMap;

use super::names::{CONFIG_KEY, NAME};
use super::options::Install;
use crate::document::hash::sha256;

/// The annotation with the SHA-256 of the file as it was generated, by which an edit by hand is told.
pub const GENERATED_HASH: &str = "mirrorgate.io/generated-sha256";

/// It holds only what differs from the defaults, so that a later release can improve those.
pub fn config_map(install: &Install<'_>) -> Result<ConfigMap> {
    let file = serde_saphyr::to_string(&install.config.file.changed_settings())?;
    let mut metadata = install.metadata(NAME);
    metadata.annotations = Some([(GENERATED_HASH.into(), sha256(file.as_bytes()))].into());
    Ok(ConfigMap { metadata, data: Some([(CONFIG_KEY.into(), file)].into()), ..Default::default() })
}
