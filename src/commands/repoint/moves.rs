//! What `repoint` would do, or has done.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use crate::engine::decide::healing::prognosis::Cure;
use crate::engine::kinds::Kind;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::version::Version;
use crate::engine::resolve::upgrades::Forecast;
use crate::syntax::document::{Edit, Node};

/// The flags of `repoint`.
#[derive(Debug)]
pub struct RepointOptions<'a> {
    /// Empty for all.
    pub namespace: &'a str,
    pub upgrade: Option<Version>,
    pub checks_packages: bool,
}

/// How far a move has come.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MoveStatus {
    Planned,
    Repointed,
    Skipped,
    Failed,
}

/// One stored object that has to change.
#[derive(Debug)]
pub struct Move {
    pub kind: Arc<Kind>,
    pub object: Node<'static>,
    /// The references that move, or that would have to.
    pub changes: Vec<Finding>,
    /// Beside references that move: those that would have to, and cannot.
    pub left: Vec<Finding>,
    pub status: MoveStatus,
    pub reason: String,
    /// For a Pod that is healed.
    pub cure: Option<Cure>,
    /// For an installed operator that gets another catalog.
    pub forecast: Option<Forecast>,
    /// The edits that put outdated rewrites back.
    pub(super) undo: Vec<Edit>,
    /// For the object after those, and without its findings.
    pub(super) decision: Decision,
    /// Its new catalog cannot serve it.
    pub(super) is_unserved: bool,
}

impl Move {
    /// Whether an object that should have got this move holds something else.
    pub(super) fn is_undone_in(&self, stored: &Value) -> bool {
        let is_still_rewritten = |change: &Finding| {
            change.verdict.code() == Code::TakenBack
                && stored.pointer(&change.path).and_then(Value::as_str) == self.object.at(&change.path).as_str()
        };
        self.decision.is_undone_in(stored) || self.changes.iter().any(is_still_rewritten)
    }

    pub(super) fn stop(&mut self, status: MoveStatus, reason: String) {
        self.status = status;
        self.reason = reason;
        self.cure = None;
        self.forecast = None;
    }
}

/// Every move, in the order in which they are made.
#[derive(Debug, Default)]
pub struct Moves {
    pub moves: Vec<Move>,
    /// Lists that could not be read, and refreshes that could not be requested.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub refreshed: Vec<String>,
    pub(super) applications: Vec<Node<'static>>,
}
