//! What an object tells of the manifest that was applied to it, and of who has written each field.

use serde_json::json;

use super::object::annotation;
use crate::syntax::document::{Budget, Node, OverBudget, Shape, pointer_segments};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// Of each of the two records. What lies beyond counts as not applied.
const MAX_VALUES: usize = 5000;
const COST_OF_BYTE: usize = 4;

/// The records that a client-side and a server-side apply leave in an object.
#[derive(Debug, Default)]
pub struct Applied<'a> {
    /// The manifest of the last client-side apply, or null.
    pub manifest: Node<'a>,
    managed_fields: Node<'a>,
}

/// One writer's entry in `metadata.managedFields`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldOwner<'a> {
    pub manager: &'a str,
    /// It used server-side apply.
    pub has_applied: bool,
}

impl<'a> Applied<'a> {
    pub fn read(object: &'a Node<'a>, budget: &mut Budget) -> Result<Applied<'a>, OverBudget> {
        let managed_fields = match &object["metadata"]["managedFields"] {
            // A review leaves them unparsed, since few need them.
            Node::Text(json) => parse(json, budget)?,
            parsed => parsed.clone(),
        };
        Ok(Applied { manifest: parse(annotation(object, LAST_APPLIED).unwrap_or_default(), budget)?, managed_fields })
    }

    /// What one call of `owners` costs, in units of a budget.
    pub fn cost_of_asking(&self, pointer: &str) -> usize {
        self.managed_fields.items().len() * (256 + 16 * pointer.len())
    }

    /// The writers that have set the value which `object` has at this pointer. What a webhook adds has none.
    pub fn owners<'s>(&'s self, object: &Node<'_>, pointer: &str) -> Vec<FieldOwner<'s>> {
        let owning = self.managed_fields.items().iter().filter(|entry| covers(&entry["fieldsV1"], object, pointer));
        let owner = |entry: &'s Node<'_>| FieldOwner {
            manager: entry["manager"].text(),
            has_applied: entry["operation"].text() == "Apply",
        };
        owning.map(owner).collect()
    }
}

fn parse<'j>(json: &'j str, budget: &mut Budget) -> Result<Node<'j>, OverBudget> {
    budget.spend(COST_OF_BYTE * json.len())?;
    let parsed = Shape::All.parse(json.as_bytes(), MAX_VALUES.min(budget.values() + 1));
    let node = parsed.map(|parsed| parsed.node).unwrap_or_default();
    budget.spend_on_tree(&node, 0)?;
    Ok(node)
}

/// Whether a set of fields, in the form of `fieldsV1`, has the one at this pointer.
fn covers(mut fields: &Node<'_>, mut object: &Node<'_>, pointer: &str) -> bool {
    for segment in pointer_segments(pointer) {
        let is_list = matches!(object, Node::List(_));
        // A list whose items have no key is owned as a whole.
        if is_list && fields.entries().is_empty() {
            break;
        }
        object = &object[&segment];
        let key =
            if is_list { format!("k:{}", json!({"name": object["name"].text()})) } else { format!("f:{segment}") };
        fields = &fields[&key];
        if !fields.is_map() {
            return false;
        }
    }
    true
}
