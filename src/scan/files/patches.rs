//! What a kustomize patch writes, decided as if it stood in an object that holds nothing else.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::checkout::input::Object;
use crate::checkout::kustomize::PatchTarget;
use crate::engine::decide::subject::Writer;
use crate::engine::facts::MARKETPLACE;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::verdict::{Note, Verdict};
use crate::scan::Scan;
use crate::syntax::document::{Edit, Field, Node, child_pointer, pointer_segments};

/// Far below any field of a real object.
const MAX_SEGMENTS: usize = 100;
/// What a patch that writes one of these is taken to be for, where its target does not say.
const SHAPES: [(&str, &str, &str); 8] = [
    ("/spec/template/spec", "apps/v1", "Deployment"),
    ("/spec/jobTemplate", "batch/v1", "CronJob"),
    ("/spec/containers", "v1", "Pod"),
    ("/spec/initContainers", "v1", "Pod"),
    ("/spec/source/repoURL", "argoproj.io/v1alpha1", "Application"),
    ("/spec/source/helm", "argoproj.io/v1alpha1", "Application"),
    ("/spec/sources", "argoproj.io/v1alpha1", "Application"),
    ("/spec/source", "operators.coreos.com/v1alpha1", "Subscription"),
];
/// The groups of kinds that hold templates, since a target seldom names its group. Other kinds are in the registry.
const GROUPS: [(&str, &[&str]); 5] = [
    ("apps", &["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"]),
    ("batch", &["Job", "CronJob"]),
    ("argoproj.io", &["Rollout", "ApplicationSet"]),
    ("policy.open-cluster-management.io", &["Policy", "ConfigurationPolicy", "OperatorPolicy"]),
    ("operator.open-cluster-management.io", &["MultiClusterHub"]),
];

/// Takes a JSON Patch or a strategic merge patch. The findings' paths point into the patch.
pub fn findings(scan: Scan<'_>, patch: &Node<'_>, target: &PatchTarget) -> Vec<Finding> {
    let mut written = Written::default();
    let mut too_deep = Vec::new();
    if patch.is_map() && patch["$patch"].text() != "delete" {
        written.add("", &Field::root(patch));
    }
    for operation in Field::root(patch).items().filter(|item| matches!(item.node["op"].text(), "add" | "replace")) {
        let path = operation.node["path"].text();
        if path.matches('/').count() > MAX_SEGMENTS {
            let message = format!("its path has over {MAX_SEGMENTS} parts, so it was not searched");
            let verdict = Verdict::new(Code::OverBudget).with_message(message);
            too_deep.push(Finding::new(operation.pointer, RefType::Url, "", verdict));
        } else {
            written.add(path, &operation.get("value"));
        }
    }
    if !written.object.is_object() {
        return too_deep;
    }
    identify(scan, &mut written.object, target);
    let decision = scan.survey(&Object::alone(Node::from(&written.object), Writer::OfFile));
    // A patch that does not set the catalog's namespace leaves that of the object, which is the usual one.
    let is_usual = |edit: &Edit| edit.value == MARKETPLACE && written.object.pointer(&edit.pointer).is_none();
    let companions = decision.edits.iter().filter(|edit| edit.group() != edit.pointer && !is_usual(edit));
    let companions: HashMap<&str, &Edit> = companions.map(|edit| (edit.group(), edit)).collect();
    let in_patch = |mut finding: Finding| {
        let remark =
            |edit: &&Edit| Note::NeedsMore(format!("{} has to become {} along with it", edit.split().1, edit.value));
        finding.verdict.notes.extend(companions.get(finding.path.as_str()).map(remark));
        Finding { path: written.source_of(&finding.path), verdict: finding.verdict.deferred(), ..finding }
    };
    decision.findings.into_iter().map(in_patch).chain(too_deep).collect()
}

/// An object made of all that a patch writes.
#[derive(Default)]
struct Written {
    object: Value,
    /// For a pointer into the object, the one into the patch.
    sources: HashMap<String, String>,
    /// Where the item that a path numbers stands here. A list has only the items that are written to.
    positions: HashMap<String, usize>,
}

impl Written {
    fn add(&mut self, path: &str, value: &Field<'_>) {
        let mut place = &mut self.object;
        let mut pointer = String::new();
        for segment in pointer_segments(path) {
            let is_item = segment == "-" || segment.parse::<usize>().is_ok();
            if !is_item || place.is_object() {
                if !place.is_object() {
                    *place = json!({});
                }
                pointer = child_pointer(&pointer, &segment);
                place = &mut place[&segment];
                continue;
            }
            let mut items = if let Value::Array(items) = place.take() { items } else { Vec::new() };
            let key = child_pointer(&pointer, &segment);
            let known = self.positions.get(&key).copied().filter(|known| segment != "-" && *known < items.len());
            let position = known.unwrap_or(items.len());
            if known.is_none() {
                items.push(Value::Null);
            }
            self.positions.insert(key, position);
            *place = items.into();
            pointer = format!("{pointer}/{position}");
            place = &mut place[position];
        }
        *place = value.node.to_value();
        self.sources.insert(pointer, value.pointer.clone());
    }

    fn source_of(&self, pointer: &str) -> String {
        let mut ends = [pointer.len()].into_iter().chain(pointer.rmatch_indices('/').map(|(end, _)| end));
        ends.find_map(|end| Some([self.sources.get(&pointer[..end])?, &pointer[end..]].concat())).unwrap_or_default()
    }
}

/// Gives the object the kind that the target names, else its own, else the one that its shape suggests.
fn identify(scan: Scan<'_>, object: &mut Value, target: &PatchTarget) {
    let own_kind = object["kind"].as_str().filter(|_| target.pattern("kind").is_empty());
    let (api_version, kind) = match (target.plain("kind").or(own_kind.map(String::from)), object["apiVersion"].as_str())
    {
        (Some(kind), Some(api_version)) if object["kind"] == kind => (api_version.to_owned(), kind),
        (Some(kind), _) => {
            let group = target.plain("group").unwrap_or_else(|| group_of(scan, &kind).into());
            (format!("{group}/v1"), kind)
        }
        (None, _) => {
            let shape = SHAPES.iter().find(|(pointer, ..)| object.pointer(pointer).is_some());
            shape.map_or(("v1".into(), "Patch".into()), |&(_, api_version, kind)| (api_version.into(), kind.into()))
        }
    };
    object["apiVersion"] = api_version.into();
    object["kind"] = kind.into();
    for key in ["name", "namespace"] {
        if let Some(value) =
            target.plain(key).filter(|_| object["metadata"].is_object() || object["metadata"].is_null())
        {
            object["metadata"][key] = value.into();
        }
    }
}

fn group_of<'s>(scan: Scan<'s>, kind: &str) -> &'s str {
    let of_template = GROUPS.iter().find(|(_, kinds)| kinds.contains(&kind)).map(|(group, _)| *group);
    let mut declared = scan.snapshot.config.kinds.iter().map(|declared| declared.resource());
    of_template.or_else(|| Some(declared.find(|resource| resource.kind == kind)?.group)).unwrap_or_default()
}
