//! A CatalogSource's image, where `catalogs.rewriteImages` asks for it.

use crate::document::OverBudget;
use crate::engine::decide::{Decision, Subject};
use crate::facts::is_marketplace_owned;
use crate::model::codes::Code;
use crate::model::finding::{RefType, Verdict};
use crate::resolve::World;
use crate::resolve::images::{self, Pull, Puller};

pub fn decide(world: &World, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let image = subject.object.at("/spec/image");
    // A new image restarts the catalog's Pod, so a write that leaves the image alone must not change it.
    let is_stored = subject.stored.is_some_and(|stored| stored["spec"]["image"] == *image.node);
    if image.text().is_empty() || is_stored {
        return Ok(());
    }
    let verdict = if is_marketplace_owned(subject.object.node) || subject.writer.ends_with(":marketplace-operator") {
        Verdict::new(Code::Exempt).saying("the marketplace operator owns this catalog".into())
    } else {
        images::decide(world, image.text(), Pull::new(Puller::Catalog, subject.namespace))
    };
    decision.settle(image, RefType::Image, verdict).map(drop)
}
