//! The installation from which the generated files start.

use serde_json::{Value, json};

use crate::engine::config::Config;
use crate::engine::kinds::Kinds;
use crate::webhook::install::names::NAME;
use crate::webhook::install::options::Install;

/// The template `mirrorgate.generated` puts the release's namespace wherever this is a whole value.
pub const RELEASE_NAMESPACE: &str = "$RELEASE_NAMESPACE";

pub fn default_config(namespace: &str) -> Config {
    let mut config = Config::default();
    config.own_namespace = namespace.into();
    config
}

/// The installation that `manifests --image mirrorgate:VERSION` prints.
pub fn default_install(config: &Config) -> Install<'_> {
    Install::new(config, format!("{NAME}:{}", env!("CARGO_PKG_VERSION")))
}

/// The registry with one declared kind that has this field, unless the binary refuses that.
pub fn with_example(scope: &str, field: Value) -> Option<Kinds> {
    let example = json!({
        "key": "examples", "group": "example.com", "kind": "Example", "plural": "examples", "scope": scope,
        "fields": [field],
    });
    Kinds::with_declared(&[serde_json::from_value(example).unwrap()]).ok()
}
