//! The results for one object, wherever it was found.

use std::collections::HashMap;
use std::sync::Arc;

use crate::document::Budget;
use crate::engine::survey::ImageStreams;
use crate::input::Object;
use crate::model::decision::Decision;
use crate::model::finding::Finding;
use crate::model::original::Originals;
use crate::model::version::Version;
use crate::report::{Origin, Row};
use crate::resolve::Snapshot;

/// What is the same for every object of a scan.
#[derive(Clone, Copy)]
pub struct Scan<'s> {
    pub snapshot: &'s Snapshot,
    pub image_streams: &'s ImageStreams,
    /// For objects that name none.
    pub default_namespace: Option<&'s str>,
    /// For each object.
    pub budget: Budget,
    /// That of `rewrite --to`.
    pub upgrade: Option<Version>,
}

impl<'s> Scan<'s> {
    /// As the webhook would decide.
    pub fn new(
        snapshot: &'s Snapshot,
        image_streams: &'s ImageStreams,
        default_namespace: Option<&'s str>,
    ) -> Scan<'s> {
        Scan { snapshot, image_streams, default_namespace, budget: Budget::REVIEW, upgrade: None }
    }

    pub fn survey(self, object: &Object<'_>) -> Decision {
        object.survey(self.snapshot, self.image_streams, self.default_namespace, self.budget, self.upgrade)
    }

    /// `found_at` holds what the input knows of the object's place, and `line_of` that of a finding's.
    pub fn rows_of(
        self,
        decision: Decision,
        object: &Object<'_>,
        found_at: Origin,
        mut line_of: impl FnMut(&Finding) -> Option<usize>,
    ) -> Vec<Row> {
        let namespace = object.namespace().or(self.default_namespace).unwrap_or_default();
        let Origin { cluster, file, owner, is_repointed, via, .. } = found_at;
        let origin =
            Arc::new(Origin { cluster, file, owner, is_repointed, via, ..Origin::new(&object.node, namespace) });
        let originals = Originals::recorded_in(&object.node);
        let originals: HashMap<&str, &str> = originals.all().map(|(_, change)| (&*change.to, &*change.from)).collect();
        let row = |mut finding: Finding| {
            let line = line_of(&finding);
            finding.path.drain(..object.pointer.len());
            let original = originals.get(finding.from.as_str()).map(|&original| original.into());
            Row { original, ..Row::new(&origin, line, finding) }
        };
        decision.findings.into_iter().map(row).collect()
    }
}
