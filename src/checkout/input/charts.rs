//! How a Helm chart shows on disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const CHART_FILE: &str = "Chart.yaml";
/// Each list of dependencies, and its lock.
pub const CHART_LOCKS: [(&str, &str); 2] = [(CHART_FILE, "Chart.lock"), ("requirements.yaml", "requirements.lock")];

/// The folders of the charts that hold this path, innermost first.
pub fn charts_around(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().skip(1).filter(|folder| folder.join(CHART_FILE).is_file())
}

pub fn is_chart_lock(file: &Path) -> bool {
    CHART_LOCKS.iter().any(|(_, lock)| file.ends_with(lock))
}

pub(super) fn is_in_templates(file: &Path) -> bool {
    let Ok(file) = std::path::absolute(file) else { return false };
    charts_around(&file).any(|chart| file.starts_with(chart.join("templates")))
}

/// `helm package` names it `NAME-VERSION.tgz`, and writes "Helm" into its gzip header.
pub fn is_packed_chart(file: &Path) -> bool {
    let Some(stem) = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".tgz")) else { return false };
    let is_version = |text: &str| semver::Version::parse(text.trim_start_matches('v')).is_ok();
    let mut header = Vec::new();
    stem.match_indices('-').any(|(dash, _)| is_version(&stem[dash + 1..]))
        || (File::open(file).and_then(|file| file.take(128).read_to_end(&mut header)).is_ok()
            && header.windows(5).any(|bytes| bytes == b"Helm\0"))
}
