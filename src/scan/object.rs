//! The results for one object, wherever it was found.

use std::sync::Arc;

use crate::document::Budget;
use crate::engine::survey::ImageStreams;
use crate::input::Object;
use crate::model::decision::Decision;
use crate::model::finding::Finding;
use crate::report::{Origin, Row};
use crate::resolve::Snapshot;

/// What is the same for every object of a scan.
#[derive(Clone, Copy)]
pub struct Scan<'s> {
    pub snapshot: &'s Snapshot,
    pub image_streams: &'s ImageStreams,
    /// For objects that name none.
    pub default_namespace: Option<&'s str>,
}

impl Scan<'_> {
    /// `found_at` holds what the input knows of the object's place, and `line_of` that of a finding's.
    pub fn rows(
        self,
        object: &Object<'_>,
        found_at: Origin,
        line_of: impl FnMut(&Finding) -> Option<usize>,
    ) -> Vec<Row> {
        self.rows_of(self.survey(object), object, found_at, line_of)
    }

    pub fn survey(self, object: &Object<'_>) -> Decision {
        object.survey(self.snapshot, self.image_streams, self.default_namespace, Budget::REVIEW)
    }

    /// As `rows`, for an object that has been surveyed.
    pub fn rows_of(
        self,
        decision: Decision,
        object: &Object<'_>,
        found_at: Origin,
        mut line_of: impl FnMut(&Finding) -> Option<usize>,
    ) -> Vec<Row> {
        let namespace = object.namespace().or(self.default_namespace).unwrap_or_default();
        let origin =
            Arc::new(Origin { file: found_at.file, owner: found_at.owner, ..Origin::new(&object.node, namespace) });
        let row = |mut finding: Finding| {
            let line = line_of(&finding);
            finding.path.drain(..object.pointer.len());
            Row::new(&origin, line, finding)
        };
        decision.findings.into_iter().map(row).collect()
    }
}
