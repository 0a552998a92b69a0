//! The values that JSON patches `test`. A build fails once such a value has changed.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::files::{FileDocument, Place, text_of};
use super::workloads::walk;
use crate::checkout::kustomize::{Located, Patch};
use crate::syntax::document::{Field, Node, yaml};

/// By the value that is tested.
#[derive(Debug, Default)]
pub struct TestedValues(HashMap<String, Vec<TestingPatch>>);

/// A patch that tests a value.
#[derive(Debug, Clone)]
struct TestingPatch {
    place: Place,
    /// Those of the patch's target. Empty where it gives none, or a pattern.
    kind: String,
    name: String,
}

impl TestedValues {
    /// Takes whatever has a `target` for a patch.
    pub fn notice(&mut self, file: &Rc<Path>, text: &str) {
        if !text.contains("target:") && !text.contains("\"target\"") {
            return;
        }
        let documents = yaml::load(text).documents;
        for document in FileDocument::all(file, &documents) {
            walk("", &document.root(), &mut |_, entry| {
                if entry.node["target"].is_map() {
                    self.notice_patch(document, entry);
                }
            });
        }
    }

    fn notice_patch(&mut self, document: FileDocument<'_>, entry: &Field<'_>) {
        let patch = Patch::new(Located::from_field(entry));
        let target = patch.target();
        // A dot matches any character.
        let plain = |key| target.plain(key).filter(|name| !name.contains('.')).unwrap_or_default();
        let testing = TestingPatch { place: document.place(&entry.pointer), kind: plain("kind"), name: plain("name") };
        let written = patch.source().and_then(|source| text_of(document.folder(), &source));
        let text = written.map_or(entry.node["jsonOp"].text().into(), |(text, _)| text);
        let documents = yaml::load(&text).documents;
        // A HelmRelease may hold the operations as a list.
        let patches = documents.iter().map(|document| &document.root).chain([&entry.node["patch"]]);
        for test in patches.flat_map(Node::items).filter(|operation| operation["op"].text() == "test") {
            walk("", &Field::root(&test["value"]), &mut |_, field| {
                if !field.text().is_empty() {
                    self.0.entry(field.text().into()).or_default().push(testing.clone());
                }
            });
        }
    }

    /// A patch that may test this value. `object` holds it, and is null for a patch or Helm values.
    pub fn testing(&self, value: &str, object: &Node<'_>) -> Option<&Place> {
        let kind = object["kind"].text();
        let name = object["metadata"]["name"].text();
        // An overlay in between may have added a prefix or a suffix to the name.
        let may_be_target = |testing: &&TestingPatch| {
            name.is_empty()
                || ((testing.kind.is_empty() || testing.kind == kind)
                    && (testing.name.is_empty() || testing.name.contains(name)))
        };
        self.0.get(value)?.iter().find(may_be_target).map(|testing| &testing.place)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
