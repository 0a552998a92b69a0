//! The stored objects of a kind.

use super::api::Api;
use super::failure::Failure;
use super::query::Query;
use super::shapes::Parts;
use crate::engine::kinds::{Kind, Rules};
use crate::engine::model::resource::Resource;
use crate::syntax::document::Node;

pub async fn each(
    api: &Api,
    kind: &Kind,
    namespace: &str,
    visit: impl FnMut(Result<Node<'static>, Failure>),
) -> Result<(), Failure> {
    api.each_object(&Query::for_kind(kind, namespace), &parts(kind), visit).await
}

pub async fn all(api: &Api, kind: &Kind, namespace: &str) -> Result<Vec<Node<'static>>, Failure> {
    api.objects(&Query::for_kind(kind, namespace), &parts(kind)).await
}

/// What to tell of a list that was forbidden. `None` for any other failure.
pub fn describe_refusal(kind: &Kind, failure: &Failure) -> Option<String> {
    if !failure.is_forbidden() {
        return None;
    }
    let Resource { group, plural, .. } = kind.resource();
    let name = if group.is_empty() { plural.into() } else { format!("{plural}.{group}") };
    Some(format!(
        "{name} not checked, since this user may not list them; allow that, or set modes.{} to off",
        kind.key()
    ))
}

/// A declared field may lie outside the usual sections.
fn parts(kind: &Kind) -> Parts {
    let usual = if kind.has_rules(Rules::Pod) { Parts::whole_objects().with_pulls() } else { Parts::whole_objects() };
    // They tell whether an entry of a project is its owner's, or was appended.
    let with_owners = if kind.has_rules(Rules::Project) { usual.with_managed_fields() } else { usual };
    Parts::unbounded(kind.widen(with_owners.item))
}
