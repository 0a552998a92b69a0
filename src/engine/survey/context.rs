//! What a survey knows beside the object itself.

use std::collections::HashSet;

use crate::document::{Budget, Node};
use crate::model::object::{name_of, namespace_of};
use crate::model::version::Version;
use crate::resolve::Snapshot;

/// The settings of one survey.
#[derive(Debug, Clone, Copy)]
pub struct Survey<'a> {
    pub snapshot: &'a Snapshot,
    /// For objects that name none.
    pub default_namespace: &'a str,
    pub image_streams: &'a ImageStreams,
    /// For each object that a rule decides.
    pub budget: Budget,
    /// Set by `rewrite --to` alone.
    pub upgrade: Option<Version>,
}

/// The ImageStreams that resolve short image names, by namespace and name. No namespace matches every one.
#[derive(Debug, Default)]
pub struct ImageStreams(HashSet<(String, String)>);

impl ImageStreams {
    pub fn notice(&mut self, object: &Node<'_>) {
        if object["kind"].text() == "ImageStream" && object.at("/spec/lookupPolicy/local").is_true() {
            self.0.insert((namespace_of(object).into(), name_of(object).into()));
        }
    }

    pub(super) fn resolves(&self, namespace: &str, name: &str) -> bool {
        [namespace, ""].iter().any(|namespace| self.0.contains(&((*namespace).into(), name.into())))
    }
}
