//! What a plan has to know of a chart or an artifact: the one version to carry.

use std::collections::HashMap;

use super::chart_name::ChartName;
use super::data;
use super::sources::Sources;
use crate::checkout::input::CHART_FILE;
use crate::syntax::document::Lenient;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// What has been learned of one chart.
#[derive(Debug, Clone)]
pub struct Inspection {
    /// As its repository spells it.
    pub version: String,
    /// The SHA-256 of its file, if it was fetched from an HTTP repository whose index gives that.
    pub digest: Option<String>,
}

pub type Inspections = HashMap<ChartName, Result<Inspection, String>>;

pub fn inspect(sources: &Sources<'_>, chart: &ChartName) -> Result<Inspection, String> {
    let ChartName { repository, name, version } = chart;
    let is_http = RepoUrl::parse(repository).is_some_and(|url| url.form == Form::Remote);
    let by_tag = || sources.tag(repository, version).map(|version| Inspection { version, digest: None });
    let folder = &match name.as_str() {
        "" => match sources.artifact(repository, version, None) {
            Ok(folder) => folder,
            // Its first layer need not be an archive.
            Err(cause) => return by_tag().or(Err(cause)),
        },
        _ => sources.chart(repository, name, version)?,
    };
    if let Some(entry) = sources.cache_entry_of(folder) {
        return Ok(Inspection {
            version: entry.version,
            digest: Some(entry.detail).filter(|it| is_http && !it.is_empty()),
        });
    }
    match folder.find(CHART_FILE)? {
        Some(metadata) => {
            Ok(Inspection { version: data::parse(&metadata.read()?, &metadata)?["version"].scalar(), digest: None })
        }
        None => by_tag(),
    }
}
