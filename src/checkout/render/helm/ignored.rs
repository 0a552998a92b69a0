//! The files that a chart's .helmignore leaves out. Helm reads that too, so a pattern that is not understood here only
//! costs a copy.

use crate::checkout::render::location::{FolderEntry, Location};
use crate::syntax::reference::glob;

/// The patterns of one .helmignore.
pub struct Ignored(Vec<String>);

impl Ignored {
    pub fn of(chart: &Location) -> Result<Ignored, String> {
        let text = chart.find(".helmignore")?.map(|file| file.read()).transpose()?.unwrap_or_default();
        let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let has_negation = lines().any(|line| line.starts_with('!'));
        Ok(Ignored(lines().filter(|line| !has_negation && !line.contains(['[', '\\'])).map(Into::into).collect()))
    }

    pub fn holds(&self, entry: &FolderEntry) -> bool {
        self.0.iter().filter(|line| entry.is_folder || !line.ends_with('/')).any(|line| {
            let pattern = line.trim_end_matches('/');
            let text = if pattern.contains('/') { &entry.relative } else { entry.name() };
            glob::matches(pattern.trim_start_matches('/'), text)
        })
    }
}
