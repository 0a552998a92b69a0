//! The installation that `manifests --cluster` starts from.

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use crate::cluster::{self, Api};
use crate::commands::audit::ClusterScan;
use crate::commands::shared::global_flags::{
    GlobalFlags, agreed_namespace, config_map_name, installed_namespace, parse_stored, runtime, warned,
};
use crate::commands::shared::output::{complain, warn_all};
use crate::engine::config::{Config, ConfigSource, describe_changes};
use crate::engine::model::resource::{MUTATING_WEBHOOKS, Resource};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;
use crate::syntax::document::text::redact;
use crate::webhook::install::{self, CONFIG_KEY, HELM_RELEASE, Install, NAME, StoredObjects};

/// What has been read of it.
pub struct ExistingInstall {
    objects: StoredObjects,
    /// The image, unless it is only a default, which follows the release and the root.
    chosen_image: Option<String>,
}

impl ExistingInstall {
    /// Reads it, and its configuration with the flags over that. Unlike other commands, this never takes an empty one
    /// instead.
    pub fn read(global: &GlobalFlags) -> Result<(ExistingInstall, Config)> {
        let runtime = runtime()?;
        let api = runtime.block_on(global.api())?;
        let get = |resource: Resource<'static>, namespace: &str, name: &str| {
            let found = runtime.block_on(api.get(resource, namespace, name));
            found.map_err(|failure| anyhow!("--cluster: cannot read the {} {name}: {failure}", resource.kind))
        };
        let installed = runtime.block_on(installed_namespace(&api, get(MUTATING_WEBHOOKS, "", NAME)?));
        let namespace = &agreed_namespace(global.namespace.as_deref(), installed)?;
        let objects =
            StoredObjects::read(namespace, |kind, at, name| get(kind, at, name).map(Option::unwrap_or_default))?;
        ensure!(
            [&objects.config_map, &objects.deployment]
                .iter()
                .all(|it| it["metadata"]["annotations"][HELM_RELEASE].is_null()),
            "--cluster: Helm has installed mirrorgate; put the settings in its values, and run helm upgrade"
        );
        let (config, stored) = configurations(&objects, global, namespace)?;
        warn_all(&runtime.block_on(unknown_hosts(&api, &config, global)));
        let chosen_image = objects.chosen_image(stored.as_ref().unwrap_or(&config));
        Ok((ExistingInstall { objects, chosen_image }, config))
    }

    pub fn chosen_image(&self) -> Option<String> {
        self.chosen_image.clone()
    }

    pub fn warn_of_edits_lost_in(&self, objects: &[Value]) {
        for field in self.objects.edits_lost_in(objects) {
            complain(
                "warning",
                &format!("this replaces an edit of {field}; unless a flag is to do that, make the edit again"),
            );
        }
    }

    /// Sets the stored choices in `install`, and says what becomes of the image, unless a flag has decided that.
    pub fn carry_over(&self, install: &mut Install<'_>, is_image_given: bool) {
        let config_map = &self.objects.config_map;
        install.keeps_hand_edits = !config_map.is_null() && !install::is_as_generated(&Node::from(config_map));
        self.objects.carry_over(install);
        let Some(old) = self.objects.image() else {
            let lost = "--image, --replicas, --tls-min-version, --cluster-version and the placement flags";
            return complain("warning", &format!("the Deployment is gone, so give again those that you had of {lost}"));
        };
        if is_image_given {
            return;
        }
        let old = redact(&old);
        let version = env!("CARGO_PKG_VERSION");
        if old != install.image {
            complain("note", &format!("the image goes from {old} to {}; --image gives another", install.image));
        } else if !old.ends_with(&format!(":{version}")) {
            complain("note", &format!("the image stays {old}; to upgrade to {version}, give its image with --image"));
        }
    }
}

/// Warnings of the hosts that the cluster uses, and that this configuration leaves since it does not know them.
async fn unknown_hosts(api: &Api, config: &Config, global: &GlobalFlags) -> Vec<String> {
    let snapshot = match cluster::facts::read_once(api, global.cluster_version).await {
        Ok(reading) => Snapshot::new(config.clone(), reading.facts),
        Err(cause) => return vec![format!("the hosts in use were not checked: {cause}; run mirrorgate audit")],
    };
    let scan =
        ClusterScan { api, snapshot: &snapshot, cluster: api.context().into(), namespace: "", progress: &|_| {} };
    scan.unknown_hosts().await
}

/// The configuration to install, and the one that is stored, if that is usable without the flags.
fn configurations(objects: &StoredObjects, global: &GlobalFlags, namespace: &str) -> Result<(Config, Option<Config>)> {
    let name = config_map_name(namespace);
    let Some(text) = objects.config_map["data"][CONFIG_KEY].as_str() else {
        let missing = format!("--cluster: there is no {name} with a {CONFIG_KEY}");
        ensure!(!objects.deployment.is_null(), "{missing}; give its namespace with -n, or leave --cluster out");
        ensure!(global.config.is_some() || global.mirror.is_some(), "{missing}; give -c or --mirror in its place");
        return Ok((global.read_config(namespace)?, None));
    };
    ensure!(
        global.config.is_none(),
        "--cluster and --config (or MIRRORGATE_CONFIG) both give the configuration; keep one"
    );
    let mut source = ConfigSource { path: Some(name.into()), ..global.config_source(namespace) };
    let stored = ConfigSource { overrides: Default::default(), ..source.clone() }.parse(text.into()).ok();
    let stored = stored.map(|(stored, _)| stored);
    // Or each run would add the same rules again.
    for rule in stored.iter().flat_map(|stored| &stored.file.images.rules) {
        source.overrides.registry_overrides.retain(|pair| pair.split_once('=') != Some((&rule.source, &rule.mirror)));
    }
    let config = warned(parse_stored(&source, text)?);
    for change in stored.iter().flat_map(|stored| describe_changes(&stored.file, &config.file)) {
        complain("note", &format!("a flag or its variable replaces an installed setting: {change}"));
    }
    Ok((config, stored))
}
