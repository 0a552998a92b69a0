//! Builds a Flux Kustomization as kustomize-controller does.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::objects::{FluxObjects, ObjectRef};
use super::sources::FluxSources;
use super::substitution::Substitution;
use crate::checkout::kustomize::{FluxVersion, KUSTOMIZATION_FILES, Located, Overlay};
use crate::checkout::render::kustomize::{Base, locate_kustomization};
use crate::checkout::render::location::{FolderEntry, Location, SourceOwner};
use crate::checkout::render::manifests;
use crate::checkout::render::output::{Output, RenderedSource};
use crate::checkout::render::renderers::Renderers;
use crate::checkout::render::secrets::Secrets;
use crate::engine::model::finding::RefType;
use crate::syntax::document::Lenient;
use crate::syntax::document::text::shortened;

/// As kustomize prints a label or an annotation of the object itself.
const OPT_OUT: &str = "\n    kustomize.toolkit.fluxcd.io/substitute: disabled\n";
const SECRET: &str = "\nkind: Secret\n";

pub fn follow(
    renderers: Renderers<'_>,
    sources: &FluxSources<'_>,
    object: &Value,
    flux_objects: &dyn FluxObjects,
) -> RenderedSource {
    let spec = &object["spec"];
    let source = ObjectRef::new(&spec["sourceRef"], object);
    let output = sources.files(&source, flux_objects).and_then(|root| {
        let is_guessed = source.is_own_repository() && !root.path().join(".git").exists();
        let hint = if is_guessed { ", or give the repository's top folder" } else { "" };
        let folder = root.join(spec["path"].scalar().trim_start_matches('/')).map_err(|cause| cause + hint)?;
        let mut output = build(renderers, &folder, spec)?;
        if let Err(cause) = substitute(renderers, object, flux_objects, &mut output) {
            output.add_gap(cause);
        }
        Ok(output)
    });
    RenderedSource::new("/spec/sourceRef", RefType::Git, &source.title(), output)
}

fn build(renderers: Renderers<'_>, folder: &Location, spec: &Value) -> Result<Output, String> {
    let overlay = Overlay::of_flux(Located::root(spec.clone()), FluxVersion::Merging);
    if locate_kustomization(folder)?.is_some() {
        return Ok(renderers.kustomize.build(&Base::Folder(folder), &overlay));
    }
    let mut notes = Output::default();
    let mut output = renderers.kustomize.build(&Base::Resources(folder, resources(folder, &mut notes)?), &overlay);
    output.take_notes_of(&notes);
    Ok(output)
}

/// The paths that Flux lists in the kustomization that it writes for a folder with none.
fn resources(folder: &Location, notes: &mut Output) -> Result<Vec<String>, String> {
    for cause in manifests::empty_submodules(folder) {
        notes.add_gap(cause);
    }
    let mut entries = files_and_kustomizations(folder)?;
    entries.retain(|entry| entry.is_folder || manifests::read(entry, notes).is_some());
    Ok(entries.into_iter().map(|entry| entry.relative).collect())
}

/// The same for one of the user's folders, which lies in `root`. The paths are canonical, and the files are not read.
pub fn resources_on_disk(root: &Path, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let folder = Location::root_of(root, SourceOwner::Elsewhere(root.display().to_string()))?.join(folder)?;
    let found = files_and_kustomizations(&folder)?.into_iter().filter_map(|entry| entry.location.ok());
    Ok(found.map(|location| location.path().into()).collect())
}

/// Every YAML file below the folder, and as a whole each folder that has a kustomization.
fn files_and_kustomizations(folder: &Location) -> Result<Vec<FolderEntry>, String> {
    let is_whole = |entry: &FolderEntry| {
        entry.location.as_ref().is_ok_and(|folder| KUSTOMIZATION_FILES.iter().any(|name| folder.has(name)))
    };
    let is_yaml = |entry: &FolderEntry| entry.relative.ends_with(".yaml") || entry.relative.ends_with(".yml");
    let mut entries = folder.walk(|entry| !is_whole(entry) && entry.name() != ".github")?;
    entries.retain(|entry| if entry.is_folder { is_whole(entry) } else { is_yaml(entry) });
    Ok(entries)
}

fn substitute(
    renderers: Renderers<'_>,
    object: &Value,
    flux_objects: &dyn FluxObjects,
    output: &mut Output,
) -> Result<(), String> {
    let post_build = &object["spec"]["postBuild"];
    let mut variables = Substitution::default();
    let setting = |(name, value): (&String, &Value)| (name.clone(), value.scalar().replace('\n', ""));
    for field in post_build["substituteFrom"].items() {
        let reference = ObjectRef::new(field, object);
        match reference.data(flux_objects) {
            Ok(data) => {
                let secret = data.iter().filter(|_| reference.is_secret());
                variables.secret_values.extend(secret.map(|entry| setting(entry).1));
                variables.values.extend(data.iter().map(setting));
            }
            Err(cause) => {
                output.add_gap(format!("some variables were not filled in: {cause}"));
                variables.is_incomplete = true;
            }
        }
    }
    variables.values.extend(post_build["substitute"].entries().map(setting));
    if variables.values.is_empty() && post_build["substituteStrategy"] != "Always" {
        return Ok(());
    }
    let open_text: String = output.parts.iter().map(|part| &*part.text).filter(|text| !text.contains(SECRET)).collect();
    let mut parts = output.parts.iter_mut().filter(|part| !part.text.contains(OPT_OUT));
    let filled_in = parts.try_for_each(|part| variables.substitute(&part.text).map(|text| part.text = text));
    let mut secrets = Secrets::default();
    for value in &variables.secrets_put_in {
        secrets.add(value);
    }
    secrets.drop_those_in(&open_text);
    output.secrets.add_all(&secrets);
    filled_in?;
    if !variables.unset.is_empty() {
        let names = Vec::from_iter(variables.unset).join(", ");
        let name = object["metadata"]["name"].text();
        let names = shortened(&names, 200);
        renderers.sources.warn(format!("the Kustomization {name} does not set {names}, so Flux fails on it, or before kustomize-controller 1.9 leaves that empty"));
    }
    match variables.unsupported.first() {
        Some(expression) => {
            Err(format!("{} is a form that is not filled in; use a plain variable", shortened(expression, 80)))
        }
        None => Ok(()),
    }
}
