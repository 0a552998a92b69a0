//! A chart repository's index.yaml. It can be tens of megabytes, so only what finds a chart is kept while it is read.

use std::collections::HashMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options};

use crate::syntax::document::text::shortened;

/// The versions of each chart.
pub struct ChartIndex(HashMap<String, Vec<IndexedVersion>>);

/// One version of a chart. What the index lacks is empty.
#[derive(Default)]
pub struct IndexedVersion {
    pub version: String,
    pub url: String,
    pub digest: String,
}

type WrittenEntries = HashMap<String, Option<Vec<Option<IndexedVersion>>>>;

/// Takes the last `entries`, since a derived reader would refuse a second one.
struct ChartIndexReader;

impl<'de> Deserialize<'de> for ChartIndex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<ChartIndex, D::Error> {
        deserializer.deserialize_map(ChartIndexReader)
    }
}

impl<'de> Visitor<'de> for ChartIndexReader {
    type Value = ChartIndex;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a map with entries")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ChartIndex, A::Error> {
        let mut entries: Option<WrittenEntries> = None;
        while let Some(key) = map.next_key::<String>()? {
            if key == "entries" {
                entries = map.next_value()?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        let without_nulls = |versions: Option<Vec<_>>| versions.into_iter().flatten().flatten().collect();
        let charts = entries.into_iter().flatten().map(|(chart, versions)| (chart, without_nulls(versions)));
        Ok(ChartIndex(charts.collect()))
    }
}

/// Likewise takes the last of a repeated key.
struct IndexedVersionReader;

impl<'de> Deserialize<'de> for IndexedVersion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<IndexedVersion, D::Error> {
        deserializer.deserialize_map(IndexedVersionReader)
    }
}

impl<'de> Visitor<'de> for IndexedVersionReader {
    type Value = IndexedVersion;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a version of a chart")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<IndexedVersion, A::Error> {
        let mut read = IndexedVersion::default();
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "version" => read.version = map.next_value::<Option<String>>()?.unwrap_or_default(),
                "digest" => read.digest = map.next_value::<Option<String>>()?.unwrap_or_default(),
                "urls" => {
                    let urls = map.next_value::<Option<Vec<String>>>()?;
                    read.url = urls.into_iter().flatten().next().unwrap_or_default();
                }
                _ => {
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(read)
    }
}

impl ChartIndex {
    pub fn parse(text: &str) -> Result<ChartIndex, String> {
        let mut options = Options::default();
        // The download's size is limited already, and aliases have a limit of their own.
        options.budget = None;
        // With `LastWins` the library holds all the events of the file, which take seventeen times its size.
        options.duplicate_keys = DuplicateKeyPolicy::PassThrough;
        options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
        options.with_snippet = false;
        serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            format!("its index.yaml is no index of charts ({}); check the URL", shortened(&error.to_string(), 200))
        })
    }

    pub fn versions_of(&self, chart: &str) -> &[IndexedVersion] {
        self.0.get(chart).map_or(&[], Vec::as_slice)
    }
}

#[test]
fn an_index_is_read_however_it_is_written() {
    let yaml = "entries: {a: [{version: 9}]}\nentries:\n  none:\n  2048: []\n  a: []\n  a:\n  - &x {version: 1.10, urls: [a.tgz, b.tgz], created: .inf, keywords: [1]}\n  \
                - {<<: *x, version: 2, digest: 12}\n  -\n  - {}\n";
    let json = r#"{"entries": {"a": [{"version": "1.10", "urls": ["a.tgz"], "digest": null},
        {"version": "1", "version": "2", "urls": ["a.tgz"], "digest": "12"}, null, {}]}}"#;
    for text in [yaml, json] {
        let index = ChartIndex::parse(text).unwrap();
        let read = index.versions_of("a").iter().map(|it| [&*it.version, &it.url, &it.digest]);
        assert_eq!(Vec::from_iter(read), [["1.10", "a.tgz", ""], ["2", "a.tgz", "12"], ["", "", ""]]);
    }
    assert!(ChartIndex::parse("<html>log in</html>").err().unwrap().contains("no index of charts"));
}
