//! A kustomization, as far as it bears on images.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{self, Place, Sheet, setting};
use super::pin::Pin;
use super::workloads::{Workload, walk};
use crate::syntax::document::{Field, Node, yaml};

#[derive(Debug, Clone, Default)]
pub struct Kustomization {
    /// Files and folders, canonical.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// A remote base, a chart or a generator adds objects that cannot be read here.
    pub has_unseen_input: bool,
    /// What its patches set.
    pub patched: Vec<Rc<[Workload]>>,
    pub step: Step,
    pub is_component: bool,
}

/// What a kustomization does to the images of everything that it holds.
#[derive(Debug, Clone, Default)]
pub struct Step {
    pub pins: Vec<Pin>,
    /// Replaces an object's own.
    pub namespace: String,
    /// For objects that name none.
    pub default_namespace: String,
    /// Something else that reads or changes images, in a way that only kustomize can follow.
    pub obstacle: Option<String>,
}

impl Kustomization {
    /// `None` if the folder has none, or a broken one.
    pub fn read_in(folder: &Path) -> Option<Kustomization> {
        let file: &Rc<Path> = &files::kustomization_in(folder)?.canonicalize().ok()?.into();
        let text = files::read(file).ok()?;
        let loaded = yaml::load(&text);
        let sheet = Sheet::all(file, folder, &loaded.documents).next().filter(|_| loaded.error.is_none())?;
        let root = sheet.root();
        let entries =
            |keys: &'static [&str]| keys.iter().flat_map(|key| setting(&root, key).items()).collect::<Vec<_>>();
        let mut kustomization = Kustomization {
            has_unseen_input: !entries(&["helmCharts", "helmChartInflationGenerator", "generators"]).is_empty(),
            is_component: root.node["kind"].text() == "Component",
            ..Kustomization::default()
        };
        kustomization.step.pins =
            entries(&["images", "imageTags"]).iter().filter_map(|pin| Pin::read(sheet, pin)).collect();
        kustomization.step.namespace = setting(&root, "namespace").text().into();
        kustomization.resources = kustomization.local_paths(folder, &entries(&["resources", "bases"]));
        kustomization.add_components(folder, &entries(&["components"]));
        for patch in entries(&["patches", "patchesStrategicMerge", "patchesJson6902"]) {
            kustomization.add_patch(sheet, &patch);
        }
        for entry in entries(&["replacements", "vars", "configurations"]) {
            let text = text_of(folder, &entry).map_or(entry.node.to_value().to_string(), |(text, _)| text);
            kustomization.note_obstacle(text.contains("image"), sheet.place(&entry), "reads or changes images");
        }
        for entry in entries(&["transformers"]) {
            let is_harmless = text_of(folder, &entry).is_some_and(|(text, _)| is_harmless_transformer(&text));
            kustomization.note_obstacle(
                !is_harmless,
                sheet.place(&entry),
                "runs a transformer that may match on images",
            );
        }
        Some(kustomization)
    }

    pub fn add_components(&mut self, folder: &Path, entries: &[Field<'_>]) {
        let components = self.local_paths(folder, entries);
        self.components.extend(components);
    }

    pub fn add_patch(&mut self, sheet: Sheet<'_>, entry: &Field<'_>) {
        let Some((text, file)) = text_of(sheet.folder, entry) else { return };
        let workloads = file.and_then(|file| Workload::all_in(&file.into()));
        self.patched.push(workloads.unwrap_or_else(|| Workload::all_in_patch(&text, sheet, entry)).into());
        self.note_obstacle(depends_on_images(&text), sheet.place(entry), "has a patch that depends on an image's name");
    }

    fn local_paths(&mut self, folder: &Path, entries: &[Field<'_>]) -> Vec<PathBuf> {
        let paths: Vec<PathBuf> = entries.iter().filter_map(|entry| files::resolve(folder, entry.text())).collect();
        self.has_unseen_input |= paths.len() < entries.len();
        paths
    }

    fn note_obstacle(&mut self, is_one: bool, place: Place, what_it_does: &str) {
        if is_one {
            self.step.obstacle.get_or_insert(format!("{place} {what_it_does}"));
        }
    }
}

/// The text of an entry that is inline or names a file, and that file.
pub fn text_of(folder: &Path, entry: &Field<'_>) -> Option<(String, Option<PathBuf>)> {
    let written = [entry.clone(), setting(entry, "path"), setting(entry, "patch")]
        .iter()
        .find_map(|field| field.node.as_str())?;
    match files::resolve(folder, written) {
        Some(file) => Some((files::read(&file).ok()?, Some(file))),
        None => Some((written.into(), None)),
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
