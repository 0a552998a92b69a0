//! `mirrorgate check`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Exit;
use super::reporting::Reporting;
use super::shared::Shared;
use crate::document::Budget;
use crate::document::yaml::Document;
use crate::input::{Batch, Documents, Lines, Text, Unusable, objects_in};
use crate::report::{Entry, Origin, Report, Row};
use crate::resolve::World;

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
        let scan = Scan { world: &world, batch: &batch, default_namespace: shared.namespace.as_deref() };
        reporter.finish(&world, Report { files: Some(0), ..Report::default() }, scan.entries())
    }
}

/// Goes through the files a document at a time, so that neither their trees nor their results pile up.
#[derive(Clone, Copy)]
pub struct Scan<'s> {
    pub world: &'s World,
    pub batch: &'s Batch,
    pub default_namespace: Option<&'s str>,
}

impl<'s> Scan<'s> {
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let others = self.batch.others.iter().map(|name| Entry::Skipped("not YAML or JSON", name.clone()));
        let errors = self.batch.errors.iter().cloned().map(Entry::Error);
        errors.chain(others).chain(self.batch.texts.iter().flat_map(move |text| self.of_file(text)).flatten())
    }

    /// The entries of each document, and last those of the file itself.
    fn of_file(self, text: &'s Text) -> impl Iterator<Item = Vec<Entry>> {
        let mut unread = Some(Documents::open(text));
        std::iter::from_fn(move || {
            if let Some(document) = unread.as_mut()?.as_mut().ok().and_then(Iterator::next) {
                return Some(self.of_document(text, &document));
            }
            Some(match unread.take()?.and_then(|documents| documents.conclude()) {
                Ok((warnings, error)) => warnings
                    .into_iter()
                    .map(Entry::Warning)
                    .chain(error.map(Entry::Error))
                    .chain([Entry::File])
                    .collect(),
                Err(Unusable::Skipped(reason)) => vec![Entry::Skipped(reason, text.input.name.clone())],
                Err(Unusable::Broken(error)) => vec![Entry::Error(error)],
            })
        })
    }

    fn of_document(self, text: &Text, document: &Document<'_>) -> Vec<Entry> {
        let (objects, mut lines, mut rows) = (objects_in(0, document), Lines::of(&text.content), Vec::new());
        for object in &objects {
            let (decision, namespace) = self.batch.survey(self.world, object, self.default_namespace, Budget::REVIEW);
            let origin =
                Arc::new(Origin { file: Some(text.input.name.clone()), ..Origin::of(&object.node, namespace) });
            for mut finding in decision.findings {
                let line = lines.find(document, &finding);
                finding.path.drain(..object.pointer.len());
                rows.push(Row { origin: origin.clone(), line: Some(line), finding, lookups: Vec::new() });
            }
        }
        rows.sort_by_key(|row| row.line);
        rows.into_iter().map(Entry::Row).chain([Entry::Objects(objects.len())]).collect()
    }
}
