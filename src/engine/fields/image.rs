//! A field that holds an image, perhaps after a prefix.

use crate::document::OverBudget;
use crate::engine::subject::Subject;
use crate::kinds::Match;
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::finding::{Finding, Needs, RefType};
use crate::model::outcome::Outcome;
use crate::model::verdict::Verdict;
use crate::reference::repo_url::{Form, RepoUrl};
use crate::resolve::Snapshot;
use crate::resolve::images::{self, Pull, Puller};
use crate::resolve::repositories::{self, Content};

pub fn decide(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    puller: Puller,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    decision.budget.spend(repositories::cost(snapshot, found.value.text()))?;
    let finding = match name_after_prefix(snapshot, found) {
        Ok(name) => with_prefix(found, images::decide(snapshot, name, Pull::new(puller, subject.namespace))),
        Err(without_prefix) => *without_prefix,
    };
    decision.record_finding(finding)
}

/// The image's name. A value that lacks the declared prefix is never changed, but has a finding all the same.
pub fn name_after_prefix<'o>(snapshot: &Snapshot, found: &Match<'_, 'o>) -> Result<&'o str, Box<Finding>> {
    let (text, prefix) = (found.value.text(), found.declared.prefix.as_deref().unwrap_or_default());
    if let Some(name) = text.strip_prefix(prefix) {
        return Ok(name);
    }
    let (kind, verdict) = match RepoUrl::parse(text).map(|url| url.form) {
        Some(Form::Remote | Form::Oci) => (RefType::Url, repositories::decide(snapshot, text, Content::Git)),
        _ => (RefType::Image, images::decide(snapshot, text, Pull::new(Puller::Client, ""))),
    };
    let mut verdict = verdict.left_alone(kind.outside_code());
    if verdict.outcome() != Outcome::Unchanged || verdict.code() == Code::ImageInvalid {
        let message =
            format!("it does not start with {prefix}, so it is not changed; declare this form too, or edit it by hand");
        verdict = verdict.with_message(message);
    }
    Err(Finding::new(&found.value.pointer, kind, text, verdict).into())
}

/// Ties the verdict on an image's name to the field that holds it.
pub fn with_prefix(found: &Match<'_, '_>, verdict: Verdict) -> Finding {
    let (pointer, text) = (&found.value.pointer, found.value.text());
    let Some(prefix) = &found.declared.prefix else { return Finding::new(pointer, RefType::Image, text, verdict) };
    let verdict = verdict.spelled(|to| format!("{prefix}{to}"));
    Finding { needs: Needs::ImageAfter(prefix.clone()), ..Finding::new(pointer, RefType::Image, text, verdict) }
}
