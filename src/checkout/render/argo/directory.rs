//! A source that is a folder of manifests.

use std::sync::Arc;

use serde_json::Value;

use crate::checkout::parallel::Memo;
use crate::checkout::render::globs::{Dialect, plain_start};
use crate::checkout::render::location::{FolderEntry, Location, LocationId};
use crate::checkout::render::manifests;
use crate::checkout::render::output::{Output, Part};
use crate::syntax::document::Lenient;

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

/// What lies in each folder, with or without those below it. Many Applications may each take one file of the same.
#[derive(Default)]
pub struct Listings(Memo<(LocationId, bool), Result<Arc<FolderListing>, String>>);

struct FolderListing {
    /// In the order of a walk.
    entries: Vec<FolderEntry>,
    /// Their positions, sorted by their paths as text.
    by_name: Vec<usize>,
}

impl Listings {
    fn of(&self, folder: &Location, is_recursive: bool) -> Result<Arc<FolderListing>, String> {
        self.0.get((folder.id(), is_recursive), || {
            let entries = folder.walk(|_| is_recursive)?;
            let mut by_name = Vec::from_iter(0..entries.len());
            by_name.sort_by_key(|&position| &entries[position].relative);
            Ok(Arc::new(FolderListing { entries, by_name }))
        })
    }
}

impl FolderListing {
    fn starting_with(&self, start: &str) -> impl Iterator<Item = &FolderEntry> {
        let name = |position: &usize| self.entries[*position].relative.as_str();
        let rest = &self.by_name[self.by_name.partition_point(|position| name(position) < start)..];
        let mut positions = rest[..rest.partition_point(|position| name(position).starts_with(start))].to_vec();
        positions.sort_unstable();
        positions.into_iter().map(|position| &self.entries[position])
    }
}

/// `options` is the source's `directory`.
pub fn read(listings: &Listings, folder: &Location, options: &Value) -> Result<Output, String> {
    let pattern = |key: &str| {
        options[key].as_str().filter(|text| !text.is_empty()).map(|text| Dialect::Gobwas.compile(text)).transpose()
    };
    let include = pattern("include")?;
    let exclude = pattern("exclude")?;
    let mut output = Output { title: Some(format!("folder {folder}")), ..Output::default() };
    for cause in manifests::empty_submodules(folder) {
        output.add_gap(cause);
    }
    let mut other_yaml = None;
    let listing = listings.of(folder, options["recurse"].is_true())?;
    for entry in listing.starting_with(plain_start(options["include"].text())) {
        let is_wanted = !entry.is_folder
            && !exclude.as_ref().is_some_and(|pattern| pattern.is_match(&entry.relative))
            && include.as_ref().is_none_or(|pattern| pattern.is_match(&entry.relative));
        match entry.relative.rsplit_once('.').filter(|_| is_wanted).map(|(_, extension)| extension) {
            Some("jsonnet") => {
                output.covered.extend(entry.location.iter().flat_map(Location::user_paths));
                output.add_gap(format!(
                    "{} in {folder} is Jsonnet, which is not run; pipe its output to `mirrorgate check -`",
                    entry.relative
                ));
            }
            Some("yaml" | "yml" | "json") => {
                let manifest = manifests::read(entry, &mut output);
                other_yaml = other_yaml.or(manifest.is_none().then(|| entry.relative.clone()));
                let Some((file, text)) = manifest.filter(|(_, text)| !text.contains(SKIP_MARK)) else { continue };
                output.covered.extend(file.user_paths());
                output.parts.push(Part { is_verbatim: true, ..file.part(text) });
            }
            _ => {}
        }
    }
    // A plug-in can claim a folder without being named in the Application.
    if let Some(file) = other_yaml.filter(|_| output.parts.is_empty() && output.gaps.is_empty()) {
        output.add_gap(format!(
            "{folder} holds {file} but no manifest; if a plug-in renders it, pipe that output to `mirrorgate check -`"
        ));
    }
    Ok(output)
}
