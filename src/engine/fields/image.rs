//! A field that holds an image, perhaps after a prefix.

use super::misfit;
use crate::document::OverBudget;
use crate::kinds::{Holds, Match};
use crate::model::decision::Decision;
use crate::model::finding::{Finding, Needs, RefType};
use crate::model::verdict::Verdict;
use crate::reference::image::split_image;
use crate::resolve::{Snapshot, repositories};

/// `decide_name` is given the image without its prefix.
pub fn decide(
    snapshot: &Snapshot,
    found: &Match<'_, '_>,
    decision: &mut Decision,
    decide_name: impl FnOnce(&str) -> Verdict,
) -> Result<(), OverBudget> {
    let (text, prefix) = (found.value.text(), found.declared.prefix.as_deref().unwrap_or_default());
    decision.budget.spend(repositories::cost(snapshot, text))?;
    let decided = text.strip_prefix(prefix).map(|name| (name, decide_name(name)));
    let Some((name, verdict)) = decided.filter(|(_, verdict)| !misfit::is_other_url(text, verdict)) else {
        return decision.report(misfit::finding(snapshot, &found.value));
    };
    let needs = match split_image(name) {
        // To a node this means `latest`, but other clients often take the tag from another field.
        (_, "") if found.declared.holds == Holds::Image => Needs::Unknown,
        _ if prefix.is_empty() => Needs::Reference,
        _ => Needs::ImageAfter(prefix.into()),
    };
    let verdict = verdict.spelled(|to| [prefix, &to].concat());
    decision.record_finding(Finding { needs, ..Finding::new(&found.value.pointer, RefType::Image, text, verdict) })
}
