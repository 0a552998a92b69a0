//! How Helm values show on disk.

use std::path::Path;

use super::patterns::GLOBAL_VALUES;

/// As in `values.yaml`, `values-prod.yaml`, `web.values.yaml` or `values/prod.yaml`.
pub fn is_values_by_name(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words: Vec<&str> = stem.split(['-', '_', '.']).collect();
    let folder = path.parent().unwrap_or(path);
    let is_of_pattern = folder.ends_with("overrides") && folder.with_file_name(GLOBAL_VALUES).is_file();
    // A pattern's values-secret.yaml goes to a vault, and not to Helm.
    let is_other = words.contains(&"schema") || stem.starts_with("values-secret");
    (words.contains(&"values") || folder.ends_with("values") || is_of_pattern) && !is_other
}
