//! The values of a chart by their dotted names, which are the same for a parameter and for a tree.

use crate::syntax::document::{Field, Node, OverBudget};

/// For taking a value's name apart, and hashing it.
pub const COST_OF_BYTE: usize = 8;

pub type VisitValue<'v> = &'v mut dyn FnMut(&str, Field<'_>) -> Result<(), OverBudget>;
/// Calls `visit` with each value of one chart, wherever those are written.
pub type WalkValues<'w> = &'w dyn Fn(VisitValue<'_>) -> Result<(), OverBudget>;

/// Calls `visit` with the dotted name of each string in a list of parameters.
pub fn each_parameter(parameters: &Field<'_>, visit: VisitValue<'_>) -> Result<(), OverBudget> {
    parameters.items().try_for_each(|parameter| visit(parameter.node["name"].text(), parameter.get("value")))
}

/// Calls `visit` with the name of each string or number in a tree, as in `.list[0].key`. A list's strings share its name.
pub fn each_value(name: &str, field: Field<'_>, visit: VisitValue<'_>) -> Result<(), OverBudget> {
    match field.node {
        Node::Text(_) | Node::Number(_) => visit(name, field),
        Node::List(_) => field.items().enumerate().try_for_each(|(index, item)| {
            let position = if item.node.is_map() { format!("[{index}]") } else { String::new() };
            each_value(&[name, &position].concat(), item, visit)
        }),
        _ => field.entries().try_for_each(|(key, child)| each_value(&[name, ".", key].concat(), child, visit)),
    }
}

/// Calls `visit` with the values of a source's `helm` field, less those in the text `values`.
pub fn each_plain_value(helm: &Field<'_>, visit: VisitValue<'_>) -> Result<(), OverBudget> {
    each_parameter(&helm.get("parameters"), visit)?;
    each_value("", helm.get("valuesObject"), visit)
}

/// The name of the map that holds the value, and its key there. A parameter's name has no leading dot.
pub fn map_and_key(name: &str) -> (&str, &str) {
    let (map, key) = name.rsplit_once('.').unwrap_or(("", name));
    (map.trim_start_matches('.'), key)
}
