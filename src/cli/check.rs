//! `mirrorgate check`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Exit;
use super::reporting::Reporting;
use super::shared::Shared;
use crate::manifest::{Batch, Manifest, Unusable};
use crate::policy::World;
use crate::report::{Origin, Report, Row};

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
    #[command(flatten)]
    reporting: Reporting,
}

impl Check {
    pub(super) fn run(self, shared: &Shared) -> Result<Exit> {
        let reporter = self.reporting.prepare(shared)?;
        let (config, mut facts) = shared.settings(self.cluster)?;
        let batch = Batch::read(&self.paths, &mut facts);
        let world = World::new(config, facts);
        reporter.finish(&world, report(&world, &batch, shared.namespace.as_deref()))
    }
}

pub fn report(world: &World, batch: &Batch, default_namespace: Option<&str>) -> Report {
    let (mut report, mut files) = (Report { errors: batch.errors.clone(), ..Report::default() }, 0);
    if !batch.others.is_empty() {
        report.skipped.insert("not YAML or JSON", batch.others.clone());
    }
    for text in &batch.texts {
        let mut manifest = match Manifest::parse(text) {
            Ok(manifest) => manifest,
            Err(Unusable::Skipped(reason)) => {
                report.skipped.entry(reason).or_default().push(text.input.name.clone());
                continue;
            }
            Err(Unusable::Broken(error)) => {
                report.errors.push(error);
                continue;
            }
        };
        report.warnings.append(&mut manifest.warnings);
        report.errors.extend(manifest.error.take());
        let first_row = report.rows.len();
        for object in manifest.objects() {
            let (decision, namespace) = batch.survey(world, &object, default_namespace);
            let origin =
                Arc::new(Origin { file: Some(text.input.name.clone()), ..Origin::of(&object.node, namespace) });
            for mut finding in decision.findings {
                let line = manifest.line_of(&text.content, &object, &finding);
                finding.path.drain(..object.pointer.len());
                report.rows.push(Row { origin: origin.clone(), line: Some(line), finding, lookups: Vec::new() });
            }
            report.objects += 1;
        }
        report.rows[first_row..].sort_by_key(|row| row.line);
        files += 1;
    }
    Report { files: Some(files), ..report }
}
