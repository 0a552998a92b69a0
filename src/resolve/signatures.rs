//! Whether a new name changes what a node's signature policies make of an image.

use super::Snapshot;
use crate::facts::FactSource;
use crate::reference::image::ImageRef;

/// What would go wrong, with its remedy. `is_pullable` says whether the old name works inside the gap.
pub fn objection(
    snapshot: &Snapshot,
    namespace: &str,
    (from, to): (&ImageRef<'_>, &ImageRef<'_>),
    is_pullable: bool,
) -> Option<String> {
    if snapshot.config.file.images.ignore_signature_policies {
        return None;
    }
    if snapshot.facts.lacks(FactSource::ImagePolicies, namespace)
        || snapshot.facts.lacks(FactSource::ClusterImagePolicies, "")
    {
        return Some(
            "a signature policy that was too large to keep, or one too many, may cover it; mirrorgate's log names it"
                .into(),
        );
    }
    let [before, after] = [from, to].map(|image| snapshot.facts.signature_policies.applying_to(image, namespace));
    if before.is_empty() && (after.is_empty() || !is_pullable) {
        return None;
    }
    let signed_as = before.first().map_or(from.name.to_string(), |policy| policy.demands(&from.name));
    let remap = format!("matchPolicy RemapIdentity (prefix {}, signedPrefix {signed_as})", to.name);
    let problem = match (before.first(), after) {
        (Some(lifted), []) => {
            format!("{} does not cover {}; add a policy for that scope with {remap}", lifted.title, to.name)
        }
        _ => {
            let refusing = after.iter().find(|policy| policy.demands(&to.name) != signed_as)?;
            let demanded = refusing.demands(&to.name);
            format!("{} would demand a signature for {demanded}; give that scope {remap}", refusing.title)
        }
    };
    Some(format!("{problem}, or set images.ignoreSignaturePolicies"))
}
