//! The object that is decided about, and the write that brings it.

use crate::engine::kinds::{Kind, Rules};
use crate::engine::model::object::{annotation, is_being_deleted};
use crate::engine::model::original::ORIGINAL;
use crate::engine::model::version::Version;
use crate::engine::resolve::catalogs::Occasion;
use crate::syntax::document::{Budget, Field, Node};

/// The webhook reads no deeper below `spec`, so the other commands must not either.
pub const MAX_LEVELS: usize = 96;

/// Who writes the object, as far as that is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Writer<'a> {
    /// The user name in an admission request.
    User(&'a str),
    /// Whoever wrote an object that is now stored in a cluster.
    OfStoredObject,
    /// Whoever will apply a file.
    OfFile,
    /// A controller that makes the object from a template, or mirrorgate itself.
    Other,
}

impl Writer<'_> {
    pub fn is_service_account(self, name: &str) -> bool {
        matches!(self, Writer::User(user) if user.strip_suffix(name).is_some_and(|start| start.ends_with(':')))
    }
}

/// One write of one object.
#[derive(Debug, Clone)]
pub struct Subject<'a> {
    pub kind: &'a Kind,
    pub namespace: &'a str,
    pub object: Field<'a>,
    /// On UPDATE, the object as it is stored.
    pub stored: Option<&'a Node<'a>>,
    pub writer: Writer<'a>,
    /// The name that the writer has given itself for `metadata.managedFields`, if any.
    pub field_manager: &'a str,
    /// A write to `pods/ephemeralcontainers`, which can change nothing else.
    pub is_ephemeral: bool,
    /// An ApplicationSet's template that is rewritten itself, placeholders and all.
    pub is_template: bool,
    /// For an ApplicationSet's template, which alone does not say whether it deploys to this cluster.
    pub set_deploys_here: Option<bool>,
    /// Set by `repoint --to` alone.
    pub upgrade: Option<Version>,
    /// A file that names no namespace can end up in any.
    pub is_namespace_assumed: bool,
    /// The decision is for a report or a file, so it needs no new annotation.
    pub is_surveyed: bool,
    pub budget: Budget,
}

impl<'a> Subject<'a> {
    pub fn created(kind: &'a Kind, namespace: &'a str, object: Field<'a>) -> Subject<'a> {
        Subject {
            kind,
            namespace,
            object,
            stored: None,
            writer: Writer::Other,
            field_manager: "",
            is_ephemeral: false,
            is_template: false,
            set_deploys_here: None,
            upgrade: None,
            is_namespace_assumed: false,
            is_surveyed: false,
            budget: Budget::REVIEW,
        }
    }

    pub fn is_pod(&self) -> bool {
        self.kind.has_rules(Rules::Pod)
    }

    pub(super) fn known_namespace(&self) -> Option<&'a str> {
        (!self.is_namespace_assumed).then_some(self.namespace)
    }

    /// For a catalog in this object. Only `repoint` decides about a stored object with no request behind it.
    pub(super) fn occasion(&self, may_be_installed: bool) -> Occasion {
        match (self.stored, self.writer) {
            (Some(_), Writer::User(_)) if may_be_installed => Occasion::UpdateOfInstalled,
            (None, _) | (_, Writer::User(_)) => Occasion::Ordinary,
            (Some(_), _) => Occasion::Repoint,
        }
    }

    /// A new Pod cannot be on its way out, whatever its writer claims.
    pub(super) fn is_being_deleted(&self) -> bool {
        is_being_deleted(self.object.node) && (self.stored.is_some() || !self.is_pod())
    }

    /// Whether the write has its own `mirrorgate.io/original`, as one of `repoint` does. So does a second call by the API
    /// server, with what the first has made of the object.
    pub(super) fn brings_annotation(&self) -> bool {
        annotation(self.object.node, ORIGINAL) != self.stored.and_then(|stored| annotation(stored, ORIGINAL))
    }

    /// The pointer from the object's own root. In a file, the object may stand inside a list or a review.
    pub(super) fn relative<'p>(&self, pointer: &'p str) -> &'p str {
        pointer.strip_prefix(&self.object.pointer).unwrap_or(pointer)
    }

    /// What the stored object has where the sent one has this pointer. `None` on CREATE.
    pub(super) fn stored_at(&self, pointer: &str) -> Option<&'a Node<'a>> {
        Some(self.stored?.at(self.relative(pointer)))
    }
}
