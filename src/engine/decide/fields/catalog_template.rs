//! A CatalogSource's `olm.catalogImageTemplate`, which OLM fills in and writes over its image.

use crate::engine::kinds::Match;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::{Snapshot, repositories};
use crate::syntax::document::{Budget, OverBudget};

/// Decides the image that the template gives, and keeps the placeholders in the new name.
pub fn finding(
    snapshot: &Snapshot,
    found: &Match<'_, '_>,
    namespace: &str,
    budget: &mut Budget,
) -> Result<Finding, OverBudget> {
    let template = found.value.text();
    budget.spend(4 * repositories::cost(snapshot, template))?;
    let minor = snapshot.facts.version.and_then(|version| version.kubernetes_minor());
    let image = template
        .replace("{kube_major_version}", "1")
        .replace("{kube_minor_version}", &minor.unwrap_or_default().to_string())
        .replace("{kube_patch_version}", "0");
    let is_known =
        !template.contains("{kube_patch_version}") && (minor.is_some() || !template.contains("{kube_minor_version}"));
    let mut verdict = images::decide(snapshot, &image, Pull::new(Puller::Catalog, namespace));
    let target = verdict.to.clone().or(verdict.node_pulls.first().cloned());
    let start = template.find('{').unwrap_or(template.len());
    let (written, filled) = (&template[start..], &image[start..]);
    if verdict.to.as_deref().is_some_and(|to| !to.ends_with(filled)) {
        verdict = verdict.left_alone(RefType::Image.outside_code());
    } else {
        verdict = verdict.spelled(|to| [&to[..to.len() - filled.len()], written].concat());
    }
    let needs = if is_known { Needs::whole_image(image, target) } else { Needs::Unknown };
    Ok(Finding { needs, ..Finding::new(&found.value.pointer, RefType::Image, template, verdict) })
}
