//! What a set shows of the parameters that its generators give.

use super::mentions::is_in_word;
use crate::engine::decide::rules::application::{CLUSTER_KEYS, names_this_cluster};
use crate::syntax::document::{Budget, Field, OverBudget, child_pointer};

/// The name in `{{ .a.b }}` or `{{a.b}}`, if the text is nothing else.
pub fn parameter_in(text: &str) -> Option<&str> {
    let inside = text.trim().strip_prefix("{{")?.strip_suffix("}}")?;
    let name = inside.trim_matches([' ', '-']).trim_start_matches('$').trim_start_matches('.');
    (!name.is_empty() && name.chars().all(|c| c == '.' || is_in_word(c))).then_some(name)
}

/// The maps that hold parameters: a list's elements, and any other generator, for its `values`.
pub fn suppliers<'s>(generator: &Field<'s>) -> Vec<Field<'s>> {
    let mut found = Vec::new();
    for (sort, settings) in generator.entries() {
        match sort {
            "list" => found.extend(settings.get("elements").items()),
            "matrix" | "merge" => found.extend(settings.get("generators").items().flat_map(|inner| suppliers(&inner))),
            _ if settings.node["values"].is_map() => found.push(settings),
            _ => {}
        }
    }
    found
}

pub fn value_from<'s>(supplier: &Field<'s>, name: &str, budget: &mut Budget) -> Result<Field<'s>, OverBudget> {
    budget.spend(Budget::TEXT_COPY * (supplier.pointer.len() + name.len()))?;
    Ok(supplier.at(&name.split('.').fold(String::new(), |pointer, key| child_pointer(&pointer, key))))
}

/// Whether every Application of the set is known to deploy to this cluster.
pub fn deploys_here(spec: &Field<'_>, templates: &[Field<'_>], budget: &mut Budget) -> Result<bool, OverBudget> {
    let destinations = templates.iter().map(|template| template.node.at("/spec/destination"));
    for cluster in destinations.flat_map(|destination| CLUSTER_KEYS.map(|key| destination[key].text())) {
        let is_here = match parameter_in(cluster) {
            Some(name) => is_always_this_cluster(spec, name, budget)?,
            None => names_this_cluster(cluster),
        };
        if !is_here {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_always_this_cluster(spec: &Field<'_>, parameter: &str, budget: &mut Budget) -> Result<bool, OverBudget> {
    for generator in spec.get("generators").items() {
        budget.spend_on_tree(generator.node, generator.pointer.len())?;
        let mut clusters = Vec::new();
        for supplier in suppliers(&generator) {
            clusters.extend(value_from(&supplier, parameter, budget)?.node.as_str());
        }
        if clusters.is_empty() || !clusters.into_iter().all(names_this_cluster) {
            return Ok(false);
        }
    }
    Ok(true)
}
