//! One kind, ready for use.

use std::collections::HashSet;

use super::declaration::{Declaration, ResourceScope};
use super::field_traits::Fixed;
use super::found::Match;
use super::path::{self, FieldTree, Segment};
use super::traits::{Rules, Traits};
use crate::engine::model::resource::Resource;
use crate::syntax::document::{Budget, Field, Node, OverBudget, Shape};

/// What the decision reads of any object.
const METADATA: [&str; 8] =
    ["name", "generateName", "namespace", "uid", "labels", "annotations", "deletionTimestamp", "ownerReferences"];

/// A kind of object that mirrorgate decides: a declaration, with what is worked out from it once.
#[derive(Debug, Clone)]
pub struct Kind {
    pub declared: Declaration,
    pub traits: Traits,
    pub is_built_in: bool,
    /// All that a decision sees of an object, in the webhook and in every command.
    pub shape: Shape,
    /// The keys that lead to each part that is read.
    read_parts: Vec<Vec<String>>,
    fields: FieldTree,
    /// `traits.installed`, as a JSON pointer.
    installed_at: Option<String>,
}

impl Kind {
    /// Only a built-in kind has traits. The error is that of a path that does not parse.
    pub(super) fn new(declared: Declaration, traits: Option<Traits>) -> Result<Kind, &'static str> {
        let is_built_in = traits.is_some();
        let traits = traits.unwrap_or_default();
        let keys = |path: &[Segment]| Vec::from_iter(path::fixed_keys(path).into_iter().map(str::to_owned));
        let mut fields = FieldTree::default();
        let mut read_parts = Vec::new();
        for field in &declared.fields {
            let path = path::parse(&field.path)?;
            // A whole section is read, since the items of a list are compared with each other before one is removed.
            read_parts.extend(Some(keys(&path[..1])).filter(|section| section != &["metadata"]));
            if path.len() == 1 {
                let secret = field.secret.iter().filter_map(|path| path.split('.').next());
                read_parts.extend(field.beside.keys().chain(secret).map(|key| vec![key.to_owned()]));
            }
            fields.insert(&path, field.clone());
        }
        for path in traits.reads.iter().chain(&traits.installed) {
            read_parts.push(keys(&path::parse(path)?));
        }
        let installed = traits.installed.as_deref().map(path::parse).transpose()?;
        let installed_at = installed.map(|path| format!("/{}", keys(&path).join("/")));
        let mut shape = Shape::only([("metadata", Shape::keys(METADATA).with(&["managedFields"], Shape::Raw))]);
        for path in &traits.compares {
            shape = shape.with(&path::fixed_keys(&path::parse(path)?), Shape::Raw);
        }
        let kind = Kind { declared, traits, is_built_in, shape, read_parts, fields, installed_at };
        Ok(Kind { shape: kind.widen(kind.shape.clone()), ..kind })
    }

    /// For a replica with no configuration, which cannot know the kinds that the lost one declared. It reads all of an
    /// object, and has no fields: only stored rewrites are kept.
    pub(super) fn undeclared(group: &str, kind: &str) -> Kind {
        let declared = Declaration {
            key: "other".into(),
            group: group.into(),
            kind: kind.into(),
            plural: String::new(),
            scope: ResourceScope::Namespaced,
            admit: true,
            immutable: false,
            fields: Vec::new(),
        };
        Kind {
            declared,
            traits: Traits::default(),
            is_built_in: false,
            shape: Shape::All,
            read_parts: Vec::new(),
            fields: FieldTree::default(),
            installed_at: None,
        }
    }

    pub fn key(&self) -> &str {
        &self.declared.key
    }

    pub fn resource(&self) -> Resource<'_> {
        let Declaration { group, kind, plural, .. } = &self.declared;
        Resource { group, version: self.traits.version.as_deref(), kind, plural }
    }

    pub fn is_namespaced(&self) -> bool {
        self.declared.scope == ResourceScope::Namespaced
    }

    pub fn has_rules(&self, rules: Rules) -> bool {
        self.traits.rules == Some(rules)
    }

    /// Whether `mirrorSecrets` can name Secrets for it.
    pub fn takes_secrets(&self) -> bool {
        let mut fields = self.declared.fields.iter();
        self.has_rules(Rules::ResolutionRequest)
            || fields.any(|field| field.secret.is_some() && field.traits.fixed == Fixed::AtAdmission)
    }

    /// The first label of its webhook entry's name.
    pub fn entry_name(&self) -> String {
        self.traits.entry_name.clone().unwrap_or_else(|| self.key().to_ascii_lowercase())
    }

    pub fn metric_label(&self) -> &str {
        self.traits.metric_label.as_deref().unwrap_or(self.key())
    }

    pub(super) fn has_resource_of(&self, other: &Declaration) -> bool {
        let Declaration { group, kind, plural, .. } = &self.declared;
        other.group == *group && (other.kind == *kind || other.plural == *plural)
    }

    /// Whether the two would share a name in `modes`, among the webhook entries or in metrics.
    pub(super) fn has_key_of(&self, other: &Declaration) -> bool {
        self.key().eq_ignore_ascii_case(&other.key)
            || self.entry_name().eq_ignore_ascii_case(&other.key)
            || self.metric_label() == other.key
    }

    /// Whether `repoint` may write to a stored object.
    pub fn is_repointed(&self) -> bool {
        self.declared.admit && !self.declared.immutable && !self.traits.change_restarts
    }

    /// The operator version that an object has installed, if it has.
    pub fn installed_in<'n>(&self, object: &'n Node<'_>) -> Option<&'n str> {
        object.at(self.installed_at.as_ref()?).as_str().filter(|version| !version.is_empty())
    }

    /// As `shape`, less the parts that only the review of an update looks at.
    pub fn stored_shape(&self) -> Shape {
        self.widen(Shape::only([("metadata", Shape::keys(METADATA))]))
    }

    /// A shape that also keeps all that the kind's rules read.
    pub fn widen(&self, shape: Shape) -> Shape {
        let parts = self.read_parts.iter().map(|keys| Vec::from_iter(keys.iter().map(String::as_str)));
        parts.fold(shape, |shape, keys| shape.with(&keys, Shape::All))
    }

    /// The values of an object that the declared paths name. If two paths name one value, the first counts.
    pub fn matches<'o>(&self, object: &Field<'o>, budget: &mut Budget) -> Result<Vec<Match<'_, 'o>>, OverBudget> {
        let mut matches = Vec::new();
        let mut seen = HashSet::new();
        self.fields.walk(object, object, budget, &mut matches)?;
        matches.retain(|found| seen.insert(found.value.pointer.clone()));
        Ok(matches)
    }
}
