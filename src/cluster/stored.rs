//! The stored objects of a kind.

use super::api::Api;
use super::failure::Failure;
use super::query::Query;
use super::shapes::Parts;
use crate::document::Node;
use crate::kinds::Kind;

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

/// A declared field may lie outside the usual sections.
fn parts(kind: &Kind) -> Parts {
    Parts::unbounded(kind.widen(Parts::whole_objects().item))
}
