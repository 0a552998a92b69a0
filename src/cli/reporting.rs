//! What `check` and `audit` do with their results: look targets up, print, and pick the exit status.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use futures_util::{StreamExt, stream};

use super::exit::Exit;
use super::output::{complain, print, progress, warn_all};
use super::shared::{Shared, runtime};
use crate::imageset::{self, ImageSet};
use crate::input::Input;
use crate::model::artifact::Artifact;
use crate::model::outcome::Outcome;
use crate::reference::image::ImageRef;
use crate::registry::Registries;
use crate::report::{Entry, Format, Lookup, Report, Row};
use crate::resolve::Snapshot;

const CONCURRENT_LOOKUPS: usize = 16;

#[derive(Debug, clap::Args)]
pub struct Reporting {
    /// Exit with 1 on these outcomes too; denied always does
    #[arg(long, value_name = "OUTCOME,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Outcome::ALL.map(Outcome::name))
        .try_map(|name| Outcome::ALL.into_iter().find(|outcome| outcome.name() == name).ok_or("")))]
    fail_on: Vec<Outcome>,
    /// Print what this oc-mirror ImageSetConfiguration lacks
    #[arg(long, value_name = "FILE")]
    imageset: Option<PathBuf>,
    /// Ask the mirror whether it holds each image and chart
    #[arg(long)]
    registry: bool,
    /// The mirror's credentials [default: podman's and docker's auth files]
    #[arg(long, value_name = "FILE", requires = "registry")]
    auth_file: Option<PathBuf>,
    /// The mirror's CA, in PEM
    #[arg(long, value_name = "FILE", requires = "registry")]
    ca_file: Option<PathBuf>,
    /// The mirror has no TLS
    #[arg(long, requires = "registry")]
    plain_http: bool,
}

pub struct Reporter {
    format: Format,
    fail_on: Vec<Outcome>,
    image_set: Option<ImageSet>,
    registries: Option<Registries>,
}

impl Reporting {
    /// Reads the flags' files, so that a mistake in them shows before any long work.
    pub fn prepare(self, shared: &Shared) -> Result<Reporter> {
        let format = shared.format(&[Format::Text, Format::Json, Format::Sarif, Format::Junit])?;
        let mut image_set = None;
        if let Some(path) = &self.imageset {
            let (set, warnings) = ImageSet::read(&Input::file(path).read().map_err(|cause| anyhow!(cause))?)?;
            warn_all(&warnings);
            image_set = Some(set);
        }
        let connect = || Registries::new(self.auth_file.as_deref(), self.ca_file.as_deref(), self.plain_http);
        Ok(Reporter { format, registries: self.registry.then(connect).transpose()?, fail_on: self.fail_on, image_set })
    }
}

impl Reporter {
    pub fn finish(self, snapshot: &Snapshot, mut report: Report, entries: impl Iterator<Item = Entry>) -> Result<Exit> {
        report.fail_on = self.fail_on;
        let mut entries: Box<dyn Iterator<Item = Entry>> =
            Box::new(noting_emptiness(entries).inspect(|entry| match entry {
                Entry::Warning(warning) => complain("warning", warning),
                Entry::Error(error) => complain("error", error),
                _ => {}
            }));
        // Only look-ups need all the rows at once.
        if self.image_set.is_some() || self.registries.is_some() {
            let mut rows: Vec<Row> = entries.filter_map(|entry| report.take_in(entry)).collect();
            report.image_set = self.image_set.map(|set| imageset::compare(snapshot, &set, &mut rows));
            if let Some(registries) = &self.registries {
                runtime()?.block_on(ask(registries, &mut rows));
            }
            entries = Box::new(rows.into_iter().map(Entry::Row));
        }
        print(self.format == Format::Text, |out| report.write(self.format, &mut entries, out))?;
        // A reader that stops early must not turn a failure into a pass.
        report.rows(&mut entries).for_each(drop);
        Ok(Exit::from_problems(!report.errors.is_empty(), report.has_failure))
    }
}

/// Adds a warning at the end, if there was no object and nothing else says why.
fn noting_emptiness(entries: impl Iterator<Item = Entry>) -> impl Iterator<Item = Entry> {
    let with_end = entries.map(Some).chain([None]).scan(true, |is_empty, entry| {
        *is_empty &= !matches!(entry, Some(Entry::Objects(1..) | Entry::Row(_) | Entry::Warning(_) | Entry::Error(_)));
        Some(entry.or_else(|| is_empty.then(|| Entry::Warning("there was no object to check".into()))))
    });
    with_end.flatten()
}

/// The names on the mirror, of which one has to be there, each with whether any tag will do.
fn targets(row: &Row) -> Vec<(String, bool)> {
    let Some(artifact) = Artifact::needed_by(&row.finding) else { return Vec::new() };
    let other_mirrors = row.finding.verdict.node_pulls.iter().skip(1);
    let images = artifact.target.iter().chain(other_mirrors).filter_map(|name| ImageRef::parse(name).ok());
    images.map(|image| (image.versioned_name(), artifact.range.is_some())).collect()
}

async fn ask(registries: &Registries, rows: &mut [Row]) {
    let distinct: BTreeSet<(String, bool)> = rows.iter().flat_map(targets).collect();
    let bar = progress(Some(distinct.len()), "asking the mirror".into());
    let lookups = stream::iter(distinct).map(async |target| {
        let problem = registries.find(&ImageRef::parse(&target.0).ok()?, target.1).await.err();
        bar.inc(1);
        let status = problem.as_ref().map_or("present", |problem| problem.name());
        let problem = problem.map(|problem| problem.to_string());
        Some((target, Lookup { source: "registry", status, is_failure: problem.is_some(), problem }))
    });
    let answers: Vec<_> = lookups.buffer_unordered(CONCURRENT_LOOKUPS).collect().await;
    let answers: HashMap<(String, bool), Lookup> = answers.into_iter().flatten().collect();
    for row in rows {
        let lookups = targets(row).into_iter().filter_map(|target| answers.get(&target));
        row.lookups.extend(lookups.min_by_key(|answer| answer.is_failure).cloned());
    }
}
