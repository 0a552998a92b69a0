//! Leaves the values that a JSON patch tests.

use std::collections::HashMap;

use super::result::Label;
use super::sheet::{Action, Sheet};
use crate::checkout::kustomize::{Guards, is_kustomization_file};
use crate::syntax::document::NULL;

/// Gives an objection to each reference whose edit would change such a value.
pub fn apply(guards: &Guards, sheet: &mut Sheet<'_>) {
    if guards.is_empty() || sheet.file.is_none() {
        return;
    }
    let is_recipe = sheet.file.as_deref().is_some_and(is_kustomization_file);
    // A catalog's namespace changes along with its name.
    let mut edited = HashMap::<_, Vec<&str>>::new();
    for (document, edits) in sheet.edits.iter().enumerate() {
        edits.iter().for_each(|edit| edited.entry((document, edit.group())).or_default().push(&edit.pointer));
    }
    for reference in sheet.references.iter_mut().filter(|it| it.action != Action::None && it.objection.is_none()) {
        let (root, finding) = (&sheet.documents[reference.document].root, &reference.finding);
        let along = edited.get(&(reference.document, finding.path.as_str())).into_iter().flatten().copied();
        let old_values = along.chain([finding.path.as_str()]).map(|pointer| root.at(pointer).text());
        let object = if root["items"].is_null() && !is_recipe { root } else { &NULL };
        let test = old_values.chain([finding.from.as_str()]).find_map(|value| guards.testing(value, object));
        reference.objection = test.map(|place| {
            (Label::Left, format!("the patch at {place} tests this value, and would fail; change the two by hand"))
        });
    }
}
