//! The entries to paste into an ImageSetConfiguration.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::document::text::printable;
use crate::model::finding::Wanted;
use crate::reference::image::{ImageRef, is_tag, is_unresolved};
use crate::reference::repo_url::RepoUrl;

const IMAGES_KEY: &str = "additionalImages";

/// What an image set lacks, sorted and each thing once.
#[derive(Debug, Default)]
pub struct Additions {
    images: BTreeSet<Image>,
    /// OCI charts with a version range, for which the user has to pick a version.
    unpinned: BTreeSet<Image>,
    /// By catalog, then package: channels.
    operators: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
    /// By the URL of their repository.
    charts: BTreeMap<String, BTreeSet<Chart>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
struct Image {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_repo: Option<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Chart {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
}

impl Additions {
    /// Spelled in full, since oc-mirror adds no `library/` and skips an image without a tag.
    pub fn image(&mut self, source: &ImageRef<'_>, path: &str, range: Option<&str>) {
        if let Some(range) = range {
            let name = format!("{}:<a version that matches {}>", source.name, printable(range));
            self.unpinned.insert(Image { name, target_repo: None });
        } else {
            let name = [&*source.name, if source.suffix.is_empty() { ":latest" } else { source.suffix }].concat();
            self.images.insert(Image { name, target_repo: (path != source.path()).then(|| path.to_owned()) });
        }
    }

    pub fn package(&mut self, catalog: String, wanted: &Wanted) {
        let channels = self.operators.entry(catalog).or_default().entry(wanted.package.clone()).or_default();
        channels.extend(Some(wanted.channel.clone()).filter(|channel| !channel.is_empty() && !is_unresolved(channel)));
    }

    /// The URL has to be without credentials, since it is printed.
    pub fn chart(&mut self, url: &str, name: &str, version: &str) {
        let is_exact = is_tag(&version.replace('+', "_")) && !version.ends_with(".x");
        let chart = Chart { name: name.to_owned(), version: is_exact.then(|| version.to_owned()) };
        self.charts.entry(url.to_owned()).or_default().insert(chart);
    }

    /// Empty if nothing is lacking.
    pub fn to_yaml(&self) -> String {
        let mirror = self.mirror_section();
        if mirror.is_empty() {
            return String::new();
        }
        // Indented as in oc-mirror's manual, and with each value on one line.
        let options = serde_saphyr::ser_options! { compact_list_indent: false, prefer_block_scalars: false };
        let yaml = serde_saphyr::to_string_with_options(&json!({"mirror": mirror}), options);
        self.with_unpinned_as_comments(&yaml.expect("maps and lists of text can be written as YAML"))
    }

    fn mirror_section(&self) -> Map<String, Value> {
        let mut mirror = Map::new();
        if !self.operators.is_empty() {
            let catalogs = self.operators.iter().map(|(catalog, packages)| catalog_entry(catalog, packages));
            mirror.insert("operators".into(), catalogs.collect());
        }
        let images = Vec::from_iter(self.unpinned.iter().chain(&self.images));
        if !images.is_empty() {
            mirror.insert(IMAGES_KEY.into(), json!(images));
        }
        if !self.charts.is_empty() {
            let repositories: Value = self.charts.iter().map(|(url, charts)| repository_entry(url, charts)).collect();
            mirror.insert("helm".into(), json!({"repositories": repositories}));
        }
        mirror
    }

    /// oc-mirror could not use them as they are. They stand first among the images, on one line each.
    fn with_unpinned_as_comments(&self, yaml: &str) -> String {
        let mut lines: Vec<String> = yaml.split_inclusive('\n').map(str::to_owned).collect();
        let heading = format!("  {IMAGES_KEY}:\n");
        for line in lines.iter_mut().skip_while(|line| **line != heading).skip(1).take(self.unpinned.len()) {
            *line = line.replacen("- ", "# - ", 1);
        }
        lines.concat()
    }
}

fn catalog_entry(catalog: &str, packages: &BTreeMap<String, BTreeSet<String>>) -> Value {
    let packages = packages.iter().map(|(name, channels)| {
        let mut package = json!({"name": name});
        if !channels.is_empty() {
            package["channels"] = channels.iter().map(|channel| json!({"name": channel})).collect();
        }
        package
    });
    json!({"catalog": catalog, "packages": packages.collect::<Value>()})
}

fn repository_entry(url: &str, charts: &BTreeSet<Chart>) -> Value {
    let name = RepoUrl::parse(url).map_or("charts".into(), |url| url.key().replace(['.', '/', ':'], "-"));
    json!({"name": name, "url": url, "charts": charts})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::yaml;

    #[test]
    fn every_kind_of_entry_is_spelled_for_pasting() {
        let mut additions = Additions::default();
        let wanted = |channel: &str| Wanted { package: "nfd".into(), channel: channel.into(), ..Wanted::default() };
        additions.package("r.example/index:v4.22".into(), &wanted("4.20"));
        additions.package("r.example/index:v4.22".into(), &wanted("on"));
        additions.image(&ImageRef::parse("redis").unwrap(), "cache/redis", None);
        additions.image(&ImageRef::parse("quay.io/a/web").unwrap(), "a/web", Some("1.2.*"));
        additions.chart("https://charts.example", "db", "1.10");
        additions.chart("https://charts.example", "web", "1.x");
        let expected = r#"mirror:
  operators:
    - catalog: r.example/index:v4.22
      packages:
        - name: nfd
          channels:
            - name: "4.20"
            - name: "on"
  additionalImages:
    # - name: quay.io/a/web:<a version that matches 1.2.*>
    - name: docker.io/library/redis:latest
      targetRepo: cache/redis
  helm:
    repositories:
      - name: charts-example
        url: https://charts.example
        charts:
          - name: db
            version: "1.10"
          - name: web
"#;
        assert_eq!(additions.to_yaml(), expected);
    }

    #[test]
    fn no_range_breaks_out_of_its_comment() {
        let mut additions = Additions::default();
        for range in ["1.x\n    - name: a:1", "a: #b", &">=1.0.0, <2.0.0 || ".repeat(20)] {
            additions.image(&ImageRef::parse("quay.io/a/web").unwrap(), "a/web", Some(range));
        }
        let text = additions.to_yaml();
        assert_eq!(text.matches("a version that matches").count(), 3);
        assert_eq!(yaml::load(&text).documents[0].root.to_value(), json!({"mirror": {"additionalImages": null}}));
    }
}
