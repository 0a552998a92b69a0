//! Which Argo CD Application manages an object.

use super::object::{annotation, label, name_of, namespace_of};
use crate::syntax::document::Node;

/// The label of a Secret that holds a repository or its credentials.
pub const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

/// As Argo CD writes it: `name`, or `namespace_name` outside its own namespace.
pub fn manager_of<'n>(object: &'n Node<'_>) -> Option<&'n str> {
    let tracked = annotation(object, "argocd.argoproj.io/tracking-id").and_then(|id| id.split(':').next());
    tracked.or(label(object, "argocd.argoproj.io/instance")).filter(|manager| !manager.is_empty())
}

pub fn manages(application: &Node<'_>, object: &Node<'_>) -> bool {
    manager_of(object).is_some_and(|manager| match manager.split_once('_') {
        Some((namespace, name)) => (namespace, name) == (namespace_of(application), name_of(application)),
        None => manager == name_of(application),
    })
}
