//! A field that holds an image, perhaps after a prefix.

use super::misfit;
use crate::engine::kinds::{Fixed, Holds, Match, PulledBy, is_set};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::{Snapshot, repositories};
use crate::syntax::document::{Budget, OverBudget};
use crate::syntax::reference::image::{is_unresolved, split_image};
use crate::syntax::reference::location::host_of;
use crate::syntax::reference::wanted_version::WantedVersion;

/// `decide_name` is given the image without its prefix.
pub fn finding(
    snapshot: &Snapshot,
    found: &Match<'_, '_>,
    budget: &mut Budget,
    decide_name: impl FnOnce(&str) -> Verdict,
) -> Result<Finding, OverBudget> {
    let text = found.value.text();
    let prefix = found.declared.prefix.as_deref().unwrap_or_default();
    budget.spend(repositories::cost(snapshot, text))?;
    let decided = text.strip_prefix(prefix).map(|name| (name, decide_name(name)));
    let Some((name, verdict)) = decided.filter(|(_, verdict)| !misfit::is_other_url(text, verdict)) else {
        return Ok(misfit::finding(snapshot, &found.value));
    };
    let has_port = verdict.to.as_deref().is_some_and(|to| host_of(to).contains(':'));
    let prefix = found.declared.traits.prefix_before_port.as_deref().filter(|_| has_port).unwrap_or(prefix);
    let is_unfinished = is_unresolved(name) && verdict.code() == Code::OutsideImage;
    let needs = if is_unfinished { Needs::Unknown } else { needs(found, prefix, name, budget)? };
    let verdict = verdict.spelled(|to| [prefix, &to].concat());
    Ok(Finding { needs, ..Finding::new(&found.value.pointer, RefType::Image, text, verdict) })
}

/// For a field that holds `image` or `catalogImage`.
pub fn decide_name(snapshot: &Snapshot, found: &Match<'_, '_>, namespace: &str, name: &str) -> Verdict {
    let pulled_by = |puller| images::decide(snapshot, name, Pull::new(puller, namespace));
    let traits = &found.declared.traits;
    // Tekton fills in `$(params.x)` after admission. Other placeholders are gone by then.
    let stays_as_written = traits.fixed == Fixed::InGit || name.contains("$(");
    if let Some(verdict) = stays_as_written.then(|| images::decide_unfinished(snapshot, name)).flatten() {
        return verdict;
    }
    match traits.pulled_by {
        _ if found.declared.holds == Holds::CatalogImage => pulled_by(Puller::Catalog),
        PulledBy::Client => pulled_by(Puller::Client),
        PulledBy::ControllerThenNode => pulled_by(Puller::ControllerThenNode),
        PulledBy::ClientWithMirrorSets => images::decide_with_mirror_sets(snapshot, name),
    }
}

fn needs(found: &Match<'_, '_>, prefix: &str, name: &str, budget: &mut Budget) -> Result<Needs, OverBudget> {
    let declared = found.declared;
    let traits = &found.declared.traits;
    let in_this_field = if prefix.is_empty() { Needs::Reference } else { Needs::ImageAfter(prefix.into()) };
    if !split_image(name).1.is_empty() {
        return Ok(in_this_field);
    }
    if let Some(path) = traits.versions.iter().find(|path| is_set(found.near(path).node)) {
        let text = found.near(path).node.scalar();
        let filter =
            traits.flux_range.as_ref().filter(|[range, _]| range == path).map(|[_, filter]| found.near(filter).text());
        budget.spend(Budget::TEXT_COPY * (text.len() + filter.map_or(0, str::len)))?;
        let version =
            filter.map_or_else(|| WantedVersion::for_helm(&text), |filter| WantedVersion::flux_range(&text, filter));
        return Ok(Needs::Chart { name: String::new(), version: Box::new(version) });
    }
    // To a container runtime this means `latest`, but other clients often take the tag from another field.
    let is_latest = declared.holds != Holds::Image || traits.pulled_by != PulledBy::Client || traits.untagged_is_latest;
    Ok(if is_latest { in_this_field } else { Needs::Unknown })
}
