//! `mirrorgate check`

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::reporting::Reporting;
use super::shared::Shared;
use crate::input::Batch;
use crate::report::Report;
use crate::resolve::Snapshot;
use crate::scan::FileScan;

/// Find every outside reference in manifests, and say what becomes of it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  helm template . | mirrorgate check - --mirror quay.example:443/mirror --cluster-version 4.22
  mirrorgate check gitops/ -c config.yaml --from cluster-resources --fail-on uncovered -o sarif
  mirrorgate check gitops/ -c config.yaml --imageset imageset.yaml --registry")]
pub struct Check {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take facts and the installed configuration from the cluster
    #[arg(long)]
    cluster: bool,
    /// Pass input that holds no object, which is otherwise exit 2
    #[arg(long)]
    allow_empty: bool,
    /// Name every skipped file
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    reporting: Reporting,
}

impl Check {
    pub(super) fn run(self, shared: &Shared) -> Result<Exit> {
        let reporter = self.reporting.prepare(shared)?;
        let (config, mut facts) = shared.settings(self.cluster)?;
        let batch = Batch::read(&self.paths, &mut facts);
        let snapshot = Snapshot::new(config, facts);
        let scan = FileScan {
            snapshot: &snapshot,
            batch: &batch,
            default_namespace: shared.namespace.as_deref(),
            allows_empty: self.allow_empty,
        };
        let report = Report { files: Some(0), is_verbose: self.verbose, ..Report::default() };
        reporter.finish(&snapshot, report, scan.entries())
    }
}
