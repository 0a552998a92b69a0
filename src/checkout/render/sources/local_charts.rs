//! The charts in a folder that `--repo` gives, packed or not.

use crate::checkout::input::CHART_FILE;
use crate::checkout::render::archive;
use crate::checkout::render::data;
use crate::checkout::render::location::Location;
use crate::syntax::document::Lenient;

/// One chart in such a folder.
#[derive(Debug, Clone)]
pub struct LocalChart {
    pub name: String,
    pub version: String,
    /// A folder, or a .tgz file.
    pub location: Location,
}

/// What is no readable chart is left out, and so is found missing.
pub fn charts_in(folder: &Location) -> Result<Vec<LocalChart>, String> {
    if folder.has(CHART_FILE) {
        return Ok(Vec::from_iter(describe(folder)));
    }
    let entries = folder.walk(|entry| entry.location.as_ref().is_ok_and(|folder| !folder.has(CHART_FILE)))?;
    let candidates = entries.iter().filter(|entry| entry.is_folder || entry.relative.ends_with(".tgz"));
    Ok(candidates.filter_map(|entry| describe(entry.location.as_ref().ok()?)).collect())
}

pub fn describe(location: &Location) -> Option<LocalChart> {
    let text = if location.is_folder() {
        location.find(CHART_FILE).ok()??.read().ok()?
    } else {
        archive::chart_file(&location.bytes().ok()?).ok()?
    };
    let chart = data::parse(&text, location).ok()?;
    Some(LocalChart { name: chart["name"].scalar(), version: chart["version"].scalar(), location: location.clone() })
}
