//! What a site needs to get mirrorgate's Pods scheduled, and their image pulled.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{LocalObjectReference, PodSpec, Toleration};

use crate::engine::model::object::is_object_name;

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
const MAX_LABEL_BYTES: usize = 63;

/// The placement flags, which hold for the replicas and for the audit's Pods.
#[derive(Debug, Default, clap::Args)]
pub struct Placement {
    /// Run only on nodes with this label, such as node-role.kubernetes.io/infra= (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',', value_parser = node_label)]
    node_selector: Vec<(String, String)>,
    /// Tolerate this taint, written as for `oc adm taint` (repeatable)
    #[arg(long = "toleration", value_name = "KEY[=VALUE][:EFFECT]", value_delimiter = ',', value_parser = toleration)]
    tolerations: Vec<Toleration>,
    /// Pull mirrorgate's image with this Secret, which you create in its namespace (repeatable)
    #[arg(long = "image-pull-secret", value_name = "NAME", value_delimiter = ',', value_parser = pull_secret)]
    pull_secrets: Vec<LocalObjectReference>,
}

impl Placement {
    pub(super) fn of(pod: PodSpec) -> Placement {
        Placement {
            node_selector: pod.node_selector.into_iter().flatten().collect(),
            tolerations: pod.tolerations.unwrap_or_default(),
            pull_secrets: pod.image_pull_secrets.unwrap_or_default(),
        }
    }

    /// Takes from `other` each list that is empty here.
    pub fn or(self, other: Placement) -> Placement {
        Placement {
            node_selector: unless_empty(&self.node_selector).unwrap_or(other.node_selector),
            tolerations: unless_empty(&self.tolerations).unwrap_or(other.tolerations),
            pull_secrets: unless_empty(&self.pull_secrets).unwrap_or(other.pull_secrets),
        }
    }

    /// A Pod that has only these settings.
    pub(super) fn pod(&self) -> PodSpec {
        PodSpec {
            node_selector: unless_empty(&self.node_selector).map(BTreeMap::from_iter),
            tolerations: unless_empty(&self.tolerations),
            image_pull_secrets: unless_empty(&self.pull_secrets),
            ..Default::default()
        }
    }

    /// A key that the node selector has with two values, of which a Pod could keep only one.
    pub fn contradiction(&self) -> Option<&str> {
        let kept = BTreeMap::from_iter(self.node_selector.iter().map(|(key, value)| (key, value)));
        self.node_selector.iter().find(|(key, value)| kept[key] != value).map(|(key, _)| key.as_str())
    }
}

fn unless_empty<T: Clone>(items: &[T]) -> Option<Vec<T>> {
    (!items.is_empty()).then(|| items.to_vec())
}

fn node_label(text: &str) -> Result<(String, String), &'static str> {
    match text.trim().split_once('=') {
        Some((key, value)) if is_label_key(key) && is_label_value(value) => Ok((key.into(), value.into())),
        _ => Err("write a node's label as KEY=VALUE, such as kubernetes.io/os=linux; the value may be empty"),
    }
}

/// Parses a toleration. With no value it tolerates every value of the key, and with no effect every effect.
fn toleration(text: &str) -> Result<Toleration, &'static str> {
    let (label, effect) = split_optional(text.trim(), ':');
    let (key, value) = split_optional(label, '=');
    if !is_label_key(key) || !value.is_none_or(is_label_value) {
        return Err("write a taint as KEY[=VALUE][:EFFECT], such as node-role.kubernetes.io/infra:NoSchedule");
    }
    if effect.is_some_and(|effect| !EFFECTS.contains(&effect)) {
        return Err("the effect is NoSchedule, PreferNoSchedule or NoExecute");
    }
    Ok(Toleration {
        key: Some(key.into()),
        operator: Some(if value.is_some() { "Equal" } else { "Exists" }.into()),
        value: value.map(String::from),
        effect: effect.map(String::from),
        toleration_seconds: None,
    })
}

fn pull_secret(text: &str) -> Result<LocalObjectReference, &'static str> {
    let name = text.trim();
    if !is_object_name(name) {
        return Err("write a Secret's name, without its namespace: lower-case letters, digits, dashes and dots");
    }
    Ok(LocalObjectReference { name: name.into() })
}

fn split_optional(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn is_label_key(key: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && is_label_value(name);
    match key.split_once('/') {
        Some((prefix, name)) => is_object_name(prefix) && is_name(name),
        None => is_name(key),
    }
}

fn is_label_value(value: &str) -> bool {
    const MARKS: [char; 3] = ['-', '_', '.'];
    value.len() <= MAX_LABEL_BYTES
        && value.chars().all(|c| c.is_ascii_alphanumeric() || MARKS.contains(&c))
        && value.trim_matches(MARKS) == value
}
