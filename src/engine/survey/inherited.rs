//! What the fields around a declared one say about the object that is made from it later.

use crate::document::{Budget, Field, Node, OverBudget};
use crate::kinds::Match;

/// The labels and the runtime class that are nearest to a field.
pub struct Inherited<'o> {
    pub labels: &'o Node<'o>,
    pub runtime_class: Option<&'o str>,
}

pub fn inherited<'o>(found: &Match<'_, 'o>, budget: &mut Budget) -> Result<Inherited<'o>, OverBudget> {
    // An object's own labels are not those of what is made from it.
    let Field { node: mut above, pointer } = found.object.clone();
    let mut nearest = Inherited { labels: &Node::Null, runtime_class: None };
    for segment in found.parent.pointer[pointer.len()..].split('/').skip(1) {
        budget.spend_on_values(1)?;
        above = above.child(segment).map_or(&Node::Null, |(_, child)| child);
        let labels = ["/metadata/labels", "/podMetadata/labels", "/labels"].map(|at| above.at(at));
        let classes = ["/runtimeClassName", "/podTemplate/runtimeClassName"].map(|at| above.at(at));
        nearest.labels = labels.into_iter().find(|labels| labels.is_map()).unwrap_or(nearest.labels);
        nearest.runtime_class = classes.into_iter().find_map(Node::as_str).or(nearest.runtime_class);
    }
    budget.spend_on_tree(nearest.labels, 0)?;
    budget.spend(Budget::TEXT_COPY * nearest.runtime_class.map_or(0, str::len))?;
    Ok(nearest)
}
