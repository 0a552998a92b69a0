//! The one reader of a kustomization.

use std::collections::BTreeMap;

use super::chart::HelmChart;
use super::located::{Located, WrittenAt, is_key};
use super::named_files::{NamedFile, files_in_field};
use super::patch::Patch;
use super::pin::Pin;
use crate::syntax::document::Lenient;
use crate::syntax::document::yaml::Document;

/// Every field of a kustomization, as documented.
#[rustfmt::skip]
const KEYS: [&str; 34] = [
    "apiVersion", "kind", "metadata", "openapi", "namePrefix", "nameSuffix", "namespace", "commonLabels", "labels",
    "commonAnnotations", "patchesStrategicMerge", "patchesJson6902", "patches", "images", "imageTags", "replacements",
    "replicas", "vars", "sortOptions", "resources", "components", "crds", "bases", "configMapGenerator",
    "secretGenerator", "helmGlobals", "helmCharts", "helmChartInflationGenerator", "generatorOptions",
    "configurations", "generators", "transformers", "validators", "buildMetadata",
];
const DEFAULT_CHART_HOME: &str = "charts";

/// A kustomization, with its older fields folded into those that replace them.
#[derive(Debug, Clone, Default)]
pub struct Kustomization {
    /// Files, folders and repositories that hold objects.
    pub resources: Vec<Located>,
    pub components: Vec<Located>,
    pub plugins: Vec<Plugin>,
    pub patches: Vec<Patch>,
    pub pins: Vec<Pin>,
    pub charts: Vec<HelmChart>,
    /// The fields that have no member above, by their documented keys.
    pub other_fields: BTreeMap<&'static str, Located>,
    /// What only a render refuses: a number in the place of a text, and a key that is not known. One that a later
    /// kustomize adds might fetch something.
    pub unbuildable: Vec<KustomizationMistake>,
    /// Values of the wrong type, which would otherwise pass unseen or be misread.
    pub wrong_types: Vec<KustomizationMistake>,
}

/// An entry of `generators`, `transformers` or `validators`: a path, a URL, or the configuration itself.
#[derive(Debug, Clone)]
pub struct Plugin {
    pub list: PluginList,
    pub entry: Located,
}

/// The list in which a plug-in stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PluginList {
    Generators,
    Transformers,
    Validators,
}

impl PluginList {
    pub fn key(self) -> &'static str {
        match self {
            PluginList::Generators => "generators",
            PluginList::Transformers => "transformers",
            PluginList::Validators => "validators",
        }
    }
}

/// Something that kustomize would refuse.
#[derive(Debug, Clone)]
pub struct KustomizationMistake {
    pub at: WrittenAt,
    /// With its remedy.
    pub cause: String,
}

impl Kustomization {
    /// `None` if the document is no map.
    pub fn read(document: &Document<'_>) -> Option<Kustomization> {
        let root = Located::root(document.value_at(""));
        let mut kustomization = Kustomization::default();
        for (written, value) in root.value.as_object()? {
            if let Some(key) = KEYS.into_iter().find(|key| is_key(written, key)) {
                kustomization.other_fields.entry(key).or_insert_with(|| root.get(key));
            } else {
                let cause = format!("{written} is no known field of a kustomization; correct it");
                kustomization.unbuildable.push(KustomizationMistake { at: root.child(written, value).at, cause });
            }
        }
        kustomization.take_lists();
        kustomization.check_pins();
        kustomization.keep_versions_as_written(document);
        Some(kustomization)
    }

    /// What Flux writes for a folder that has none.
    pub fn of_resources(paths: &[String]) -> Kustomization {
        let at = WrittenAt { pointer: String::new(), is_in_overlay: true };
        let resources = paths.iter().map(|path| Located { value: path.as_str().into(), at: at.clone() }).collect();
        Kustomization { resources, ..Kustomization::default() }
    }

    pub fn is_component(&self) -> bool {
        self.text_of("kind") == "Component"
    }

    /// Empty if it leaves each object its own.
    pub fn namespace(&self) -> &str {
        self.text_of("namespace")
    }

    /// The folder, from the kustomization's own, in which this chart is looked for.
    pub fn home_of(&self, chart: &HelmChart) -> String {
        let shared = self.other_fields.get("helmGlobals").map(|globals| globals.get("chartHome")).unwrap_or_default();
        chart.entry.get("chartHome").value.text_or(shared.value.text_or(DEFAULT_CHART_HOME)).into()
    }

    /// The entries of one of `other_fields`.
    pub fn entries_of(&self, key: &str) -> Vec<Located> {
        self.other_fields.get(key).map(Located::items).unwrap_or_default()
    }

    /// The files that `other_fields` name.
    pub fn other_files(&self) -> Vec<NamedFile> {
        self.other_fields.iter().flat_map(|(key, field)| files_in_field(key, field)).collect()
    }

    fn text_of(&self, key: &str) -> &str {
        self.other_fields.get(key).map_or("", Located::text)
    }

    fn take_lists(&mut self) {
        for list in ["resources", "bases"] {
            let entries = self.take_list(list);
            self.resources.extend(entries);
        }
        self.components = self.take_list("components");
        for list in [PluginList::Generators, PluginList::Transformers, PluginList::Validators] {
            let entries = self.take_list(list.key());
            self.plugins.extend(entries.into_iter().map(|entry| Plugin { list, entry }));
        }
        for list in ["patches", "patchesStrategicMerge", "patchesJson6902"] {
            let entries = self.take_list(list);
            self.patches.extend(entries.into_iter().map(|entry| Patch { list, entry }));
        }
        for list in ["images", "imageTags"] {
            let entries = self.take_list(list);
            self.pins.extend(entries.into_iter().map(Pin::new));
        }
        for list in ["helmCharts", "helmChartInflationGenerator"] {
            let entries = self.take_list(list);
            self.charts.extend(entries.into_iter().map(|entry| HelmChart { entry }));
        }
    }

    /// A bare `y` or `no` is a boolean here.
    fn check_pins(&mut self) {
        for pin in &self.pins {
            for key in ["name", "newName", "newTag"] {
                let field = pin.entry.get(key);
                if field.value.is_boolean() {
                    let cause = format!("{key} is read as true or false; put quotes around it");
                    self.wrong_types.push(KustomizationMistake { at: field.at, cause });
                }
            }
        }
    }

    /// So that a result shows `1.10`, and not the number 1.1.
    fn keep_versions_as_written(&mut self, document: &Document<'_>) {
        let pins = self.pins.iter_mut().map(|pin| (&mut pin.entry, "newTag"));
        for (entry, key) in pins.chain(self.charts.iter_mut().map(|chart| (&mut chart.entry, "version"))) {
            let field = entry.get(key);
            if field.value.is_number() {
                entry.replace(&field.at, document.root.at(&field.at.pointer).scalar().into());
                let cause = format!("kustomize refuses a number for {key}; put quotes around it");
                self.unbuildable.push(KustomizationMistake { at: field.at, cause });
            }
        }
    }

    fn take_list(&mut self, key: &str) -> Vec<Located> {
        let list = self.other_fields.remove(key).unwrap_or_default();
        if !list.value.is_array() && !list.value.is_null() {
            let cause = format!("{key} is no list; start each entry with a dash");
            self.wrong_types.push(KustomizationMistake { at: list.at.clone(), cause });
        }
        list.items()
    }
}
