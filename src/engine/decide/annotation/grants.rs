//! The entries that were appended to an AppProject's `sourceRepos`, and the source that each stands for.

use std::collections::{HashMap, HashSet};

use super::manifest::SentManifest;
use crate::engine::decide::subject::Subject;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::original::{FORM_SEPARATOR, Originals, RecordedRewrite};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Edit, OverBudget, Shifts};

pub const SOURCE_REPOS: &str = "/spec/sourceRepos";

/// Removes each appended entry whose source is gone, and returns their positions.
pub fn revoke(subject: &Subject<'_>, decision: &mut Decision) -> Result<HashSet<usize>, OverBudget> {
    let earlier = Originals::recorded_in(subject.object.node);
    if subject.stored.is_none() || earlier.is_empty() {
        return Ok(HashSet::new());
    }
    let manifest = SentManifest::of(subject, &mut decision.budget)?;
    if manifest.has_replaced(SOURCE_REPOS) && !manifest.is_exported {
        return Ok(HashSet::new());
    }
    let list = subject.object.at(SOURCE_REPOS);
    let present: HashSet<String> = list.node.strings().map(|entry| redact(entry).into_owned()).collect();
    let forms_by_source = forms_by_source(&earlier);
    let mut gone: Vec<&str> = earlier.all().map(|(_, change)| &*change.from).collect();
    gone.retain(|source| !present.contains(*source));
    let applied: HashSet<&str> =
        manifest.last_applied(SOURCE_REPOS).strings().filter(|_| !manifest.is_exported).collect();
    let mut source_by_form = HashMap::new();
    while let Some(source) = gone.pop() {
        decision.budget.spend_on_values(forms_by_source.get(source).map_or(0, Vec::len))?;
        for &form in forms_by_source.get(source).into_iter().flatten().filter(|form| !applied.contains(*form)) {
            // After the mirror has moved, a form has forms of its own.
            if source_by_form.insert(form, source).is_none() {
                gone.push(form);
            }
        }
    }
    let mut revoked = HashSet::new();
    // From the end, so that no removal moves the next, and a copy that the writer has put before it stays.
    for (position, entry) in Vec::from_iter(list.items().enumerate()).into_iter().rev() {
        let Some(source) = source_by_form.remove(entry.text()) else { continue };
        let message = format!("it stood for {source}, and is removed with it; to keep it, add it again");
        let verdict = Verdict::new(Code::RepositoryRevoked).with_message(message);
        decision.report(Finding::new(&entry.pointer, RefType::Url, entry.text(), verdict))?;
        decision.removals.push(Edit::remove(entry.pointer));
        revoked.insert(position);
    }
    Ok(revoked)
}

/// The whole annotation after this write: for each source, the appended entries that are still in the list.
pub fn recorded<'o>(subject: &Subject<'_>, decision: &Decision, earlier: &Originals<'_>) -> Originals<'o> {
    let list = subject.object.at(SOURCE_REPOS);
    let shifts = Shifts::after(&decision.removals);
    let staying = Vec::from_iter(list.items().filter_map(|entry| Some((shifts.new_pointer(&entry.pointer)?, entry))));
    let mut unrecorded: HashSet<&str> = staying.iter().map(|(_, entry)| entry.text()).collect();
    let rewritten = decision.with_outcome(Outcome::Rewritten);
    let new_forms: HashMap<&str, &str> =
        rewritten.filter_map(|finding| Some((finding.path.as_str(), finding.verdict.rewrite()?))).collect();
    let mut forms_by_source = forms_by_source(earlier);
    let entries = staying.iter().filter_map(|(field, entry)| {
        let source = redact(entry.text());
        let mut forms = forms_by_source.remove(&*source).unwrap_or_default();
        forms.retain(|form| unrecorded.remove(form));
        forms.extend(new_forms.get(entry.pointer.as_str()));
        let change = RecordedRewrite::new(source.into_owned(), forms.join(FORM_SEPARATOR));
        (!forms.is_empty()).then(|| (subject.relative(field).to_owned(), change))
    });
    entries.collect()
}

fn forms_by_source<'o>(originals: &'o Originals<'_>) -> HashMap<&'o str, Vec<&'o str>> {
    let mut forms = HashMap::<&str, Vec<&str>>::new();
    for (_, change) in originals.all() {
        forms.entry(&change.from).or_default().extend(change.to.split(FORM_SEPARATOR));
    }
    forms
}
