//! A patch, which has the same form in a kustomization, a transformer, an Application and Flux's objects.

use super::located::Located;

/// An entry of one of a kustomization's lists of patches.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Patch {
    /// `patches`, or one of the two older lists.
    pub list: &'static str,
    pub entry: Located,
}

/// Which objects a patch is for. Each value is a pattern, and an empty one matches all.
#[derive(Debug, Clone)]
pub struct PatchTarget(Located);

impl Patch {
    pub fn new(entry: Located) -> Patch {
        Patch { list: "patches", entry }
    }

    /// The field that holds the patch itself, or its path or URL.
    pub fn source(&self) -> Option<Located> {
        let fields = [self.entry.clone(), self.entry.get("path"), self.entry.get("patch")];
        fields.into_iter().find(|field| !field.text().is_empty())
    }

    pub fn target(&self) -> PatchTarget {
        PatchTarget(self.entry.get("target"))
    }
}

impl PatchTarget {
    /// The pattern under a key such as `kind` or `name`.
    pub fn pattern(&self, key: &str) -> String {
        self.0.scalar(key)
    }

    /// That pattern, if it is a plain name.
    pub fn plain(&self, key: &str) -> Option<String> {
        let pattern = self.pattern(key);
        let is_plain = !pattern.is_empty() && pattern.chars().all(|c| c.is_alphanumeric() || ".-".contains(c));
        is_plain.then_some(pattern)
    }
}
