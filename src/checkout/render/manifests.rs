//! Which files in a folder are manifests, for the deployers that take a folder as it is.

use super::data;
use super::location::{FolderEntry, Location};
use super::output::Output;
use crate::checkout::input::holds_objects;

/// The file and its text. `None` if it holds no object. One that may hold some and cannot be read is a gap in `notes`.
pub fn read(entry: &FolderEntry, notes: &mut Output) -> Option<(Location, String)> {
    let read = || {
        let file = entry.location.clone()?;
        let text = file.read()?;
        let has_objects = match data::documents(&text, &file) {
            Ok(documents) => documents.iter().any(|document| holds_objects(&document.root)),
            Err(cause) if text.contains("apiVersion") && text.contains("kind") => return Err(cause),
            Err(_) => false,
        };
        Ok(has_objects.then_some((file, text)))
    };
    read().unwrap_or_else(|cause| {
        notes.add_gap(cause);
        None
    })
}

/// A cause for each submodule that has not been checked out, and is this folder or lies in it.
pub fn empty_submodules(folder: &Location) -> Vec<String> {
    let root = folder.root();
    let text = root.find(".gitmodules").ok().flatten().and_then(|file| file.read().ok()).unwrap_or_default();
    let paths = text.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.trim() == "path");
    let modules = paths.filter_map(|(_, path)| root.find(path.trim()).ok()?);
    let remedy = "run `git submodule update --init` in a checkout, and give that";
    let empty = modules.filter(|module| module.path().starts_with(folder.path()) && module.is_empty_folder());
    empty.map(|module| format!("{module} is a submodule, and is empty; {remedy}")).collect()
}
