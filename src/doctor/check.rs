//! The result of a check, and what the checks share in making one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use crate::cluster::Failure;
use crate::document::Node;

const MAX_NAMED: usize = 5;

/// How a check came out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

/// The result of one check.
#[derive(Debug, Serialize)]
pub struct Check {
    /// Public, like a finding code.
    pub check: &'static str,
    pub status: Status,
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub remedy: String,
}

/// A check's name, from which its result is made.
#[derive(Debug, Clone, Copy)]
pub struct Topic(pub &'static str);

impl Topic {
    pub fn pass(self, message: impl Into<String>) -> Check {
        Check { check: self.0, status: Status::Pass, message: message.into(), remedy: String::new() }
    }

    pub fn warn(self, message: impl Into<String>, remedy: impl Into<String>) -> Check {
        Check { status: Status::Warn, remedy: remedy.into(), ..self.pass(message) }
    }

    pub fn fail(self, message: impl Into<String>, remedy: impl Into<String>) -> Check {
        Check { status: Status::Fail, ..self.warn(message, remedy) }
    }

    pub fn unchecked(self, failure: &Failure) -> Check {
        self.warn(format!("not checked: {failure}"), "run doctor as a user who may read that")
    }
}

/// Objects of one kind, or why they could not be listed.
pub type Listing = Result<Vec<Node<'static>>, Failure>;

/// The first few, each once.
pub fn named(names: impl IntoIterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = names.into_iter().collect();
    names.sort();
    names.dedup();
    let more = names.len().checked_sub(MAX_NAMED + 1).map(|more| format!(" and {} more", more + 1));
    names.truncate(MAX_NAMED);
    (!names.is_empty()).then(|| names.join(", ") + &more.unwrap_or_default())
}

pub fn decoded(base64: &str) -> Vec<u8> {
    STANDARD.decode(base64).unwrap_or_default()
}
