//! The charts of extras.sh, which it takes from HTTP repositories into the registry.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::notes::Notes;
use super::operators::Asked;
use crate::checkout::render::{ChartName, Inspection, Inspections};
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::imageset::demand::Demand;
use crate::scan::imageset::{ImageSet, PresenceStatus};
use crate::syntax::reference::helm_range::{as_tag, is_version, strict_form};
use crate::syntax::reference::image::{is_path_component, is_tag};
use crate::syntax::reference::repo_url::{Form, RepoUrl};
use crate::syntax::reference::wanted_version::WantedVersion;

/// One version of one chart.
#[derive(Debug, Serialize)]
pub struct ExtraChart {
    pub url: String,
    pub name: String,
    /// As its repository spells it.
    pub version: String,
    /// `None` where only the user knows it.
    pub mirror: Option<String>,
    /// The SHA-256 of its file, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Those that it needs in the registry, beside the one that Helm makes of its version.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub tags: BTreeSet<String>,
    #[serde(skip)]
    pub users: BTreeSet<String>,
}

/// By the key of their URL, their name and their version.
pub fn among(
    snapshot: &Snapshot,
    set: &ImageSet,
    asked: &[Asked<'_>],
    charts: &Inspections,
    notes: &mut Notes,
) -> BTreeMap<[String; 3], ExtraChart> {
    let mut all = BTreeMap::new();
    for one in asked {
        let Demand::Chart(demand) = one.demand else { continue };
        let ChartName { repository, name, version: wanted } = &demand.chart;
        let is_carried =
            demand.in_registry.is_some() && set.presence(one.demand, charts).status == PresenceStatus::Present;
        let of_set = || Some(Inspection { version: set.version_of_chart(&demand.chart)?.into(), digest: None });
        let inspection = demand.inspection(charts).ok().or_else(of_set).filter(|_| !is_carried);
        let Some((Inspection { version, digest }, url)) = inspection.zip(RepoUrl::parse(repository)) else { continue };
        if demand.in_registry.is_none() && !is_path_component(name) {
            notes
                .unresolved
                .insert(one.position, format!("a registry cannot hold a chart that is named `{name}`; rename it"));
            continue;
        }
        let chart = all.entry([url.key(), name.clone(), version.clone()]).or_insert_with(|| ExtraChart {
            url: repository.clone(),
            name: name.clone(),
            version,
            mirror: repositories::decide(snapshot, repository, Content::Chart(name)).to,
            digest,
            tags: BTreeSet::new(),
            users: BTreeSet::new(),
        });
        chart.users.insert(one.user());
        chart.tags.extend(tags_for(wanted, &chart.version));
    }
    // Each chart keeps the tag of its own version.
    let own: HashSet<[String; 3]> =
        all.keys().map(|[url, name, version]| [url.clone(), name.clone(), as_tag(version)]).collect();
    for ([url, name, _], chart) in &mut all {
        let is_in_registry = chart.registry().is_some();
        chart.tags.retain(|tag| is_in_registry && !own.contains(&[url.clone(), name.clone(), tag.clone()]));
    }
    all
}

/// An index serves `v1.2.0` for `1.2.0` and for `1.2`, but a registry is asked for the very tag. For a range, Helm and
/// Flux pass over tags such as `v1.2.0` and `1.2`.
fn tags_for(wanted: &WantedVersion, version: &str) -> Vec<String> {
    let as_asked = Some(wanted.text.clone()).filter(|text| is_version(text));
    let for_range = strict_form(version).filter(|_| !wanted.is_exact());
    as_asked.into_iter().chain(for_range).map(|version| as_tag(&version)).filter(|tag| is_tag(tag)).collect()
}

impl ExtraChart {
    /// Its mirror, unless that is a web server.
    pub fn registry(&self) -> Option<&str> {
        self.mirror.as_deref().filter(|mirror| RepoUrl::parse(mirror).is_some_and(|url| url.form == Form::Bare))
    }
}
