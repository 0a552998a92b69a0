//! The results for one object, wherever it was found.

use std::collections::HashMap;
use std::sync::Arc;

use super::survey::{Survey, survey, survey_image, survey_values};
use crate::checkout::input::Object;
use crate::engine::facts::ImageStreams;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::original::Originals;
use crate::engine::model::verdict::Verdict;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::report::{Origin, Row};
use crate::syntax::document::{Budget, Field};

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

    /// Every reference in the object. `check`, `audit`, `rewrite` and `explain` all ask this.
    pub fn survey(self, object: &Object<'_>) -> Decision {
        let stored = object.request.map(|request| &request["oldObject"]).filter(|stored| stored.is_map());
        let context = self.in_namespace(object.namespace().unwrap_or_default()).context();
        survey(&context, &object.field(), stored, object.writer)
    }

    /// Every reference in a chart's values that stand in no object.
    pub fn values(self, values: &Field<'_>) -> Vec<Finding> {
        survey_values(&self.context(), values)
    }

    fn context(self) -> Survey<'s> {
        let Scan { snapshot, image_streams, default_namespace, budget, upgrade } = self;
        Survey { snapshot, default_namespace: default_namespace.unwrap_or("default"), image_streams, budget, upgrade }
    }

    /// The verdict on an image that will be in some Pod, of which nothing is known but the namespace.
    pub fn image(self, image: &str) -> Verdict {
        survey_image(&self.context(), image)
    }

    /// The same scan for objects that end up in this namespace, unless it is empty.
    pub fn in_namespace<'n>(self, namespace: &'n str) -> Scan<'n>
    where
        's: 'n,
    {
        if namespace.is_empty() { self } else { Scan { default_namespace: Some(namespace), ..self } }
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
