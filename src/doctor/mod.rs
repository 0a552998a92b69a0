//! Whether a cluster is ready for the air gap, and whether the webhook works.

mod argo;
mod catalogs;
mod installation;
mod mirror;

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use crate::cluster::{Api, Failure, stored};
use crate::document::Node;
use crate::facts::Source;
use crate::kinds;
use crate::resolve::World;

const MAX_NAMED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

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
struct Topic(&'static str);

impl Topic {
    fn pass(self, message: impl Into<String>) -> Check {
        Check { check: self.0, status: Status::Pass, message: message.into(), remedy: String::new() }
    }

    fn warn(self, message: impl Into<String>, remedy: impl Into<String>) -> Check {
        Check { status: Status::Warn, remedy: remedy.into(), ..self.pass(message) }
    }

    fn fail(self, message: impl Into<String>, remedy: impl Into<String>) -> Check {
        Check { status: Status::Fail, ..self.warn(message, remedy) }
    }

    fn unchecked(self, failure: &Failure) -> Check {
        self.warn(format!("not checked: {failure}"), "run doctor as a user who may read that")
    }
}

type Listing = Result<Vec<Node<'static>>, Failure>;

pub async fn examine(api: &Api, world: &World, unread: &BTreeMap<Source, Failure>) -> Vec<Check> {
    let list = async |kind| stored::all(api, kind, "").await;
    let (subscriptions, applications) = (list(kinds::subscriptions()).await, list(kinds::applications()).await);
    let mut checks = catalogs::examine(world, unread, &subscriptions);
    checks.extend(mirror::examine(api, world, unread).await);
    checks.extend(installation::examine(api, world).await);
    checks.extend(argo::examine(api, world, unread, &applications).await);
    checks
}

/// The first few, each once.
fn named(names: impl IntoIterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = names.into_iter().collect();
    names.sort();
    names.dedup();
    let more = names.len().checked_sub(MAX_NAMED + 1).map(|more| format!(" and {} more", more + 1));
    names.truncate(MAX_NAMED);
    (!names.is_empty()).then(|| names.join(", ") + &more.unwrap_or_default())
}

fn decoded(base64: &str) -> Vec<u8> {
    STANDARD.decode(base64).unwrap_or_default()
}
