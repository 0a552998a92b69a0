//! The entry of `jqPathExpressions` that has Argo CD compare the recorded originals.

use std::sync::LazyLock;

use crate::engine::model::original::ORIGINAL;

/// On one line, so that it can be added to a text of YAML, and taken out again, with no other change.
pub static RULE: LazyLock<String> = LazyLock::new(|| {
    let lines = include_str!("drift.jq").lines().map(str::trim).filter(|line| !line.starts_with('#'));
    Vec::from_iter(lines).join(" ")
});

/// Whether a text holds this release's rule, or another's.
pub fn is_rule(text: &str) -> bool {
    text.contains("empty)") && text.contains(ORIGINAL)
}
