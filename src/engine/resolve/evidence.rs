//! Whether there is reason to send an image to the root, which no rule and no mirror set has named for it.

use super::Snapshot;
use crate::engine::model::codes::Code;
use crate::engine::model::steps::{Question, Steps};
use crate::engine::model::verdict::Verdict;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::location::{canonical, is_private_address};

/// The verdict for an image that has to keep its name. `on_mirror` is the name that it would get, less its suffix.
pub fn objection(snapshot: &Snapshot, image: &ImageRef<'_>, on_mirror: &str, steps: &mut Steps) -> Option<Verdict> {
    let facts = &snapshot.facts;
    let host = canonical(image.host());
    let is_blocked = facts.image_config.blocks(image) && !facts.mirror_sets.sources.covers(&image.name);
    if steps.ask_exception(Question::RegistryBlocked, is_blocked) {
        return Some(Verdict::new(Code::RegistryBlocked));
    }
    if steps.ask_exception(Question::HostUnknown, !snapshot.is_outside(&host)) {
        let message = format!(
            "it is not known whether {host} is inside the air gap, so it is left; \
             set `reachable: [{host}]` if it is, or `outside: [{host}]` if its images are on the mirror"
        );
        let mut verdict = Verdict::with_target(Code::HostUnknown, [on_mirror, image.suffix].concat());
        verdict.is_at_private_address = is_private_address(&host);
        verdict.unknown_host = Some(host.into());
        return Some(verdict.with_message(message));
    }
    // A digest names the same image wherever it lies.
    let owner = image.digest.is_none().then(|| facts.mirror_sets.other_owner(on_mirror, &image.name)).flatten()?;
    steps.ask(Question::PathTaken, true);
    let message = format!(
        "a mirror set gives {on_mirror} to {owner}, so that may be another publisher's image; \
         name its mirror in images.rules"
    );
    Some(Verdict::new(Code::PathTaken).with_message(message))
}
