//! The chart's webhook entries and RBAC, worked out for each choice, so that its templates only have to pick.

use clap::ValueEnum;
use serde_json::{Map, Value, json};

use super::config_checks::names;
use crate::engine::config::Config;
use crate::engine::kinds::{self, Kind, Kinds, Switch};
use crate::engine::model::mode::Mode;
use crate::webhook::install::access::{for_prometheus, for_replicas, rule_to_heal};
use crate::webhook::install::audit_job;
use crate::webhook::install::names::NAME;
use crate::webhook::install::options::{Install, Tls};
use crate::webhook::install::webhooks::{config_entry, mutating_entries_for, validating_entries_for};

/// The template `mirrorgate.generated` puts the release's namespace wherever this is a whole value.
const RELEASE_NAMESPACE: &str = "$RELEASE_NAMESPACE";

pub fn default_config(namespace: &str) -> Config {
    let mut config = Config::default();
    config.own_namespace = namespace.into();
    config
}

/// That of `manifests --image mirrorgate:VERSION`.
pub fn default_install(config: &Config) -> Install<'_> {
    Install::new(config, format!("{NAME}:{}", env!("CARGO_PKG_VERSION")))
}

/// As the flag and the chart's value spell it.
pub fn tls_name(tls: &Tls) -> String {
    tls.to_possible_value().unwrap().get_name().into()
}

/// The objects for each value of `tls`, the rule that healing adds, and the objects that `monitoring` adds.
pub fn access() -> Value {
    let mut config = default_config(RELEASE_NAMESPACE);
    config.file.images.heal = false;
    let objects = |tls: Tls| json!(for_replicas(&Install { tls, ..default_install(&config) }));
    let by_tls: Map<_, _> = Tls::value_variants().iter().map(|tls| (tls_name(tls), objects(*tls))).collect();
    json!({"tls": by_tls, "healing": rule_to_heal(), "monitoring": for_prometheus(&default_install(&config))})
}

/// The audit's account, role and binding, and its CronJob. The template sets the schedule and the image.
pub fn audit() -> Value {
    let config = default_config(RELEASE_NAMESPACE);
    let install = Install { image: String::new(), ..default_install(&config) };
    let [account, role, binding] = audit_job::access(&install);
    json!({"account": account, "role": role, "binding": binding, "cronJob": audit_job::cron_job(&install, "")})
}

/// The entries of each built-in kind, of a declared kind in each scope, and of mirrorgate's own ConfigMap.
pub fn webhooks() -> Value {
    let config = default_config(RELEASE_NAMESPACE);
    json!({
        "builtIn": Vec::from_iter(kinds::built_in().filter(|kind| kind.declared.admit).map(|kind| row(&config, kind))),
        "declared": {"Namespaced": declared_row(&config, "Namespaced"), "Cluster": declared_row(&config, "Cluster")},
        "always": {"Mutating": [], "Validating": [config_entry(&config)]},
    })
}

/// For each configuration: the settings that have to be on, and the entries in each mode.
fn row(config: &Config, kind: &Kind) -> Value {
    let needs = |switches: &[Option<Switch>]| {
        let described = |switch: &Switch| json!({"setting": switch, "default": config.is_on(*switch)});
        Vec::from_iter(switches.iter().flatten().map(described))
    };
    json!({
        "key": kind.key(),
        "givesWayTo": (!kind.traits.reserved).then(|| names(kind)),
        "isOptIn": kind.traits.opt_in,
        "Mutating": {
            "needs": needs(&[kind.traits.only_with]),
            "enforce": mutating_entries_for(config, kind, Mode::Enforce),
            "audit": mutating_entries_for(config, kind, Mode::Audit),
        },
        "Validating": {
            "needs": needs(&[kind.traits.only_with, kind.traits.rejects_only_with]),
            "enforce": validating_entries_for(config, kind, Mode::Enforce),
            "audit": validating_entries_for(config, kind, Mode::Audit),
        },
    })
}

/// The row of an example. The template copies it, and sets the key, the entry's name, the group and the plural.
fn declared_row(config: &Config, scope: &str) -> Value {
    let kinds = with_example(scope, json!({"path": "spec.image", "holds": "image"})).unwrap();
    row(config, kinds.iter().last().unwrap())
}

/// The registry with one declared kind that has this field, unless the binary refuses that.
pub fn with_example(scope: &str, field: Value) -> Option<Kinds> {
    let example = json!({
        "key": "examples", "group": "example.com", "kind": "Example", "plural": "examples", "scope": scope,
        "fields": [field],
    });
    Kinds::with_declared(&[serde_json::from_value(example).unwrap()]).ok()
}
