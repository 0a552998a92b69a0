//! The fields that every Kubernetes object has.

use crate::syntax::document::Node;

pub const MAX_NAMESPACE_BYTES: usize = 63;

pub fn group_of<'n>(object: &'n Node<'_>) -> &'n str {
    object["apiVersion"].text().split_once('/').map_or("", |(group, _)| group)
}

pub fn name_of<'n>(object: &'n Node<'_>) -> &'n str {
    let metadata = &object["metadata"];
    metadata["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(metadata["generateName"].text())
}

pub fn namespace_of<'n>(object: &'n Node<'_>) -> &'n str {
    object["metadata"]["namespace"].text()
}

pub fn label<'n>(object: &'n Node<'_>, key: &str) -> Option<&'n str> {
    object["metadata"]["labels"][key].as_str()
}

pub fn annotation<'n>(object: &'n Node<'_>, key: &str) -> Option<&'n str> {
    object["metadata"]["annotations"][key].as_str()
}

/// The owner reference of the object's controller, or else of its first owner.
pub fn owner_of<'n, 'a>(object: &'n Node<'a>) -> Option<&'n Node<'a>> {
    let owners = object["metadata"]["ownerReferences"].items();
    owners.iter().find(|owner| owner["controller"].is_true()).or(owners.first())
}

pub fn is_being_deleted(object: &Node<'_>) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

/// "namespace/name", or the name alone for a cluster-scoped object.
pub fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.into() } else { format!("{namespace}/{name}") }
}

pub fn qualified_name(object: &Node<'_>) -> String {
    qualified(namespace_of(object), name_of(object))
}

pub fn is_object_name(name: &str) -> bool {
    let is_edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= 253
        && name.starts_with(is_edge)
        && name.ends_with(is_edge)
        && name.chars().all(|c| is_edge(c) || matches!(c, '-' | '.'))
}

/// One part of a DNS name, as a namespace has to be.
pub fn is_dns_label(text: &str) -> bool {
    is_object_name(text) && text.len() <= MAX_NAMESPACE_BYTES && !text.contains('.')
}

/// Whether an API group is this domain, or lies below it.
pub fn is_in_group(group: &str, domain: &str) -> bool {
    group.strip_suffix(domain).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'))
}
