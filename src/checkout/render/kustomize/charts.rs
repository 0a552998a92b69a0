//! A kustomization's `helmCharts`. kustomize would fetch them, and pass their text to Helm unchecked.

use std::path::PathBuf;

use crate::checkout::kustomize::{HelmChart, Kustomization, Located, Overlay, Remote};
use crate::checkout::render::helm::{Helm, Release};
use crate::checkout::render::location::Location;
use crate::checkout::render::output::Output;
use crate::checkout::render::sources::Sources;
use crate::syntax::document::Lenient;
use crate::syntax::reference::wanted_version::WantedVersion;

const SWITCHES: [(&str, &str); 3] =
    [("includeCRDs", "--include-crds"), ("skipTests", "--skip-tests"), ("skipHooks", "--no-hooks")];

/// One chart of one kustomization.
pub struct Inflation<'i> {
    pub chart: &'i HelmChart,
    pub folder: &'i Location,
    pub kustomization: &'i Kustomization,
    /// That of the whole build.
    pub overlay: &'i Overlay,
}

impl Inflation<'_> {
    pub fn render(&self, helm: &Helm<'_>, sources: &Sources<'_>) -> Result<Output, String> {
        let entry = &self.chart.entry;
        let folder = self.locate(sources)?;
        let mut covered = Vec::new();
        let switches = SWITCHES.iter().filter(|(key, _)| entry.get(key).value.is_true());
        let or_else = |own: String, other: &str| if own.is_empty() { other.into() } else { own };
        let own_apis: Vec<String> = entry.get("apiVersions").value.items().iter().map(Lenient::scalar).collect();
        let release = Release {
            name: or_else(self.chart.release_name(), "release-name"),
            namespace: or_else(self.chart.namespace(), self.kustomization.namespace()),
            values: self.values(&folder, sources, &mut covered)?,
            kubernetes_version: or_else(entry.scalar("kubeVersion"), &self.overlay.kubernetes_version),
            api_versions: if own_apis.is_empty() { self.overlay.api_versions.clone() } else { own_apis },
            switches: switches.map(|(_, switch)| *switch).collect(),
            is_published: self.chart.repository().is_some(),
            ..Release::default()
        };
        let mut output = helm.render(&folder, &release);
        output.covered.extend(covered);
        Ok(output)
    }

    /// The texts of values, of which the last wins. The user's files among them are added to `covered`.
    fn values(
        &self,
        chart: &Location,
        sources: &Sources<'_>,
        covered: &mut Vec<PathBuf>,
    ) -> Result<Vec<String>, String> {
        let mut read = |path: Located| {
            if let Some(remote) = Remote::file(path.text()) {
                return sources.file(&remote.url);
            }
            let file = self.folder.join(path.text())?;
            covered.extend(file.user_paths());
            file.read()
        };
        let from_file = self.chart.values_file().map(&mut read).transpose()?;
        let inline = self.chart.inline_values().map(|values| values.value.to_string());
        let mut values: Vec<String> = match self.chart.entry.get("valuesMerge").text() {
            "replace" => inline.or(from_file).into_iter().collect(),
            "merge" => {
                let defaults = chart.find("values.yaml")?.map(|file| file.read()).transpose()?;
                inline.into_iter().chain(from_file.or(defaults)).collect()
            }
            _ => from_file.into_iter().chain(inline).collect(),
        };
        for path in self.chart.additional_values_files() {
            values.push(read(path)?);
        }
        Ok(values)
    }

    /// The chart's folder. kustomize fetches only one that is not in its home already.
    fn locate(&self, sources: &Sources<'_>) -> Result<Location, String> {
        let home = self.kustomization.home_of(self.chart);
        let name = self.chart.name().value.scalar();
        let Some(repository) = self.chart.repository() else { return self.folder.join(format!("{home}/{name}")) };
        let version = self.chart.version();
        let pulled =
            if version.is_empty() { format!("{home}/{name}") } else { format!("{home}/{name}-{version}/{name}") };
        match self.folder.find(pulled) {
            Ok(Some(folder)) => Ok(folder),
            _ => sources.chart(repository.text(), &name, &WantedVersion::for_helm(&version)),
        }
    }
}
