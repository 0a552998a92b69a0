//! The stored objects of a kind.

use super::api::Api;
use super::failure::Failure;
use super::query::Query;
use super::shapes::Parts;
use crate::engine::kinds::{Kind, Rules};
use crate::syntax::document::Node;

pub async fn each(
    api: &Api,
    kind: &Kind,
    namespace: &str,
    visit: impl FnMut(Result<Node<'static>, Failure>),
) -> Result<(), Failure> {
    if is_absent(api, kind).await? {
        return Ok(());
    }
    api.each_object(&Query::for_kind(kind, namespace), &parts(kind), visit).await
}

pub async fn all(api: &Api, kind: &Kind, namespace: &str) -> Result<Vec<Node<'static>>, Failure> {
    if is_absent(api, kind).await? {
        return Ok(Vec::new());
    }
    api.objects(&Query::for_kind(kind, namespace), &parts(kind)).await
}

/// What to tell of a list that was forbidden, for a kind that the user's role may be older than.
pub fn describe_refusal(kind: &Kind, failure: &Failure) -> Option<String> {
    let (resource, key) = (kind.resource(), kind.key());
    (kind.is_later_addition() && failure.is_forbidden()).then(|| {
        let name = format!("{}.{}", resource.plural, resource.group);
        format!("{name} not checked, since this user may not list them; allow that, or set modes.{key} to off")
    })
}

/// The API server refuses a user who may not list a kind even if it has no such kind.
async fn is_absent(api: &Api, kind: &Kind) -> Result<bool, Failure> {
    Ok(kind.is_later_addition() && api.served(kind.resource()).await?.is_empty())
}

/// A declared field may lie outside the usual sections.
fn parts(kind: &Kind) -> Parts {
    let usual = if kind.has_rules(Rules::Pod) { Parts::whole_objects().with_pulls() } else { Parts::whole_objects() };
    // They tell whether an entry of a project is its owner's, or was appended.
    let with_owners = if kind.has_rules(Rules::Project) { usual.with_managed_fields() } else { usual };
    Parts::unbounded(kind.widen(with_owners.item))
}
