//! The installation that `manifests --cluster` starts from.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::output::complain;
use super::shared::{Shared, config_map_name, runtime, warned};
use crate::config::{Config, ConfigSource, describe_changes};
use crate::document::Node;
use crate::install::{self, CONFIG_KEY, NAME};
use crate::model::resource::{CONFIG_MAPS, Resource};
use crate::model::workloads::DEPLOYMENTS;

const HELM_RELEASE: &str = "meta.helm.sh/release-name";
/// The fields of the Deployment that flags set, and those flags.
const SET_BY_FLAGS: [(&str, &str); 5] = [
    ("/spec/replicas", "--replicas"),
    ("/spec/template/spec/nodeSelector", "--node-selector"),
    ("/spec/template/spec/tolerations", "--toleration"),
    ("/spec/template/spec/imagePullSecrets", "--image-pull-secret"),
    ("/spec/template/spec/containers/0/args", "--tls, --tls-min-version or --cluster-version"),
];

pub struct Installed {
    config_map: Value,
    /// Null if there is none.
    deployment: Value,
}

impl Installed {
    pub fn read(shared: &Shared) -> Result<Installed> {
        ensure!(
            shared.config.is_none(),
            "--cluster and --config (or MIRRORGATE_CONFIG) both give the configuration; keep one"
        );
        let (namespace, runtime) = (shared.own_namespace(), runtime()?);
        let api = runtime.block_on(shared.api())?;
        let get = |resource: Resource<'static>| match runtime.block_on(api.get(resource, namespace, NAME)) {
            Ok(object) => Ok(object.unwrap_or_default()),
            Err(failure) => Err(anyhow!("--cluster: cannot read the {} {namespace}/{NAME}: {failure}", resource.kind)),
        };
        let installed = Installed { config_map: get(CONFIG_MAPS)?, deployment: get(DEPLOYMENTS)? };
        ensure!(
            installed.config_map["metadata"]["annotations"][HELM_RELEASE].is_null(),
            "--cluster: Helm has installed mirrorgate; put the settings in its values, and run helm upgrade"
        );
        Ok(installed)
    }

    /// With the flags over it. Unlike other commands, this never falls back to an empty configuration.
    pub fn config(&self, shared: &Shared) -> Result<Config> {
        let name = config_map_name(shared.own_namespace());
        let text = self.config_map["data"][CONFIG_KEY].as_str().with_context(|| {
            format!(
                "--cluster: there is no {name} with a {CONFIG_KEY}; give its namespace with -n, or leave --cluster out"
            )
        })?;
        let with_flags = ConfigSource { path: Some(name.into()), ..shared.config_source(shared.own_namespace()) };
        let config = warned(with_flags.parse(text.into())?);
        // A flag may be what makes the file usable.
        if let Ok((stored, _)) = (ConfigSource { overrides: Default::default(), ..with_flags }).parse(text.into()) {
            for change in describe_changes(&stored.file, &config.file) {
                complain("note", &format!("a flag or its variable replaces an installed setting: {change}"));
            }
        }
        Ok(config)
    }

    pub fn has_hand_edits(&self) -> bool {
        !install::is_as_generated(&Node::from(&self.config_map))
    }

    /// Only the configuration is carried over, and a flag is easily forgotten.
    pub fn warn_of_changes_in(&self, objects: &[Value]) {
        let new = objects.iter().find(|object| object["kind"] == DEPLOYMENTS.kind).unwrap_or_default();
        for (pointer, flag) in SET_BY_FLAGS {
            if let Some(old) = self.deployment.pointer(pointer).filter(|old| Some(*old) != new.pointer(pointer)) {
                complain(
                    "warning",
                    &format!("this changes the Deployment's {pointer} from {old}; to keep that, repeat {flag}"),
                );
            }
        }
    }
}
