//! References with a placeholder. What stands before that may already show that they point outside.

use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::repositories::{self, Content, has_rule_below_placeholder};
use crate::engine::resolve::{Snapshot, images};
use crate::syntax::reference::image::{split_pin, without_transport};

/// For a field that the webhook sees once it is filled in.
pub fn until_filled_in(snapshot: &Snapshot, text: &str, verdict: Verdict) -> Verdict {
    match if_outside(snapshot, text, &verdict) {
        Some(outside) if outside.code() == Code::OutsideImage || has_rule_below_placeholder(snapshot, text) => {
            verdict.awaiting_its_value()
        }
        Some(outside) => verdict.followed_by(outside),
        None => verdict,
    }
}

/// For a field that it does not change.
pub fn for_good(snapshot: &Snapshot, text: &str, verdict: Verdict) -> Verdict {
    match if_outside(snapshot, text, &verdict) {
        Some(outside) => verdict.followed_by(outside),
        None => verdict,
    }
}

/// The verdict on the part before the placeholder, unless that is inside the gap or does not tell.
fn if_outside(snapshot: &Snapshot, text: &str, verdict: &Verdict) -> Option<Verdict> {
    if verdict.code() != Code::Unresolved || verdict.outcome() != Outcome::Unchanged {
        return None;
    }
    let mut outside = match without_transport(text).split_once("://") {
        None => images::decide_unfinished(snapshot, split_pin(without_transport(text)).1)?,
        Some(("oci", name)) => images::decide_unfinished(snapshot, name)?,
        Some((scheme, rest)) => {
            let (host, _) = rest.split_once('/')?;
            repositories::decide(snapshot, &format!("{scheme}://{host}"), Content::Unknown).left_alone(Code::OutsideUrl)
        }
    };
    // It is spelled for a part of the text.
    outside.to = None;
    (outside.outcome() != Outcome::Unchanged).then_some(outside)
}
