//! `--imageset`: what an oc-mirror ImageSetConfiguration lacks of what the manifests need.

mod additions;
mod contents;
mod helm_range;

use std::collections::{BTreeMap, BTreeSet};

use additions::Additions;
pub use contents::ImageSet;

use crate::facts::{DefaultCatalog, Family, identify};
use crate::model::artifact::Artifact;
use crate::model::codes::Code;
use crate::model::finding::{Finding, Needs, Wanted};
use crate::model::outcome::Outcome;
use crate::reference::image::{ImageRef, is_unresolved};
use crate::reference::location::canonical;
use crate::reference::repo_url::{Form, RepoUrl};
use crate::report::{ImageSetGaps, Lookup, Row};
use crate::resolve::Snapshot;

/// Hosts that serve the same images under the same paths.
const ALIASES: [(&str, &str); 3] = [
    ("reg.kyverno.io", "ghcr.io"),
    ("registry.access.redhat.com", "registry.redhat.io"),
    ("k8s.gcr.io", "registry.k8s.io"),
];

/// Whether the set holds what a finding needs.
enum Presence {
    Present,
    Missing(String),
    Unknown,
}

/// One pass over the findings, and what it has gathered so far.
struct Comparison<'a> {
    snapshot: &'a Snapshot,
    set: &'a ImageSet,
    additions: Additions,
    /// By path and tag below the root: the images that would land there.
    landings: BTreeMap<String, BTreeSet<String>>,
}

/// Notes on each row whether the set holds its target.
pub fn compare(snapshot: &Snapshot, set: &ImageSet, rows: &mut [Row]) -> ImageSetGaps {
    let mut comparison = Comparison { snapshot, set, additions: Additions::default(), landings: BTreeMap::new() };
    for entry in &set.images {
        comparison.lands(&entry.path, &entry.written);
    }
    for row in rows {
        let Some(presence) = comparison.presence(&row.finding) else { continue };
        let (status, problem) = match presence {
            Presence::Present => ("present", None),
            Presence::Missing(problem) => ("missing", Some(problem)),
            Presence::Unknown => ("unknown", None),
        };
        row.lookups.push(Lookup { source: "imageset", status, is_failure: problem.is_some(), problem });
    }
    let crowded = comparison.landings.into_iter().filter(|(_, names)| names.len() > 1);
    let collisions = crowded.map(|(place, names)| {
        let names = Vec::from_iter(names).join(" and ");
        format!("{names} land on one name, {place}; if they differ, give one a targetRepo and an entry in images.rules")
    });
    ImageSetGaps { additions: comparison.additions.to_yaml(), collisions: collisions.collect() }
}

impl Comparison<'_> {
    /// `None` if the finding needs nothing that an image set could hold.
    fn presence(&mut self, finding: &Finding) -> Option<Presence> {
        let form = || RepoUrl::parse(finding.without_credentials()).map(|url| url.form);
        match &finding.needs {
            Needs::Package(wanted) => self.package(finding, wanted),
            Needs::Chart { name, version } if form() == Some(Form::Remote) => self.http_chart(finding, name, version),
            // Such as `user@host:path`, from which oc-mirror fetches no chart.
            Needs::Chart { .. } if form().is_none() => {
                (finding.verdict.outcome() != Outcome::Unchanged).then_some(Presence::Unknown)
            }
            Needs::Unknown => (finding.verdict.code() != Code::Reachable).then_some(Presence::Unknown),
            _ if finding.verdict.code().hides_the_name() => Some(Presence::Unknown),
            _ => self.artifact(finding, &Artifact::needed_by(finding)?),
        }
    }

    fn lands(&mut self, path: &str, source: &str) {
        // Two digests never overwrite each other.
        let Some(image) = ImageRef::parse(source).ok().filter(|image| image.digest.is_none()) else { return };
        let host = ALIASES.iter().find(|(alias, _)| *alias == image.host()).map_or(image.host(), |(_, host)| host);
        let names = self.landings.entry(format!("{path}:{}", image.version())).or_default();
        names.insert(format!("{host}/{}", image.path()));
    }

    /// The target's path below the root.
    fn below_root(&self, target: &ImageRef<'_>) -> Option<String> {
        let root = canonical(self.snapshot.config.root()?);
        Some(canonical(&target.name).strip_prefix(&*root)?.strip_prefix('/')?.to_owned())
    }

    fn artifact(&mut self, finding: &Finding, artifact: &Artifact) -> Option<Presence> {
        let [source, target] = [&artifact.source, &artifact.target].map(|name| ImageRef::parse(name.as_deref()?).ok());
        // A name on an earlier mirror is none that oc-mirror could fetch.
        let source = source.filter(|source| self.snapshot.config.moved(&source.name).is_none());
        let image = source.as_ref().or(target.as_ref())?;
        let default_path = source.as_ref().map(|source| source.path().to_owned());
        let Some(path) = target.as_ref().and_then(|target| self.below_root(target)).or(default_path) else {
            return Some(Presence::Unknown);
        };
        let range = artifact.range.as_deref();
        if let Some(source) = artifact.source.as_deref().filter(|_| source.is_some() && range.is_none()) {
            self.lands(&path, source);
        }
        // oc-mirror wrote the mirror set, so that set knows where the image went.
        let follows_set = matches!(finding.verdict.code(), Code::ImageMirrorSet | Code::NodeRedirects)
            || !finding.verdict.node_pulls.is_empty();
        let entries =
            self.set.images.iter().filter(|entry| entry.path == path || (follows_set && entry.name == image.name));
        if entries.clone().any(|entry| entry.provides(image, range)) {
            return Some(Presence::Present);
        }
        // Operator bundles and the release bring images of their own, by digest, and only their mirror sets say which.
        if image.digest.is_some() && (follows_set || source.is_none()) && self.set.has_bundles {
            return Some(Presence::Unknown);
        }
        let others: Vec<&str> = entries.map(|entry| entry.written.as_str()).collect();
        let elsewhere = self.set.images.iter().find(|entry| entry.name == image.name && entry.path != path);
        let problem = match (others.as_slice(), elsewhere) {
            ([], None) => format!("the image set puts nothing at {path}"),
            ([], Some(entry)) => format!("the image set's {} lands at {}, not at {path}", entry.written, entry.path),
            _ => format!("the image set has only {}", others.join(", ")),
        };
        if let Some(source) = &source {
            self.additions.image(source, &path, range);
        }
        Some(Presence::Missing(problem))
    }

    fn http_chart(&mut self, finding: &Finding, name: &str, version: &str) -> Option<Presence> {
        if finding.verdict.outcome() == Outcome::Unchanged || is_unresolved(name) {
            return None;
        }
        let in_registry = Artifact::needed_by(finding).and_then(|artifact| self.artifact(finding, &artifact));
        if matches!(in_registry, Some(Presence::Present))
            || self.set.has_chart(finding.without_credentials(), name, version)
        {
            return Some(Presence::Present);
        }
        self.additions.chart(finding.without_credentials(), name, version);
        Some(Presence::Missing(format!("the image set lacks the chart {name} {version}").trim_end().into()))
    }

    fn package(&mut self, finding: &Finding, wanted: &Wanted) -> Option<Presence> {
        let is_left = matches!(finding.verdict.code(), Code::Exempt | Code::CatalogOwn | Code::Unresolved);
        if is_left || wanted.package.is_empty() || is_unresolved(&wanted.package) {
            return None;
        }
        let name = finding.verdict.to.as_deref().unwrap_or(finding.without_credentials());
        let catalog = self.snapshot.facts.catalogs.iter().find(|catalog| catalog.name == name);
        let (served, version) = identify(name, catalog.map_or("", |catalog| &catalog.image));
        let named = [Family::CatalogSource, Family::ClusterCatalog]
            .map(|family| DefaultCatalog::named(family, finding.without_credentials()));
        let Some(default) = served.or(named[0]).or(named[1]) else { return Some(Presence::Unknown) };
        let version = version.or(self.snapshot.facts.version);
        let Err(problem) = self.set.offers(default, version, wanted) else { return Some(Presence::Present) };
        self.additions.package(self.set.catalog_image(default, version), wanted);
        Some(Presence::Missing(problem))
    }
}
