//! Refuses an edit of mirrorgate's own ConfigMap that a replica could not load, and warns of one that undoes
//! edits made by hand.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tracing::warn;

use super::hand_edits;
use crate::engine::config::{Config, ConfigSource, describe_changes};
use crate::engine::model::mode::MODE_LABEL;
use crate::engine::model::object::{is_being_deleted, label};
use crate::syntax::document::Node;
use crate::syntax::document::text::printable;
use crate::webhook::admission::{Answer, AnswerAction, Review};
use crate::webhook::install::{CONFIG_KEY, NAME};

/// The answer to a write of that ConfigMap. `source` holds this replica's flags, which the new file has to go with.
pub fn answer(source: &ConfigSource, review: &Review<'_>) -> Answer {
    let sent = review.object();
    // A label can be changed, and a finalizer removed, even while the file is bad.
    let is_same =
        review.stored().is_some_and(|stored| ["data", "binaryData"].iter().all(|key| stored[key] == sent[key]));
    if is_same || is_being_deleted(sent) || label(sent, MODE_LABEL) == Some("off") {
        return Answer::default();
    }
    let named = ConfigSource { path: Some(CONFIG_KEY.into()), ..source.clone() };
    match file_in(sent).and_then(|bytes| named.parse(bytes)) {
        Ok((config, mut warnings)) => {
            if let Some(loss) = describe_lost_edits(&named, review, &config) {
                warnings.insert(0, loss);
            }
            Answer::plain(AnswerAction::Admitted, "", warnings)
        }
        Err(cause) => Answer::plain(AnswerAction::Rejected, &format!("{cause:#}"), Vec::new()),
    }
}

/// A warning if the write replaces edits made by hand, whose settings then go to the log. It is no refusal, since a
/// GitOps controller has to be able to undo an edit.
fn describe_lost_edits(source: &ConfigSource, review: &Review<'_>, new: &Config) -> Option<String> {
    const LOSS: &str = "this replaces a configuration that was edited by hand";
    let stored = review.stored()?;
    if !hand_edits::are_replaced(stored, review.object()) {
        return None;
    }
    // One that does not load is not repeated, since it may hold credentials.
    let Ok((old, _)) = file_in(stored).and_then(|bytes| source.parse(bytes)) else {
        return Some(format!("{LOSS}, and could not be loaded"));
    };
    let changes = describe_changes(&old.file, &new.file);
    if changes.is_empty() {
        return None;
    }
    warn!(dry_run = review.is_dry_run(), replaced = %printable(&old.file.changed_settings().to_string()), "{LOSS}");
    let remedy = "to keep a setting, add it to what you install from and apply again; a replica's log has them all";
    Some(format!("{LOSS}; {remedy}. Until now, {}", changes.join(", ")))
}

pub fn is_own(source: &ConfigSource, review: &Review<'_>) -> bool {
    review.is_config_map() && review.name() == NAME && review.namespace() == source.own_namespace
}

fn file_in(config_map: &Node<'_>) -> Result<Vec<u8>> {
    let text = config_map["data"][CONFIG_KEY].as_str().map(Vec::from);
    let bytes = text.or_else(|| STANDARD.decode(config_map["binaryData"][CONFIG_KEY].as_str()?).ok());
    let bytes = bytes.with_context(|| format!("the key {CONFIG_KEY} is missing; put the configuration there"))?;
    ensure!(!bytes.is_empty(), "{CONFIG_KEY}:1: it is empty; write `version: 1` if nothing is to be configured");
    Ok(bytes)
}
