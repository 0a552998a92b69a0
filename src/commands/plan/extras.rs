//! extras.sh: the Git repositories and HTTP charts, which oc-mirror does not carry.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::notes::{Notes, needed_by};
use super::operators::Asked;
use super::rules::as_path;
use crate::checkout::render::{ChartName, Inspections};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::imageset::demand::{Demand, original_of};
use crate::scan::imageset::{ImageSet, OWN_COMMENT, PresenceStatus};
use crate::scan::report::Row;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::{printable, shell_word, shortened};
use crate::syntax::reference::image::{is_path_component, is_unresolved};
use crate::syntax::reference::repo_url::{Form, RepoUrl};

const SCRIPT: &str = include_str!("extras.sh");
const SLOT: &str = "  : # SOURCES\n";
/// These name a repository without fetching from it, or name one that is inside already.
const FETCH_NOTHING: [Code; 7] = [
    Code::Reachable,
    Code::Mirrored,
    Code::Exempt,
    Code::NotRendered,
    Code::RepositoryPermitted,
    Code::RepositoryPattern,
    Code::RepositorySecret,
];

/// A repository, or one chart of one.
#[derive(Debug, Serialize)]
pub struct ExtraSource {
    pub url: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// `None` where only the user knows it.
    pub mirror: Option<String>,
    #[serde(skip)]
    users: BTreeSet<String>,
}

/// All that the script carries.
#[derive(Debug, Default)]
pub struct Extras {
    /// By the key of their URL.
    pub repositories: BTreeMap<String, ExtraSource>,
    /// By that key, their name and their version.
    pub charts: BTreeMap<[String; 3], ExtraSource>,
}

impl Extras {
    pub fn add_repositories(&mut self, snapshot: &Snapshot, rows: &[Row]) {
        for row in rows.iter().filter(|row| row.finding.kind == RefType::Git && !row.holds_secret) {
            let original = original_of(snapshot, row);
            let finding = original.as_ref().map_or(&row.finding, |original| &original.finding);
            let url = finding.without_credentials().trim();
            let is_fetched = !FETCH_NOTHING.contains(&finding.verdict.code())
                && !is_unresolved(url)
                && !finding.verdict.is_at_private_address;
            let Some(parsed) = RepoUrl::parse(url).filter(|parsed| parsed.form == Form::Remote && is_fetched) else {
                continue;
            };
            let mirror = repositories::decide(snapshot, url, Content::Git).to;
            let new = || ExtraSource {
                url: url.into(),
                name: String::new(),
                version: String::new(),
                mirror,
                users: BTreeSet::new(),
            };
            self.repositories.entry(parsed.key()).or_insert_with(new).users.insert(row.origin.title());
        }
    }

    pub fn add_charts(
        &mut self,
        snapshot: &Snapshot,
        set: &ImageSet,
        asked: &[Asked<'_>],
        charts: &Inspections,
        notes: &mut Notes,
    ) {
        for one in asked {
            let Demand::Chart(demand) = one.demand else { continue };
            let ChartName { repository, name, .. } = &demand.chart;
            let is_carried =
                demand.in_registry.is_some() && set.presence(one.demand, charts).status == PresenceStatus::Present;
            let version = demand.inspection(charts).ok().map(|inspection| inspection.version);
            let version = version.or(set.version_of_chart(&demand.chart).map(str::to_owned)).filter(|_| !is_carried);
            let Some((version, url)) = version.zip(RepoUrl::parse(repository)) else { continue };
            let mirror = repositories::decide(snapshot, repository, Content::Chart(name)).to;
            if demand.in_registry.is_none() && !is_path_component(name) {
                notes
                    .unresolved
                    .insert(one.position, format!("a registry cannot hold a chart that is named `{name}`; rename it"));
                continue;
            }
            let key = [url.key(), name.clone(), version.clone()];
            let new =
                || ExtraSource { url: repository.clone(), name: name.clone(), version, mirror, users: BTreeSet::new() };
            self.charts.entry(key).or_insert_with(new).users.insert(one.user.clone());
        }
    }

    /// `by_hand` is listed in it, as comments.
    pub fn script(&self, by_hand: &[&str]) -> String {
        let mut lines = Vec::new();
        let mut add = |function: &str, source: &ExtraSource, key: &str, mirror: &str| {
            let file = format!("{}-{}", shortened(&as_path(key).replace('/', "-"), 120), &sha256(key.as_bytes())[..8]);
            let words = [&source.url, &file, mirror]
                .into_iter()
                .chain([&*source.name, &source.version].into_iter().filter(|it| !it.is_empty()));
            lines.push(format!("# {}", printable(&needed_by(&source.users))));
            if source.mirror.is_none() {
                lines
                    .push(format!("# {OWN_COMMENT} FILL IN its address inside the gap in config.yaml, and plan again"));
            }
            lines.push(format!("carry {function} {}", words.map(shell_word).collect::<Vec<_>>().join(" ")));
        };
        for (key, repository) in &self.repositories {
            add("git_repository", repository, key, repository.mirror.as_deref().unwrap_or_default());
        }
        for (key, chart) in &self.charts {
            add("chart", chart, &key.join("/"), &chart.registry().map(|it| format!("oci://{it}")).unwrap_or_default());
        }
        lines.extend(
            by_hand.iter().map(|what| format!("# {OWN_COMMENT} not carried; copy it by hand: {}", printable(what))),
        );
        let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        SCRIPT.replacen(SLOT, &(lines + "  :\n"), 1)
    }
}

impl ExtraSource {
    /// A chart's mirror, unless that is a web server.
    pub fn registry(&self) -> Option<&str> {
        self.mirror.as_deref().filter(|mirror| RepoUrl::parse(mirror).is_some_and(|url| url.form == Form::Bare))
    }
}
