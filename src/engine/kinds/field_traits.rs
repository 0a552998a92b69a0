//! What a built-in kind's field can say of itself beyond a declaration. The defaults are those of a user's field.
//!
//! Each path here starts at the map that holds the field, and `../` leads one map up.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::syntax::document::Node;
use crate::syntax::reference::glob;

/// The keys under a field's `traits` in `built-in.yaml`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FieldTraits {
    /// The declaration counts only if all of these tests pass.
    pub when: Tests,
    /// It does not count if any of these passes.
    pub unless: Tests,
    pub fixed: Fixed,
    /// `rewrite` leaves the field if any of these passes, since the edited object could not be applied.
    pub not_edited_if: Tests,

    pub pulled_by: PulledBy,
    /// The first of these that is set holds the tag, digest or version range of an OCI artifact.
    pub versions: Vec<String>,
    /// The one of those that is Flux's `semver`, and the pattern that its tags have to match.
    pub flux_range: Option<[String; 2]>,
    /// If this is set, the signature of what is fetched is checked.
    pub verified_if: Option<String>,
    /// It is OLM's template for a catalog's image, with placeholders for the version of Kubernetes.
    pub is_catalog_template: bool,
    /// An image with no tag, here or in `versions`, is `latest`.
    pub untagged_is_latest: bool,
    /// What has to stand before an image whose host has a port, since that host would be read as a scheme.
    pub prefix_before_port: Option<String>,

    /// Tekton picks the VerificationPolicies for what it fetches by this reference.
    pub is_tekton_source: bool,

    /// As `secret`, for a Secret with a CA or a client certificate.
    pub cert_secret: Option<String>,
    /// Each test that passes shows credentials or a route for the old host, for which the mirror has no counterpart.
    pub bound_by: Tests,
    /// What to tell with a new reference, by the path that has to be set for it.
    pub notes: BTreeMap<String, String>,

    /// The key that has to say `oci` once an HTTP chart repository has become a registry.
    pub registry_type: Option<String>,
    /// A registry cannot stand in this field. The chart's key takes the whole URL, and this field is emptied.
    pub registry_goes_in_chart: bool,
}

impl FieldTraits {
    pub(super) fn is_conditional(&self) -> bool {
        !self.when.is_empty() || !self.unless.is_empty()
    }
}

/// Where a reference that points outside is put right.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fixed {
    /// In this object; or, for a `podImage`, in its Pod.
    #[default]
    AtAdmission,
    /// In the object of this kind, by its key, that a controller makes from this one.
    In(String),
    /// By hand.
    InGit,
    /// By a Crossplane ImageConfig.
    ByImageConfig,
    /// By a hosted cluster's `imageContentSources`, and the mirror sets of the cluster that hosts it.
    ByContentSources,
    /// By naming another of Tekton's resolvers. The field holds no address.
    ByAnotherResolver,
}

/// Who fetches a field that holds `image`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PulledBy {
    /// A client that sees no mirror sets.
    #[default]
    Client,
    ClientWithMirrorSets,
    /// A controller asks the registry about it, and then it becomes a Pod's image.
    ControllerThenNode,
}

/// By path: the patterns of which its value has to match one.
pub type Tests = BTreeMap<String, Vec<Pattern>>;

/// `set` for any value that is not empty, `!text` for any other such value, or a glob. Text is compared in lower case.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Pattern(String);

impl Pattern {
    pub(super) fn matches(&self, value: &Node<'_>) -> bool {
        match (self.0.as_str(), self.0.strip_prefix('!')) {
            _ if !is_set(value) => false,
            ("set", _) => true,
            (_, Some(other)) => !value.text().eq_ignore_ascii_case(other),
            (pattern, None) => glob::matches(pattern, &value.text().to_ascii_lowercase()),
        }
    }
}

/// Go programs do not tell an empty value from a missing one.
pub fn is_set(value: &Node<'_>) -> bool {
    match value {
        Node::Null | Node::Bool(false) => false,
        Node::Bool(true) | Node::Number(_) => true,
        Node::Text(text) => !text.is_empty(),
        Node::List(items) => !items.is_empty(),
        Node::Map(_) => !value.entries().is_empty(),
    }
}
