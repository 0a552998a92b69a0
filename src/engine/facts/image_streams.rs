//! OpenShift's ImageStreams, as far as they bear on the names in a template.

use std::collections::HashSet;

use crate::engine::model::object::{name_of, namespace_of};
use crate::syntax::document::Node;

/// The ImageStreams that resolve short image names, by namespace and name. No namespace matches every one.
#[derive(Debug, Default)]
pub struct ImageStreams(HashSet<(String, String)>);

impl ImageStreams {
    pub fn notice(&mut self, object: &Node<'_>) {
        if object["kind"].text() == "ImageStream" && object.at("/spec/lookupPolicy/local").is_true() {
            self.0.insert((namespace_of(object).into(), name_of(object).into()));
        }
    }

    pub fn resolves(&self, namespace: &str, name: &str) -> bool {
        [namespace, ""].iter().any(|namespace| self.0.contains(&((*namespace).into(), name.into())))
    }
}
