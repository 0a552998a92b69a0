//! `--render`, from the files that were given to all that they deploy.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;
use tokio::runtime::Runtime;

use super::argo::directory::Listings;
use super::chart_name::ChartName;
use super::flux::FluxSources;
use super::follow::Follower;
use super::helm::{Helm, Release};
use super::inspection::{Inspection, Inspections, inspect};
use super::kustomize::Kustomize;
use super::limits::Deadline;
use super::location::Location;
use super::output::Output;
use super::programs::Programs;
use super::renderers::Renderers;
use super::roots::Candidates;
use super::scratch::Scratch;
use super::sources::{Access, AddressBook, Checkouts, Git, GitSource, Mapping, Network, Sources};
use super::target::TargetCluster;
use super::tree::Render;
use super::user_files::Drafts;
use super::walk::RenderWalk;
use crate::checkout::input::{Batch, Exclusion, Input, Skip, find_within, is_packed_chart};
use crate::checkout::parallel::in_parallel;

/// What the command line says about rendering.
#[derive(Clone)]
pub struct Settings<'s> {
    /// Those of the command line.
    pub paths: &'s [PathBuf],
    pub exclusions: &'s [Exclusion],
    pub mappings: Vec<Mapping>,
    pub address_book: AddressBook,
    /// Patterns for the names of Argo CD's plug-ins that change no reference.
    pub plain_plugins: Vec<String>,
    /// `None` without `--fetch`.
    pub access: Option<Access>,
    pub target: TargetCluster,
    pub default_namespace: &'s str,
    /// For one program or download.
    pub timeout: Duration,
}

/// All the renders of one run.
pub struct Rendering {
    pub renders: Vec<Render>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
    pub git_sources: Vec<GitSource>,
    /// The files and folders that the renders speak for.
    covered: HashSet<PathBuf>,
    /// The roots of the user's own sources.
    sources: Vec<Location>,
}

/// Renders for one command.
pub struct Renderer<'s> {
    settings: Settings<'s>,
    scratch: Scratch,
    deadline: Arc<Deadline>,
    /// `None` without `--fetch`. It keeps the servers' answers, so that each step of a command sees the same versions.
    network: Option<Network>,
    /// The version of each dependency that the first render has found in its chart.
    held_charts: OnceLock<HashMap<ChartName, String>>,
}

impl<'s> Renderer<'s> {
    pub fn new(settings: Settings<'s>, runtime: &Runtime) -> Result<Renderer<'s>> {
        let scratch = Scratch::new()?;
        let deadline = Arc::new(Deadline::new(settings.timeout));
        let connect = |access| Network::new(access, runtime.handle().clone(), deadline.clone(), scratch.path());
        let network = settings.access.as_ref().map(connect).transpose()?;
        Ok(Renderer { settings, scratch, deadline, network, held_charts: OnceLock::new() })
    }

    pub fn target(&self) -> &TargetCluster {
        &self.settings.target
    }

    pub fn may_fetch(&self) -> bool {
        self.settings.access.is_some()
    }

    /// Also gives the files, of which those that no render speaks for are still to be checked as they lie.
    pub fn render(&self, drafts: Drafts, progress: &ProgressBar) -> Result<(Batch, Rendering)> {
        let Settings { paths, exclusions, default_namespace, .. } = self.settings;
        self.with_renderers(drafts.clone(), |renderers, programs| {
            let sources = renderers.sources;
            let mut batch = files_within(paths, exclusions, &sources.checkouts);
            for text in batch.texts.iter_mut().filter(|_| !drafts.is_empty()) {
                let draft = text.input.canonical_file().and_then(|path| drafts.get(path));
                if let Some(draft) = draft {
                    text.content.clone_from(draft);
                }
            }
            let flux_sources = &FluxSources::new(sources, &self.scratch);
            let follower = Follower { renderers, flux_sources, default_namespace };
            let (renders, secrets) = RenderWalk::run(follower, &Candidates::among(&batch, paths), progress);
            let covered = renders.iter().flat_map(|render| render.source.output.covered.iter().cloned()).collect();
            let warnings = sources.warnings().iter().map(|warning| secrets.mask(warning)).collect();
            let errors = programs.missing();
            self.held_charts.get_or_init(|| sources.held_charts());
            let git_sources = sources.git_sources();
            let sources = sources.checkouts.roots();
            (batch, Rendering { renders, warnings, errors, git_sources, covered, sources })
        })
    }

    /// An error if the last call has left something out for lack of time.
    pub fn check_whole(&self) -> Result<()> {
        self.deadline.check_whole().map_err(anyhow::Error::msg)
    }

    /// Each chart of the user's with one more file of values.
    pub fn render_with_values(&self, drafts: Drafts, charts: &[(PathBuf, PathBuf)]) -> Result<Vec<Output>> {
        self.with_renderers(drafts, |Renderers { helm, sources, .. }, _| {
            let render = |(chart, values): &(PathBuf, PathBuf)| {
                let values = vec![sources.checkouts.locate(values)?.read().ok()?];
                let release = Release { name: "release-name".into(), values, ..Release::default() };
                Some(helm.render(&sources.checkouts.locate(chart)?, &release))
            };
            in_parallel(charts, |chart| render(chart).unwrap_or_default())
        })
    }

    pub fn inspect(&self, charts: Vec<ChartName>) -> Result<Inspections> {
        self.with_renderers(Drafts::new(), |renderers, _| {
            let held = |chart: &ChartName| {
                Some(Inspection { version: self.held_charts.get()?.get(chart)?.clone(), digest: None })
            };
            let inspections = in_parallel(&charts, |chart| {
                inspect(renderers.sources, chart).or_else(|cause| held(chart).ok_or(cause))
            });
            charts.into_iter().zip(inspections).collect()
        })
    }

    /// For each source: the files that its renders have used, and that are not as its commit has them.
    pub fn uncommitted_files(&self, all: &[GitSource]) -> Result<Vec<Result<Vec<String>, String>>> {
        self.with_renderers(Drafts::new(), |renderers, _| {
            all.iter().map(|it| renderers.sources.uncommitted_files(it)).collect()
        })
    }

    fn with_renderers<T>(&self, drafts: Drafts, work: impl FnOnce(Renderers<'_>, &Programs) -> T) -> Result<T> {
        let Renderer { settings, scratch, network, .. } = self;
        self.deadline.begin_pass();
        let programs = &Programs::new(scratch.path(), self.deadline.clone());
        let checkouts =
            Checkouts::new(settings.paths, &settings.mappings, drafts, Git(programs)).map_err(anyhow::Error::msg)?;
        let sources = &Sources::new(checkouts, &settings.address_book, network.as_ref(), programs, scratch);
        let helm = &Helm::new(programs, scratch, sources, &settings.target);
        let kustomize = &Kustomize::new(programs, scratch, sources, helm);
        Ok(work(
            Renderers {
                helm,
                kustomize,
                sources,
                listings: &Listings::default(),
                target: &settings.target,
                plain_plugins: &settings.plain_plugins,
            },
            programs,
        ))
    }
}

/// The files that were given. A link may lead into any of the user's sources.
fn files_within(paths: &[PathBuf], exclusions: &[Exclusion], checkouts: &Checkouts) -> Batch {
    let mut inputs = find_within(paths, exclusions, &|target| checkouts.repository_of(target).is_some());
    for input in inputs.iter_mut().flatten().filter(|input| input.skip != Some(Skip::Excluded)) {
        if input.path.as_deref().is_some_and(is_packed_chart) {
            input.skip = Some(Skip::OtherFormat);
        }
    }
    Batch::of(inputs)
}

impl Rendering {
    /// Whether a file that a repository names lies in one of the user's sources.
    pub fn may_read(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.sources.iter().any(|source| source.may_reach(&file)))
    }

    /// Whether a render speaks for this file.
    pub fn covers(&self, input: &Input) -> bool {
        let is_covered = |path: &Path| path.ancestors().any(|path| self.covered.contains(path));
        input.canonical_file().is_some_and(is_covered)
            || input.in_canonical_folder().is_some_and(|path| is_covered(&path))
    }
}
