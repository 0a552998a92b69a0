//! The ConfigMap that holds the configuration.

use anyhow::Result;
use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::{Value, json};

use super::names::{CONFIG_KEY, NAME};
use super::options::Install;
use crate::config::ConfigFile;

/// It holds only what differs from the defaults, so that a later release can improve those.
pub fn config_map(install: &Install<'_>) -> Result<ConfigMap> {
    let mut settings = json!(install.config.file);
    let mut defaults = json!(ConfigFile::default());
    if let Value::Object(defaults) = &mut defaults {
        // These two are always written.
        defaults.retain(|key, _| key != "version" && key != "mode");
    }
    remove_defaults(&mut settings, &defaults);
    let data = [(CONFIG_KEY.into(), serde_saphyr::to_string(&settings)?)];
    Ok(ConfigMap { metadata: install.metadata(NAME), data: Some(data.into()), ..Default::default() })
}

fn remove_defaults(settings: &mut Value, defaults: &Value) {
    if let Value::Object(settings) = settings {
        settings.retain(|key, value| *value != defaults[key]);
        settings.iter_mut().for_each(|(key, value)| remove_defaults(value, &defaults[key]));
    }
}
