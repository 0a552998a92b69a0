//! The webhook configurations: what reaches mirrorgate, and what happens while it is down.

use serde_json::{Value, json};

use super::{Install, NAME, certificates, cluster_object};
use crate::config::Config;
use crate::engine::rules::{Kind, pattern};
use crate::model::mode::{MODE_LABEL, Mode, RUN_LEVEL_LABEL};
use crate::model::resource::{CONFIG_MAPS, MUTATING_WEBHOOKS, Resource, VALIDATING_WEBHOOKS};

/// The entry that checks mirrorgate's own ConfigMap.
pub const CONFIG_ENTRY: &str = "config.mirrorgate.io";
const NOT_DELETED: &str = "!has(object.metadata.deletionTimestamp)";
/// An empty patch changes no status, so it still arrives and repairs an older object.
const NOT_STATUS: &str = "oldObject == null \
    || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) \
    || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) \
    || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))";
/// OLM fails an InstallPlan for good if it cannot create a dependency's Subscription for a minute.
const NOT_A_DEPENDENCY: &str = "oldObject != null \
    || !has(object.metadata.annotations) || !('olm.generated-by' in object.metadata.annotations)";
const NOT_MARKETPLACE: &str = "!request.userInfo.username.endsWith(':marketplace-operator')";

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
    let is_validated = |kind: Kind| kind.may_be_rejected() && (kind != Kind::Pod || config.file.images.require_mirror);
    let mut entries = Vec::new();
    for kind in Kind::ALL.into_iter().filter(|kind| is_mutating || is_validated(*kind)) {
        let Some(mode) = config.mode(kind) else { continue };
        let mut add = |prefix: &str, is_closed: bool, namespaces: Vec<Value>| {
            let mut entry = entry(config, kind, is_mutating);
            entry["name"] = format!("{prefix}{}.mirrorgate.io", kind.resource().plural).into();
            entry["failurePolicy"] = if is_closed { "Fail" } else { "Ignore" }.into();
            if !namespaces.is_empty() {
                entry["namespaceSelector"] = json!({"matchExpressions": namespaces});
            }
            entries.push(entry);
        };
        if matches!(kind, Kind::Pod | Kind::PatternsConfig) {
            // The cluster itself starts from Pods and ConfigMaps, so these never fail closed.
            let system = not_in("kubernetes.io/metadata.name", &[&config.own_namespace, "kube-system"]);
            add("", false, vec![not_in(MODE_LABEL, &["off"]), system, not_in(RUN_LEVEL_LABEL, &["0", "1"])]);
        } else if kind.is_namespaced() {
            let other = if mode == Mode::Enforce { Mode::Audit } else { Mode::Enforce };
            add("", mode == Mode::Enforce, vec![not_in(MODE_LABEL, &["off", other.name()])]);
            let labelled = json!({"key": MODE_LABEL, "operator": "In", "values": [other.name()]});
            add(&format!("{}.", other.name()), other == Mode::Enforce, vec![labelled]);
        } else {
            add("", mode == Mode::Enforce, Vec::new());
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
            "apiGroups": [resource.group], "apiVersions": [resource.version], "operations": ["CREATE", "UPDATE"],
            "resources": [resource.plural], "scope": "Namespaced",
        }],
        "sideEffects": "NoneOnDryRun",
        "timeoutSeconds": if resource.group.is_empty() { 3 } else { 5 },
    })
}

fn entry(config: &Config, kind: Kind, is_mutating: bool) -> Value {
    let mut entry = common_entry(config, kind.resource(), is_mutating);
    if kind == Kind::Pod {
        entry["rules"][0]["resources"] = json!(["pods", "pods/ephemeralcontainers"]);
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
    let condition = |name: &str, expression: &str| json!({"name": name, "expression": expression});
    let alive = condition("not-being-deleted", NOT_DELETED);
    entry["matchConditions"] = match kind {
        // A condition makes the API server convert every Pod once more.
        Kind::Pod => return entry,
        Kind::PatternsConfig => json!([by_name(pattern::CONFIG_MAP)]),
        Kind::Subscription => json!([alive, condition("not-a-new-dependency", NOT_A_DEPENDENCY)]),
        Kind::Application => json!([alive, condition("not-a-status-write", NOT_STATUS)]),
        Kind::CatalogSource => json!([alive, condition("not-the-marketplace-operator", NOT_MARKETPLACE)]),
        _ => json!([alive]),
    };
    entry
}
