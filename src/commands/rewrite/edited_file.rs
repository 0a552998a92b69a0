//! One file while it is being rewritten: its references, and what is to become of each.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::hand_edits::{self, HandEdit};
use super::result::{Label, Objection, Rewritten, RewrittenFile};
use crate::checkout::input::Text;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::Finding;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Note;
use crate::syntax::document::Edit;
use crate::syntax::document::splice::{Left, splice};
use crate::syntax::document::yaml::{Document, Stream};

/// A file with its references and edits, before those are made.
pub struct EditedFile<'b> {
    pub text: &'b Text,
    /// Canonical. `None` for standard input or a pipe, which no renderer can have read.
    pub path: Option<Rc<Path>>,
    /// Empty unless `holds_documents`.
    pub documents: Vec<Document<'b>>,
    /// False for a large manifest of several documents, whose trees `each_document` reads again.
    pub holds_documents: bool,
    /// For each document: the edits that the webhook would make, and those of its pins.
    pub edits: Vec<Vec<Edit>>,
    pub references: Vec<Reference>,
    /// For a kustomization: the pointers of its resources and components.
    pub bases: HashSet<String>,
}

/// One reference of a file.
pub struct Reference {
    pub document: usize,
    pub line: usize,
    pub finding: Finding,
    pub action: EditAction,
    pub objection: Option<Objection>,
}

/// How a reference gets its new value.
#[derive(Debug, Clone, PartialEq)]
pub enum EditAction {
    None,
    /// Its edit is among the file's.
    Edit,
    /// This text takes its place, as someone would write it by hand.
    Write(String),
    /// The same for a Helm value that is, or is part of, an image. Only a render shows what its chart makes of it.
    WriteIfItRenders(String),
}

/// Why edits were not made, by document and group.
struct Unmade(HashMap<(usize, String), &'static str>);

impl Reference {
    /// With the action of writing `to`, or the reason why that would not be right.
    pub fn by_hand(document: usize, line: usize, finding: Finding, to: Option<String>) -> Reference {
        let verdict = &finding.verdict;
        let could_harm = matches!(verdict.code(), Code::ImageSigned | Code::CredentialsLeft | Code::RepositoryLeft)
            || verdict.notes.iter().any(|note| matches!(note, Note::NeedsMore(_)));
        let has_to_stay = cannot_be_edited(verdict.code())
            || matches!(verdict.code(), Code::KustomizeTagOnly | Code::TemplateNamed | Code::SignedObject);
        let is_to_move = !has_to_stay && !matches!(verdict.outcome(), Outcome::Unchanged | Outcome::Denied);
        let to = to.filter(|_| is_to_move);
        let objection = (could_harm && to.is_some()).then(|| (Label::Left, finding.message()));
        Reference { document, line, action: to.map_or(EditAction::None, EditAction::Write), objection, finding }
    }

    pub fn needs_trial(&self) -> bool {
        matches!(self.action, EditAction::WriteIfItRenders(_))
    }

    /// The text to write, unless something stands in the way.
    pub fn to_write(&self) -> Option<&str> {
        match &self.action {
            EditAction::Write(to) | EditAction::WriteIfItRenders(to) if self.objection.is_none() => Some(to),
            _ => None,
        }
    }
}

impl<'b> EditedFile<'b> {
    pub fn new(text: &'b Text, documents: Vec<Document<'b>>) -> EditedFile<'b> {
        EditedFile {
            text,
            path: text.input.canonical_file().map(Rc::from),
            edits: vec![Vec::new(); documents.len()],
            documents,
            holds_documents: true,
            references: Vec::new(),
            bases: HashSet::new(),
        }
    }

    /// In their order, whether they are held or not.
    pub fn each_document(&self) -> impl Iterator<Item = Cow<'_, Document<'b>>> {
        self.documents.iter().map(Cow::Borrowed).chain(self.documents_not_held().map(Cow::Owned))
    }

    /// For steps that come back to a document again and again.
    pub fn hold_documents(&mut self) {
        self.documents.extend(self.documents_not_held());
        self.holds_documents = true;
    }

    fn documents_not_held(&self) -> impl Iterator<Item = Document<'b>> + use<'b> {
        let text: &'b Text = self.text;
        (!self.holds_documents).then(|| Stream::new(&text.content)).into_iter().flatten()
    }

    /// Adds an edit for what `written` gives for each reference. Says which of those failed, and why.
    pub fn add_hand_edits(
        &self,
        edits: &mut [Vec<Edit>],
        written: impl Fn(usize, &Reference) -> Option<String>,
    ) -> HashMap<usize, &'static str> {
        let mut by_hand = vec![Vec::new(); edits.len()];
        for (id, reference) in self.references.iter().enumerate() {
            by_hand[reference.document]
                .extend(written(id, reference).map(|to| HandEdit::of(id, &reference.finding, to)));
        }
        let needed = by_hand.iter().rposition(|of_document| !of_document.is_empty()).map_or(0, |last| last + 1);
        let all = self.each_document().take(needed).zip(edits).zip(by_hand);
        all.flat_map(|((document, edits), by_hand)| hand_edits::add(&document, by_hand, edits)).collect()
    }

    /// Makes the edits, and says what has become of each reference that needs a word.
    pub fn finish(mut self, result: &mut Rewritten<'_>) -> RewrittenFile<'b> {
        let objected = self.references.iter().filter(|it| it.objection.is_some() && it.action == EditAction::Edit);
        let withdrawn: HashSet<(usize, &str)> = objected.map(|it| (it.document, it.finding.path.as_str())).collect();
        let mut edits = std::mem::take(&mut self.edits);
        for (document, edits) in edits.iter_mut().enumerate() {
            edits.retain(|edit| !withdrawn.contains(&(document, edit.group())));
        }
        let failures = self.add_hand_edits(&mut edits, |_, reference| reference.to_write().map(str::to_owned));
        let not_held = self.documents_not_held();
        let spliced = splice(&self.text.content, self.documents.into_iter().chain(not_held), &edits);
        let unmade = Unmade::new(spliced.left);
        let mut file =
            RewrittenFile { old: self.text, new: spliced.text, changes: spliced.changes, edited: 0, lock: None };
        for (id, reference) in self.references.into_iter().enumerate() {
            let failure =
                failures.get(&id).copied().or_else(|| unmade.reason(reference.document, &reference.finding.path));
            account_for(&mut file, reference, failure, result);
        }
        file
    }
}

fn account_for(file: &mut RewrittenFile<'_>, reference: Reference, failure: Option<&str>, result: &mut Rewritten<'_>) {
    let Reference { line, finding, action, objection, .. } = reference;
    let verdict = &finding.verdict;
    let name = &file.old.input.name;
    let is_written = matches!(action, EditAction::Write(_) | EditAction::WriteIfItRenders(_));
    let (label, reason) = match (verdict.outcome(), verdict.code()) {
        _ if let Some(objection) = objection => objection,
        (_, Code::ImageStreamLookup | Code::KustomizeTagOnly | Code::TemplateNamed | Code::SignedObject) => {
            (Label::Kept, finding.message())
        }
        (_, Code::ValuesTooLarge) => (Label::Warning, finding.message()),
        (Outcome::Unchanged, _) => return,
        (Outcome::Denied, _) => (Label::Denied, finding.message()),
        (_, code) if cannot_be_edited(code) => (Label::Left, finding.message()),
        _ if let Some(reason) = failure => (Label::Left, reason.into()),
        _ if action == EditAction::None => {
            result.uncovered += 1;
            return;
        }
        _ => {
            if !is_written || verdict.outcome() != Outcome::Uncovered {
                for note in &verdict.notes {
                    result.say_of_reference(Label::Warning, name, line, &finding, note.text());
                }
            }
            file.edited += 1;
            return;
        }
    };
    result.say_of_reference(label, name, line, &finding, &reason);
}

fn cannot_be_edited(code: Code) -> bool {
    matches!(
        code,
        Code::NotEditable
            | Code::CatalogNamespace
            | Code::CatalogNoUpgrade
            | Code::KustomizeChained
            | Code::OverBudget
            | Code::MergeAmbiguous
    )
}

impl Unmade {
    fn new(left: Vec<Left>) -> Unmade {
        Unmade(left.into_iter().map(|left| ((left.document, left.group), left.reason)).collect())
    }

    /// A key that had to be added brings its map with it, so the edit can lie above the pointer.
    fn reason(&self, document: usize, pointer: &str) -> Option<&'static str> {
        if self.0.is_empty() {
            return None;
        }
        let mut ends = pointer.match_indices('/').map(|(end, _)| end).chain([pointer.len()]);
        ends.find_map(|end| self.0.get(&(document, pointer[..end].to_owned()))).copied()
    }
}
