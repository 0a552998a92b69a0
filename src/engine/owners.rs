//! Operators that write an object and then compare it with what they wrote. A rewrite would stall them.

use super::rules::pattern::{self, GITOPS_PACKAGE};
use super::subject::{Subject, Writer};
use crate::document::Node;
use crate::facts::{DefaultCatalog, FactSource, FactState, Family, is_marketplace_owned};
use crate::kinds::{Owner, Rules};
use crate::model::argo::manager_of;
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::object::{group_of, label, name_of, owner_of};
use crate::model::resource::PATTERNS;
use crate::model::steps::Question;
use crate::model::verdict::Verdict;
use crate::resolve::Snapshot;

const PATTERNS_ACCOUNT: &str = "patterns-operator-controller-manager";
const MARKETPLACE_ACCOUNT: &str = "marketplace-operator";
const PATTERN_LABEL: &str = "validatedpatterns.io/pattern";
const GITEA_APPLICATION: &str = "gitea-in-cluster";

/// Withdraws the edits of an object that belongs to its kind's owner.
pub fn yield_to_owner(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) {
    match subject.kind.traits.owner {
        Some(Owner::PatternsOperator) if belongs_to_patterns_operator(snapshot, subject) => {
            if subject.kind.has_rules(Rules::Application) {
                decision.withdraw(|verdict| verdict.left_alone(Code::OwnerCompares));
            } else {
                leave_gitops_subscription(decision);
            }
        }
        Some(Owner::MarketplaceOperator)
            if is_marketplace_owned(subject.object.node) || subject.writer.is_service_account(MARKETPLACE_ACCOUNT) =>
        {
            let exempt = Verdict::new(Code::Exempt).with_message("the marketplace operator owns this catalog".into());
            decision.edits.clear();
            decision.revise(|verdict, _, _| verdict.overruled(Question::OwnerCompares, exempt.clone()));
        }
        Some(Owner::ClusterOlmOperator)
            if DefaultCatalog::named(Family::ClusterCatalog, name_of(subject.object.node)).is_some() =>
        {
            leave_to_owner(
                decision,
                "OpenShift writes its default catalogs again; add a mirror set, or disable this one",
            );
        }
        Some(Owner::AnyController)
            if owner_of(subject.object.node).is_some_and(|owner| owner["controller"].is_true()) =>
        {
            leave_to_owner(
                decision,
                "an operator generates this object, so it is left alone; set the mirror in its owner",
            );
        }
        _ => {}
    }
}

fn leave_to_owner(decision: &mut Decision, message: &str) {
    decision.withdraw(|verdict| verdict.left_alone(Code::OwnerCompares).with_message(message.into()));
}

/// The remedy is in the operator's ConfigMap, so the messages lead there.
fn leave_gitops_subscription(decision: &mut Decision) {
    decision.withdraw(|verdict| {
        let code = if verdict.must_change() { Code::CatalogDisabled } else { Code::OwnerCompares };
        let message = format!(
            "patterns-operator stalls if its Subscription is rewritten; set gitops.catalogSource to {} in the ConfigMap {}",
            verdict.to.as_deref().unwrap_or_default(),
            pattern::CONFIG_MAP
        );
        verdict.left_alone(code).with_message(message)
    });
    for verdict in decision.findings.iter_mut().map(|finding| &mut finding.verdict) {
        if verdict.to.is_none() && verdict.code() == Code::CatalogDisabled {
            verdict.message += ". patterns-operator takes this catalog from gitops.catalogSource in its ConfigMap";
        }
    }
}

fn belongs_to_patterns_operator(snapshot: &Snapshot, subject: &Subject<'_>) -> bool {
    let object = subject.object.node;
    let is_known_by_name = if subject.kind.has_rules(Rules::Application) {
        is_operators_application(snapshot, object)
    } else {
        // The operator's Subscription has no owner reference, so a stored one is known by name once a Pattern exists.
        (subject.stored.is_some() || subject.writer == Writer::OfStoredObject)
            && !snapshot.facts.patterns.is_empty()
            && is_gitops_subscription(subject.namespace, name_of(object))
    };
    let is_pattern = |owner: &Node<'_>| PATTERNS.is(group_of(owner), owner["kind"].text());
    is_known_by_name
        || subject.writer.is_service_account(PATTERNS_ACCOUNT)
        || object["metadata"]["ownerReferences"].items().iter().any(is_pattern)
}

/// The root Application lives in another namespace than its Pattern, and so has no owner reference. Its children carry
/// the same label, but have other names and belong to Argo CD.
fn is_operators_application(snapshot: &Snapshot, application: &Node<'_>) -> bool {
    let (Some(pattern), None) = (label(application, PATTERN_LABEL), manager_of(application)) else { return false };
    let name = name_of(application);
    let is_group_of_pattern = |group: &str| {
        snapshot.facts.state(FactSource::Patterns) == FactState::Pending
            || snapshot.facts.patterns.contains(&(pattern.into(), group.into()))
    };
    name == GITEA_APPLICATION || name.strip_prefix(&format!("{pattern}-")).is_some_and(is_group_of_pattern)
}

pub fn is_gitops_subscription(namespace: &str, name: &str) -> bool {
    name == GITOPS_PACKAGE && matches!(namespace, "openshift-operators" | GITOPS_PACKAGE)
}
