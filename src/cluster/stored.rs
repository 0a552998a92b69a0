//! The stored objects of a kind.

use super::api::Api;
use super::failure::Failure;
use super::list::whole;
use super::query::Query;
use super::shapes::Parts;
use crate::document::Node;
use crate::kinds::Kind;

/// Visits each as it arrives, or why it cannot be read. A kind that the cluster does not serve has none.
pub async fn each(
    api: &Api,
    kind: &Kind,
    namespace: &str,
    mut visit: impl FnMut(Result<Node<'static>, Failure>),
) -> Result<(), Failure> {
    let shape = kind.widen(Parts::whole_objects().item);
    match api.list(&Query::for_kind(kind, namespace), &Parts::unbounded(shape), |object| visit(whole(object))).await {
        Err(failure) if !failure.is_not_found() => Err(failure),
        _ => Ok(()),
    }
}

pub async fn all(api: &Api, kind: &Kind, namespace: &str) -> Result<Vec<Node<'static>>, Failure> {
    let mut objects = Vec::new();
    each(api, kind, namespace, |object| objects.push(object)).await?;
    objects.into_iter().collect()
}
