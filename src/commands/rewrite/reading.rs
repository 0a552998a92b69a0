//! Tells what each file is, and finds its references.

use std::collections::HashMap;
use std::path::PathBuf;

use super::edited_file::EditedFile;
use super::finishing::Finisher;
use super::manifests::{ManifestReader, ReadManifest};
use super::options::RewriteOptions;
use super::pins::PinGuard;
use super::result::{Label, Rewritten};
use super::values_files::{ValuesFiles, fetched_chart_around};
use super::{recipes, templates, values};
use crate::checkout::input::{Batch, OUTSIDE_LINK, Skip, Text, Unusable, holds_objects};
use crate::scan::Scan;
use crate::scan::report::Row;
use crate::syntax::document::yaml;

/// What a file has turned out to be.
pub enum ReadFile<'b> {
    Manifest(ReadManifest<'b>),
    /// A kustomization, a patch file, or a chart's list of dependencies.
    Recipe(EditedFile<'b>),
    Values(EditedFile<'b>),
}

/// Reads the files of one batch.
pub struct FileReader<'r> {
    scan: Scan<'r>,
    options: RewriteOptions<'r>,
    values_files: ValuesFiles,
    /// The results of the recipes and patch files that have not been read yet.
    pub unread_rows: HashMap<PathBuf, Vec<Row>>,
}

pub fn note_skip(name: &str, skip: Skip, result: &mut Rewritten<'_>) {
    if skip == Skip::OutsideLink {
        result.say(Label::Left, format!("{name}: {OUTSIDE_LINK}"));
    } else if skip.is_notable() {
        result.say(Label::Warning, skip.warning(name));
    }
}

impl<'r> FileReader<'r> {
    pub fn new(scan: Scan<'r>, batch: &Batch, options: RewriteOptions<'r>) -> FileReader<'r> {
        let unread_rows = recipes::rows_by_file(scan, batch);
        FileReader { scan, options, values_files: ValuesFiles::named_in(batch), unread_rows }
    }

    /// `None` for a file that has nothing to rewrite.
    pub fn read<'b>(
        &mut self,
        text: &'b Text,
        pins: &mut PinGuard<'_>,
        result: &mut Rewritten<'_>,
    ) -> Option<ReadFile<'b>> {
        if let Some(read) = self.read_other_than_manifest(text, result) {
            return Some(read);
        }
        let reader = ManifestReader { scan: self.scan, options: self.options, text };
        match reader.read(pins, result) {
            Ok(manifest) => Some(ReadFile::Manifest(manifest)),
            Err(Unusable::Skipped(skip)) => {
                note_skip(&text.input.name, skip, result);
                let is_own = text.input.canonical_file().is_some_and(|path| fetched_chart_around(path).is_none());
                if skip == Skip::Template && is_own {
                    templates::name_images(self.scan, text, result);
                }
                None
            }
            Err(Unusable::Broken(error)) => {
                result.say(Label::Error, error);
                // With no documents it comes back as it is, so that a pipe loses nothing.
                Some(ReadFile::Manifest(ReadManifest::Settled(Finisher::new(text))))
            }
        }
    }

    fn read_other_than_manifest<'b>(&mut self, text: &'b Text, result: &mut Rewritten<'_>) -> Option<ReadFile<'b>> {
        // One that is named outright and would not be printed is refused, as any file that holds no object.
        let path = text.input.canonical_file().filter(|_| self.options.edits_recipes || text.input.is_found)?;
        let rows = self.unread_rows.remove(path);
        let is_recipe = rows.is_some() || text.input.path.as_deref().is_some_and(recipes::is_recipe);
        if !is_recipe && !self.values_files.holds(path) {
            return None;
        }
        let loaded = yaml::load(&text.content);
        if loaded.error.is_some() || loaded.documents.iter().any(|document| holds_objects(&document.root)) {
            return None;
        }
        let name = &text.input.name;
        let mut file = EditedFile::new(text, loaded.documents);
        if let Some(chart) = fetched_chart_around(path) {
            result.say(Label::Upstream, format!("{name}:1: it belongs to the dependency {chart}, so it is not edited"));
        } else if is_recipe {
            recipes::add_references(self.scan, &mut file, rows.unwrap_or_default(), self.options.writes_uncovered);
        } else if file.documents.iter().any(|document| document.root["sops"].is_map()) {
            result.say(Label::Warning, format!("{name}: skipped, since SOPS would refuse it after an edit"));
        } else {
            for document in 0..file.documents.len() {
                values::add_references(self.scan, &mut file, document, "", self.options.writes_uncovered);
            }
            return Some(ReadFile::Values(file));
        }
        Some(ReadFile::Recipe(file))
    }
}
