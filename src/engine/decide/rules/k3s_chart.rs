//! A patch to a k3s HelmChart whose `repo` and `chart` were joined into one `oci://` URL.
//!
//! Its writer still thinks of two values, and may send only one. The other is taken from the annotation.

use crate::engine::decide::fields;
use crate::engine::decide::subject::Subject;
use crate::engine::model::decision::Decision;
use crate::engine::model::original::Originals;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Edit, Field, Node, OverBudget};

const REPO: &str = "/spec/repo";
const CHART: &str = "/spec/chart";

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let Some((key, original)) = missing_half(subject) else { return Ok(()) };
    decision.budget.spend_on_tree(subject.object.node, 0)?;
    let mut meant = subject.object.node.to_value();
    meant["spec"][key] = original.as_str().into();
    let meant = Node::from(&meant);
    let meant = Subject { object: Field { node: &meant, pointer: subject.object.pointer.clone() }, ..subject.clone() };

    decision.findings.clear();
    decision.edits.clear();
    for found in meant.kind.matches(&meant.object, &mut decision.budget)? {
        fields::decide(snapshot, &Subject { stored: None, ..meant.clone() }, &found, decision)?;
    }
    let sent = subject.object.get("spec").get(key);
    if decision.edits.iter().all(|edit| edit.pointer != sent.pointer) {
        return decision.edit([Edit::add(sent.pointer, original)]);
    }
    if key == "repo" {
        // To empty it again would take the original's place in the annotation.
        decision.edits.retain(|edit| edit.pointer != sent.pointer || edit.value != "");
    }
    Ok(())
}

/// The key that this write leaves as it was rewritten, though it sets the other anew, and its original value.
fn missing_half(subject: &Subject<'_>) -> Option<(&'static str, String)> {
    let stored = subject.stored?;
    let originals = Originals::recorded_in(stored);
    let joined = originals.get(CHART).filter(|change| change.to == stored.at(CHART).text())?;
    let emptied = joined.with.get("repo")?;
    let repo = subject.object.node.at(REPO).text();
    let chart = subject.object.node.at(CHART).text();
    if !repo.is_empty() && chart == joined.to {
        Some(("chart", joined.from.to_string()))
    } else if repo.is_empty() && !chart.is_empty() && !chart.contains('/') {
        Some(("repo", emptied.from.to_string()))
    } else {
        None
    }
}
