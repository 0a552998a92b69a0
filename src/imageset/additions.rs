//! The entries to paste into an ImageSetConfiguration.

use std::collections::{BTreeMap, BTreeSet};

use crate::document::splice::scalar;
use crate::document::text::printable;
use crate::model::finding::Wanted;
use crate::reference::image::{ImageRef, is_tag, is_unresolved};
use crate::reference::repo_url::RepoUrl;

#[derive(Debug, Default)]
pub struct Additions {
    /// As lines of YAML.
    images: BTreeSet<String>,
    /// By catalog, then package: channels.
    operators: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
    /// By URL: charts, as lines of YAML.
    charts: BTreeMap<String, BTreeSet<String>>,
}

impl Additions {
    /// Spelled in full, since oc-mirror adds no `library/` and skips an image without a tag.
    pub fn image(&mut self, source: &ImageRef<'_>, path: &str, range: Option<&str>) {
        let mut lines = match range {
            Some(range) => format!("    # - name: {}:<a version that matches {}>\n", source.name, printable(range)),
            None => format!(
                "    - name: {}{}\n",
                source.name,
                if source.suffix.is_empty() { ":latest" } else { source.suffix }
            ),
        };
        if path != source.path() && range.is_none() {
            lines += &format!("      targetRepo: {}\n", scalar(path));
        }
        self.images.insert(lines);
    }

    pub fn package(&mut self, catalog: String, wanted: &Wanted) {
        let channels = self.operators.entry(catalog).or_default().entry(wanted.package.clone()).or_default();
        channels.extend(Some(wanted.channel.clone()).filter(|channel| !channel.is_empty() && !is_unresolved(channel)));
    }

    pub fn chart(&mut self, url: &str, name: &str, version: &str) {
        let is_exact = is_tag(&version.replace('+', "_")) && !version.ends_with(".x");
        let version = if is_exact { format!("            version: {}\n", scalar(version)) } else { String::new() };
        self.charts
            .entry(url.replace("***@", "").replace("?***", ""))
            .or_default()
            .insert(format!("          - name: {}\n{version}", scalar(name)));
    }

    pub fn to_yaml(&self) -> String {
        let mut yaml = String::new();
        yaml.extend((!self.operators.is_empty()).then_some("  operators:\n"));
        for (catalog, packages) in &self.operators {
            yaml += &format!("    - catalog: {}\n      packages:\n", scalar(catalog));
            for (package, channels) in packages {
                yaml += &format!("        - name: {}\n", scalar(package));
                yaml.extend((!channels.is_empty()).then_some("          channels:\n"));
                yaml.extend(channels.iter().map(|channel| format!("            - name: {}\n", scalar(channel))));
            }
        }
        yaml.extend((!self.images.is_empty()).then_some("  additionalImages:\n"));
        yaml.extend(self.images.iter().map(String::as_str));
        yaml.extend((!self.charts.is_empty()).then_some("  helm:\n    repositories:\n"));
        for (url, charts) in &self.charts {
            let name = RepoUrl::parse(url).map_or("charts".into(), |url| url.key().replace(['.', '/', ':'], "-"));
            yaml += &format!("      - name: {}\n        url: {}\n        charts:\n", scalar(&name), scalar(url));
            yaml.extend(charts.iter().map(String::as_str));
        }
        if yaml.is_empty() { yaml } else { format!("mirror:\n{yaml}") }
    }
}
