//! The webhook configurations: what reaches mirrorgate, and what happens while it is down.

use k8s_openapi::Resource as _;
use k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhook, MutatingWebhookConfiguration, RuleWithOperations, ServiceReference, ValidatingWebhook,
    ValidatingWebhookConfiguration, WebhookClientConfig,
};
use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta};
use serde_json::{Value, json};

use super::certificates;
use super::conditions::{self, conditions_for, has_name};
use super::names::{
    NAME, NAMESPACE_NAME_LABEL, SERVICE_PORT, cluster_metadata, label_in, label_not_in, matching_all, strings,
};
use super::options::Install;
use crate::engine::config::Config;
use crate::engine::kinds::Kind;
use crate::engine::model::mode::{MODE_LABEL, Mode, RUN_LEVEL_LABEL};
use crate::engine::model::resource::Resource;

/// The entry that checks mirrorgate's own ConfigMap.
pub const CONFIG_ENTRY: &str = "config.mirrorgate.io";
const FAIL_OPEN: &str = "Ignore";
const FAIL_CLOSED: &str = "Fail";

pub(super) fn mutating_configuration(install: &Install<'_>) -> MutatingWebhookConfiguration {
    MutatingWebhookConfiguration { metadata: metadata(install), webhooks: Some(mutating_entries(install.config)) }
}

pub(super) fn validating_configuration(install: &Install<'_>) -> ValidatingWebhookConfiguration {
    ValidatingWebhookConfiguration { metadata: metadata(install), webhooks: Some(validating_entries(install.config)) }
}

fn metadata(install: &Install<'_>) -> ObjectMeta {
    ObjectMeta { annotations: certificates::webhook_annotations(install), ..cluster_metadata(NAME) }
}

/// The entries of the mutating or the validating configuration, as JSON.
pub fn entries(config: &Config, configuration: Resource<'_>) -> Vec<Value> {
    if configuration.kind == MutatingWebhookConfiguration::KIND {
        mutating_entries(config).iter().map(|entry| json!(entry)).collect()
    } else {
        validating_entries(config).iter().map(|entry| json!(entry)).collect()
    }
}

fn mutating_entries(config: &Config) -> Vec<MutatingWebhook> {
    let mut entries = Vec::new();
    for kind in config.kinds.iter() {
        if let Some(mode) = config.mode(kind) {
            entries.extend(mutating_entries_for(config, kind, mode));
        }
    }
    entries
}

fn validating_entries(config: &Config) -> Vec<ValidatingWebhook> {
    let mut entries = Vec::new();
    for kind in config.kinds.iter() {
        if let Some(mode) = config.mode(kind)
            && kind.traits.rejects_only_with.is_none_or(|switch| config.is_on(switch))
        {
            entries.extend(validating_entries_for(config, kind, mode));
        }
    }
    entries.push(config_entry(config));
    entries
}

/// The mutating entries of a kind that is on, and in this mode.
pub(super) fn mutating_entries_for(config: &Config, kind: &Kind, mode: Mode) -> Vec<MutatingWebhook> {
    let to_mutating = |entry: ValidatingWebhook| MutatingWebhook {
        client_config: client_config(config, "/mutate"),
        // A later webhook may add a container, or change a reference.
        reinvocation_policy: Some("IfNeeded".into()),
        name: entry.name,
        admission_review_versions: entry.admission_review_versions,
        failure_policy: entry.failure_policy,
        match_conditions: entry.match_conditions,
        match_policy: entry.match_policy,
        namespace_selector: entry.namespace_selector,
        object_selector: entry.object_selector,
        rules: entry.rules,
        side_effects: entry.side_effects,
        timeout_seconds: entry.timeout_seconds,
    };
    let mut entries = Vec::new();
    for entry in entries_for(config, kind, mode) {
        // First, since a rewrite can make a write look as if it changed nothing, and it would then be sent twice.
        entries.extend(for_other_writes(kind, &entry));
        entries.push(entry);
    }
    entries.into_iter().map(to_mutating).collect()
}

/// The validating entries of a kind that is on, and in this mode.
pub(super) fn validating_entries_for(config: &Config, kind: &Kind, mode: Mode) -> Vec<ValidatingWebhook> {
    if kind.traits.rejects { entries_for(config, kind, mode) } else { Vec::new() }
}

/// A kind's entries in their validating form, from which the mutating form differs in two fields.
fn entries_for(config: &Config, kind: &Kind, mode: Mode) -> Vec<ValidatingWebhook> {
    let entry = |name: &str, mode: Mode, namespace_selector: Option<LabelSelector>| {
        let mut conditions = conditions_for(kind);
        let mut failure_policy = FAIL_OPEN;
        if mode == Mode::Enforce
            && let Some(new_reference) = &kind.traits.fails_closed
        {
            conditions.push(conditions::brings_new_reference(new_reference));
            failure_policy = FAIL_CLOSED;
        }
        ValidatingWebhook {
            name: format!("{name}.mirrorgate.io"),
            rules: Some(vec![rule_for(kind)]),
            namespace_selector,
            object_selector: config.file.object_exemptions.then(not_exempt),
            match_conditions: if conditions.is_empty() { None } else { Some(conditions) },
            failure_policy: Some(failure_policy.into()),
            timeout_seconds: Some(if kind.traits.starts_the_cluster { 3 } else { 5 }),
            ..common_fields(config)
        }
    };
    let name = kind.entry_name();
    if !kind.declared.admit {
        Vec::new()
    } else if !kind.is_namespaced() {
        vec![entry(&name, mode, None)]
    } else if kind.traits.starts_the_cluster {
        vec![entry(&name, mode, Some(outside_the_system(config)))]
    } else if kind.traits.fails_closed.is_some() {
        // A second entry gives the namespaces that are labelled with the other mode its failure policy.
        let other = if mode == Mode::Enforce { Mode::Audit } else { Mode::Enforce };
        let labelled = matching_all(vec![label_in(MODE_LABEL, &[other.name()])]);
        let the_rest = matching_all(vec![label_not_in(MODE_LABEL, &["off", other.name()])]);
        vec![entry(&name, mode, Some(the_rest)), entry(&format!("{}.{name}", other.name()), other, Some(labelled))]
    } else {
        vec![entry(&name, mode, Some(not_exempt()))]
    }
}

/// Beside an entry that fails closed, one that fails open takes the writes that bring no new reference. They can
/// repair an object that is older than the webhook, and can outdate the annotation.
fn for_other_writes(kind: &Kind, closed: &ValidatingWebhook) -> Option<ValidatingWebhook> {
    let new_reference = kind.traits.fails_closed.as_ref()?;
    if closed.failure_policy.as_deref() != Some(FAIL_CLOSED) {
        return None;
    }
    let mut conditions = conditions_for(kind);
    conditions.push(conditions::brings_no_new_reference(new_reference));
    Some(ValidatingWebhook {
        name: format!("unchanged.{}", closed.name),
        match_conditions: Some(conditions),
        failure_policy: Some(FAIL_OPEN.into()),
        ..closed.clone()
    })
}

/// The entry for mirrorgate's ConfigMap. It fails open and can always be exempted, or a bad file could not be mended.
pub(super) fn config_entry(config: &Config) -> ValidatingWebhook {
    let rule = on_write(ConfigMap::GROUP, ConfigMap::VERSION, strings(&[ConfigMap::URL_PATH_SEGMENT]), "Namespaced");
    ValidatingWebhook {
        name: CONFIG_ENTRY.into(),
        rules: Some(vec![rule]),
        namespace_selector: Some(matching_all(vec![label_in(NAMESPACE_NAME_LABEL, &[&config.own_namespace])])),
        object_selector: Some(not_exempt()),
        match_conditions: Some(vec![has_name(NAME)]),
        failure_policy: Some(FAIL_OPEN.into()),
        timeout_seconds: Some(3),
        ..common_fields(config)
    }
}

fn common_fields(config: &Config) -> ValidatingWebhook {
    ValidatingWebhook {
        admission_review_versions: vec!["v1".into()],
        client_config: client_config(config, "/validate"),
        side_effects: "NoneOnDryRun".into(),
        ..Default::default()
    }
}

fn client_config(config: &Config, path: &str) -> WebhookClientConfig {
    let service = ServiceReference {
        name: NAME.into(),
        namespace: config.own_namespace.clone(),
        path: Some(path.into()),
        port: Some(SERVICE_PORT),
    };
    WebhookClientConfig { service: Some(service), ..Default::default() }
}

fn rule_for(kind: &Kind) -> RuleWithOperations {
    let plural = &kind.declared.plural;
    let mut resources = vec![plural.clone()];
    resources.extend(kind.traits.subresources.iter().map(|subresource| format!("{plural}/{subresource}")));
    let scope = if kind.is_namespaced() { "Namespaced" } else { "Cluster" };
    on_write(&kind.declared.group, kind.traits.version.as_deref().unwrap_or("*"), resources, scope)
}

fn on_write(group: &str, version: &str, resources: Vec<String>, scope: &str) -> RuleWithOperations {
    RuleWithOperations {
        api_groups: Some(vec![group.into()]),
        api_versions: Some(vec![version.into()]),
        operations: Some(strings(&["CREATE", "UPDATE"])),
        resources: Some(resources),
        scope: Some(scope.into()),
    }
}

/// The objects or namespaces that no label turns off.
fn not_exempt() -> LabelSelector {
    matching_all(vec![label_not_in(MODE_LABEL, &["off"])])
}

/// The namespaces that are not exempt, less those that have to start while mirrorgate cannot answer.
fn outside_the_system(config: &Config) -> LabelSelector {
    matching_all(vec![
        label_not_in(MODE_LABEL, &["off"]),
        label_not_in(NAMESPACE_NAME_LABEL, &[&config.own_namespace, "kube-system"]),
        label_not_in(RUN_LEVEL_LABEL, &["0", "1"]),
    ])
}
