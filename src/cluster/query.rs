//! Which objects to list or watch.

use crate::engine::kinds::Kind;
use crate::engine::model::resource::Resource;

/// A collection, or part of one.
#[derive(Debug, Clone)]
pub struct Query<'a> {
    pub resource: Resource<'a>,
    /// Empty for all namespaces.
    pub namespace: String,
    pub field_selector: Option<String>,
    pub label_selector: Option<String>,
    pub is_metadata_only: bool,
}

impl<'a> Query<'a> {
    pub fn all(resource: Resource<'a>, namespace: &str) -> Query<'a> {
        Query {
            resource,
            namespace: namespace.into(),
            field_selector: None,
            label_selector: None,
            is_metadata_only: false,
        }
    }

    /// The objects of a kind that the webhook would see.
    pub fn for_kind(kind: &'a Kind, namespace: &str) -> Query<'a> {
        match &kind.traits.name {
            Some(name) => Query::named(kind.resource(), namespace, name),
            None => Query::all(kind.resource(), namespace),
        }
    }

    /// RBAC can grant this for one name alone.
    pub fn named(resource: Resource<'a>, namespace: &str, name: &str) -> Query<'a> {
        Query { field_selector: Some(format!("metadata.name={name}")), ..Query::all(resource, namespace) }
    }

    pub fn labelled(resource: Resource<'a>, namespace: &str, selector: String) -> Query<'a> {
        Query { label_selector: Some(selector), ..Query::all(resource, namespace) }
    }
}
