//! `helm.repositories`. oc-mirror downloads such a chart and copies its images, but never pushes the chart.

use super::demand::ChartDemand;
use super::entries::{ChartEntry, EntryId, RepositoryEntry};
use super::presence::{Presence, PresenceStatus};
use super::set::ImageSet;
use crate::checkout::render::{ChartName, Inspection, Inspections};
use crate::syntax::document::commented::Commented;
use crate::syntax::reference::helm_range::{fits, is_exact};
use crate::syntax::reference::repo_url::key_of;

const PUSH: &str = "push it with the extras.sh of `plan`, and check with --registry";

fn without_version(name: &str) -> String {
    format!("the image set has no exact version of the chart {name}, so oc-mirror fails inside the gap; write one")
}

impl ChartDemand {
    /// The one version to carry. An exact one stands even if the chart could not be looked at.
    pub fn inspection(&self, charts: &Inspections) -> Result<Inspection, String> {
        let ChartName { name, version, .. } = &self.chart;
        let remedy = match charts.get(&self.chart) {
            Some(Ok(inspection)) => return Ok(inspection.clone()),
            _ if is_exact(version) => return Ok(Inspection { version: version.clone(), fails_by_default: false }),
            Some(Err(cause)) => cause,
            None => "add it by hand, or give --render",
        };
        Err(format!("the chart {name} of {} needs a version that matches `{version}`: {remedy}", self.chart.repository))
    }
}

impl ImageSet {
    fn repositories_of(&self, chart: &ChartName) -> impl Iterator<Item = (usize, &RepositoryEntry)> {
        let key = key_of(&chart.repository);
        let all = self.mirror().helm.repositories.iter().map(|repository| &**repository).enumerate();
        all.filter(move |(_, repository)| key_of(&repository.url) == key)
    }

    /// The entry that holds the chart at a version that `is_wanted`.
    fn chart_entry(&self, chart: &ChartName, is_wanted: impl Fn(&str) -> bool) -> Option<EntryId> {
        self.repositories_of(chart).find_map(|(index, repository)| {
            let Some(charts) = &repository.charts else { return Some(EntryId::Repository(index)) };
            let position = charts.iter().position(|entry| entry.name == chart.name && is_wanted(&entry.version))?;
            Some(EntryId::Chart(index, position))
        })
    }

    /// The version that the set has of it, if it names one.
    pub fn version_of_chart(&self, chart: &ChartName) -> Option<&str> {
        let entry = self.chart_entry(chart, |version| is_exact(version) && fits(version, &chart.version))?;
        let EntryId::Chart(repository, position) = entry else { return None };
        Some(&self.mirror().helm.repositories[repository].listed_charts()[position].version)
    }

    pub(super) fn presence_of_chart(&self, demand: &ChartDemand, charts: &Inspections) -> Presence {
        let chart = &demand.chart;
        let ChartName { name, version: range, .. } = &demand.chart;
        let in_registry = demand.in_registry.as_ref().map(|image| self.presence_of_image(image));
        if let Some(presence) = in_registry.filter(|presence| presence.status == PresenceStatus::Present) {
            return presence;
        }
        let inspection = demand.inspection(charts).ok();
        let resolved = |version: &str| inspection.as_ref().is_some_and(|inspection| inspection.version == version);
        // Inside the gap, oc-mirror looks for a file that is named after the version as it is written.
        let is_usable = |version: &str| is_exact(version) && fits(version, range);
        match self.chart_entry(chart, resolved).or_else(|| self.chart_entry(chart, is_usable)) {
            Some(entry) if demand.in_registry.is_some() => {
                Presence::doubtful(format!("oc-mirror copies this chart's images, but not the chart; {PUSH}")).at(entry)
            }
            Some(entry) => Presence::PRESENT.at(entry),
            None if self.chart_entry(chart, |version| !is_exact(version)).is_some() => {
                Presence::missing(without_version(name))
            }
            None if inspection.is_some_and(|inspection| inspection.fails_by_default) => Presence::doubtful(format!(
                "oc-mirror cannot take this chart, which does not render with its default values; {PUSH}"
            )),
            None => Presence::missing(format!("the image set lacks the chart {name} {range}").trim_end().into()),
        }
    }

    pub(super) fn add_chart(&mut self, demand: &ChartDemand, charts: &Inspections) -> Result<(), String> {
        let chart = &demand.chart;
        let presence = self.presence_of_chart(demand, charts);
        let inspection = match demand.inspection(charts) {
            _ if matches!(presence.entry, Some(EntryId::Image(_) | EntryId::Catalog(_))) => return Ok(()),
            Err(_) if presence.entry.is_some() => return Ok(()),
            inspection => inspection?,
        };
        if inspection.fails_by_default || self.chart_entry(chart, |version| version == inspection.version).is_some() {
            return Ok(());
        }
        let loose = self.chart_entry(chart, |version| !is_exact(version) && fits(&inspection.version, version));
        let known = self.repositories_of(chart).next().map(|(index, _)| index);
        let repositories = &mut self.file.mirror.helm.repositories;
        if let Some(EntryId::Chart(repository, position)) = loose {
            repositories[repository].charts.get_or_insert_default()[position].version = inspection.version;
            return Ok(());
        }
        let index = known.unwrap_or_else(|| {
            let name = free_name(repositories, &chart.repository);
            repositories.push(RepositoryEntry { name, url: chart.repository.clone(), charts: None }.into());
            repositories.len() - 1
        });
        let entry = ChartEntry { name: chart.name.clone(), version: inspection.version };
        repositories[index].charts.get_or_insert_default().push(entry.into());
        Ok(())
    }

    /// A sentence for each chart that has no exact version.
    pub fn loose_charts(&self) -> impl Iterator<Item = String> {
        let charts = self.mirror().helm.repositories.iter().flat_map(|repository| repository.listed_charts());
        charts.filter(|chart| !is_exact(&chart.version)).map(|chart| without_version(&chart.name))
    }
}

/// oc-mirror takes two repositories of one name for the same.
fn free_name(repositories: &[Commented<RepositoryEntry>], url: &str) -> String {
    let mut name = key_of(url).unwrap_or_default().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    while repositories.iter().any(|repository| repository.name == name) {
        name.push_str("-2");
    }
    name
}
