//! Where rendering may start, among the files that were given.
//!
//! A chart that an Application renders is no root, but only a render shows that. So roots are started a few at a time,
//! and those first that may lead to others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::data;
use super::deployers::{may_hold_deployer, may_hold_named};
use super::helm::CHART_PARTS;
use super::location::without_dots;
use crate::checkout::input::{Batch, CHART_FILE, GLOBAL_VALUES, Input, is_packed_chart, pattern_of};
use crate::checkout::kustomize::is_kustomization_file;
use crate::syntax::document::Lenient;

/// The rank of a chart or kustomization that holds no deployer. Those start last, since another root may reach them.
pub const LAST_RANK: u8 = 4;

/// What a file that may start a render is.
#[derive(Debug, Clone, PartialEq)]
pub enum RootKind<'b> {
    /// With the pattern's folder.
    Pattern(PathBuf),
    /// Manifests that hold deployers, or what those name.
    File(&'b str),
    Kustomization,
    Chart,
    /// A component or a library chart. It cannot be rendered, but keeps what it names from starting early.
    NotRenderable,
}

/// A file that may start a render.
pub struct Candidate<'b> {
    pub kind: RootKind<'b>,
    /// As results spell it.
    pub name: &'b str,
    /// The file, in its canonical folder. Empty for a pipe.
    pub path: PathBuf,
    /// The other candidates that name it.
    users: Vec<usize>,
    /// It holds a deployer, or names a candidate that does.
    may_deploy: bool,
}

impl Candidate<'_> {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The lowest starts first.
    fn rank(&self) -> u8 {
        match self.kind {
            RootKind::Pattern(_) => 0,
            RootKind::File(_) => 1,
            RootKind::Kustomization if self.may_deploy => 2,
            RootKind::Chart if self.may_deploy => 3,
            _ => LAST_RANK,
        }
    }
}

/// All such files of one run.
pub struct Candidates<'b> {
    pub all: Vec<Candidate<'b>>,
    /// By their path, and by the canonical one if the file is a link.
    by_path: BTreeMap<PathBuf, Vec<usize>>,
}

impl<'b> Candidates<'b> {
    /// `paths` are those of the command line.
    pub fn among(batch: &'b Batch, paths: &[PathBuf]) -> Candidates<'b> {
        let mut candidates = Candidates { all: Vec::new(), by_path: BTreeMap::new() };
        let mut named = Vec::new();
        let has_flux = batch.texts.iter().any(|text| text.content.contains("toolkit.fluxcd.io"));
        for text in &batch.texts {
            let path = text.input.path.as_deref().unwrap_or(Path::new(""));
            let content = text.content.as_str();
            let (kind, names) = match recipe(path, content) {
                Some(recipe) => recipe,
                None if let Some(root) = pattern_of(text).filter(|root| root.join(GLOBAL_VALUES).is_file()) => {
                    let Some(root) = root.canonicalize().ok().filter(|_| starts_pattern(path, paths)) else { continue };
                    (RootKind::Pattern(root), Vec::new())
                }
                None if may_hold_deployer(content) || (has_flux && may_hold_named(content)) => {
                    (RootKind::File(content), Vec::new())
                }
                None => continue,
            };
            named.push(names);
            candidates.add(&text.input, kind, may_hold_deployer(content));
        }
        for (input, _) in batch.others.iter().filter(|(input, _)| input.path.as_deref().is_some_and(is_packed_chart)) {
            candidates.add(input, RootKind::Chart, false);
        }
        for (user, names) in named.iter().enumerate() {
            candidates.link(user, names);
        }
        candidates.spread_deploying();
        candidates
    }

    /// Those to start next, and their rank. `closed` are those that have been started or reached.
    pub fn next(&self, closed: impl Iterator<Item = usize>) -> Option<(u8, Vec<usize>)> {
        let mut is_open = vec![true; self.all.len()];
        for index in closed {
            is_open[index] = false;
        }
        let open = || self.all.iter().enumerate().filter(|(index, _)| is_open[*index]);
        let free = || open().filter(|(_, candidate)| !candidate.users.iter().any(|user| is_open[*user]));
        let Some(rank) = free().map(|(_, candidate)| candidate.rank()).min() else {
            // What is left names each other.
            let (index, first) = open().find(|(_, candidate)| !matches!(candidate.kind, RootKind::File(_)))?;
            return Some((first.rank(), vec![index]));
        };
        Some((rank, free().filter(|(_, candidate)| candidate.rank() == rank).map(|(index, _)| index).collect()))
    }

    /// Those that are this file, or lie in this folder.
    pub fn within<'c>(&'c self, path: &'c Path) -> impl Iterator<Item = usize> + 'c {
        let below = self.by_path.range(path.to_owned()..).take_while(move |(candidate, _)| candidate.starts_with(path));
        below.flat_map(|(_, indices)| indices.iter().copied())
    }

    fn add(&mut self, input: &'b Input, kind: RootKind<'b>, may_deploy: bool) {
        let path = input.in_canonical_folder().unwrap_or_default();
        for key in path.canonicalize().into_iter().filter(|target| *target != path).chain([path.clone()]) {
            self.by_path.entry(key).or_default().push(self.all.len());
        }
        self.all.push(Candidate { kind, name: &input.name, path, users: Vec::new(), may_deploy });
    }

    /// A name that happens to be a path, such as a namespace's, only delays a start.
    fn link(&mut self, user: usize, names: &[String]) {
        let folder = self.all[user].folder().to_owned();
        let is_chart = self.all[user].path.ends_with(CHART_FILE);
        let mut used: Vec<usize> = Vec::new();
        for name in names.iter().filter(|name| !name.contains('\n')) {
            let path = without_dots(&folder.join(name.trim_start_matches("file://")));
            let recipes =
                crate::checkout::kustomize::KUSTOMIZATION_FILES.iter().chain([&CHART_FILE]).map(|file| path.join(file));
            let files = recipes.chain([path.clone(), folder.join("charts").join(name).join(CHART_FILE)]);
            used.extend(files.filter_map(|file| self.by_path.get(&file)).flatten());
        }
        for part in CHART_PARTS.iter().filter(|_| is_chart) {
            used.extend(self.within(&folder.join(part)));
        }
        for used in used.into_iter().filter(|used| *used != user) {
            self.all[used].users.push(user);
        }
    }

    fn spread_deploying(&mut self) {
        let mut next: Vec<usize> = (0..self.all.len()).filter(|index| self.all[*index].may_deploy).collect();
        while let Some(index) = next.pop() {
            for user in self.all[index].users.clone() {
                if !std::mem::replace(&mut self.all[user].may_deploy, true) {
                    next.push(user);
                }
            }
        }
    }
}

/// A cluster group's values do if they are named outright.
fn starts_pattern(values: &Path, given: &[PathBuf]) -> bool {
    let is_same = |path: &PathBuf| {
        path.file_name() == values.file_name() && path.canonicalize().ok() == values.canonicalize().ok()
    };
    values.ends_with(GLOBAL_VALUES) || given.iter().any(is_same)
}

/// For a kustomization or a Chart.yaml: its kind, and the strings in it. A broken one is left to the plain check.
fn recipe<'b>(path: &Path, content: &str) -> Option<(RootKind<'b>, Vec<String>)> {
    let is_chart = path.ends_with(CHART_FILE);
    if !is_chart && !is_kustomization_file(path) {
        return None;
    }
    let recipe = data::parse(content, "").ok().filter(serde_json::Value::is_object)?;
    let kind = match recipe["kind"].text() {
        _ if is_chart && recipe["type"] == "library" => RootKind::NotRenderable,
        _ if is_chart => RootKind::Chart,
        // People also give this name to a file with a Flux Kustomization.
        _ if recipe["apiVersion"].text().contains("fluxcd.io") => return None,
        "Component" => RootKind::NotRenderable,
        _ => RootKind::Kustomization,
    };
    let names = data::strings(if is_chart { &recipe["dependencies"] } else { &recipe });
    Some((kind, names.into_iter().map(str::to_owned).collect()))
}
