//! One file while it is being rewritten: its references, and what is to become of each.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::hand_edits::{self, HandEdit};
use super::result::{Label, Objection};
use crate::checkout::input::Text;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::Finding;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Note;
use crate::syntax::document::Edit;
use crate::syntax::document::yaml::Document;

/// A file with its references and edits, before those are made. A manifest may come in parts of one document each.
pub struct EditedFile<'b> {
    pub text: &'b Text,
    /// Canonical. `None` for standard input or a pipe, which no renderer can have read.
    pub path: Option<Rc<Path>>,
    pub documents: Vec<Document<'b>>,
    /// Those of the earlier parts, if this is a part.
    pub documents_before: usize,
    /// For each document: the edits that the webhook would make, and those of its pins.
    pub edits: Vec<Vec<Edit>>,
    pub references: Vec<Reference>,
    /// For a kustomization: the pointers of its resources and components.
    pub bases: HashSet<String>,
}

/// One reference of a file.
pub struct Reference {
    /// Its position in the `documents` of its `EditedFile`.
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
            documents_before: 0,
            references: Vec::new(),
            bases: HashSet::new(),
        }
    }

    pub fn needs_trial(&self) -> bool {
        self.references.iter().any(|reference| matches!(reference.action, EditAction::WriteIfItRenders(_)))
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
        let all = self.documents.iter().zip(edits).zip(by_hand);
        all.flat_map(|((document, edits), by_hand)| hand_edits::add(document, by_hand, edits)).collect()
    }

    /// Takes out the edits to make: those without an objection, and those by hand. Also says which of the latter failed.
    pub fn take_edits(&mut self) -> (Vec<Vec<Edit>>, HashMap<usize, &'static str>) {
        let objected = self.references.iter().filter(|it| it.objection.is_some() && it.action == EditAction::Edit);
        let withdrawn: HashSet<(usize, &str)> = objected.map(|it| (it.document, it.finding.path.as_str())).collect();
        let mut edits = std::mem::take(&mut self.edits);
        for (document, edits) in edits.iter_mut().enumerate() {
            edits.retain(|edit| !withdrawn.contains(&(document, edit.group())));
        }
        let failures = self.add_hand_edits(&mut edits, |_, reference| reference.to_write().map(str::to_owned));
        (edits, failures)
    }
}

pub fn cannot_be_edited(code: Code) -> bool {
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
