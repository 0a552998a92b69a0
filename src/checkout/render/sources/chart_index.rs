//! A chart repository's index.yaml. It can be tens of megabytes, so only what finds a chart is kept while it is read.

use std::collections::HashMap;

use serde::Deserialize;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options};

use crate::syntax::document::text::shortened;

/// The versions of each chart.
pub struct ChartIndex(HashMap<String, Vec<IndexedVersion>>);

/// One version of a chart. What the index lacks is empty.
#[derive(Deserialize)]
#[serde(from = "Option<WrittenVersion>")]
pub struct IndexedVersion {
    pub version: String,
    pub url: String,
    pub digest: String,
}

#[derive(Deserialize)]
struct WrittenIndex {
    entries: Option<HashMap<String, Option<Vec<IndexedVersion>>>>,
}

#[derive(Default, Deserialize)]
struct WrittenVersion {
    version: Option<String>,
    urls: Option<Vec<String>>,
    digest: Option<String>,
}

impl From<Option<WrittenVersion>> for IndexedVersion {
    fn from(written: Option<WrittenVersion>) -> IndexedVersion {
        let WrittenVersion { version, urls, digest } = written.unwrap_or_default();
        let url = urls.into_iter().flatten().next().unwrap_or_default();
        IndexedVersion { version: version.unwrap_or_default(), url, digest: digest.unwrap_or_default() }
    }
}

impl ChartIndex {
    pub fn parse(text: &str) -> Result<ChartIndex, String> {
        let mut options = Options::default();
        // The download's size is limited already, and aliases have a limit of their own.
        options.budget = None;
        options.duplicate_keys = DuplicateKeyPolicy::LastWins;
        options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
        options.with_snippet = false;
        let index: WrittenIndex = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            format!("its index.yaml is no index of charts ({}); check the URL", shortened(&error.to_string(), 200))
        })?;
        let entries = index.entries.into_iter().flatten();
        Ok(ChartIndex(entries.map(|(chart, versions)| (chart, versions.unwrap_or_default())).collect()))
    }

    pub fn versions_of(&self, chart: &str) -> &[IndexedVersion] {
        self.0.get(chart).map_or(&[], Vec::as_slice)
    }
}

#[test]
fn an_index_is_read_however_it_is_written() {
    let yaml = "entries:\n  none:\n  a:\n  - &x {version: 1.10, urls: [a.tgz, b.tgz], created: .inf, keywords: [1]}\n  \
                - {<<: *x, version: 2, digest: 12}\n  -\n";
    let json = r#"{"entries": {"a": [{"version": "1.10", "urls": ["a.tgz"], "digest": null},
        {"version": "1", "version": "2", "urls": ["a.tgz"], "digest": "12"}, {}]}}"#;
    for text in [yaml, json] {
        let index = ChartIndex::parse(text).unwrap();
        let read = index.versions_of("a").iter().map(|it| [&*it.version, &it.url, &it.digest]);
        assert_eq!(Vec::from_iter(read), [["1.10", "a.tgz", ""], ["2", "a.tgz", "12"], ["", "", ""]]);
    }
    assert!(ChartIndex::parse("<html>log in</html>").err().unwrap().contains("no index of charts"));
}
