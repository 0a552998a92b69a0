//! `mirrorgate audit`

use anyhow::Result;

use super::exit::Exit;
use super::output::progress;
use super::reporting::Reporting;
use super::shared::{Shared, runtime};
use crate::report::{Entry, Report};
use crate::resolve::Snapshot;
use crate::scan::scan_cluster;

/// Check what a cluster already holds, as if each object were created now
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate audit
  mirrorgate audit -n shop --registry
  mirrorgate audit --mirror quay.example:443/mirror --imageset imageset.yaml -o json")]
pub struct Audit {
    #[command(flatten)]
    reporting: Reporting,
}

impl Audit {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let (reporter, runtime) = (self.reporting.prepare(shared)?, runtime()?);
        let connection = runtime.block_on(shared.connect(None))?;
        connection.warn_of_unread_optional_facts();
        let mut entries: Vec<Entry> = connection.unread_required_facts().into_iter().map(Entry::Error).collect();
        let snapshot = Snapshot::new(connection.config, connection.facts);
        let namespace = runtime.block_on(shared.scope(&connection.api))?;
        let bar = progress(None, "reading".into());
        entries.extend(runtime.block_on(scan_cluster(&connection.api, &snapshot, namespace, |plural| {
            bar.set_message(format!("reading {plural}"));
            bar.inc(1);
        })));
        drop(bar);
        reporter.finish(&snapshot, Report::default(), entries.into_iter())
    }
}
