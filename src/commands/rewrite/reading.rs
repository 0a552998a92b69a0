//! Tells what each file is, and finds its references.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::edited_file::{EditAction, EditedFile, Reference};
use super::options::RewriteOptions;
use super::result::{Label, Rewritten};
use super::templates;
use super::values_files::{ValuesFiles, fetched_chart_around};
use super::{recipes, values};
use crate::checkout::input::{
    Batch, Documents, Lines, OUTSIDE_LINK, Object, Readings, Skip, Text, Unusable, holds_objects,
};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::outcome::Outcome;
use crate::scan::Scan;
use crate::scan::report::Row;
use crate::syntax::document::{Edit, yaml};

/// The trees of a larger stream of documents are not held, since they take about eight times its size.
pub const MAX_HELD_BYTES: usize = 1 << 20;

/// What a file has turned out to be.
pub enum FileSort {
    Manifest,
    /// A kustomization, a patch file, or a chart's list of dependencies.
    Recipe,
    Values,
}

/// Reads the files of one batch, each once.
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
    pub fn read<'b>(&mut self, text: &'b Text, result: &mut Rewritten<'_>) -> Option<(FileSort, EditedFile<'b>)> {
        if let Some(read) = self.read_other_than_manifest(text, result) {
            return Some(read);
        }
        match self.read_manifest(text, result) {
            Ok(file) => Some((FileSort::Manifest, file)),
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
                Some((FileSort::Manifest, EditedFile::new(text, Vec::new())))
            }
        }
    }

    fn read_other_than_manifest<'b>(
        &mut self,
        text: &'b Text,
        result: &mut Rewritten<'_>,
    ) -> Option<(FileSort, EditedFile<'b>)> {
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
            return Some((FileSort::Values, file));
        }
        Some((FileSort::Recipe, file))
    }

    fn read_manifest<'b>(&self, text: &'b Text, result: &mut Rewritten<'_>) -> Result<EditedFile<'b>, Unusable> {
        let mut documents = Documents::open(text)?;
        let mut file = EditedFile::new(text, Vec::new());
        let mut readings = Readings::new(&text.content);
        let mut lines = Lines::new(&text.content);
        let mut has_objects = false;
        for (index, document) in documents.by_ref().enumerate() {
            let mut edits = Vec::new();
            let take = |_: &Object<'_>, mut decision: Decision| {
                has_objects = true;
                let edited: HashSet<&str> = decision.edits.iter().map(Edit::group).collect();
                for finding in decision.findings {
                    let line = lines.find(&document, &finding);
                    let is_edited = edited.contains(finding.path.as_str());
                    file.references.push(self.reference(index, line, finding, is_edited));
                }
                // Most documents have one edit, and a list would grow to hold four.
                if edits.is_empty() {
                    edits.reserve_exact(decision.edits.len());
                }
                edits.append(&mut decision.edits);
            };
            readings.survey((index, &document), |object| self.scan.survey(object), take);
            file.edits.push(edits);
            file.documents.push(document);
            if index > 0 && text.content.len() > MAX_HELD_BYTES {
                file.documents.clear();
                file.holds_documents = false;
            }
        }
        let (warnings, error) = documents.conclude()?;
        if let Some(error) = error {
            return Err(Unusable::Broken(error));
        }
        result.say_all(Label::Warning, &warnings);
        if !has_objects && text.input.is_piped() {
            self.options.say_of_emptiness(text.input.came_empty(), result);
        }
        Ok(file)
    }

    /// `is_edited` says that the decision has an edit of the finding's field.
    fn reference(&self, document: usize, line: usize, finding: Finding, is_edited: bool) -> Reference {
        let verdict = &finding.verdict;
        let is_uncovered = verdict.outcome() == Outcome::Uncovered;
        // The references inside one string share its edit, which may be another's.
        let is_own_edit = finding.inner.is_none() || verdict.code() == Code::GeneratedSubscription;
        if is_edited && (!is_uncovered || is_own_edit) {
            return Reference { document, line, finding, action: EditAction::Edit, objection: None };
        }
        let to = verdict.to.clone().filter(|_| self.options.writes_uncovered && is_uncovered);
        let reference = Reference::by_hand(document, line, finding, to);
        if reference.finding.is_helm_value { values::tried_if_image(reference) } else { reference }
    }
}
