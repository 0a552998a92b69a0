//! References inside a string that is itself YAML or JSON.

use super::codes::Code;
use super::decision::Decision;
use super::finding::Outcome;
use crate::document::splice::splice;
use crate::document::{Edit, Field, yaml};

/// Hides a line that is only a template directive from the YAML parser.
const HIDDEN: &str = "#mirrorgate-hidden#";

/// Parsed, text can take a hundred times its size.
const MAX_BYTES: usize = 256 * 1024;

/// Applies `rules` to the document in `field`, and folds their edits into one. `None` if it cannot be read.
pub fn decide_within(field: &Field<'_>, rules: impl FnOnce(Field<'_>, &mut Decision)) -> Option<Decision> {
    if field.text().len() > MAX_BYTES {
        return None;
    }
    let is_directive = |line: &str| line.trim_start().starts_with("{{") && line.trim_end().ends_with("}}");
    let lines = field.text().split_inclusive('\n');
    let text: String = lines.flat_map(|line| [if is_directive(line) { HIDDEN } else { "" }, line]).collect();
    let mut loaded = yaml::load(&text);
    if loaded.error.is_some() && text.contains(HIDDEN) {
        // The directive may stand inside a block scalar, where hiding it is what broke the text.
        loaded = yaml::load(field.text());
        return loaded.error.is_none().then(|| fold(field, field.text(), &loaded.documents, rules));
    }
    loaded.error.is_none().then(|| fold(field, &text, &loaded.documents, rules))
}

fn fold(
    field: &Field<'_>,
    text: &str,
    documents: &[yaml::Document<'_>],
    rules: impl FnOnce(Field<'_>, &mut Decision),
) -> Decision {
    let mut decision = Decision::default();
    let Some(first) = documents.first() else { return decision };
    rules(Field::root(&first.root), &mut decision);
    let mut edits = vec![Vec::new(); documents.len()];
    edits[0] = std::mem::take(&mut decision.edits);
    let (spliced, left) = splice(text, documents, &edits);
    if spliced != text {
        decision.edits.push(Edit::replace(&field.pointer, spliced.replace(HIDDEN, "")));
    }
    for finding in &mut decision.findings {
        let is_edited = matches!(finding.verdict.outcome, Outcome::Rewritten | Outcome::Deferred);
        if is_edited && left.iter().any(|left| left.group == finding.path) {
            finding.verdict = finding.verdict.clone().left(Code::NotEditable);
        }
        finding.inner = Some(finding.location().into_owned());
        finding.path.clone_from(&field.pointer);
    }
    decision
}
