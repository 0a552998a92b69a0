//! The values that JSON patches `test`. A build fails once such a value has changed.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::files::{Place, Sheet, setting};
use super::kustomization::text_of;
use super::workloads::walk;
use crate::syntax::document::{Field, Node, yaml};

/// By the value that is tested.
#[derive(Debug, Default)]
pub struct Guards(HashMap<String, Vec<Guard>>);

#[derive(Debug, Clone)]
struct Guard {
    place: Place,
    /// Those of the patch's target. Empty where it gives none, or a pattern.
    kind: String,
    name: String,
}

impl Guards {
    /// A patch has the same form in a kustomization, a transformer, an Application and Flux's objects.
    pub fn notice(&mut self, file: &Rc<Path>, text: &str) {
        if !text.contains("target:") && !text.contains("\"target\"") {
            return;
        }
        let documents = yaml::load(text).documents;
        for sheet in Sheet::all(file, file.parent().unwrap_or(file), &documents) {
            walk("", &sheet.root(), &mut |_, entry| {
                if entry.node["target"].is_map() {
                    self.notice_patch(sheet, entry);
                }
            });
        }
    }

    fn notice_patch(&mut self, sheet: Sheet<'_>, entry: &Field<'_>) {
        let plain = |key| {
            let text = setting(&entry.get("target"), key).text();
            if text.chars().all(|c| c.is_alphanumeric() || c == '-') { text.into() } else { String::new() }
        };
        let guard = Guard { place: sheet.place(entry), kind: plain("kind"), name: plain("name") };
        let text = text_of(sheet.folder, entry).map_or(entry.node["jsonOp"].text().into(), |(text, _)| text);
        let documents = yaml::load(&text).documents;
        // A HelmRelease may hold the operations as a list.
        let patches = documents.iter().map(|document| &document.root).chain([&entry.node["patch"]]);
        for test in patches.flat_map(Node::items).filter(|operation| operation["op"].text() == "test") {
            walk("", &Field::root(&test["value"]), &mut |_, field| {
                if !field.text().is_empty() {
                    self.0.entry(field.text().into()).or_default().push(guard.clone());
                }
            });
        }
    }

    /// A patch that may test this value. `object` holds it, and is null for a patch or Helm values.
    pub fn testing(&self, value: &str, object: &Node<'_>) -> Option<&Place> {
        let (kind, name) = (object["kind"].text(), object["metadata"]["name"].text());
        // An overlay in between may have added a prefix or a suffix to the name.
        let may_be_target = |guard: &&Guard| {
            name.is_empty()
                || ((guard.kind.is_empty() || guard.kind == kind)
                    && (guard.name.is_empty() || guard.name.contains(name)))
        };
        self.0.get(value)?.iter().find(may_be_target).map(|guard| &guard.place)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
