//! The form in which a kind is declared. The doc comments become the JSON Schema's descriptions.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field_traits::{FieldTraits, Fixed};

/// How many kinds a configuration can declare.
pub const MAX_KINDS: usize = 200;
/// How many fields one kind can have.
pub const MAX_FIELDS: usize = 100;

/// A kind of object, and the fields in which it points outside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a kind, with key, group, kind, plural and fields")]
pub struct Declaration {
    /// Names the kind in `modes`, in metrics and in its webhook entry.
    #[schemars(pattern("^[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?$"), length(max = 63))]
    pub key: String,
    /// The API group, without a version. "" is the core group.
    #[schemars(pattern("^([a-z0-9]([a-z0-9.-]*[a-z0-9])?)?$"), length(max = 253))]
    #[schemars(extend("not" = {"pattern": "^v[0-9][^.]*$"}))]
    pub group: String,
    /// As in the objects' `kind`, such as Widget.
    #[schemars(pattern("^[A-Z]([A-Za-z0-9-]*[A-Za-z0-9])?$"), length(max = 63))]
    pub kind: String,
    /// The resource's name, such as widgets.
    #[schemars(pattern("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"), length(max = 63))]
    pub plural: String,
    /// Cluster, if its objects have no namespace.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope: ResourceScope,
    /// If false, the webhook never sees it: it is reported, and fixed only in Git.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub admit: bool,
    /// If true, it is decided on CREATE. On UPDATE, an original that is sent again keeps the stored value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub immutable: bool,
    /// The fields that hold a reference.
    #[schemars(length(min = 1, max = MAX_FIELDS))]
    pub fields: Vec<FieldDeclaration>,
}

/// Whether objects have a namespace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum ResourceScope {
    #[default]
    Namespaced,
    Cluster,
}

/// A field that holds a reference.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a field such as {path: spec.image, holds: image}")]
pub struct FieldDeclaration {
    /// Keys joined by dots. `[*]` is each item of a list, `*` each key of a map, and `["a.b"]` a key with a dot.
    pub path: String,
    pub holds: Holds,
    /// What stands before an image's name, such as oci://. It is kept.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(min = 1))]
    pub prefix: Option<String>,
    /// For a chart: what to write before a registry that mirrors an HTTP repository, oci:// or "". Without it, such a
    /// repository is only reported.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("enum" = ["oci://", "", null]))]
    pub registry_prefix: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub beside: Beside,
    /// The keys that lead from the field's map to the name of its Secret, such as secretRef.name. If an object names
    /// one, its reference moves only together with a Secret from `mirrorSecrets`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(pattern(r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$"))]
    pub secret: Option<String>,
    /// Only a built-in kind's field has any. They are large, and the many paths of one entry share them.
    #[serde(skip)]
    pub traits: Arc<FieldTraits>,
}

impl FieldDeclaration {
    /// The others are reported by a survey.
    pub fn is_decided_at_admission(&self) -> bool {
        self.holds != Holds::PodImage && self.traits.fixed == Fixed::AtAdmission
    }

    /// Whether values around it have a say in its rewrite, or follow it.
    pub fn has_related_fields(&self) -> bool {
        self.secret.is_some() || !self.traits.bound_by.is_empty() || !self.traits.notes.is_empty()
    }
}

/// What a field names, which says how it is mapped.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Holds {
    /// An image that is fetched by a client that sees no mirror sets.
    Image,
    /// An image that becomes a Pod's. It is rewritten there, and never in this object.
    PodImage,
    /// The image of an OLM catalog.
    CatalogImage,
    /// A Git repository's URL.
    Git,
    /// A chart repository's URL.
    Chart,
    /// A CatalogSource's name.
    Catalog,
    /// A label selector for ClusterCatalogs.
    CatalogSelector,
    /// Any other URL. Only `repositories` maps it.
    Url,
}

/// Keys in the same map as the field, which say more about its reference.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a map such as {namespace: sourceNamespace}")]
pub struct Beside {
    /// For a catalog: the key of its namespace, which moves with it.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(length(min = 1))]
    pub namespace: Option<String>,
    /// For a catalog or a selector: the key of the package that it has to offer.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(length(min = 1))]
    pub package: Option<String>,
    /// For a catalog or a selector: the key of that package's channel.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(length(min = 1))]
    pub channel: Option<String>,
    /// For a chart repository: the key of the chart's name, which a rule may change.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(length(min = 1))]
    pub chart: Option<String>,
    /// The key of a chart's version, or of the ClusterServiceVersion that a package starts at.
    /// Beside a selector, that of a package's version or range.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(length(min = 1))]
    pub version: Option<String>,
}

impl Beside {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        [&self.namespace, &self.package, &self.channel, &self.chart, &self.version]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    /// The keys whose values can be rewritten along with the field.
    pub fn moving_keys(&self) -> impl Iterator<Item = &str> {
        self.namespace.iter().chain(&self.chart).map(String::as_str)
    }
}

fn yes() -> bool {
    true
}

fn is_yes(flag: &bool) -> bool {
    *flag
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
