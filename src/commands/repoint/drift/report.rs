//! What `repoint --argocd` is asked to do, and what comes of it.

use serde::Serialize;

use crate::commands::repoint::moves::MoveStatus;

/// The flags of `repoint --argocd`.
#[derive(Debug)]
pub struct ArgoOptions<'a> {
    /// That of one Argo CD, or empty for all.
    pub namespace: &'a str,
    pub applies: bool,
    pub removes: bool,
}

/// The change to one object.
#[derive(Debug, Serialize)]
pub struct ArgoChange {
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub status: MoveStatus,
    pub reason: String,
    /// The same change as YAML, for those who keep the object in Git.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub manifest: String,
}

/// What was done, or would be.
#[derive(Debug, Default)]
pub struct ArgoReport {
    pub changes: Vec<ArgoChange>,
    pub refreshed: Vec<String>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}
