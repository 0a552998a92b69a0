//! What the fields around a declared one say about the object that is made from it later.

use std::collections::BTreeMap;

use crate::engine::kinds::Match;
use crate::syntax::document::{Budget, Field, Node, OverBudget};

/// Of two values for one label, or two classes, the one nearer to the field counts.
#[derive(Default)]
pub struct Inherited<'o> {
    pub labels: BTreeMap<&'o str, &'o str>,
    pub runtime_class: Option<&'o str>,
}

pub fn inherited<'o>(found: &Match<'_, 'o>, budget: &mut Budget) -> Result<Inherited<'o>, OverBudget> {
    // An object's own labels are not those of what is made from it.
    let Field { node: mut above, pointer } = found.object.clone();
    let mut nearest = Inherited::default();
    for segment in found.parent.pointer[pointer.len()..].split('/').skip(1) {
        budget.spend_on_values(1)?;
        above = above.child(segment).map_or(&Node::Null, |(_, child)| child);
        let labels = ["/metadata/labels", "/podMetadata/labels", "/labels"].map(|at| above.at(at));
        let classes = ["/runtimeClassName", "/podTemplate/runtimeClassName"].map(|at| above.at(at));
        for labels in labels.into_iter().filter(|labels| labels.is_map()) {
            budget.spend_on_tree(labels, 0)?;
            nearest.labels.extend(labels.entries().iter().map(|(key, value)| (key.as_ref(), value.text())));
        }
        nearest.runtime_class = classes.into_iter().find_map(Node::as_str).or(nearest.runtime_class);
    }
    budget.spend(Budget::TEXT_COPY * nearest.runtime_class.map_or(0, str::len))?;
    Ok(nearest)
}
