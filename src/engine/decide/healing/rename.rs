//! The other name of a container that cannot pull, and the patch that gives it.

use super::{born, restored};
use crate::engine::decide::rules::pod::field_name;
use crate::engine::model::codes::Code;
use crate::engine::model::failed_names::FailedNames;
use crate::engine::model::finding::Finding;
use crate::engine::model::original::{Originals, RecordedRewrite};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Edit, Field, Node, patched};

/// Why an image gets another name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HealingStep {
    /// The webhook has missed it.
    Mirror,
    /// Its rewrite is not today's.
    Correct,
    /// Its rewrite has failed.
    Restore,
    /// So has its original. It waits under the mirrored name, and starts once the image is mirrored.
    Return,
    /// Its original is not rewritten today.
    TakeBack,
    /// The same, but it may not have its original back. Only a new Pod helps.
    Replace,
}

impl HealingStep {
    /// That of its Event.
    pub fn reason(self) -> &'static str {
        match self {
            HealingStep::Mirror => "ImageMirrored",
            HealingStep::Correct => "ImageCorrected",
            HealingStep::Restore | HealingStep::TakeBack | HealingStep::Replace => "ImageRestored",
            HealingStep::Return => "ImageAwaited",
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            HealingStep::Mirror => "it was born pointing outside, and gets its mirrored name",
            HealingStep::Correct => "its rewrite is out of date, and it gets today's",
            HealingStep::Restore => "its mirrored name cannot be pulled, so it gets its original back",
            HealingStep::Return => "its original cannot be pulled either, so it waits for the image to be mirrored",
            HealingStep::TakeBack => "its original is not rewritten any more, so it gets that back",
            HealingStep::Replace => "it has a name that it would not get today",
        }
    }
}

/// One image, and the name that it should have next.
#[derive(Debug, Clone)]
pub struct Rename {
    pub step: HealingStep,
    /// From the name that it has to the next.
    pub change: Finding,
    /// How many names of it have failed before.
    pub earlier_failures: usize,
    /// Whether the name that it has is known to fail.
    pub has_failed: bool,
    pub original: String,
}

impl Rename {
    /// `finding` is one of `born::as_first_sent`. `None` if the image keeps its name even if that fails.
    pub fn of(snapshot: &Snapshot, pod: &Node<'_>, failed: &FailedNames, finding: &Finding) -> Option<Rename> {
        let original = finding.without_credentials();
        let current = pod.at(&finding.path).text();
        let failed = failed.of(&field_name(pod, &finding.path));
        let has_tried = |name: &str| failed.iter().any(|failed| failed == name);
        let may_restore =
            || !has_tried(original) && restored::is_allowed(snapshot, pod, (current, original), &finding.verdict);
        let (step, to) = match finding.verdict.rewrite() {
            Some(mirrored) if mirrored == current => may_restore().then_some((HealingStep::Restore, original))?,
            Some(mirrored) if original != current => (HealingStep::Correct, mirrored),
            Some(mirrored) if has_tried(mirrored) => (HealingStep::Return, mirrored),
            Some(mirrored) => (HealingStep::Mirror, mirrored),
            None if born::has_lapsed(snapshot, pod, finding) => {
                (if may_restore() { HealingStep::TakeBack } else { HealingStep::Replace }, original)
            }
            // Such as one that a mirror set now redirects.
            None if original != current && finding.verdict.code() != Code::Exempt && may_restore() => {
                (HealingStep::Restore, original)
            }
            None => return None,
        };
        let verdict = match step {
            HealingStep::Restore | HealingStep::TakeBack | HealingStep::Replace => {
                Verdict::with_target(Code::TakenBack, to.into())
            }
            _ => finding.verdict.clone(),
        };
        let change = Finding::new(&finding.path, finding.kind, current, verdict);
        Some(Rename { step, change, earlier_failures: failed.len(), has_failed: false, original: original.into() })
    }

    pub fn to(&self) -> &str {
        self.change.verdict.to.as_deref().unwrap_or_default()
    }
}

/// The new images, with the annotations by which the webhook lets them stand and the next step is known.
pub fn patch(pod: &Node<'_>, renames: &[Rename]) -> Vec<Edit> {
    let mut originals = Originals::recorded_in(pod);
    let mut failed = FailedNames::recorded_in(pod);
    let mut edits = Vec::new();
    for rename in renames {
        let field = field_name(pod, &rename.change.path);
        edits.push(Edit::replace(&rename.change.path, rename.to()));
        if rename.has_failed {
            failed.add(&field, &rename.change.from);
        }
        let with = originals.get(&field).map(|earlier| earlier.with.clone()).unwrap_or_default();
        originals.forget(&field);
        if rename.to() != rename.original {
            originals
                .record(field.into(), RecordedRewrite { with, ..RecordedRewrite::new(&rename.original, rename.to()) });
        }
    }
    edits.extend(originals.into_edit(&Field::root(pod)));
    // The first annotation may have made the map that the second goes into.
    let annotated = patched(pod.to_value(), &edits).unwrap_or_default();
    edits.extend(failed.into_edit(&Field::root(&Node::from(&annotated))));
    edits
}
