//! `mirrorSecrets`: which Secrets take the place of an object's own when its reference moves to a mirror.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::syntax::reference::location::PrefixMap;
use crate::syntax::reference::repo_url::RepoUrl;

/// The Secrets for one mirror. Each has to exist in the namespace of the object that is rewritten.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "an entry with mirror, kinds and secret")]
pub struct MirrorSecret {
    /// The mirror root, or the mirror of a rule, or any prefix of one. The longest wins.
    pub mirror: String,
    /// The keys of the kinds whose controllers can read these Secrets.
    #[schemars(length(min = 1))]
    pub kinds: Vec<String>,
    /// Replaces the Secret that holds an object's credentials.
    pub secret: Option<String>,
    /// Replaces a Flux object's certSecretRef.
    pub cert_secret: Option<String>,
}

/// The entries by kind, and then by mirror.
#[derive(Debug, Clone, Default)]
pub struct MirrorSecrets(HashMap<String, PrefixMap<MirrorSecret>>);

impl MirrorSecrets {
    /// False if the kind has an entry for this mirror already.
    pub(super) fn insert(&mut self, kind: &str, mirror: &RepoUrl<'_>, entry: &MirrorSecret) -> bool {
        let by_mirror = self.0.entry(kind.into()).or_default();
        let key = mirror.key();
        let is_new = by_mirror.longest(&key).is_none_or(|(_, rest)| !rest.is_empty());
        by_mirror.insert(&key, entry.clone());
        is_new
    }

    pub fn find(&self, kind: &str, reference: &RepoUrl<'_>) -> Option<&MirrorSecret> {
        Some(self.0.get(kind)?.longest(&reference.key())?.0)
    }
}
