//! Tells when generated manifests are applied over a ConfigMap that was edited by hand.

use serde_json::Value;

use crate::engine::model::applied::LAST_APPLIED;
use crate::engine::model::object::annotation;
use crate::syntax::document::Node;
use crate::webhook::install::{CONFIG_KEY, is_as_generated, keeps_hand_edits};

pub fn are_replaced(stored: &Node<'_>, sent: &Node<'_>) -> bool {
    if keeps_hand_edits(sent) {
        return false;
    }
    // A kustomize overlay changes the file and not its hash, so there only kubectl's own record tells.
    (is_as_generated(sent) && !is_as_generated(stored))
        || (is_as_applied(sent) == Some(true) && is_as_applied(stored) == Some(false))
}

/// Whether the file is the one that was last applied. `None` if no client-side apply has written it.
fn is_as_applied(config_map: &Node<'_>) -> Option<bool> {
    let applied: Value = serde_json::from_str(annotation(config_map, LAST_APPLIED)?).ok()?;
    Some(applied["data"][CONFIG_KEY].as_str() == config_map["data"][CONFIG_KEY].as_str())
}
