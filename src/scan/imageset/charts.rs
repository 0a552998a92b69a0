//! `helm.repositories`. oc-mirror downloads such a chart and copies its images, but never pushes the chart.
//!
//! No entry is added here. oc-mirror renders each with its default values, sends no login, and ends its whole run if one
//! such download or image fails.

use super::demand::ChartDemand;
use super::entries::{EntryId, RepositoryEntry};
use super::presence::{Presence, PresenceStatus};
use super::set::ImageSet;
use crate::checkout::render::{ChartName, Inspection, Inspections};
use crate::syntax::reference::helm_range::is_exact;
use crate::syntax::reference::repo_url::key_of;
use crate::syntax::reference::wanted_version::WantedVersion;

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
            _ if version.is_exact() => return Ok(Inspection { version: version.text.clone(), digest: None }),
            Some(Err(cause)) => cause,
            None => "add it by hand, or give --render",
        };
        Err(format!("the chart {name} of {} needs {}: {remedy}", self.chart.repository, version.described()))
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
        let entry = self.chart_entry(chart, |version| is_exact(version) && chart.version.fits(version))?;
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
        let is_usable = |version: &str| is_exact(version) && range.fits(version);
        let has_other_version = self.chart_entry(chart, |_| true).is_some()
            || demand.in_registry.as_ref().is_some_and(|image| self.images.at(&image.path).next().is_some());
        match self.chart_entry(chart, resolved).or_else(|| self.chart_entry(chart, is_usable)) {
            Some(entry) if demand.in_registry.is_some() => {
                Presence::doubtful(format!("oc-mirror copies this chart's images, but not the chart; {PUSH}")).at(entry)
            }
            Some(entry) => Presence::PRESENT.at(entry),
            None if self.chart_entry(chart, |version| !is_exact(version)).is_some() => {
                Presence::missing(without_version(name))
            }
            None if has_other_version => Presence::missing(format!(
                "the image set has only other versions of the chart {name}; add {range}, or {PUSH}"
            )),
            None => Presence::doubtful(format!("oc-mirror does not carry a chart from an HTTP repository; {PUSH}")),
        }
    }

    /// Gives the user's entry for the chart an exact version, if it has a range.
    pub(super) fn pin_chart(&mut self, demand: &ChartDemand, charts: &Inspections) -> Result<(), String> {
        let chart = &demand.chart;
        let presence = self.presence_of_chart(demand, charts);
        let inspection = match demand.inspection(charts) {
            _ if matches!(presence.entry, Some(EntryId::Image(_) | EntryId::Catalog(_))) => return Ok(()),
            Err(_) if presence.entry.is_some() => return Ok(()),
            inspection => inspection?,
        };
        let is_loose = |version: &str| !is_exact(version) && WantedVersion::for_helm(version).fits(&inspection.version);
        if self.chart_entry(chart, |version| version == inspection.version).is_none()
            && let Some(EntryId::Chart(repository, position)) = self.chart_entry(chart, is_loose)
        {
            let repository = &mut self.file.mirror.helm.repositories[repository];
            repository.charts.get_or_insert_default()[position].version = inspection.version;
        }
        Ok(())
    }

    /// A sentence for each chart that has no exact version.
    pub fn loose_charts(&self) -> impl Iterator<Item = String> {
        let charts = self.mirror().helm.repositories.iter().flat_map(|repository| repository.listed_charts());
        charts.filter(|chart| !is_exact(&chart.version)).map(|chart| without_version(&chart.name))
    }
}
