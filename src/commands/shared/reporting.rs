//! What `check` and `audit` do with their results: look targets up, print, and pick the exit status.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use futures_util::{StreamExt, stream};

use super::exit::Exit;
use super::flags::{AcceptFlag, AccessFlags, read_file};
use super::formats;
use super::global_flags::{GlobalFlags, runtime};
use super::output::{complain, print, progress, warn_all};
use crate::checkout::registry::Registries;
use crate::checkout::render::{Access, Renderer};
use crate::engine::model::artifact::Artifact;
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::{self, ImageSet};
use crate::scan::report::{Accepted, Entry, Format, Lookup, LookupSource, Report, Row};
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::wanted_version::WantedVersion;

const CONCURRENT_LOOKUPS: usize = 16;

#[derive(Debug, clap::Args)]
pub struct Reporting {
    /// Exit with 1 on these outcomes too; denied, and what was not looked at, always do
    #[arg(long, value_name = "OUTCOME,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Outcome::ALL.map(Outcome::name))
        .try_map(|name| Outcome::ALL.into_iter().find(|outcome| outcome.name() == name).ok_or("")))]
    fail_on: Vec<Outcome>,
    /// Print what this oc-mirror ImageSetConfiguration lacks
    #[arg(long, value_name = "FILE")]
    imageset: Option<PathBuf>,
    /// Ask the mirror whether it holds each image and chart
    #[arg(long, group = "network")]
    registry: bool,
    /// List every place of each reference, and every skipped file
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    accepting: AcceptFlag,
    #[command(flatten)]
    pub access: AccessFlags,
}

/// Those flags, with their files read.
pub struct Reporter {
    format: Format,
    is_verbose: bool,
    fail_on: Vec<Outcome>,
    image_set: Option<ImageSet>,
    registries: Option<Registries>,
    accepted: Accepted,
}

impl Reporting {
    /// Reads the flags' files, so that a mistake in them shows before any long work.
    pub fn prepare(self, global: &GlobalFlags) -> Result<Reporter> {
        let format = global.format(formats::OF_REPORTS)?;
        let mut image_set = None;
        if let Some(path) = &self.imageset {
            let (set, warnings) = ImageSet::read(&read_file(path)?, global.cluster_version)?;
            warn_all(&warnings);
            image_set = Some(set);
        }
        let Access { auth_file, ca_file, allows_plain_http } = self.access.get();
        let connect = || Registries::new(auth_file.as_deref(), ca_file.as_deref(), allows_plain_http);
        let registries = self.registry.then(connect).transpose()?;
        let accepted = self.accepting.read()?;
        Ok(Reporter { format, is_verbose: self.verbose, registries, fail_on: self.fail_on, image_set, accepted })
    }
}

impl Reporter {
    /// Adds what the look-ups and `--accept` say. Only `--imageset` needs the snapshot and the renderer.
    pub fn judge<'e>(
        &mut self,
        snapshot: Option<&Snapshot>,
        report: &mut Report,
        entries: impl Iterator<Item = Entry> + 'e,
        renderer: Option<&Renderer<'_>>,
    ) -> Result<Box<dyn Iterator<Item = Entry> + 'e>> {
        report.fail_on.clone_from(&self.fail_on);
        report.is_verbose = self.is_verbose;
        report.asks_mirror = self.registries.is_some();
        let mut entries: Box<dyn Iterator<Item = Entry>> = Box::new(entries);
        // Only look-ups need all the rows at once.
        if self.image_set.is_some() || self.registries.is_some() {
            let mut rows = Vec::new();
            let mut others = Vec::new();
            for entry in entries {
                match entry {
                    Entry::Row(row) => rows.push(*row),
                    other => others.push(other),
                }
            }
            let compare = |(set, snapshot)| imageset::compare(snapshot, set, &mut rows, renderer);
            report.image_set = self.image_set.as_ref().zip(snapshot).map(compare).transpose()?;
            report.has_failure = report.image_set.as_ref().is_some_and(|gaps| gaps.is_fatal);
            if let Some(registries) = &self.registries {
                runtime()?.block_on(ask(registries, &mut rows));
            }
            entries = Box::new(others.into_iter().chain(rows.into_iter().map(Entry::from)));
        }
        Ok(Box::new(std::mem::take(&mut self.accepted).applied_to(entries, self.fail_on.clone())))
    }

    pub fn print(self, mut report: Report, entries: impl Iterator<Item = Entry>) -> Result<Exit> {
        let mut entries = entries.inspect(complain_of);
        print(self.format == Format::Text, |out| report.write(self.format, &mut entries, out))?;
        // A reader that stops early must not turn a failure into a pass.
        report.rows(&mut entries).for_each(drop);
        Ok(Exit::from_problems(!report.errors.is_empty(), report.has_failure))
    }
}

pub fn complain_of(entry: &Entry) {
    match entry {
        Entry::Warning(warning) | Entry::NotListed(warning) => complain("warning", warning),
        Entry::Error(error) | Entry::Forbidden { message: error, .. } => complain("error", error),
        _ => {}
    }
}

/// What the mirror is asked for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sought {
    name: String,
    range: Option<WantedVersion>,
    platforms: Vec<String>,
}

/// One of them has to be there.
fn targets(row: &Row) -> Vec<Sought> {
    let Some(artifact) = Artifact::needed_by(&row.finding) else { return Vec::new() };
    let other_mirrors = row.finding.verdict.node_pulls.iter().skip(1);
    let images = artifact.target.iter().chain(other_mirrors).filter_map(|name| ImageRef::parse(name).ok());
    images
        .map(|image| Sought {
            name: image.versioned_name(),
            range: artifact.range.clone(),
            platforms: row.platforms.to_vec(),
        })
        .collect()
}

async fn ask(registries: &Registries, rows: &mut [Row]) {
    let distinct: BTreeSet<Sought> = rows.iter().flat_map(targets).collect();
    let bar = progress(Some(distinct.len()), "asking the mirror".into());
    let lookups = stream::iter(distinct).map(async |target| {
        let problem =
            registries.find(&ImageRef::parse(&target.name).ok()?, target.range.as_ref(), &target.platforms).await.err();
        bar.inc(1);
        let status = problem.as_ref().map_or("present", |problem| problem.name());
        let problem = problem.map(|problem| problem.message("the mirror"));
        Some((
            target,
            Lookup { source: LookupSource::Registry, status, is_failure: problem.is_some(), problem, diagnosis: None },
        ))
    });
    let answers: Vec<_> = lookups.buffer_unordered(CONCURRENT_LOOKUPS).collect().await;
    let answers: BTreeMap<Sought, Lookup> = answers.into_iter().flatten().collect();
    for row in rows {
        let lookups = targets(row).into_iter().filter_map(|target| answers.get(&target));
        row.lookups.extend(lookups.min_by_key(|answer| answer.is_failure).cloned());
    }
}
