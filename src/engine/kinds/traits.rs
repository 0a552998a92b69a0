//! What a built-in kind can say of itself beyond a declaration. The defaults are those of a user's kind.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The keys under `traits` in `built-in.yaml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Traits {
    /// No configuration has ever been able to declare this kind, so none may. Any other built-in kind gives way to a
    /// user's declaration, which may be older than it. So a new kind never sets this.
    pub reserved: bool,
    /// Its Git fields take `git@host:path`. Others get a mirror of that form as an `ssh://` URL, as Flux needs it.
    pub takes_short_ssh_urls: bool,
    /// The version that its webhook entry asks for. Without one, the entry takes any.
    pub version: Option<String>,
    /// Only objects of this name are of the kind.
    pub name: Option<String>,
    /// The setting without which the kind is off.
    pub only_with: Option<Switch>,
    /// The kind is off unless `modes` names it.
    pub opt_in: bool,

    /// Code that decides what `fields` cannot say.
    pub rules: Option<Rules>,
    /// The paths that this code reads. No command shows it any others, so one that is forgotten fails every test alike.
    pub reads: Vec<String>,
    /// Paths that the code only compares with their stored values. A review leaves them unparsed.
    pub compares: Vec<String>,
    /// The path of the operator version that the object has installed.
    pub installed: Option<String>,
    /// An operator that writes some of these objects, and that a rewrite would fight.
    pub owner: Option<Owner>,
    /// A query in one of its URLs can only be a credential, so a rewrite leaves it behind.
    pub drops_query: bool,
    /// Outside Helm values, an item of a list that a rewrite turns into a copy of another can go.
    pub lists_are_sets: bool,
    /// A new value restarts something, so one that is stored is never moved.
    pub change_restarts: bool,

    /// An object can be rejected, so the kind has a validating entry too.
    pub rejects: bool,
    /// The setting without which that entry is left out.
    pub rejects_only_with: Option<Switch>,
    /// In enforce mode, a write that meets this condition fails while the webhook is down.
    pub fails_closed: Option<NewReference>,
    /// The cluster itself starts from these, so the webhook is not called in system namespaces, and has less time.
    pub starts_the_cluster: bool,
    /// Those through which a reference can be written too.
    pub subresources: Vec<String>,
    /// More reasons for the API server not to call the webhook.
    pub conditions: Vec<Condition>,
    /// One of the conditions skips the creation of an object with this annotation.
    pub unseen_if_annotated: Option<String>,
    /// The first label of its entry's name, if that is not its key in lower case.
    pub entry_name: Option<String>,
    /// Its `kind` label in metrics, if that is not its key.
    pub metric_label: Option<String>,

    /// `repoint` takes lower numbers first, and kinds without one last.
    pub repoint_order: Option<u8>,
    /// The spec of a harmless object, which `doctor` sends as a dry run.
    pub probe: Option<Value>,
}

/// The kinds that need code. Each is a file in `engine/decide/rules`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Rules {
    Pod,
    Application,
    ApplicationSet,
    Project,
    Pattern,
    PatternsConfig,
    HelmRelease,
    K3sChart,
    Tekton,
    ResolutionRequest,
}

/// An operator that `engine/decide/owners.rs` knows how to recognise.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Owner {
    PatternsOperator,
    MarketplaceOperator,
    ClusterOlmOperator,
    KnativeConfiguration,
    /// Any operator that an owner reference names.
    AnyController,
}

/// A setting of the configuration that is on or off.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Switch {
    #[serde(rename = "catalogs.rewriteImages")]
    RewriteImages,
    #[serde(rename = "images.requireMirror")]
    RequireMirror,
}

/// How the API server tells, with no help from the webhook, that a write brings a new or changed reference.
///
/// An expression that fails or costs too much refuses the write even while the webhook is up. So it checks each key
/// before it reads it, and takes time in proportion to the object.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NewReference {
    /// In CEL: a list of whatever may hold a reference in the object `o`, whose spec is `spec`.
    pub references: String,
    /// In CEL: another reason, given the lists `sent` and `stored`.
    #[serde(default)]
    pub or_if: Option<String>,
}

/// A webhook entry's match condition, in CEL.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: String,
    pub expression: String,
}
