//! The one model of what Argo CD and Flux write into a kustomization before they build it.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::kustomization::Kustomization;
use super::located::Located;
use super::patch::Patch;
use super::pin::Pin;
use crate::syntax::document::{Lenient, list_in, map_in};

/// What an Application, a Flux Kustomization or a HelmRelease's post-renderer adds. The default adds nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Overlay {
    pub pins: Vec<Pin>,
    pin_rule: PinRule,
    patches: Vec<Patch>,
    components: Vec<Located>,
    ignores_missing_components: bool,
    /// Fields that replace the kustomization's own, by their keys there.
    replacing: Vec<(&'static str, Located)>,
    /// An entry for the kustomization's `labels`.
    labels: Option<Value>,
    annotations: Value,
    /// For the `helmCharts` that name none.
    pub kubernetes_version: String,
    pub api_versions: Vec<String>,
}

/// Flux has changed what becomes of two pins with one name, and a checkout does not say which Flux will read it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FluxVersion {
    /// Before kustomize-controller 1.9.4: the Flux Kustomization's pin replaces the other.
    Replacing,
    /// From then on: it takes from the other what it leaves out.
    Merging,
}

/// How the overlay's pins join the kustomization's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum PinRule {
    #[default]
    Append,
    /// Argo CD runs `kustomize edit set image`.
    SetImage,
    Flux(FluxVersion),
}

impl Overlay {
    /// From the `kustomize` field of an Application's source, with its variables filled in.
    pub fn of_argo(options: Located) -> Overlay {
        let options = &in_overlay(options);
        let is_set = |key: &str| options.get(key).value.is_true();
        let labels_templates = !is_set("labelWithoutSelector") || is_set("labelIncludeTemplates");
        let pin = |entry: Located| if entry.value.is_string() { Pin::from_text(&entry) } else { Pin::new(entry) };
        Overlay {
            pins: options.get("images").items().into_iter().map(pin).collect(),
            pin_rule: PinRule::SetImage,
            labels: labels_entry(options.get("commonLabels").value, labels_templates),
            annotations: options.get("commonAnnotations").value,
            kubernetes_version: options.scalar("kubeVersion"),
            api_versions: options.get("apiVersions").value.items().iter().map(Lenient::scalar).collect(),
            ..Overlay::of_common_fields(options, "namespace")
        }
    }

    /// From the `spec` of a Flux Kustomization.
    pub fn of_flux(spec: Located, version: FluxVersion) -> Overlay {
        let spec = &in_overlay(spec);
        let metadata = spec.get("commonMetadata");
        Overlay {
            pin_rule: PinRule::Flux(version),
            labels: labels_entry(metadata.get("labels").value, false),
            annotations: metadata.get("annotations").value,
            ..Overlay::of_common_fields(spec, "targetNamespace")
        }
    }

    /// From the `kustomize` field of one of a HelmRelease's `postRenderers`.
    pub fn of_post_renderer(settings: Located) -> Overlay {
        let settings = &in_overlay(settings);
        let mut overlay = Overlay::of_pins_and_patches(settings);
        // Older versions of the API have these two lists, with each patch as an object.
        for patch in settings.get("patchesStrategicMerge").items() {
            overlay.patches.push(Patch::new(patch.with_value(json!({"patch": patch.value.to_string()}))));
        }
        for entry in settings.get("patchesJson6902").items() {
            let patch = json!({"target": entry.value["target"], "patch": entry.value["patch"].to_string()});
            overlay.patches.push(Patch::new(entry.with_value(patch)));
        }
        overlay
    }

    /// The fields that an Application and a Flux Kustomization both have.
    fn of_common_fields(settings: &Located, namespace_key: &str) -> Overlay {
        let mut replacing = Vec::new();
        for (key, own_key) in [("namespace", namespace_key), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
        {
            let field = settings.get(own_key);
            let text = field.value.scalar();
            if !text.is_empty() {
                replacing.push((key, field.with_value(text.into())));
            }
        }
        Overlay {
            components: settings.get("components").items(),
            ignores_missing_components: settings.get("ignoreMissingComponents").value.is_true(),
            replacing,
            ..Overlay::of_pins_and_patches(settings)
        }
    }

    fn of_pins_and_patches(settings: &Located) -> Overlay {
        Overlay {
            pins: settings.get("images").items().into_iter().map(Pin::new).collect(),
            patches: settings.get("patches").items().into_iter().map(Patch::new).collect(),
            ..Overlay::default()
        }
    }

    pub fn may_change_images(&self) -> bool {
        !self.pins.is_empty() || !self.patches.is_empty() || !self.components.is_empty()
    }

    /// `is_missing` is asked of a path from the kustomization's folder.
    pub fn apply_to(&self, kustomization: &mut Kustomization, is_missing: impl Fn(&str) -> bool) {
        self.add_pins(&mut kustomization.pins);
        kustomization.patches.extend_from_slice(&self.patches);
        for component in &self.components {
            if !(self.ignores_missing_components && is_missing(component.text())) {
                kustomization.components.push(component.clone());
            }
        }
        let fields = &mut kustomization.other_fields;
        fields.extend(self.replacing.iter().cloned());
        if let Some(labels) = &self.labels {
            list_in(&mut fields.entry("labels").or_default().value).push(labels.clone());
        }
        for (key, value) in self.annotations.entries() {
            map_in(&mut fields.entry("commonAnnotations").or_default().value).insert(key.clone(), value.clone());
        }
    }

    fn add_pins(&self, pins: &mut Vec<Pin>) {
        match self.pin_rule {
            _ if self.pins.is_empty() => {}
            PinRule::Append => pins.extend_from_slice(&self.pins),
            PinRule::SetImage => *pins = after_set_image(pins, &self.pins),
            PinRule::Flux(version) => add_as_flux(pins, &self.pins, version),
        }
    }
}

/// Each of Flux's pins meets the first one of its name, or goes to the end.
fn add_as_flux(pins: &mut Vec<Pin>, of_flux: &[Pin], version: FluxVersion) {
    let mut positions = HashMap::new();
    for (position, pin) in pins.iter().enumerate() {
        positions.entry(pin.name()).or_insert(position);
    }
    for pin in of_flux {
        let position = *positions.entry(pin.name()).or_insert(pins.len());
        match pins.get_mut(position) {
            Some(existing) if version == FluxVersion::Merging => *existing = pin.merged_into(existing),
            Some(existing) => *existing = pin.clone(),
            None => pins.push(pin.clone()),
        }
    }
}

/// The command keeps one pin of each name, and sorts them. That is the file's first, or else its last argument.
fn after_set_image(existing: &[Pin], arguments: &[Pin]) -> Vec<Pin> {
    let mut of_file = BTreeMap::new();
    for pin in existing {
        of_file.entry(pin.name()).or_insert_with(|| pin.clone());
    }
    let mut result = of_file.clone();
    for pin in arguments {
        result.insert(pin.name(), pin.set_over(of_file.get(&pin.name())));
    }
    result.into_values().collect()
}

fn in_overlay(mut settings: Located) -> Located {
    settings.at.is_in_overlay = true;
    settings
}

fn labels_entry(pairs: Value, includes_templates: bool) -> Option<Value> {
    let has_pairs = pairs.entries().next().is_some();
    has_pairs.then(|| json!({"pairs": pairs, "includeTemplates": includes_templates}))
}
