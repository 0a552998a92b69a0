//! Flux's HelmReleases. Catalogs and URLs in their values are rewritten, and images are left to their Pods.

use std::sync::LazyLock;

use serde_json::json;

use crate::document::{Budget, Field, OverBudget};
use crate::engine::subject::Subject;
use crate::engine::values::{Values, each_value, is_full_image};
use crate::kinds::{FieldDeclaration, Match, built_in_field};
use crate::model::decision::Decision;
use crate::resolve::Snapshot;

const VALUES: &str = "/spec/values";

static IMAGE: LazyLock<FieldDeclaration> =
    LazyLock::new(|| built_in_field(json!({"path": "image", "holds": "podImage"})));

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let spec = &subject.object.node["spec"];
    let destination = spec["targetNamespace"].as_str().unwrap_or(subject.namespace);
    let mut values = Values::new(snapshot, subject, destination, spec["kubeConfig"].is_null());
    if let Some(stored) = subject.stored {
        let stored = Field::root(stored).at(VALUES);
        each_value("", stored, &mut |name, field| values.remember(name, &field, &mut decision.budget))?;
    }
    let sent = subject.object.at(VALUES);
    each_value("", sent.clone(), &mut |name, field| values.notice_namespace(name, &field, &mut decision.budget))?;
    each_value("", sent, &mut |name, field| match is_full_image(name, field.text()) {
        true => Ok(()),
        false => values.decide(name, field, decision),
    })
}

/// The images that `decide` passes over.
pub fn find_images<'o>(object: &Field<'o>, budget: &mut Budget) -> Result<Vec<Match<'static, 'o>>, OverBudget> {
    let mut matches = Vec::new();
    each_value("", object.at(VALUES), &mut |name, field| {
        if is_full_image(name, field.text()) {
            budget.spend_on_values(2)?;
            let pointer = &field.pointer[object.pointer.len()..];
            let parent = object.at(pointer.rsplit_once('/').map_or("", |(parent, _)| parent));
            matches.push(Match { declared: &IMAGE, value: object.at(pointer), parent, object: object.clone() });
        }
        Ok(())
    })?;
    Ok(matches)
}
