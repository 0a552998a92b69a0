//! Which files hold Helm values. Nothing in such a file says so, so it is told by its name, its place, or a mention.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::checkout::input::{Batch, CHART_FILE, Input, charts_around, is_values_by_name};
use crate::engine::decide::values::{each_value, key_ends_in};
use crate::syntax::document::yaml::{self, Stream};
use crate::syntax::document::{Field, Lenient};

/// The ends of the paths that Applications, HelmReleases, patterns and kustomizations name as value files.
pub struct ValuesFiles(HashSet<PathBuf>);

impl ValuesFiles {
    pub fn named_in(batch: &Batch) -> ValuesFiles {
        let mut ends = HashSet::new();
        let texts =
            batch.texts.iter().filter(|text| ["alueFile", "aluesFile"].iter().any(|key| text.content.contains(key)));
        for document in texts.flat_map(|text| Stream::new(&text.content)) {
            let _ = each_value("", Field::root(&document.root), &mut |name, field| {
                if key_ends_in(name, &["valueFiles", "valuesFiles", "valuesFile"]) {
                    // What stands before that is `..`, a root, or the `$name` of another source.
                    let parts = Path::new(field.text()).components();
                    let named = parts.filter(
                        |part| matches!(part, Component::Normal(name) if !name.to_string_lossy().starts_with('$')),
                    );
                    ends.insert(named.collect());
                }
                Ok(())
            });
        }
        ends.remove(Path::new(""));
        ValuesFiles(ends)
    }

    /// `file` is canonical.
    pub fn holds(&self, file: &Path) -> bool {
        let mut rest = file.components();
        let mut ends = std::iter::from_fn(|| rest.next().map(|_| rest.as_path()));
        is_values_by_name(file) || (!self.0.is_empty() && ends.any(|end| self.0.contains(end)))
    }
}

/// The name of the chart around this file, if `helm dependency update` would put another copy in its place.
pub fn fetched_chart_around(file: &Path) -> Option<String> {
    charts_around(file).find_map(|chart| {
        let parent = chart.parent().filter(|folder| folder.ends_with("charts"))?.with_file_name(CHART_FILE);
        let name = chart.file_name()?.to_str()?;
        let text = Input::file(&parent).read().ok()?;
        let dependencies = yaml::load(&text.content).documents.first()?.root["dependencies"].to_value();
        let is_fetched = |url: &str| !url.is_empty() && !url.starts_with("file://");
        dependencies
            .items()
            .iter()
            .any(|it| it["name"] == name && is_fetched(it["repository"].text()))
            .then(|| name.into())
    })
}
