//! Whether a new name changes what signature policies make of an image.

use super::{Snapshot, verifiers};
use crate::engine::facts::{FactSource, Facts};
use crate::syntax::document::{Budget, OverBudget};
use crate::syntax::reference::image::ImageRef;

const LEFT_OUT: &str =
    "a signature policy that was too large to keep, or one too many, may cover it; mirrorgate's log names it";

/// What would go wrong.
pub struct PolicyConflict {
    /// With its remedy.
    pub message: String,
    /// The policy is the node's, so it does not apply to a guest.
    pub is_of_node: bool,
}

/// `is_pullable` says whether the old name works inside the gap.
pub fn objection(
    snapshot: &Snapshot,
    namespace: &str,
    names: (&ImageRef<'_>, &ImageRef<'_>),
    is_pullable: bool,
) -> Option<PolicyConflict> {
    let facts = &*snapshot.facts;
    if snapshot.config.file.images.ignore_signature_policies {
        return None;
    }
    let lacks = |sources: &[FactSource]| {
        let lacks = |source: &FactSource| facts.lacks(*source, if source.is_namespaced() { namespace } else { "" });
        sources.iter().any(lacks).then(|| LEFT_OUT.into())
    };
    let of_verifier = lacks(&FactSource::IMAGE_VERIFIERS)
        .or_else(|| verifiers::for_image(facts, namespace, names, is_pullable).map(with_way_out));
    let is_of_node = of_verifier.is_none();
    let message = of_verifier
        .or_else(|| lacks(&[FactSource::ImagePolicies, FactSource::ClusterImagePolicies]))
        .or_else(|| for_node(facts, namespace, names, is_pullable).map(with_way_out))?;
    Some(PolicyConflict { message, is_of_node })
}

/// What would go wrong if one of Tekton's resolvers fetched from the second name instead of the first.
pub fn tekton_objection(
    snapshot: &Snapshot,
    namespace: &str,
    names: (&str, &str),
    budget: &mut Budget,
) -> Result<Option<String>, OverBudget> {
    if snapshot.config.file.images.ignore_signature_policies {
        return Ok(None);
    }
    if snapshot.facts.lacks(FactSource::VerificationPolicies, namespace) {
        return Ok(Some(LEFT_OUT.into()));
    }
    Ok(verifiers::for_tekton(&snapshot.facts, namespace, names, budget)?.map(with_way_out))
}

fn with_way_out(problem: String) -> String {
    problem + ", or set images.ignoreSignaturePolicies"
}

fn for_node(
    facts: &Facts,
    namespace: &str,
    (from, to): (&ImageRef<'_>, &ImageRef<'_>),
    is_pullable: bool,
) -> Option<String> {
    let [before, after] = [from, to].map(|image| facts.signature_policies.applying_to(image, namespace));
    if before.is_empty() && (after.is_empty() || !is_pullable) {
        return None;
    }
    let signed_as = before.first().map_or(from.name.to_string(), |policy| policy.demands(&from.name));
    let remap = format!("matchPolicy RemapIdentity (prefix {}, signedPrefix {signed_as})", to.name);
    Some(match (before.first(), after) {
        (Some(lifted), []) => {
            format!("{} does not cover {}; add a policy for that scope with {remap}", lifted.title, to.name)
        }
        _ => {
            let refusing = after.iter().find(|policy| policy.demands(&to.name) != signed_as)?;
            let demanded = refusing.demands(&to.name);
            format!("{} would demand a signature for {demanded}; give that scope {remap}", refusing.title)
        }
    })
}
