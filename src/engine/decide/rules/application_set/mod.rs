//! Argo CD ApplicationSets, beyond the URLs of their Git generators.
//!
//! An Application that a set generates is rewritten at birth, so its template can stay as it is. Under RollingSync it
//! cannot: the controller takes any difference from the template for a pending change, and syncs again and again.

mod generators;
mod mentions;
mod parameters;

use super::application;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds;
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::{MODE_LABEL, Mode};
use crate::engine::model::object::label;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Budget, Field, OverBudget};

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let spec = subject.object.get("spec");
    let templates = templates(&spec);
    let rolls = is_rolling(&subject.object) && are_applications_rewritten(snapshot, subject);
    let is_this_cluster = deploys_here(&subject.object, &mut decision.budget)?;
    parameters::decide(snapshot, subject, &templates, rolls, is_this_cluster, decision)?;
    for template in templates.into_iter().filter(|_| rolls) {
        let stored = subject.stored_at(&template.pointer);
        let generated = Subject {
            object: template,
            stored,
            is_template: true,
            set_deploys_here: Some(is_this_cluster),
            ..subject.clone()
        };
        application::decide(snapshot, &generated, decision)?;
    }
    Ok(())
}

/// Whether every Application of the set is known to deploy to this cluster.
pub fn deploys_here(set: &Field<'_>, budget: &mut Budget) -> Result<bool, OverBudget> {
    let spec = set.get("spec");
    generators::deploys_here(&spec, &templates(&spec), budget)
}

pub fn is_rolling(set: &Field<'_>) -> bool {
    set.at("/spec/strategy/type").text() == "RollingSync"
}

fn are_applications_rewritten(snapshot: &Snapshot, set: &Subject<'_>) -> bool {
    let config = &snapshot.config;
    let is_exempt = config.exempts(label(set.object.node.at("/spec/template"), MODE_LABEL));
    let mode = config.mode(kinds::applications());
    !is_exempt && (mode == Some(Mode::Enforce) || (mode.is_some() && mode == config.mode(set.kind)))
}

/// The set's own, and those that a generator lays over it.
fn templates<'s>(spec: &Field<'s>) -> Vec<Field<'s>> {
    let generators = spec.get("generators").items().flat_map(|generator| generator.entries());
    let overrides = generators.map(|(_, generator)| generator.get("template"));
    [spec.get("template")].into_iter().chain(overrides).filter(|template| template.node.is_map()).collect()
}
