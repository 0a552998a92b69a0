//! One object from a file or a cluster.

use std::borrow::Cow;

use crate::engine::decide::subject::Writer;
use crate::engine::model::object::namespace_of;
use crate::syntax::document::{Field, NULL, Node};

/// An object, and what its input knows of the write that brings it.
#[derive(Debug)]
pub struct Object<'d> {
    /// The index of its document in a file.
    pub document: usize,
    /// Owned where the kind had to be taken from the list around it.
    pub node: Cow<'d, Node<'d>>,
    /// Where it stands in its document.
    pub pointer: String,
    /// The request around it, if it came in an AdmissionReview.
    pub request: Option<&'d Node<'d>>,
    pub writer: Writer<'d>,
}

impl<'d> Object<'d> {
    /// One that stands in no file.
    pub fn alone(node: Node<'d>, writer: Writer<'d>) -> Object<'d> {
        Object { document: 0, node: Cow::Owned(node), pointer: String::new(), request: None, writer }
    }

    pub fn field(&self) -> Field<'_> {
        Field { node: &self.node, pointer: self.pointer.clone() }
    }

    /// The one that it names, or that its request does.
    pub fn namespace(&self) -> Option<&str> {
        let requested = self.request.unwrap_or(&NULL)["namespace"].text();
        [namespace_of(&self.node), requested].into_iter().find(|name| !name.is_empty())
    }
}
