//! How a Validated Pattern shows on disk.

use std::path::{Path, PathBuf};

use super::{CHART_FILE, Text, holds_objects};
use crate::syntax::document::yaml;

pub const GLOBAL_VALUES: &str = "values-global.yaml";

/// For a pattern's `values-*.yaml`: the nearest folder with the global values, or else its own. `None` for any other
/// file, and for a chart's own values.
pub fn pattern_of(text: &Text) -> Option<PathBuf> {
    let path = text.input.path.as_deref()?;
    let name = path.file_name()?.to_str().filter(|name| name.starts_with("values-") && name.ends_with(".yaml"))?;
    let loaded = yaml::load(&text.content);
    let is_data = loaded.error.is_none() && !loaded.documents.iter().any(|document| holds_objects(&document.root));
    let values = &loaded.documents.first().filter(|_| is_data)?.root;
    let is_global = name == GLOBAL_VALUES && (values["main"].is_map() || !values["global"]["pattern"].is_null());
    let folder = path.parent().filter(|_| is_global || values["clusterGroup"].is_map())?;
    let root = folder.ancestors().find(|folder| folder.join(GLOBAL_VALUES).is_file());
    let root = root.or(Some(folder).filter(|folder| !folder.join(CHART_FILE).is_file()))?;
    Some(if root == Path::new("") { ".".into() } else { root.into() })
}
