//! What the webhook would make today of a Pod that is stored.

use crate::engine::decide::decide;
use crate::engine::decide::rules::pod::image_pointers;
use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::kinds;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::failed_names::FAILED_PULLS;
use crate::engine::model::finding::Finding;
use crate::engine::model::object::namespace_of;
use crate::engine::model::original::Originals;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::syntax::document::{Edit, Field, Node, patched};
use crate::syntax::reference::image::ImageRef;

/// For the images that it has now.
pub fn as_if_created(snapshot: &Snapshot, pod: &Node<'_>) -> Decision {
    let created = Subject::created(kinds::pods(), namespace_of(pod), Field::root(pod));
    decide(snapshot, &Subject { writer: Writer::OfStoredObject, ..created })
}

/// For the images that its writer sent.
pub fn as_first_sent(snapshot: &Snapshot, pod: &Node<'_>) -> Decision {
    let failed = Field::root(pod).at("/metadata/annotations").get(FAILED_PULLS);
    let mut edits = Vec::from_iter((!failed.node.is_null()).then(|| Edit::remove(failed.pointer)));
    let originals = Originals::recorded_in(pod);
    if !originals.is_empty() {
        for (field, pointer) in image_pointers(pod) {
            let change = originals.get(&field).filter(|change| change.to == pod.at(&pointer).text());
            let believed = change.filter(|change| may_be_rewrite(snapshot, &change.from, &change.to));
            edits.extend(believed.map(|change| Edit::replace(pointer, &*change.from)));
        }
    }
    match (!edits.is_empty()).then(|| patched(pod.to_value(), &edits)).flatten() {
        Some(sent) => as_if_created(snapshot, &Node::from(&sent)),
        None => as_if_created(snapshot, pod),
    }
}

/// The findings on the originals that were rewritten once, and would have another rewrite today, or none.
pub fn outdated(snapshot: &Snapshot, pod: &Node<'_>) -> Vec<Finding> {
    let mut findings = as_first_sent(snapshot, pod).findings;
    findings.retain(|finding| {
        let current = pod.at(&finding.path).text();
        match finding.verdict.rewrite() {
            Some(today) => current != today && current != finding.from,
            None => has_lapsed(snapshot, pod, finding),
        }
    });
    findings
}

/// `finding` is one of `as_first_sent`.
pub fn has_lapsed(snapshot: &Snapshot, pod: &Node<'_>, finding: &Finding) -> bool {
    let code = finding.verdict.code();
    let current = pod.at(&finding.path).text();
    (code == Code::Reachable || code.lacks_evidence())
        && current != finding.from
        && !snapshot.looks_like_a_move(&finding.from, current)
}

/// An entry that is about another image is not believed. The Pod's writer can still forge the original's host and path,
/// which is no more than setting the image, since the write passes admission like any other.
fn may_be_rewrite(snapshot: &Snapshot, from: &str, to: &str) -> bool {
    let (Ok(original), Ok(rewrite)) = (ImageRef::parse(from), ImageRef::parse(to)) else { return false };
    original.ends_like(&rewrite) || images::decide(snapshot, from, Pull::new(Puller::Client, "")).rewrite() == Some(to)
}
