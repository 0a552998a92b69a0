//! Documents that programs read in two ways.
//!
//! Where a merge key `<<` follows a key that it sets too, kubectl and Helm take the merged value, and kustomize the
//! other. Such a document is surveyed in both readings, and what they do not agree on is ambiguous.

use std::collections::{HashMap, HashSet};

use super::manifest::{objects_in, visit_objects};
use super::object::Object;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::yaml::{Document, Stream};

/// Surveys the documents of one text. They have to come in their order.
pub struct Readings<'t> {
    text: &'t str,
    /// Opened for the first document that needs it.
    as_kubectl: Option<std::iter::Enumerate<Stream<'t>>>,
}

impl<'t> Readings<'t> {
    pub fn new(text: &'t str) -> Readings<'t> {
        Readings { text, as_kubectl: None }
    }

    /// Calls `visit` with each object of the document at `index`, and what `survey` makes of it.
    pub fn survey(
        &mut self,
        (index, document): (usize, &Document<'_>),
        survey: impl Fn(&Object<'_>) -> Decision,
        mut visit: impl FnMut(&Object<'_>, Decision),
    ) {
        if !document.mark.holds_dispute() {
            return visit_objects(index, document, &mut |object| visit(&object, survey(&object)));
        }
        let objects = objects_in(index, document);
        let stream = self.as_kubectl.get_or_insert_with(|| Stream::as_kubectl(self.text).enumerate());
        let second = stream.find(|(position, _)| *position == index);
        let rivals: Vec<Object<'_>> = second.iter().flat_map(|(_, second)| objects_in(index, second)).collect();
        let mut unmatched: HashMap<&str, &Object<'_>> = rivals.iter().map(|rival| (&*rival.pointer, rival)).collect();
        for object in &objects {
            let other = unmatched.remove(&*object.pointer).map(&survey).unwrap_or_default();
            visit(object, agreed(document, survey(object), other));
        }
        for rival in rivals.iter().filter(|rival| unmatched.contains_key(&*rival.pointer)) {
            visit(rival, agreed(document, Decision::default(), survey(rival)));
        }
    }
}

/// The first decision, with every reference that depends on the reading made ambiguous, and not edited.
fn agreed(document: &Document<'_>, mut first: Decision, second: Decision) -> Decision {
    let gist = |finding: &Finding| {
        (finding.location().into_owned(), finding.from.clone(), finding.verdict.code(), finding.verdict.to.clone())
    };
    let [in_first, in_second]: [HashSet<_>; 2] =
        [&first, &second].map(|decision| decision.findings.iter().map(gist).collect());
    let mut ambiguous = HashSet::new();
    for finding in &mut first.findings {
        // An edit would reach only one of two equal values.
        let needs_no_edit = matches!(finding.verdict.outcome(), Outcome::Unchanged | Outcome::Denied);
        if !in_second.contains(&gist(finding)) || (document.is_disputed(&finding.path) && !needs_no_edit) {
            finding.verdict = Verdict::new(Code::MergeAmbiguous);
            ambiguous.insert(finding.path.clone());
        }
    }
    first.edits.retain(|edit| !ambiguous.contains(edit.group()));
    let only_in_second = second.findings.into_iter().filter(|finding| {
        finding.verdict.outcome() != Outcome::Unchanged
            && !ambiguous.contains(&finding.path)
            && !in_first.contains(&gist(finding))
    });
    first
        .findings
        .extend(only_in_second.map(|finding| Finding { verdict: Verdict::new(Code::MergeAmbiguous), ..finding }));
    first
}
