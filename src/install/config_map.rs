//! The ConfigMap that holds the configuration.

use anyhow::Result;
use k8s_openapi::api::core::v1::ConfigMap;

use super::names::{CONFIG_KEY, NAME};
use super::options::Install;

/// It holds only what differs from the defaults, so that a later release can improve those.
pub fn config_map(install: &Install<'_>) -> Result<ConfigMap> {
    let data = [(CONFIG_KEY.into(), serde_saphyr::to_string(&install.config.file.changed_settings())?)];
    Ok(ConfigMap { metadata: install.metadata(NAME), data: Some(data.into()), ..Default::default() })
}
