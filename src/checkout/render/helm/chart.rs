//! The copy of a chart that Helm is given, with the dependencies that the chart does not hold.

use std::collections::BTreeSet;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::capabilities;
use super::dependencies::{Dependency, dependencies_of};
use super::ignored::Ignored;
use super::schemas;
use crate::checkout::input::{CHART_FILE, by_template};
use crate::checkout::render::data;
use crate::checkout::render::limits::{Copied, MAX_NESTING};
use crate::checkout::render::location::Location;
use crate::checkout::render::output::{Download, Downloaded, Gap, GapSubject, Output, Part};
use crate::checkout::render::scratch::write_file;
use crate::checkout::render::sources::Sources;
use crate::checkout::render::sources::local_charts::{self, LocalChart};
use crate::engine::model::finding::RefType;
use crate::syntax::document::Lenient;
use crate::syntax::reference::helm_range;
use crate::syntax::reference::wanted_version::WantedVersion;

/// What a render of a chart speaks for. Any other manifest in its folder is checked as it lies.
pub const CHART_PARTS: [&str; 7] =
    [CHART_FILE, "requirements.yaml", "values.yaml", "values.schema.json", "templates", "charts", "crds"];

/// Names the one template of a chart that stands in for a missing one. Helm prints it unless that is switched off.
const STAND_IN: &str = "templates/mirrorgate-stand-in-";
const STAND_IN_TEXT: &str = "kind: StandIn";

fn stand_in_template(index: usize) -> String {
    format!("{STAND_IN}{index}.yaml")
}

pub fn chart_paths(folder: &Location) -> Vec<PathBuf> {
    let parts = CHART_PARTS.iter().filter(|_| folder.has(CHART_FILE)).filter_map(|name| folder.find(name).ok()?);
    parts.flat_map(|part| part.user_paths()).collect()
}

/// How a chart is used, as far as that changes the copy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    /// It comes from a chart repository, where it holds its dependencies. So the cluster does not fetch those.
    pub is_published: bool,
    /// Its own values.yaml does not count.
    pub drops_defaults: bool,
}

/// A chart that has been copied for Helm.
pub struct Chart {
    pub copy: PathBuf,
    /// Those that its templates ask about, and that only an operator would bring.
    pub optional_apis: BTreeSet<String>,
    /// All but the objects.
    notes: Output,
    /// The dependencies that could not be had, and that values may switch off.
    missing: Vec<Gap>,
    origin: ChartOrigin,
}

/// Where a chart and the dependencies that were added to it came from.
#[derive(Clone)]
struct ChartOrigin {
    folder: Location,
    /// By the name that Helm gives each.
    added: HashMap<String, ChartOrigin>,
}

impl Chart {
    pub fn copy_of(folder: &Location, usage: Usage, sources: &Sources<'_>, into: PathBuf) -> Result<Chart, String> {
        let metadata = folder.join(CHART_FILE)?;
        let metadata = data::parse(&metadata.read()?, metadata)?;
        let version = metadata["version"].scalar();
        let title = match folder.user_file().filter(|_| !usage.is_published) {
            Some(file) => format!("chart {} {version} in {}", metadata["name"].scalar(), file.name),
            None => format!("chart {} {version}", metadata["name"].scalar()),
        };
        let notes = Output { title: Some(title), ..Output::default() };
        let mut copier = Copier {
            sources,
            notes,
            copied: Copied::default(),
            missing: Vec::new(),
            parents: Vec::new(),
            optional_apis: BTreeSet::new(),
        };
        let origin = copier.copy(folder, usage, &into)?;
        Ok(Chart {
            copy: into,
            optional_apis: copier.optional_apis,
            notes: copier.notes,
            missing: copier.missing,
            origin,
        })
    }

    /// From what Helm has printed, or why it has failed.
    pub fn output(&self, printed: Result<String, String>) -> Output {
        let mut output = self.notes.clone();
        let pieces = printed.as_ref().map(|text| by_template(text));
        let is_stand_in = |(template, text): &(Option<&str>, &str)| {
            template.is_some_and(|path| path.contains(STAND_IN)) && text.trim_end().ends_with(STAND_IN_TEXT)
        };
        let is_needed = |index: usize| {
            let is_its_own = |(template, _): &(Option<&str>, &str)| {
                template.is_some_and(|path| path.ends_with(&stand_in_template(index)))
            };
            pieces.as_ref().map_or(true, |pieces| pieces.iter().any(is_its_own))
        };
        output
            .gaps
            .extend(self.missing.iter().enumerate().filter(|(index, _)| is_needed(*index)).map(|(_, gap)| gap.clone()));
        match pieces {
            Ok(pieces) => {
                let pieces = pieces.into_iter().filter(|piece| !is_stand_in(piece));
                Output { parts: pieces.map(|(template, text)| self.part(template, text)).collect(), ..output }
            }
            Err(cause) => {
                output.with_gap(cause.replace(&*self.copy.to_string_lossy(), &self.origin.folder.to_string()))
            }
        }
    }

    /// `template` is as Helm's `# Source:` line has it.
    fn part(&self, template: Option<&str>, text: &str) -> Part {
        let mut origin = &self.origin;
        let mut path = template.and_then(|path| Some(path.split_once('/')?.1));
        let mut nearest = origin.folder.find(CHART_FILE).ok().flatten().and_then(|file| file.user_file());
        while let Some((name, rest)) = path.and_then(|path| path.strip_prefix("charts/")?.split_once('/'))
            && let Some(added) = origin.added.get(name)
        {
            (origin, path) = (added, Some(rest));
            nearest = origin.folder.find(CHART_FILE).ok().flatten().and_then(|file| file.user_file()).or(nearest);
        }
        match path.and_then(|path| origin.folder.find(path).ok()??.user_file()) {
            Some(file) => Part { text: text.into(), file: Some(file), ..Part::default() },
            None => {
                Part { text: text.into(), file: nearest, foreign_origin: template.map(Into::into), ..Part::default() }
            }
        }
    }
}

struct Copier<'c> {
    sources: &'c Sources<'c>,
    notes: Output,
    copied: Copied,
    missing: Vec<Gap>,
    /// The charts that are being copied, outermost first.
    parents: Vec<PathBuf>,
    optional_apis: BTreeSet<String>,
}

impl Copier<'_> {
    fn copy(&mut self, folder: &Location, usage: Usage, into: &Path) -> Result<ChartOrigin, String> {
        if self.parents.iter().any(|parent| parent == folder.path()) || self.parents.len() == MAX_NESTING {
            return Err(format!(
                "{folder} depends on itself, or lies over {MAX_NESTING} charts deep; remove that dependency"
            ));
        }
        self.notes.covered.extend(chart_paths(folder));
        let held = self.copy_files(folder, usage, into)?;
        self.parents.push(folder.path().into());
        let mut origin = ChartOrigin { folder: folder.clone(), added: HashMap::new() };
        for (index, dependency) in dependencies_of(folder)?.into_iter().enumerate() {
            let Dependency { name, repository, range, site, .. } = &dependency;
            if !usage.is_published && repository.contains("://") && !repository.starts_with("file://") {
                let own = held.iter().find(|chart| chart.name == *name && helm_range::satisfies(&chart.version, range));
                let version = match own.filter(|_| dependency.version == *range) {
                    Some(own) => self.sources.note_held_chart(repository, name, range, &own.version),
                    None => dependency.version.clone(),
                };
                let wanted = Downloaded::Chart { repository: repository.clone(), name: name.clone(), version };
                self.notes.downloads.push(Download { site: Some(site.clone()), wanted });
            }
            let mut versions = held.iter().filter(|chart| chart.name == *name).map(|chart| &chart.version).peekable();
            if let Some(first) = versions.peek().copied() {
                if !usage.is_published && !versions.any(|version| helm_range::satisfies(version, &dependency.version)) {
                    self.sources.warn(format!(
                        "{folder} was rendered with the {name} {first} that it holds, though it asks for {}; \
                         run `helm dependency update`",
                        dependency.version
                    ));
                }
            } else {
                let added = self.add(folder, &dependency, usage, &into.join(format!("charts/added-{index}")))?;
                origin.added.extend(added.map(|added| (dependency.alias, added)));
            }
        }
        self.parents.pop();
        Ok(origin)
    }

    /// Returns the charts that it holds.
    fn copy_files(&mut self, folder: &Location, usage: Usage, into: &Path) -> Result<Vec<LocalChart>, String> {
        let mut held = Vec::new();
        let ignored = Ignored::of(folder)?;
        for entry in folder.walk(|entry| !ignored.holds(entry))?.iter().filter(|entry| !ignored.holds(entry)) {
            let location = entry.location.clone()?;
            if entry.relative.strip_prefix("charts/") == Some(entry.name()) {
                held.extend(local_charts::describe(&location));
            }
            if entry.is_folder || (usage.drops_defaults && entry.relative == "values.yaml") {
                continue;
            }
            let content = location.bytes()?;
            if CHART_PARTS.iter().any(|part| Path::new(&entry.relative).starts_with(part)) {
                location.refuse_lfs_pointer(&content)?;
            }
            self.copied.add_file(content.len() as u64)?;
            let confined = schemas::confined(entry.relative.as_ref(), content, &mut self.copied);
            if let Some(content) = confined.map_err(|cause| format!("{location}: {cause}"))? {
                capabilities::note_optional_apis(entry.relative.as_ref(), &content, &mut self.optional_apis)?;
                write_file(&into.join(&entry.relative), content)?;
            }
        }
        Ok(held)
    }

    /// One that cannot be had is a gap, and an empty chart takes its place, so that Helm renders the rest.
    fn add(
        &mut self,
        parent: &Location,
        wanted: &Dependency,
        usage: Usage,
        into: &Path,
    ) -> Result<Option<ChartOrigin>, String> {
        let Dependency { name, repository, version, site, .. } = wanted;
        let found = match repository.strip_prefix("file://") {
            Some(path) => {
                parent.join(path).and_then(|chart| chart.join(CHART_FILE).map(|_| (chart, usage.is_published)))
            }
            None if repository.is_empty() => {
                Err(format!("{name} is not in the charts folder, and names no repository; add it"))
            }
            None => self.sources.chart(repository, name, &WantedVersion::for_helm(version)).map(|chart| (chart, true)),
        };
        match found {
            Ok((chart, is_published)) => {
                self.copy(&chart, Usage { is_published, drops_defaults: false }, into).map(Some)
            }
            Err(cause) => {
                let subject = GapSubject { site: site.clone(), kind: RefType::Chart, reference: name.clone() };
                let gap = Gap { subject: Some(subject), cause };
                // Helm does not give the stand-in an alias, so it would follow another dependency's switch.
                if wanted.alias == *name {
                    write_file(&into.join(stand_in_template(self.missing.len())), STAND_IN_TEXT)?;
                    self.missing.push(gap);
                } else {
                    self.notes.gaps.push(gap);
                }
                let empty = json!({"apiVersion": "v2", "name": name, "version": "0.0.0"});
                write_file(&into.join(CHART_FILE), empty.to_string()).map(|()| None)
            }
        }
    }
}
