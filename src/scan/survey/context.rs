//! What a survey knows beside the object itself.

use crate::engine::facts::ImageStreams;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Budget;

/// The settings of one survey.
#[derive(Debug, Clone, Copy)]
pub struct Survey<'a> {
    pub snapshot: &'a Snapshot,
    /// For objects that name none.
    pub default_namespace: &'a str,
    pub image_streams: &'a ImageStreams,
    /// For each object that a rule decides.
    pub budget: Budget,
    /// Set by `rewrite --to` alone.
    pub upgrade: Option<Version>,
}
