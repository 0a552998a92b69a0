//! An entry of `images`, and what Argo CD and Flux make of two entries with one name.

use serde_json::{Value, json};

use super::located::{Located, WrittenAt, is_key};
use crate::syntax::document::{Lenient, map_in};
use crate::syntax::reference::image::split_pin;

/// In `kustomize edit set image`, keeps what the kustomization has.
const KEEP: &str = "*";

/// An entry of `images`: the name that it matches, and what an image of that name becomes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Pin {
    /// The map that kustomize is given, at the place of the entry that decides its `newName`.
    pub entry: Located,
    /// An overlay's entry that was merged into it, and left it its `newName`.
    pub retagged_at: Option<WrittenAt>,
    /// It is written as Argo CD's `name=new:tag`, so it has no field `newName`.
    pub is_one_text: bool,
}

impl Pin {
    /// From a map, as in a kustomization.
    pub fn new(entry: Located) -> Pin {
        Pin { entry, retagged_at: None, is_one_text: false }
    }

    /// From `name:tag` or `name=new:tag`, as `kustomize edit set image` reads its argument.
    pub(super) fn from_text(entry: &Located) -> Pin {
        let (name, image) = split_pin(entry.text());
        let (image, digest) = image.split_once('@').unwrap_or((image, ""));
        let (new_name, tag) = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((image, ""));
        let new_name = if entry.text().contains('=') { new_name } else { "" };
        let fields = json!({"name": name, "newName": new_name, "newTag": tag, "digest": digest});
        Pin { is_one_text: true, ..Pin::new(entry.with_value(fields)) }
    }

    /// kustomize reads it as a regular expression.
    pub fn name(&self) -> String {
        self.entry.scalar("name")
    }

    /// Empty if images keep their name.
    pub fn new_name(&self) -> String {
        self.entry.scalar("newName")
    }

    /// `:tag`, `@digest` or both. Empty if images keep theirs.
    pub fn new_version(&self) -> String {
        let mut version = String::new();
        for (mark, key) in [(':', "newTag"), ('@', "digest")] {
            let part = self.entry.scalar(key);
            if !part.is_empty() {
                version.push(mark);
                version.push_str(&part);
            }
        }
        version
    }

    pub fn has_tag_suffix(&self) -> bool {
        !self.entry.scalar("tagSuffix").is_empty()
    }

    /// This pin of an Application, in the place of the kustomization's pin of the same name, if there is one.
    pub(super) fn set_over(&self, existing: Option<&Pin>) -> Pin {
        let mut pin = self.clone();
        for key in ["newName", "newTag", "digest"] {
            if self.entry.scalar(key) == KEEP {
                pin.set(key, existing.map(|existing| existing.entry.get(key).value).unwrap_or_default());
            }
        }
        match existing {
            Some(existing) if self.new_name() == KEEP => pin.named_by(existing),
            _ => pin,
        }
    }

    /// This pin of a Flux Kustomization, with what it leaves out taken from the kustomization's pin of the same name.
    pub(super) fn merged_into(&self, existing: &Pin) -> Pin {
        let mut pin = self.clone();
        let mut inherited = vec!["tagSuffix"];
        if self.new_name().is_empty() {
            inherited.push("newName");
        }
        // A tag and a digest count as one: the old digest would beat a new tag.
        if self.new_version().is_empty() {
            inherited.extend(["newTag", "digest"]);
        }
        for key in inherited {
            pin.set(key, existing.entry.get(key).value);
        }
        if self.new_name().is_empty() { pin.named_by(existing) } else { pin }
    }

    /// Moves it to the place of the pin that it has its `newName` from, under the key that is written there.
    fn named_by(mut self, existing: &Pin) -> Pin {
        let fields = map_in(&mut self.entry.value);
        fields.retain(|key, _| !is_key(key, "newName"));
        let written = existing.entry.value.entries().filter(|(key, _)| is_key(key, "newName"));
        fields.extend(written.map(|(key, value)| (key.clone(), value.clone())));
        let entry = existing.entry.with_value(self.entry.value);
        Pin { entry, retagged_at: Some(self.entry.at), is_one_text: existing.is_one_text }
    }

    fn set(&mut self, key: &str, value: Value) {
        let fields = map_in(&mut self.entry.value);
        fields.retain(|written, _| !is_key(written, key));
        if !value.is_blank() {
            fields.insert(key.into(), value);
        }
    }
}
