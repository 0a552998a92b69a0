//! A kustomization's `helmCharts`. kustomize would fetch them, and pass their text to Helm unchecked.

use serde_json::Value;

use super::fields::setting;
use crate::checkout::kustomize::Remote;
use crate::checkout::render::data;
use crate::checkout::render::helm::{Helm, Release};
use crate::checkout::render::location::Location;
use crate::checkout::render::output::{Output, Wanted};
use crate::checkout::render::sources::Sources;
use crate::syntax::document::Lenient;

const SWITCHES: [(&str, &str); 3] =
    [("includeCRDs", "--include-crds"), ("skipTests", "--skip-tests"), ("skipHooks", "--no-hooks")];

/// One entry of `helmCharts` or `helmChartInflationGenerator`, or a HelmChartInflationGenerator.
pub struct Inflation<'i> {
    pub entry: &'i Value,
    pub folder: &'i Location,
    pub kustomization: &'i Value,
}

impl Inflation<'_> {
    /// The older list has keys of its own.
    fn field(&self, key: &str, older_key: &str) -> String {
        let value = setting(self.entry, key);
        if value.is_null() { setting(self.entry, older_key) } else { value }.scalar()
    }

    pub fn name(&self) -> String {
        self.field("name", "chartName")
    }

    /// The key that holds the repository's URL, and the chart. `None` for a chart that lies beside the kustomization.
    pub fn wanted(&self) -> Option<(&'static str, Wanted)> {
        let repository = Some(self.field("repo", "chartRepoUrl")).filter(|url| !url.is_empty())?;
        let key = if setting(self.entry, "repo").is_null() { "chartRepoUrl" } else { "repo" };
        Some((key, Wanted::Chart { repository, name: self.name(), version: self.field("version", "chartVersion") }))
    }

    pub fn render(&self, helm: &Helm<'_>, sources: &Sources<'_>) -> Result<Output, String> {
        let (chart, is_published) = self.chart(sources)?;
        let mut covered = Vec::new();
        let mut read = |path: &str| match Remote::file(path) {
            Some(remote) => sources.file(&remote.url),
            None => self.folder.join(path).inspect(|file| covered.extend(file.user_paths()))?.read(),
        };
        let file = Some(self.field("valuesFile", "values")).filter(|path| !path.is_empty());
        let from_file = file.map(|path| read(&path)).transpose()?;
        let inline = [setting(self.entry, "valuesInline"), setting(self.entry, "valuesLocal")];
        let inline = inline.into_iter().find(|values| values.entries().next().is_some()).map(Value::to_string);
        let mut values: Vec<String> = match setting(self.entry, "valuesMerge").text() {
            "replace" => inline.or(from_file).into_iter().collect(),
            "merge" => {
                let defaults = chart.find("values.yaml")?.map(|file| file.read()).transpose()?;
                inline.into_iter().chain(from_file.or(defaults)).collect()
            }
            _ => from_file.into_iter().chain(inline).collect(),
        };
        for path in data::strings(setting(self.entry, "additionalValuesFiles")) {
            values.push(read(path)?);
        }
        let or_else = |own: String, other: &str| if own.is_empty() { other.into() } else { own };
        let release = Release {
            name: or_else(self.field("releaseName", "nameTemplate"), "release-name"),
            namespace: or_else(self.field("namespace", "releaseNamespace"), self.kustomization["namespace"].text()),
            values,
            kubernetes_version: setting(self.entry, "kubeVersion").scalar(),
            api_versions: setting(self.entry, "apiVersions").items().iter().map(Lenient::scalar).collect(),
            switches: SWITCHES.iter().filter(|(key, _)| setting(self.entry, key).is_true()).map(|it| it.1).collect(),
            is_published,
            ..Release::default()
        };
        let mut output = helm.render(&chart, &release);
        output.covered.extend(covered);
        Ok(output)
    }

    /// The chart's folder, and whether it comes from a repository. kustomize fetches only one that is not in its home.
    fn chart(&self, sources: &Sources<'_>) -> Result<(Location, bool), String> {
        let shared_home = setting(&self.kustomization["helmGlobals"], "chartHome").text_or("charts");
        let (home, name) = (setting(self.entry, "chartHome").text_or(shared_home), self.name());
        let Some((_, Wanted::Chart { repository, version, .. })) = self.wanted() else {
            return Ok((self.folder.join(format!("{home}/{name}"))?, false));
        };
        let pulled =
            if version.is_empty() { format!("{home}/{name}") } else { format!("{home}/{name}-{version}/{name}") };
        let pulled = self.folder.find(pulled).ok().flatten();
        Ok((pulled.map_or_else(|| sources.chart(&repository, &name, &version), Ok)?, true))
    }
}
