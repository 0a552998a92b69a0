//! Argo CD and Flux, which edit a kustomization before they build it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{self, FileDocument, Place};
use super::layer::{Layer, WrittenOverlay};
use super::traced_pin::TracedPin;
use super::workloads::walk;
use crate::checkout::kustomize::{FluxVersion, Located, Overlay, is_kustomization_file, kustomization_in};
use crate::checkout::render::flux_resources;
use crate::engine::model::object::group_of;
use crate::syntax::document::{Field, yaml};
use crate::syntax::reference::image::split_image;

/// A file with none of these holds nothing of interest here.
const TELLTALES: [&str; 5] = ["kustomize", "repoURL", "/images", "/path", IMAGE_UPDATER];
/// Argo CD Image Updater looks for running images by their names.
const IMAGE_UPDATER: &str = "argocd-image-updater";

/// The Applications and Flux Kustomizations around the given files.
#[derive(Debug, Default)]
pub struct Deployers {
    /// A source's path is looked for below each of these, and below the folders above the file that names it.
    roots: BTreeSet<PathBuf>,
    pub deployments: Vec<DeployedFolder>,
    /// All of their pins, those whose folder is not here included.
    pub pins: Vec<TracedPin>,
    /// Those of Flux Kustomizations that have a `kubeConfig`.
    pub pins_of_other_clusters: Vec<Place>,
    /// Words that may be pinned names, in text that cannot be followed, such as a chart's template of an Application.
    pub mentions: HashMap<String, Place>,
    /// A patch sends one of them to another folder than the one that it names.
    pub has_patched_path: bool,
}

/// A folder that one of them deploys.
#[derive(Debug)]
pub struct DeployedFolder {
    /// That of the deployer's source.
    pub place: Place,
    pub folder: PathBuf,
    /// Its kustomization, with the deployer's overlay.
    pub layer: Layer,
}

impl Deployers {
    pub fn below(roots: BTreeSet<PathBuf>) -> Deployers {
        Deployers { roots, ..Deployers::default() }
    }

    pub fn notice(&mut self, file: &Rc<Path>, text: &str) {
        let is_kustomization = is_kustomization_file(file);
        if !is_kustomization && !TELLTALES.iter().any(|word| text.contains(word)) {
            return;
        }
        let loaded = yaml::load(text);
        if let Some(problem) = &loaded.error
            && (is_kustomization || may_pin(text))
        {
            let place = Place::of_line(file.clone(), problem.line);
            self.mention(text, &place);
            if has_templated_pin(text) {
                self.pins.push(TracedPin::unknown(place));
            }
        }
        for document in FileDocument::all(file, &loaded.documents) {
            let mut destination = "";
            walk("", &document.root(), &mut |key, field| {
                let node = field.node;
                destination = node["destination"]["namespace"].as_str().unwrap_or(destination);
                if group_of(node) == "kustomize.toolkit.fluxcd.io" {
                    self.notice_flux(document, &field.get("spec"));
                } else if node["kustomize"].is_map() || (!node["repoURL"].is_null() && node["chart"].is_null()) {
                    self.notice_argo(document, field, destination);
                } else if group_of(node).starts_with(IMAGE_UPDATER) || !node["op"].is_null() {
                    self.notice_other(&node.to_value().to_string(), &document.place(&field.pointer));
                } else if key.starts_with(IMAGE_UPDATER) || may_pin(field.text()) {
                    self.mention(field.text(), &document.place(&field.pointer));
                } else if is_kustomization || key == "patch" {
                    self.notice_other(field.text(), &document.place(&field.pointer));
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
    fn notice_argo(&mut self, document: FileDocument<'_>, source: &Field<'_>, destination: &str) {
        let overlay = Overlay::of_argo(Located::from_field(&source.get("kustomize")));
        let written = WrittenOverlay { overlay: &overlay, document };
        self.pins.extend(pins_of(written));
        let file_name = document.file.file_name().unwrap_or_default().to_string_lossy();
        let folders = match source.node["path"].as_str() {
            Some(path) => self.folders_at(path, document.folder()),
            None if file_name.starts_with(".argocd-source") => BTreeSet::from([document.folder().into()]),
            None => BTreeSet::new(),
        };
        for folder in folders {
            let Some(mut layer) = self.layer_of(&folder, written) else { continue };
            layer.transform.default_namespace = destination.into();
            self.deployments.push(DeployedFolder { place: document.place(&source.pointer), folder, layer });
        }
    }

    fn notice_flux(&mut self, document: FileDocument<'_>, spec: &Field<'_>) {
        // Either version may read the checkout, so the images have to come out right in both.
        let overlays = [FluxVersion::Replacing, FluxVersion::Merging]
            .map(|version| Overlay::of_flux(Located::from_field(spec), version));
        let pins = pins_of(WrittenOverlay { overlay: &overlays[0], document });
        if !spec.node["kubeConfig"].is_null() {
            self.pins_of_other_clusters.extend(pins.iter().map(|pin| pin.place.clone()));
        }
        self.pins.extend(pins);
        for overlay in &overlays {
            for folder in self.folders_at(spec.node["path"].text(), document.folder()) {
                let Some(layer) = self.layer_of(&folder, WrittenOverlay { overlay, document }) else { continue };
                self.deployments.push(DeployedFolder { place: document.place(&spec.pointer), folder, layer });
            }
        }
    }

    /// Nothing says which checkout a source's URL means, so every folder that could be meant counts.
    fn folders_at(&self, path: &str, named_in: &Path) -> BTreeSet<PathBuf> {
        let mut tops: Vec<&Path> = self.roots.iter().map(PathBuf::as_path).collect();
        if !matches!(path.trim_matches('/'), "" | ".") {
            tops.extend(named_in.ancestors().filter(|folder| self.root_of(folder).is_some()));
        }
        let found = tops.into_iter().filter_map(|top| files::resolve(top, path.trim_start_matches('/')));
        found.filter(|path| path.is_dir()).collect()
    }

    fn root_of(&self, path: &Path) -> Option<&Path> {
        self.roots.iter().map(PathBuf::as_path).find(|root| path.starts_with(root))
    }

    /// `None` if nothing in the folder passes a pin or a patch, or if it cannot be read.
    fn layer_of(&self, folder: &Path, written: WrittenOverlay<'_>) -> Option<Layer> {
        if kustomization_in(folder).is_some() {
            return Layer::read_in(folder, Some(written));
        }
        if !written.overlay.may_change_images() {
            return None;
        }
        let resources = flux_resources(self.root_of(folder).unwrap_or(folder), folder).ok()?;
        Some(Layer::of_resources(folder, resources, written))
    }
}

fn pins_of(WrittenOverlay { overlay, document }: WrittenOverlay<'_>) -> Vec<TracedPin> {
    overlay.pins.iter().filter_map(|pin| TracedPin::new(pin, &|at| document.place(&at.pointer))).collect()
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
