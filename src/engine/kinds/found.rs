//! A value that a declaration names, and the way from it to the values around it.

use super::declaration::FieldDeclaration;
use super::field_traits::{Pattern, Tests};
use crate::syntax::document::Field;

/// A value that a declaration names.
#[derive(Debug, Clone)]
pub struct Match<'k, 'o> {
    pub declared: &'k FieldDeclaration,
    pub value: Field<'o>,
    /// The map or list that holds it.
    pub parent: Field<'o>,
    /// The object that it stands in.
    pub object: Field<'o>,
}

impl<'o> Match<'_, 'o> {
    /// The value under one of the keys of `beside`; `None` if that key is not declared.
    pub fn beside(&self, key: &Option<String>) -> Option<Field<'o>> {
        Some(self.parent.get(key.as_ref()?))
    }

    /// As text. Of a list, the first item counts.
    pub fn text_beside(&self, key: &Option<String>) -> String {
        let Some(Field { node, .. }) = self.beside(key) else { return String::new() };
        node.items().first().unwrap_or(node).scalar().into()
    }

    /// The value at a nearby path: keys joined by dots, from the map that holds this value. Each `../` at its start
    /// goes one level up, in a list a key names the item of that `name`, and `.` alone is this value.
    pub fn near(&self, path: &str) -> Field<'o> {
        if path == "." {
            return self.value.clone();
        }
        let mut start = &self.parent.pointer[self.object.pointer.len()..];
        let mut keys = path;
        while let Some(rest) = keys.strip_prefix("../") {
            (start, keys) = (start.rsplit_once('/').map_or("", |(above, _)| above), rest);
        }
        keys.split('.').fold(self.object.at(start), |field, key| {
            match field.node.items().iter().rposition(|item| item["name"].text() == key) {
                Some(index) => field.get(&index.to_string()),
                None => field.get(key),
            }
        })
    }

    /// The paths of those of these tests that pass.
    pub fn passing<'t>(&self, tests: &'t Tests) -> impl Iterator<Item = &'t str> {
        tests.iter().filter(|(path, patterns)| self.passes(path, patterns)).map(|(path, _)| path.as_str())
    }

    /// Whether the declaration's `when` and `unless` let it count for this value.
    pub(super) fn counts(&self) -> bool {
        let traits = &self.declared.traits;
        traits.when.iter().all(|(path, patterns)| self.passes(path, patterns))
            && self.passing(&traits.unless).next().is_none()
    }

    fn passes(&self, path: &str, patterns: &[Pattern]) -> bool {
        let value = self.near(path);
        patterns.iter().any(|pattern| pattern.matches(value.node))
    }

    /// The values that can be rewritten along with this one.
    pub fn companions(&self) -> impl Iterator<Item = Field<'o>> {
        let declared = self.declared;
        let nearby = [&declared.secret, &declared.traits.cert_secret, &declared.traits.registry_type];
        let beside = declared.beside.moving_keys().map(|key| self.parent.get(key));
        beside.chain(nearby.into_iter().flatten().map(|path| self.near(path)))
    }
}
