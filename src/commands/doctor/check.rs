//! The result of a check, and what the checks share in making one.

use std::collections::BTreeSet;
use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::Value;

use crate::cluster::Failure;
use crate::scan::report::Remedy;
use crate::syntax::document::Node;
use crate::syntax::document::text::{redact_words, shortened};

const MAX_NAMED: usize = 5;
const MAX_QUOTED_BYTES: usize = 600;

/// How a check came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    Pass,
    Warn,
    Fail,
}

/// The result of one check.
#[derive(Debug, Serialize)]
pub struct Check {
    /// Public, like a finding code.
    pub check: &'static str,
    pub status: CheckStatus,
    pub message: String,
    #[serde(skip_serializing_if = "Remedy::is_empty")]
    pub remedy: Remedy,
    /// Of the objects that it is about, if they have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// YAML that the remedy says to add.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub manifest: String,
    /// What it is about could not be looked at.
    #[serde(skip)]
    pub is_unchecked: bool,
    /// All the objects, if the message names only the first.
    #[serde(skip)]
    pub affected: Vec<String>,
}

impl Check {
    /// For those that its message names.
    pub fn about(mut self, names: &Named) -> Check {
        if names.0.len() > MAX_NAMED {
            self.affected.extend_from_slice(&names.0);
        }
        self
    }

    pub fn in_namespace(self, namespace: &str) -> Check {
        Check { namespace: Some(namespace.into()), ..self }
    }
}

/// A check's name, from which its result is made.
#[derive(Debug, Clone, Copy)]
pub struct CheckName(pub &'static str);

impl CheckName {
    pub fn pass(self, message: impl Into<String>) -> Check {
        Check {
            check: self.0,
            status: CheckStatus::Pass,
            message: message.into(),
            remedy: Remedy::default(),
            namespace: None,
            manifest: String::new(),
            is_unchecked: false,
            affected: Vec::new(),
        }
    }

    /// For a check that has a result for each fault: those, or else one that passes.
    pub fn or_pass(self, faults: impl IntoIterator<Item = Check>, message: &str) -> Vec<Check> {
        let faults = Vec::from_iter(faults);
        if faults.is_empty() { vec![self.pass(message)] } else { faults }
    }

    pub fn warn(self, message: impl Into<String>, remedy: impl Into<Remedy>) -> Check {
        Check { status: CheckStatus::Warn, remedy: remedy.into(), ..self.pass(message) }
    }

    pub fn fail(self, message: impl Into<String>, remedy: impl Into<Remedy>) -> Check {
        Check { status: CheckStatus::Fail, ..self.warn(message, remedy) }
    }

    /// For a check whose objects could not be read.
    pub fn unchecked(self, failure: &Failure) -> Check {
        self.unchecked_since(failure, "run doctor as a user who may read that")
    }

    pub fn unchecked_since(self, cause: impl Display, remedy: impl Into<Remedy>) -> Check {
        Check { is_unchecked: true, ..self.warn(format!("not checked: {cause}"), remedy) }
    }

    /// For a check that has had to leave some objects out.
    pub fn unchecked_for(self, objects: impl Display, remedy: impl Into<Remedy>) -> Check {
        Check { is_unchecked: true, ..self.warn(format!("not checked for {objects}"), remedy) }
    }
}

/// Objects of one kind, or why they could not be listed.
pub type Listing = Result<Vec<Node<'static>>, Failure>;

/// One object, if it exists, or why it could not be read.
pub type ReadObject = Result<Option<Value>, Failure>;

/// Sorted, and each once. In a sentence, only the first few are written out.
#[derive(Default)]
pub struct Named(Vec<String>);

impl Display for Named {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (first, more) = self.0.split_at(self.0.len().min(MAX_NAMED));
        formatter.write_str(&first.join(", "))?;
        if more.is_empty() { Ok(()) } else { write!(formatter, " and {} more", more.len()) }
    }
}

/// `None` if there are none.
pub fn named(names: impl IntoIterator<Item = String>) -> Option<Named> {
    let names = BTreeSet::from_iter(names);
    (!names.is_empty()).then(|| Named(names.into_iter().collect()))
}

/// Another program's message, which may be long and may hold a signed URL.
pub fn quoted(message: &str) -> String {
    shortened(&redact_words(message), MAX_QUOTED_BYTES).into_owned()
}

pub fn decoded(base64: &str) -> Vec<u8> {
    STANDARD.decode(base64).unwrap_or_default()
}
