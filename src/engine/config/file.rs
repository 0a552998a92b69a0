//! The configuration file, format version 1. Its doc comments become the JSON Schema's descriptions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::mirror_secrets::MirrorSecret;
use crate::engine::kinds::{self, Declaration};
use crate::engine::model::mode::Mode;

/// mirrorgate's configuration. Every key is optional.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map of settings")]
pub struct ConfigFile {
    /// The format version.
    #[schemars(range(min = 1, max = 1))]
    pub version: u32,
    /// Whether to patch and reject, or only to report.
    pub mode: Mode,
    pub modes: Modes,
    /// The mirror root, such as quay.example:443/mirror.
    pub mirror: Option<String>,
    /// Earlier mirror roots. What is under one of them moves to `mirror`.
    pub previous_mirrors: Vec<String>,
    /// Hosts inside the air gap, never rewritten or reported. `*` is a wildcard.
    pub reachable: Vec<String>,
    /// More hosts whose images go to the root, beside the public registries and the sources of mirror sets.
    /// `*` is a wildcard, and `reachable` wins.
    pub outside: Vec<String>,
    /// If false, only a namespace's label exempts, and no label on a Pod escapes `images.requireMirror`.
    pub object_exemptions: bool,
    pub images: Images,
    pub catalogs: Catalogs,
    /// Mirrors of Git and HTTP chart repositories. The longest source wins.
    pub repositories: Vec<Rule>,
    /// Secrets that take the place of an object's own when its reference moves. Without one, such an object is left.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mirror_secrets: Vec<MirrorSecret>,
    pub applications: Applications,
    /// More kinds of object that point outside.
    #[schemars(length(max = kinds::MAX_KINDS))]
    pub kinds: Vec<Declaration>,
}

impl Default for ConfigFile {
    fn default() -> Self {
        ConfigFile {
            version: 1,
            mode: Mode::Enforce,
            modes: Modes::default(),
            mirror: None,
            previous_mirrors: Vec::new(),
            reachable: Vec::new(),
            outside: Vec::new(),
            object_exemptions: true,
            images: Images::default(),
            catalogs: Catalogs::default(),
            repositories: Vec::new(),
            mirror_secrets: Vec::new(),
            applications: Applications::default(),
            kinds: Vec::new(),
        }
    }
}

/// A mode, or `off`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum KindMode {
    Enforce,
    Audit,
    Off,
}

/// By a kind's key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a map from kind to mode")]
pub struct Modes(pub BTreeMap<String, Option<KindMode>>);

impl JsonSchema for Modes {
    fn schema_name() -> Cow<'static, str> {
        "Modes".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mode = generator.subschema_for::<Option<KindMode>>();
        let built_in: serde_json::Map<String, Value> =
            kinds::built_in().map(|kind| (kind.key().into(), mode.clone().into())).collect();
        json_schema!({
            "description": "The mode of one kind, where it differs from `mode`. The keys of `kinds` can stand here too.",
            "type": "object",
            "properties": built_in,
            "additionalProperties": mode,
        })
    }
}

/// A source and its mirror.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a rule such as {source: ..., mirror: ...}")]
pub struct Rule {
    /// The prefix to replace. It matches whole path segments.
    pub source: String,
    /// What replaces it.
    pub mirror: String,
}

/// How images are mapped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map of image settings")]
pub struct Images {
    /// Explicit mirrors. The longest source wins.
    pub rules: Vec<Rule>,
    /// `uncovered` leaves alone what the node's mirror sets redirect.
    pub scope: Scope,
    /// Runtime classes whose Pods pull inside a VM. `*` is a wildcard.
    pub guest_runtime_classes: Vec<String>,
    /// A pull secret to append to a new Pod that pulls from the mirror.
    pub pull_secret: Option<String>,
    /// Reject a new image that is not mirrored, reachable or left on purpose.
    pub require_mirror: bool,
    /// Labels (`key` or `key=value`) of Pods whose controller compares images. Those Pods are left alone.
    /// The list adds to the built-in one; "!label", in quotes, takes a built-in entry out.
    pub skip_pod_labels: Vec<String>,
    /// Rewrite an image even if that takes it out from under its signature policy.
    pub ignore_signature_policies: bool,
    /// Give a container that has never started, and cannot pull, its other name. Nothing is healed in audit mode.
    pub heal: bool,
}

impl Default for Images {
    fn default() -> Self {
        Images {
            rules: Vec::new(),
            scope: Scope::All,
            guest_runtime_classes: vec!["kata-*".into()],
            pull_secret: None,
            require_mirror: false,
            skip_pod_labels: Vec::new(),
            ignore_signature_policies: false,
            heal: true,
        }
    }
}

/// Which images are rewritten.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    All,
    Uncovered,
}

/// How catalogs are chosen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map of catalog settings")]
pub struct Catalogs {
    /// From catalog to catalog, each as name or namespace/name. Beats discovery.
    pub map: BTreeMap<String, String>,
    /// Also rewrite a CatalogSource's spec.image, by `images.rules` or the root.
    pub rewrite_images: bool,
}

/// Format version 1 has this key, so a stored file may.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map of Application settings")]
pub struct Applications {
    /// Has no effect. Remove it.
    pub server_side_diff: Option<bool>,
}

impl ConfigFile {
    /// The version, the mode, and whatever else differs from the defaults.
    pub fn changed_settings(&self) -> Value {
        let mut settings = json!(self);
        let mut defaults = json!(ConfigFile::default());
        if let Value::Object(defaults) = &mut defaults {
            defaults.retain(|key, _| key != "version" && key != "mode");
        }
        remove_defaults(&mut settings, &defaults);
        settings
    }
}

fn remove_defaults(settings: &mut Value, defaults: &Value) {
    if let Value::Object(settings) = settings {
        settings.retain(|key, value| *value != defaults[key]);
        for (key, value) in settings.iter_mut() {
            remove_defaults(value, &defaults[key]);
        }
    }
}
