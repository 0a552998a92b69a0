//! A chart that a kustomization renders.

use super::located::Located;
use crate::syntax::document::Lenient;

/// An entry of `helmCharts` or of the older `helmChartInflationGenerator`, or a HelmChartInflationGenerator plug-in.
#[derive(Debug, Clone)]
pub struct HelmChart {
    pub entry: Located,
}

impl HelmChart {
    pub fn name(&self) -> Located {
        self.field("name", "chartName")
    }

    /// `None` for a chart that lies beside the kustomization.
    pub fn repository(&self) -> Option<Located> {
        Some(self.field("repo", "chartRepoUrl")).filter(|url| !url.text().is_empty())
    }

    pub fn version(&self) -> String {
        self.field("version", "chartVersion").value.scalar()
    }

    pub fn release_name(&self) -> String {
        self.field("releaseName", "nameTemplate").value.scalar()
    }

    pub fn namespace(&self) -> String {
        self.field("namespace", "releaseNamespace").value.scalar()
    }

    /// The file, a path or a URL, that the inline values are merged with.
    pub fn values_file(&self) -> Option<Located> {
        Some(self.field("valuesFile", "values")).filter(|path| !path.text().is_empty())
    }

    /// The files that are laid over that.
    pub fn additional_values_files(&self) -> Vec<Located> {
        self.entry.strings_at(&["additionalValuesFiles"])
    }

    pub fn inline_values(&self) -> Option<Located> {
        let fields = [self.entry.get("valuesInline"), self.entry.get("valuesLocal")];
        fields.into_iter().find(|values| values.value.entries().next().is_some())
    }

    /// The older list has keys of its own.
    fn field(&self, key: &str, older_key: &str) -> Located {
        let field = self.entry.get(key);
        let older = self.entry.get(older_key);
        if field.value.is_null() && !older.value.is_null() { older } else { field }
    }
}
