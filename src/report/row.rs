//! One result, and the object that it was found in.

use std::sync::Arc;

use crate::document::Node;
use crate::document::text::redact;
use crate::model::codes::Warn;
use crate::model::finding::Finding;
use crate::model::object::{name_of, qualified};
use crate::model::outcome::Outcome;

/// The object that references were found in.
#[derive(Debug, Default)]
pub struct Origin {
    pub file: Option<String>,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Such as "Deployment web", for a Pod in a cluster.
    pub owner: Option<String>,
}

impl Origin {
    pub fn new(object: &Node<'_>, namespace: &str) -> Origin {
        let (kind, name) = (object["kind"].text().into(), name_of(object).into());
        Origin { kind, namespace: namespace.into(), name, ..Origin::default() }
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.kind, qualified(&self.namespace, &self.name))
    }
}

/// A finding, with where it stands.
#[derive(Debug)]
pub struct Row {
    pub origin: Arc<Origin>,
    pub line: Option<usize>,
    pub finding: Finding,
    /// Where the field takes another spelling than the finding's `to`. It holds no credentials.
    pub to_paste: Option<String>,
    /// What `--imageset` and `--registry` say of its target.
    pub lookups: Vec<Lookup>,
}

/// The answer of an image set or a registry about one target.
#[derive(Debug, Clone)]
pub struct Lookup {
    /// "imageset" or "registry".
    pub source: &'static str,
    pub status: &'static str,
    /// Set unless all is well.
    pub problem: Option<String>,
    pub is_failure: bool,
}

impl Row {
    pub fn new(origin: &Arc<Origin>, line: Option<usize>, finding: Finding) -> Row {
        Row { origin: origin.clone(), line, finding, to_paste: None, lookups: Vec::new() }
    }

    pub fn outcome(&self) -> Outcome {
        self.finding.verdict.outcome()
    }

    pub fn to(&self) -> Option<String> {
        self.to_paste.clone().or_else(|| self.finding.verdict.to.as_deref().map(|to| redact(to).into()))
    }

    pub(super) fn is_failure(&self, fail_on: &[Outcome]) -> bool {
        self.outcome() == Outcome::Denied
            || fail_on.contains(&self.outcome())
            || self.lookups.iter().any(|lookup| lookup.is_failure)
    }

    /// Whether people should see it. The rest is in the JSON.
    pub(super) fn is_notable(&self) -> bool {
        self.outcome() != Outcome::Unchanged || self.has_remark()
    }

    pub(super) fn has_remark(&self) -> bool {
        let verdict = &self.finding.verdict;
        verdict.code().warn() != Warn::Never || !verdict.notes.is_empty() || self.problems().next().is_some()
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = &str> {
        self.lookups.iter().filter_map(|lookup| lookup.problem.as_deref())
    }

    /// The whole result in one line.
    pub(super) fn sentence(&self) -> String {
        let to = self.to().map(|to| format!(" -> {to}")).unwrap_or_default();
        let said = format!("{} {}{to}: {}", self.outcome().name(), self.finding.from, self.finding.message());
        self.problems().fold(said, |said, problem| format!("{said}; {problem}"))
    }
}
