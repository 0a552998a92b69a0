//! Makes a file's edits, and says what has become of each reference that needs a word.

use std::collections::HashMap;

use super::edited_file::{EditAction, EditedFile, Reference, cannot_be_edited};
use super::result::{Label, Rewritten, RewrittenFile};
use super::upstream::{self, Upstream, UpstreamName};
use crate::checkout::input::Text;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::splice::{Left, Splicer};

/// Takes a file whole or in parts, and keeps none of its trees. Nothing is said before `finish`.
pub struct Finisher<'b> {
    text: &'b Text,
    splicer: Splicer<'b>,
    /// Those of all parts, as if they were those of the whole file.
    references: Vec<Reference>,
    /// By the position of a reference: why its edit by hand has failed.
    failures: HashMap<usize, &'static str>,
    upstream: Vec<UpstreamName>,
}

/// Why edits were not made, by document and group.
struct Unmade(HashMap<(usize, String), &'static str>);

impl<'b> Finisher<'b> {
    pub fn new(text: &'b Text) -> Finisher<'b> {
        let splicer = Splicer::new(&text.content);
        Finisher { text, splicer, references: Vec::new(), failures: HashMap::new(), upstream: Vec::new() }
    }

    pub fn of_whole(file: EditedFile<'b>) -> Finisher<'b> {
        let mut finisher = Finisher::new(file.text);
        finisher.add(file);
        finisher
    }

    /// The parts have to come in their order.
    pub fn add(&mut self, mut part: EditedFile<'b>) {
        self.upstream.extend(upstream::names_in(&part));
        let (edits, failures) = part.take_edits();
        self.failures.extend(failures.into_iter().map(|(id, reason)| (self.references.len() + id, reason)));
        for (document, edits) in part.documents.into_iter().zip(edits) {
            self.splicer.add(&document, &edits);
        }
        for reference in &mut part.references {
            reference.document += part.documents_before;
        }
        // One part can have very many, and appending them would copy them.
        if self.references.is_empty() {
            self.references = part.references;
        } else {
            self.references.append(&mut part.references);
        }
    }

    pub fn finish(self, upstream: &mut Upstream, result: &mut Rewritten<'_>) -> RewrittenFile<'b> {
        upstream.notice(&self.text.input.name, self.upstream);
        let spliced = self.splicer.finish();
        let unmade = Unmade::new(spliced.left);
        let mut file =
            RewrittenFile { old: self.text, new: spliced.text, changes: spliced.changes, edited: 0, lock: None };
        for (id, reference) in self.references.into_iter().enumerate() {
            let by_hand = self.failures.get(&id).copied();
            let failure = by_hand.or_else(|| unmade.reason(reference.document, &reference.finding.path));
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
