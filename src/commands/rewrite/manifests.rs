//! The references in a file of Kubernetes objects.

use std::collections::{BTreeSet, HashSet};

use super::edited_file::{EditAction, EditedFile, Reference};
use super::finishing::Finisher;
use super::options::RewriteOptions;
use super::pins::PinGuard;
use super::result::{Label, Rewritten};
use super::values;
use crate::checkout::input::{Documents, Lines, Manifest, Object, Readings, Text, Unusable};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::outcome::Outcome;
use crate::scan::Scan;
use crate::syntax::document::Edit;

/// A manifest whose references have been found.
pub enum ReadManifest<'b> {
    /// No other file bears on its edits any more.
    Settled(Finisher<'b>),
    /// It holds Helm values whose edits have to be tried.
    OnTrial(EditedFile<'b>),
}

/// Reads one manifest.
pub struct ManifestReader<'r, 'b> {
    pub scan: Scan<'r>,
    pub options: RewriteOptions<'r>,
    pub text: &'b Text,
}

impl<'b> ManifestReader<'_, 'b> {
    /// One document at a time where that will do, since trees take about eight times the size of their text.
    pub fn read(&self, pins: &mut PinGuard<'_>, result: &mut Rewritten<'_>) -> Result<ReadManifest<'b>, Unusable> {
        if !pins.has_renames_in(self.text)
            && let Some(finisher) = self.read_in_parts(pins, result)?
        {
            return Ok(ReadManifest::Settled(finisher));
        }
        let mut file = self.read_whole(result)?;
        if file.needs_trial() {
            return Ok(ReadManifest::OnTrial(file));
        }
        pins.apply_to(&mut file);
        Ok(ReadManifest::Settled(Finisher::of_whole(file)))
    }

    /// Gives up at a document that needs a trial.
    fn read_in_parts(
        &self,
        pins: &mut PinGuard<'_>,
        result: &mut Rewritten<'_>,
    ) -> Result<Option<Finisher<'b>>, Unusable> {
        let mut documents = Documents::open_unchecked(self.text);
        let mut readings = Readings::new(&self.text.content);
        let mut finisher = Finisher::new(self.text);
        let mut settled = BTreeSet::new();
        let mut has_objects = false;
        for (documents_before, document) in documents.by_ref().enumerate() {
            let mut part = EditedFile { documents_before, ..EditedFile::new(self.text, vec![document]) };
            has_objects |= self.add_references(&mut part, &mut readings);
            if part.needs_trial() {
                return Ok(None);
            }
            settled.extend(pins.apply_to_part(&mut part));
            finisher.add(part);
        }
        let (warnings, error) = documents.conclude()?;
        self.conclude(&warnings, error, has_objects, result)?;
        pins.settle(settled);
        Ok(Some(finisher))
    }

    fn read_whole(&self, result: &mut Rewritten<'_>) -> Result<EditedFile<'b>, Unusable> {
        let Manifest { documents, warnings, error } = Manifest::parse(self.text)?;
        let mut file = EditedFile::new(self.text, documents);
        let has_objects = self.add_references(&mut file, &mut Readings::new(&self.text.content));
        self.conclude(&warnings, error, has_objects, result)?;
        Ok(file)
    }

    /// With the webhook's edits. Returns whether its documents hold an object.
    fn add_references(&self, file: &mut EditedFile<'_>, readings: &mut Readings<'_>) -> bool {
        let mut lines = Lines::new(&self.text.content);
        let mut has_objects = false;
        for (index, document) in file.documents.iter().enumerate() {
            let take = |_: &Object<'_>, mut decision: Decision| {
                has_objects = true;
                let edited: HashSet<&str> = decision.edits.iter().map(Edit::group).collect();
                for finding in decision.findings {
                    let line = lines.find(document, &finding);
                    let is_edited = edited.contains(finding.path.as_str());
                    file.references.push(self.reference(index, line, finding, is_edited));
                }
                file.edits[index].append(&mut decision.edits);
            };
            readings.survey((file.documents_before + index, document), |object| self.scan.survey(object), take);
        }
        has_objects
    }

    fn conclude(
        &self,
        warnings: &[String],
        error: Option<String>,
        has_objects: bool,
        result: &mut Rewritten<'_>,
    ) -> Result<(), Unusable> {
        if let Some(error) = error {
            return Err(Unusable::Broken(error));
        }
        result.say_all(Label::Warning, warnings);
        if !has_objects && self.text.input.is_piped() {
            self.options.say_of_emptiness(self.text.input.came_empty(), result);
        }
        Ok(())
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
