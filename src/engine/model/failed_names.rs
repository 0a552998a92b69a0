//! The `mirrorgate.io/failed-pulls` annotation of a healed Pod: `{"containers/web": ["<name that failed>", ...]}`.
//!
//! It is all the state that healing has. So any replica can take the next step, and none repeats one.

use std::collections::BTreeMap;

use serde_json::json;

use super::object::annotation;
use super::original::MAX_ANNOTATION_BYTES;
use crate::syntax::document::{Edit, Field, Node};

pub const FAILED_PULLS: &str = "mirrorgate.io/failed-pulls";
/// For reading the annotation.
const COST_OF_BYTE: usize = 16;

/// For each container, the names that it could not pull and was taken off, oldest first.
#[derive(Debug, Default)]
pub struct FailedNames(BTreeMap<String, Vec<String>>);

impl FailedNames {
    /// A value that is not in this format counts as empty.
    pub fn recorded_in(pod: &Node<'_>) -> FailedNames {
        FailedNames(json_in(pod).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default())
    }

    /// In units of a budget.
    pub fn cost(pod: &Node<'_>) -> usize {
        COST_OF_BYTE * json_in(pod).map_or(0, str::len)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `field` is a container's key in `mirrorgate.io/original`.
    pub fn of(&self, field: &str) -> &[String] {
        self.0.get(field).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, field: &str, name: &str) {
        self.0.entry(field.into()).or_default().push(name.into());
    }

    /// The edit that makes these the Pod's annotation.
    pub fn into_edit(self, pod: &Field<'_>) -> Option<Edit> {
        Edit::set_keys(&pod.at("/metadata/annotations"), vec![(FAILED_PULLS, json!(self.0).to_string())]).pop()
    }
}

fn json_in<'n>(pod: &'n Node<'_>) -> Option<&'n str> {
    annotation(pod, FAILED_PULLS).filter(|json| json.len() <= MAX_ANNOTATION_BYTES)
}
