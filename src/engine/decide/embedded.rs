//! References inside a string that is itself YAML or JSON.

use std::collections::{HashMap, HashSet};

use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::original::InText;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::splice::{TextChange, splice};
use crate::syntax::document::{Budget, Edit, Field, OverBudget, yaml};

/// Hides a line that is only a template directive from the YAML parser.
const HIDDEN: &str = "#mirrorgate-hidden#";

/// The parser looks ahead before it yields a value that could be paid for.
pub const MAX_BYTES: usize = 256 * 1024;
/// For parsing the text once.
const COST_OF_BYTE: usize = 4;
const COST_OF_LINE: usize = 40;

/// Why no rule was applied to a string.
pub enum Unread {
    Empty,
    TooLarge,
    Broken(yaml::Problem),
}

/// As `try_in_text`, with `None` for a string that was not read.
pub fn decide_in_text(
    field: &Field<'_>,
    budget: &mut Budget,
    rules: impl FnOnce(Field<'_>, &mut Decision) -> Result<(), OverBudget>,
) -> Result<Option<Decision>, OverBudget> {
    try_in_text(field, budget, rules).map(Result::ok)
}

/// Applies `rules` to the document in `field`, and folds their edits into one.
pub fn try_in_text(
    field: &Field<'_>,
    budget: &mut Budget,
    rules: impl FnOnce(Field<'_>, &mut Decision) -> Result<(), OverBudget>,
) -> Result<Result<Decision, Unread>, OverBudget> {
    let mut unread = if field.text().is_empty() { Unread::Empty } else { Unread::TooLarge };
    if field.text().is_empty() || field.text().len() > MAX_BYTES {
        return Ok(Err(unread));
    }
    let is_directive = |line: &str| line.trim_start().starts_with("{{") && line.trim_end().ends_with("}}");
    let lines = field.text().split_inclusive('\n');
    let hidden: String = lines.flat_map(|line| [if is_directive(line) { HIDDEN } else { "" }, line]).collect();
    // The directive may stand inside a block scalar, where hiding it is what breaks the text.
    let as_written = Some(field.text()).filter(|text| *text != hidden);
    for text in std::iter::once(hidden.as_str()).chain(as_written) {
        let before = *budget;
        budget.spend(
            COST_OF_BYTE * text.len()
                + COST_OF_LINE * text.bytes().filter(|byte| matches!(byte, b'\n' | b'\r')).count(),
        )?;
        budget.spend_on_values(yaml::VALUES_FOR_PARSER)?;
        let loaded = yaml::load_within(text, budget);
        budget.check()?;
        if let Some(problem) = loaded.error {
            unread = Unread::Broken(problem);
            continue;
        }
        let embedded =
            Embedded { field, text, documents: &loaded.documents, values: before.values() - budget.values() };
        let decision = embedded.fold(*budget, rules)?;
        *budget = decision.budget;
        return Ok(Ok(decision));
    }
    Ok(Err(unread))
}

struct Embedded<'e> {
    field: &'e Field<'e>,
    text: &'e str,
    documents: &'e [yaml::Document<'e>],
    /// What it cost to parse.
    values: usize,
}

impl Embedded<'_> {
    fn fold(
        &self,
        budget: Budget,
        rules: impl FnOnce(Field<'_>, &mut Decision) -> Result<(), OverBudget>,
    ) -> Result<Decision, OverBudget> {
        let mut decision = Decision::within(budget);
        let Some(first) = self.documents.first() else { return Ok(decision) };
        decision.budget.spend_on_tree(&first.root, self.field.pointer.len())?;
        rules(Field::root(&first.root), &mut decision)?;
        let left = if decision.edits.is_empty() { HashSet::new() } else { self.splice(&mut decision)? };
        decision.revise(|verdict, path, _| match verdict.outcome() {
            Outcome::Rewritten | Outcome::Deferred if left.contains(path) => verdict.left_alone(Code::NotEditable),
            _ => verdict,
        });
        for finding in &mut decision.findings {
            finding.inner = Some(finding.location().into_owned());
            finding.path.clone_from(&self.field.pointer);
        }
        Ok(decision)
    }

    /// Replaces the decision's edits by one of the whole text. Returns the groups that could not be made.
    fn splice(&self, decision: &mut Decision) -> Result<HashSet<String>, OverBudget> {
        // The result is parsed again, and compared with a patched copy.
        decision.budget.spend_on_values(2 * self.values)?;
        decision.edits.iter().try_for_each(|edit| decision.budget.spend_on_edit(edit))?;
        decision.budget.spend_on_values(decision.edits.iter().map(|edit| edit.pointer.matches('/').count()).sum())?;
        let mut edits = vec![Vec::new(); self.documents.len()];
        edits[0] = std::mem::take(&mut decision.edits);
        let spliced = splice(self.text, self.documents, &edits);
        if spliced.text != self.text {
            self.note_places(&spliced.changes, &mut decision.findings);
            decision.edit([Edit::replace(&self.field.pointer, spliced.text.replace(HIDDEN, ""))])?;
        }
        Ok(spliced.left.into_iter().map(|left| left.group).collect())
    }

    /// Tells each rewritten reference where it stands in the new text.
    fn note_places(&self, changes: &[TextChange], findings: &mut [Finding]) {
        let characters = |text: &str| text.replace(HIDDEN, "").chars().count();
        let mut by_old_start = HashMap::new();
        let mut at = 0;
        let mut copied = 0;
        for change in changes {
            at += characters(&self.text[copied..change.bytes.start]);
            by_old_start.insert(change.bytes.start, (at, change));
            at += characters(&change.text);
            copied = change.bytes.end;
        }
        // A reference with credentials cannot be recorded as it was written.
        for finding in findings.iter_mut().filter(|finding| finding.stripped.is_none()) {
            let (_, mark, _) = self.documents[0].locate(&finding.path);
            // An anchor and its aliases share one change.
            let Some((to, (at, change))) = finding.verdict.rewrite().zip(by_old_start.remove(&mark.bytes().start))
            else {
                continue;
            };
            let old = &self.text[change.bytes.clone()];
            let new = &change.text;
            let in_text = match old.split_once(&finding.from) {
                Some((before, after)) if *new == [before, to, after].concat() => {
                    InText { at: at + characters(before), from: None, to: None }
                }
                _ => InText { at, from: Some(old.into()), to: Some(new.clone()) },
            };
            finding.in_text = Some(Box::new(in_text));
        }
    }
}
