//! What becomes of a reference.

use serde::Serialize;

/// The five ends that a reference can come to. Their names are public.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The webhook changes it.
    Rewritten,
    /// It stays here, and the webhook changes it in what is made from this object, such as a Deployment's Pods.
    Deferred,
    /// It needs no change.
    Unchanged,
    /// The webhook rejects the object.
    Denied,
    /// It points outside, and the webhook does not mend that.
    Uncovered,
}

impl Outcome {
    pub const ALL: [Outcome; 5] =
        [Outcome::Rewritten, Outcome::Deferred, Outcome::Unchanged, Outcome::Denied, Outcome::Uncovered];

    pub fn name(self) -> &'static str {
        ["rewritten", "deferred", "unchanged", "denied", "uncovered"][self as usize]
    }
}
