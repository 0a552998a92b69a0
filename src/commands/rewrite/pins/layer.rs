//! One kustomization, as far as it bears on images.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{self, FileDocument, Place};
use super::pin_list::PinList;
use super::traced_pin::TracedPin;
use super::workloads::{ImageHolder, walk};
use crate::checkout::kustomize::{Kustomization, Located, Overlay, Patch, PluginList, WrittenAt, kustomization_in};
use crate::syntax::document::{Field, Node, yaml};

/// A kustomization with its paths resolved, and with a place for each pin and patch.
#[derive(Debug, Default)]
pub struct Layer {
    /// Files and folders, canonical.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// A remote base, a chart or a generator adds objects that cannot be read here.
    pub has_unseen_input: bool,
    /// What its patches set.
    pub patched: Vec<Rc<[ImageHolder]>>,
    pub transform: Transform,
    pub is_component: bool,
}

/// What a kustomization does to the images of everything that it holds.
#[derive(Debug, Clone, Default)]
pub struct Transform {
    pub pins: PinList,
    /// Replaces an object's own.
    pub namespace: String,
    /// For objects that name none.
    pub default_namespace: String,
    /// Something else that reads or changes images, in a way that only kustomize can follow.
    pub obstacle: Option<String>,
}

/// An overlay, and the document that it is written in.
#[derive(Clone, Copy)]
pub struct WrittenOverlay<'o> {
    pub overlay: &'o Overlay,
    pub document: FileDocument<'o>,
}

impl Layer {
    /// `None` if the folder has no kustomization, or a broken one.
    pub fn read_in(folder: &Path, overlay: Option<WrittenOverlay<'_>>) -> Option<Layer> {
        let file: Rc<Path> = kustomization_in(folder)?.canonicalize().ok()?.into();
        let text = files::read(&file).ok()?;
        let loaded = yaml::load(&text);
        let own = FileDocument::all(&file, &loaded.documents).next().filter(|_| loaded.error.is_none())?;
        let mut kustomization = Kustomization::read(own.document)?;
        let Some(WrittenOverlay { overlay, document }) = overlay else {
            return Some(Layer::new(folder, &kustomization, &|at| own.place(&at.pointer)));
        };
        overlay.apply_to(&mut kustomization, |path| !folder.join(path).exists());
        let place_of = |at: &WrittenAt| if at.is_in_overlay { document } else { own }.place(&at.pointer);
        Some(Layer::new(folder, &kustomization, &place_of))
    }

    /// For a folder with no kustomization, of which a deployer takes these files and folders.
    pub fn of_resources(folder: &Path, resources: Vec<PathBuf>, written: WrittenOverlay<'_>) -> Layer {
        let mut kustomization = Kustomization::default();
        written.overlay.apply_to(&mut kustomization, |path| !folder.join(path).exists());
        Layer { resources, ..Layer::new(folder, &kustomization, &|at| written.document.place(&at.pointer)) }
    }

    fn new(folder: &Path, kustomization: &Kustomization, place_of: &dyn Fn(&WrittenAt) -> Place) -> Layer {
        let has_generator = kustomization.plugins.iter().any(|plugin| plugin.list == PluginList::Generators);
        let mut layer = Layer {
            has_unseen_input: has_generator || !kustomization.charts.is_empty(),
            is_component: kustomization.is_component(),
            ..Layer::default()
        };
        layer.transform.pins = kustomization.pins.iter().filter_map(|pin| TracedPin::new(pin, place_of)).collect();
        layer.transform.namespace = kustomization.namespace().into();
        layer.resources = layer.local_paths(folder, &kustomization.resources);
        layer.components = layer.local_paths(folder, &kustomization.components);
        for mistake in &kustomization.wrong_types {
            layer.note_obstacle(&place_of(&mistake.at), &format!("is refused by kustomize: {}", mistake.cause));
        }
        for patch in &kustomization.patches {
            layer.add_patch(folder, patch, place_of(&patch.entry.at));
        }
        for entry in ["replacements", "vars", "configurations"].iter().flat_map(|key| kustomization.entries_of(key)) {
            let path = if entry.value.is_string() { entry.clone() } else { entry.get("path") };
            let text = files::text_of(folder, &path).map_or(entry.value.to_string(), |(text, _)| text);
            if text.contains("image") {
                layer.note_obstacle(&place_of(&entry.at), "reads or changes images");
            }
        }
        for plugin in kustomization.plugins.iter().filter(|plugin| plugin.list == PluginList::Transformers) {
            if !files::text_of(folder, &plugin.entry).is_some_and(|(text, _)| is_harmless_transformer(&text)) {
                layer.note_obstacle(&place_of(&plugin.entry.at), "runs a transformer that may match on images");
            }
        }
        layer
    }

    fn add_patch(&mut self, folder: &Path, patch: &Patch, place: Place) {
        let Some((text, file)) = patch.source().and_then(|source| files::text_of(folder, &source)) else { return };
        let as_manifest = file.and_then(|file| ImageHolder::all_in(&file.into()));
        self.patched.push(as_manifest.unwrap_or_else(|| ImageHolder::all_in_patch(&text, &place)).into());
        if depends_on_images(&text) {
            self.note_obstacle(&place, "has a patch that depends on an image's name");
        }
    }

    fn local_paths(&mut self, folder: &Path, entries: &[Located]) -> Vec<PathBuf> {
        let paths: Vec<PathBuf> = entries.iter().filter_map(|entry| files::resolve(folder, entry.text())).collect();
        self.has_unseen_input |= paths.len() < entries.len();
        paths
    }

    fn note_obstacle(&mut self, place: &Place, what_it_does: &str) {
        self.transform.obstacle.get_or_insert(format!("{place} {what_it_does}"));
    }
}

fn is_harmless_transformer(text: &str) -> bool {
    let documents = yaml::load(text).documents;
    !text.to_ascii_lowercase().contains("image")
        && !documents.is_empty()
        && documents.iter().all(|document| document.root["apiVersion"].text() == "builtin")
}

/// A JSON Patch can test or copy an image, and one that is never pulled has to keep the name that the node holds.
fn depends_on_images(patch: &str) -> bool {
    let reads_one = |operation: &Node<'_>| {
        matches!(operation["op"].text(), "test" | "copy" | "move") && operation.to_value().to_string().contains("image")
    };
    let mut does_depend = false;
    for document in yaml::load(patch).documents {
        walk("", &Field::root(&document.root), &mut |key, field| {
            let is_never = field.text() == "Never" && key != "restartPolicy" && patch.contains("imagePullPolicy");
            does_depend |= is_never || reads_one(field.node);
        });
    }
    does_depend
}
