//! Match conditions, by which the API server decides whether to call the webhook.

use k8s_openapi::api::admissionregistration::v1::MatchCondition;

use crate::engine::kinds::{Kind, NewReference};

/// The most references to compare. Each is looked for among the stored ones, and the API server limits that cost.
const MAX_COMPARED: usize = 300;

fn condition(name: &str, expression: &str) -> MatchCondition {
    MatchCondition { name: name.into(), expression: expression.into() }
}

/// The conditions that every entry for the kind has.
pub fn conditions_for(kind: &Kind) -> Vec<MatchCondition> {
    let mut conditions = Vec::new();
    // A condition makes the API server convert each object once more, which Pods are too many for.
    if !kind.traits.starts_the_cluster {
        conditions.push(condition("not-being-deleted", "!has(object.metadata.deletionTimestamp)"));
    }
    // Their controllers write runs and revisions often, and never to the spec.
    if kind.is_built_in && kind.declared.immutable {
        let expression =
            "oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec";
        conditions.push(condition("new-spec", expression));
    }
    conditions.extend(kind.traits.name.as_deref().map(has_name));
    conditions.extend(kind.traits.conditions.iter().map(|declared| condition(&declared.name, &declared.expression)));
    conditions
}

pub fn has_name(name: &str) -> MatchCondition {
    MatchCondition { name: "by-name".into(), expression: format!("request.name == '{name}'") }
}

pub fn brings_new_reference(declared: &NewReference) -> MatchCondition {
    condition("new-reference", &is_new_reference(declared))
}

pub fn brings_no_new_reference(declared: &NewReference) -> MatchCondition {
    condition("no-new-reference", &format!("!({})", is_new_reference(declared)))
}

/// The expression for "a reference is new". CEL has no variables before Kubernetes 1.29, so `[value].exists(name, ...)`
/// stands in for one.
fn is_new_reference(NewReference { references, or_if }: &NewReference) -> String {
    let or_if = or_if.as_ref().map(|reason| format!(" || {reason}")).unwrap_or_default();
    format!(
        "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn({references}))[0] : [])]\
         .exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, \
         size(sent) + size(stored) > {} || sent.exists(reference, !(reference in stored)){or_if})))",
        2 * MAX_COMPARED
    )
}
