//! Argo CD and Flux, which edit a kustomization before they build it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{self, Place, Sheet, kustomization_in};
use super::kustomization::Kustomization;
use super::pin::Pin;
use super::workloads::walk;
use crate::checkout::input::passes_outside_link;
use crate::engine::model::object::group_of;
use crate::syntax::document::{Field, Node, yaml};
use crate::syntax::reference::image::split_image;

/// A file with none of these holds nothing of interest here.
const TELLTALES: [&str; 5] = ["kustomize", "repoURL", "/images", "/path", IMAGE_UPDATER];
/// Argo CD Image Updater looks for running images by their names.
const IMAGE_UPDATER: &str = "argocd-image-updater";

#[derive(Debug, Default)]
pub struct Deployers {
    pub deployments: Vec<Deployment>,
    /// All of their pins, those whose folder is not here included.
    pub pins: Vec<Pin>,
    /// Those of Flux Kustomizations that have a `kubeConfig`.
    pub pins_of_other_clusters: Vec<Place>,
    /// Words that may be pinned names, in text that cannot be followed, such as a chart's template of an Application.
    pub mentions: HashMap<String, Place>,
    /// A patch sends one of them to another folder than the one that it names.
    pub has_patched_path: bool,
}

#[derive(Debug)]
pub struct Deployment {
    pub place: Place,
    pub folder: PathBuf,
    /// As it is built.
    pub kustomization: Kustomization,
}

impl Deployers {
    /// A source's path is looked for below each of `roots`, and below the folders above this file.
    pub fn notice(&mut self, file: &Rc<Path>, text: &str, roots: &BTreeSet<PathBuf>) {
        let is_kustomization = files::is_kustomization_file(file);
        if !is_kustomization && !TELLTALES.iter().any(|word| text.contains(word)) {
            return;
        }
        let loaded = yaml::load(text);
        if let Some(problem) = &loaded.error
            && (is_kustomization || may_pin(text))
        {
            let place = Place { file: file.clone(), document: 0, line: problem.line, pointer: String::new() };
            self.mention(text, &place);
            self.pins.extend(has_templated_pin(text).then(|| Pin::unknown(place)).flatten());
        }
        for sheet in Sheet::all(file, file.parent().unwrap_or(file), &loaded.documents) {
            let mut destination = "";
            walk("", &sheet.root(), &mut |key, field| {
                let node = field.node;
                destination = node["destination"]["namespace"].as_str().unwrap_or(destination);
                if group_of(node) == "kustomize.toolkit.fluxcd.io" {
                    self.notice_flux(sheet, &field.get("spec"), roots);
                } else if node["kustomize"].is_map() || (!node["repoURL"].is_null() && node["chart"].is_null()) {
                    self.notice_argo(sheet, field, destination, roots);
                } else if group_of(node).starts_with(IMAGE_UPDATER) || !node["op"].is_null() {
                    self.notice_other(&node.to_value().to_string(), &sheet.place(field));
                } else if key.starts_with(IMAGE_UPDATER) || may_pin(field.text()) {
                    self.mention(field.text(), &sheet.place(field));
                } else if is_kustomization || key == "patch" {
                    self.notice_other(field.text(), &sheet.place(field));
                }
            });
        }
    }

    /// Takes a patch, which may add pins to an Application or a Flux Kustomization, or an ImageUpdater.
    fn notice_other(&mut self, text: &str, place: &Place) {
        self.has_patched_path |= ["/spec/path", "/spec/source/path"].iter().any(|pointer| text.contains(pointer));
        if text.contains("images") {
            self.mention(text, place);
        }
    }

    fn mention(&mut self, text: &str, place: &Place) {
        for word in text.split(|c: char| c.is_whitespace() || "\"'=,[]{}".contains(c)) {
            self.mentions.entry(split_image(word).0.into()).or_insert_with(|| place.clone());
        }
    }

    /// Also takes whatever else has `kustomize.images`: a chart's values, a post-renderer, an `.argocd-source.yaml`.
    fn notice_argo(&mut self, sheet: Sheet<'_>, source: &Field<'_>, destination: &str, roots: &BTreeSet<PathBuf>) {
        let settings = source.get("kustomize");
        let is_override =
            sheet.file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".argocd-source"));
        let folders = match source.node["path"].as_str() {
            Some(path) => folders_at(path, sheet, roots),
            None => is_override.then(|| sheet.folder.to_owned()).into_iter().collect(),
        };
        let pins = self.pins_in(sheet, &settings);
        for mut deployment in deployments(sheet, source, &settings, folders) {
            let step = &mut deployment.kustomization.step;
            step.default_namespace = destination.into();
            set_if_given(&mut step.namespace, &settings.node["namespace"]);
            if !pins.is_empty() {
                // Argo CD runs `kustomize edit set image`, which keeps one pin of each name, and sorts them.
                let mut by_name: BTreeMap<String, Pin> =
                    step.pins.drain(..).map(|pin| (pin.name.clone(), pin)).collect();
                let set: Vec<Pin> = pins.iter().map(|pin| pin.set_over(by_name.get(&pin.name))).collect();
                by_name.extend(set.into_iter().map(|pin| (pin.name.clone(), pin)));
                step.pins = by_name.into_values().collect();
            }
            self.deployments.push(deployment);
        }
    }

    fn notice_flux(&mut self, sheet: Sheet<'_>, spec: &Field<'_>, roots: &BTreeSet<PathBuf>) {
        let pins = self.pins_in(sheet, spec);
        if !spec.node["kubeConfig"].is_null() {
            self.pins_of_other_clusters.extend(pins.iter().map(|pin| pin.place.clone()));
        }
        let folders = folders_at(spec.node["path"].text(), sheet, roots);
        // Flux used to replace a pin of the same name, and now merges the two. Both have to come out right.
        for is_merging in [false, true] {
            for mut deployment in deployments(sheet, spec, spec, folders.clone()) {
                let step = &mut deployment.kustomization.step;
                set_if_given(&mut step.namespace, &spec.node["targetNamespace"]);
                for pin in &pins {
                    match step.pins.iter_mut().find(|existing| existing.name == pin.name) {
                        Some(existing) => *existing = if is_merging { pin.merged_into(existing) } else { pin.clone() },
                        None => step.pins.push(pin.clone()),
                    }
                }
                self.deployments.push(deployment);
            }
        }
    }

    fn pins_in(&mut self, sheet: Sheet<'_>, settings: &Field<'_>) -> Vec<Pin> {
        let pins: Vec<Pin> = settings.get("images").items().filter_map(|entry| Pin::read(sheet, &entry)).collect();
        self.pins.extend(pins.iter().cloned());
        pins
    }
}

fn may_pin(text: &str) -> bool {
    text.contains("kustomize") && text.contains("images")
}

/// Whether a template fills in the name of an entry of `images`, or the whole list.
fn has_templated_pin(template: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let is_control = |entry: &str| {
        let word = entry.trim_start_matches(['{', '-', ' ']).split([' ', '}']).next();
        entry.starts_with("{{") && matches!(word, Some("if" | "else" | "end" | "range" | "with"))
    };
    let mut list_indent = None;
    template.lines().any(|line| {
        let mut entry = line.trim_start_matches([' ', '-']);
        if let Some(rest) = entry.strip_prefix("images:") {
            (list_indent, entry) = (Some(indent(line)), rest.trim_start());
        } else if !entry.is_empty() && !entry.starts_with("{{") && Some(indent(line)) <= list_indent {
            list_indent = None;
        }
        let name = entry.trim_start_matches("name:").split('=').next().unwrap_or_default();
        list_indent.is_some() && !is_control(entry) && split_image(name).0.contains("{{")
    })
}

fn set_if_given(value: &mut String, given: &Node<'_>) {
    if !given.text().is_empty() {
        *value = given.text().into();
    }
}

/// Nothing says which checkout a source's URL means, so every folder that could be meant counts.
fn folders_at(path: &str, sheet: Sheet<'_>, roots: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let above = sheet.folder.ancestors().filter(|folder| roots.iter().any(|root| folder.starts_with(root)));
    let is_top = matches!(path.trim_matches('/'), "" | ".");
    let tops = roots.iter().map(PathBuf::as_path).chain(above.filter(|_| !is_top));
    tops.filter_map(|top| files::resolve(top, path.trim_start_matches('/'))).filter(|path| path.is_dir()).collect()
}

/// One for each folder, with the components and patches that `settings` adds, but not yet its pins.
fn deployments(
    sheet: Sheet<'_>,
    source: &Field<'_>,
    settings: &Field<'_>,
    folders: BTreeSet<PathBuf>,
) -> Vec<Deployment> {
    let changes_images = ["images", "components", "patches"].iter().any(|key| !settings.node[key].items().is_empty());
    let deployments = folders.into_iter().filter_map(|folder| {
        let mut kustomization = match kustomization_in(&folder) {
            Some(_) => Kustomization::read_in(&folder)?,
            None if changes_images => Kustomization { resources: resources_below(&folder), ..Kustomization::default() },
            None => return None,
        };
        kustomization.add_components(&folder, &settings.get("components").items().collect::<Vec<_>>());
        settings.get("patches").items().for_each(|patch| kustomization.add_patch(sheet, &patch));
        Some(Deployment { place: sheet.place(source), folder, kustomization })
    });
    deployments.collect()
}

/// What Flux takes from a folder with no kustomization: its files, and as a whole each folder below that has one.
fn resources_below(folder: &Path) -> Vec<PathBuf> {
    let (mut resources, mut entries) = (Vec::new(), walkdir::WalkDir::new(folder).sort_by_file_name().into_iter());
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else { continue };
        let is_whole = kustomization_in(entry.path()).is_some();
        if is_whole && entry.file_type().is_dir() {
            entries.skip_current_dir();
        }
        if is_whole || files::may_hold_yaml(entry.path()) {
            resources.extend(entry.path().canonicalize().ok().filter(|_| !passes_outside_link(entry.path())));
        }
    }
    resources
}
