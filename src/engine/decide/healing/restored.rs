//! When a container may have its original image back, so that the webhook and whoever heals it agree.

use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::model::codes::Code;
use crate::engine::model::failed_names::FailedNames;
use crate::engine::model::object::namespace_of;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::{Snapshot, signatures};
use crate::syntax::document::{Budget, Node, OverBudget};
use crate::syntax::reference::image::ImageRef;

/// `verdict` is that of the original.
pub fn is_allowed(snapshot: &Snapshot, pod: &Node<'_>, (rewrite, original): (&str, &str), verdict: &Verdict) -> bool {
    let Snapshot { config, facts } = snapshot;
    let (Ok(rewrite), Ok(original)) = (ImageRef::parse(rewrite), ImageRef::parse(original)) else { return false };
    if verdict.code() == Code::Reachable {
        return true;
    }
    let lifts_a_policy = || signatures::objection(snapshot, namespace_of(pod), (&rewrite, &original), false).is_some();
    !config.file.images.require_mirror
        && !config.is_guest(&pod["spec"])
        && !facts.mirror_sets.forbidden.covers(&original.name)
        && !facts.image_config.blocks(&original)
        && !lifts_a_policy()
}

/// The originals that one Pod has been given back, or is being given back by this write.
pub struct Restorations<'r> {
    snapshot: &'r Snapshot,
    pod: &'r Node<'r>,
    failed: FailedNames,
}

impl<'r> Restorations<'r> {
    /// A new Pod has failed no pull, whatever annotation it has copied.
    pub fn of(snapshot: &'r Snapshot, subject: &Subject<'r>, budget: &mut Budget) -> Result<Self, OverBudget> {
        let pod = subject.object.node;
        let mut failed = FailedNames::default();
        if subject.stored.is_some() || subject.writer == Writer::OfStoredObject {
            budget.spend(FailedNames::cost(pod))?;
            failed = FailedNames::recorded_in(pod);
        }
        Ok(Restorations { snapshot, pod, failed })
    }

    /// Whether `image` takes the place of a rewrite that has just failed. `stored` is the image that it replaces.
    /// Anyone can forge the annotation, but gains only what a failed pull would give them too.
    pub fn has(&self, (list, name): (&str, &str), (image, verdict): (&str, &Verdict), stored: Option<&str>) -> bool {
        if self.failed.is_empty() {
            return false;
        }
        let Some(last) = self.failed.of(&[list, "/", name].concat()).last() else { return false };
        let is_its_rewrite = || match (ImageRef::parse(image), ImageRef::parse(last)) {
            (Ok(image), Ok(failed)) => image.ends_like(&failed) || verdict.rewrite() == Some(last),
            _ => false,
        };
        last != image
            && stored.is_none_or(|stored| stored == last)
            && is_its_rewrite()
            && is_allowed(self.snapshot, self.pod, (last, image), verdict)
    }
}
