//! The webhook configurations: what reaches mirrorgate, and what happens while it is down.

use serde_json::{Value, json};

use super::{Install, NAME, certificates, cluster_object};
use crate::config::Config;
use crate::kinds::Kind;
use crate::model::mode::{MODE_LABEL, Mode, RUN_LEVEL_LABEL};
use crate::model::resource::{CONFIG_MAPS, MUTATING_WEBHOOKS, Resource, VALIDATING_WEBHOOKS};

/// The entry that checks mirrorgate's own ConfigMap.
pub const CONFIG_ENTRY: &str = "config.mirrorgate.io";
const NOT_DELETED: &str = "!has(object.metadata.deletionTimestamp)";

pub(super) fn objects(install: &Install<'_>) -> [Value; 2] {
    [MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS].map(|resource| {
        let body = json!({"webhooks": entries(install.config, resource)});
        let mut configuration = cluster_object(&resource.api_version_at("v1"), resource.kind, NAME, body);
        certificates::annotate_webhooks(install, &mut configuration);
        configuration
    })
}

/// The entries of the mutating or the validating configuration.
pub fn entries(config: &Config, configuration: Resource<'_>) -> Vec<Value> {
    let is_mutating = configuration == MUTATING_WEBHOOKS;
    let is_validated =
        |kind: &Kind| kind.traits.rejects && kind.traits.rejects_only_with.is_none_or(|switch| config.is_on(switch));
    let mut entries = Vec::new();
    for kind in config.kinds.iter().filter(|kind| kind.declared.admit && (is_mutating || is_validated(kind))) {
        let Some(mode) = config.mode(kind) else { continue };
        let mut add = |prefix: &str, mode: Mode, namespaces: Vec<Value>| {
            let mut entry = entry(config, kind, is_mutating);
            entry["name"] = format!("{prefix}{}.mirrorgate.io", kind.entry_name()).into();
            entry["failurePolicy"] =
                if kind.traits.fails_closed && mode == Mode::Enforce { "Fail" } else { "Ignore" }.into();
            if !namespaces.is_empty() {
                entry["namespaceSelector"] = json!({"matchExpressions": namespaces});
            }
            entries.push(entry);
        };
        if !kind.is_namespaced() {
            add("", mode, Vec::new());
        } else if kind.traits.starts_the_cluster {
            let system = not_in("kubernetes.io/metadata.name", &[&config.own_namespace, "kube-system"]);
            add("", mode, vec![not_in(MODE_LABEL, &["off"]), system, not_in(RUN_LEVEL_LABEL, &["0", "1"])]);
        } else if kind.traits.fails_closed {
            // A second entry gives the namespaces that are labelled with the other mode its failure policy.
            let other = if mode == Mode::Enforce { Mode::Audit } else { Mode::Enforce };
            add("", mode, vec![not_in(MODE_LABEL, &["off", other.name()])]);
            let labelled = json!({"key": MODE_LABEL, "operator": "In", "values": [other.name()]});
            add(&format!("{}.", other.name()), other, vec![labelled]);
        } else {
            add("", mode, vec![not_in(MODE_LABEL, &["off"])]);
        }
    }
    entries.extend((!is_mutating).then(|| config_entry(config)));
    entries
}

/// It fails open, and its object can always be exempted, or a bad file could not be mended.
fn config_entry(config: &Config) -> Value {
    let own = json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": [config.own_namespace]});
    let mut entry = common_entry(config, CONFIG_MAPS, false);
    entry["name"] = CONFIG_ENTRY.into();
    entry["failurePolicy"] = "Ignore".into();
    entry["namespaceSelector"] = json!({"matchExpressions": [own]});
    entry["objectSelector"] = not_exempt();
    entry["matchConditions"] = json!([by_name(NAME)]);
    entry
}

fn not_exempt() -> Value {
    json!({"matchExpressions": [not_in(MODE_LABEL, &["off"])]})
}

fn by_name(name: &str) -> Value {
    json!({"name": "by-name", "expression": format!("request.name == '{name}'")})
}

fn not_in(key: &str, values: &[&str]) -> Value {
    json!({"key": key, "operator": "NotIn", "values": values})
}

fn common_entry(config: &Config, resource: Resource<'_>, is_mutating: bool) -> Value {
    let path = if is_mutating { "/mutate" } else { "/validate" };
    json!({
        "name": null,
        "admissionReviewVersions": ["v1"],
        "clientConfig": {"service": {"name": NAME, "namespace": config.own_namespace, "path": path, "port": 443}},
        "rules": [{
            "apiGroups": [resource.group], "apiVersions": [resource.version.unwrap_or("*")], "operations": ["CREATE", "UPDATE"],
            "resources": [resource.plural], "scope": "Namespaced",
        }],
        "sideEffects": "NoneOnDryRun",
        "timeoutSeconds": 3,
    })
}

fn entry(config: &Config, kind: &Kind, is_mutating: bool) -> Value {
    let mut entry = common_entry(config, kind.resource(), is_mutating);
    let plural = kind.resource().plural;
    let subresources = kind.traits.subresources.iter().map(|subresource| format!("{plural}/{subresource}"));
    entry["rules"][0]["resources"] = std::iter::once(plural.to_owned()).chain(subresources).collect();
    if !kind.traits.starts_the_cluster {
        entry["timeoutSeconds"] = 5.into();
    }
    if !kind.is_namespaced() {
        entry["rules"][0]["scope"] = "Cluster".into();
    }
    if config.file.object_exemptions {
        entry["objectSelector"] = not_exempt();
    }
    if is_mutating {
        entry["reinvocationPolicy"] = "IfNeeded".into();
    }
    // A condition makes the API server convert each object once more, which Pods are too many for.
    let alive =
        (!kind.traits.starts_the_cluster).then(|| json!({"name": "not-being-deleted", "expression": NOT_DELETED}));
    let named = kind.traits.name.as_deref().map(by_name);
    let conditions = Vec::from_iter(
        alive.into_iter().chain(named).chain(kind.traits.conditions.iter().map(|condition| json!(condition))),
    );
    if !conditions.is_empty() {
        entry["matchConditions"] = conditions.into();
    }
    entry
}
