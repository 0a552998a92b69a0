//! The checkout that a plan is made for.

use crate::checkout::input::Batch;
use crate::checkout::render::{Renderer, Rendering};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::scan::files::FileScan;
use crate::scan::report::{Report, Row};
use crate::syntax::document::text::counted;
use crate::syntax::reference::location::host_of;

/// A checkout that has been read and rendered.
pub struct RenderedCheckout<'c> {
    pub batch: Batch,
    pub rendering: &'c Rendering,
    /// For objects that name none.
    pub default_namespace: Option<&'c str>,
    /// Looks into the charts whose versions or images the results do not tell.
    pub renderer: &'c Renderer<'c>,
}

impl RenderedCheckout<'_> {
    /// Less what the cluster serves itself.
    pub fn scan(&self, snapshot: &Snapshot) -> (Vec<Row>, Report) {
        let RenderedCheckout { ref batch, rendering, default_namespace, .. } = *self;
        let scan = FileScan { snapshot, batch, rendering: Some(rendering), default_namespace, allows_empty: false };
        let (mut rows, mut report) = scan.rows_and_notes();
        let is_own_route = |row: &mut Row| {
            let is_unseen = row.finding.verdict.code() == Code::NotRendered;
            row.outcome() != Outcome::Unchanged && !is_unseen && self.is_on_cluster(row.finding.without_credentials())
        };
        let count = rows.extract_if(.., is_own_route).count();
        if count > 0 {
            report
                .warnings
                .push(format!("left out, since the cluster serves them itself: {}", counted(count, "reference")));
        }
        (rows, report)
    }

    pub fn is_on_cluster(&self, reference: &str) -> bool {
        self.renderer.target().serves(host_of(reference.rsplit("://").next().unwrap_or_default()))
    }
}
