//! Recipes: the files that hold no object, but say how objects are made. They are charts, kustomizations and patterns.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::kustomization::Kustomizations;
use super::unrendered::Recipe;
use super::{charts, other_tools, patterns, unrendered};
use crate::checkout::input::{Batch, CHART_FILE, Input, Skip, Text, charts_around, is_lfs_pointer, is_packed_chart};
use crate::checkout::kustomize::is_kustomization_file;
use crate::checkout::parallel::in_parallel;
use crate::checkout::render::Rendering;
use crate::scan::Scan;
use crate::scan::report::Entry;

/// What the recipes of a batch give. They are read first, since one speaks for other files: a kustomization for its
/// patches, and a chart for its templates.
pub struct Recipes {
    /// By the file's name, until the scan comes to it.
    entries: RefCell<HashMap<String, Vec<Entry>>>,
    /// The canonical folders of the charts that have been spoken of.
    charts: RefCell<HashSet<PathBuf>>,
    /// The canonical files that were read as a kustomization's patches.
    patches: HashSet<PathBuf>,
    /// The names of the value files that a pattern's render did not use.
    unused_values: HashSet<String>,
}

impl Recipes {
    pub fn among(scan: Scan<'_>, batch: &Batch, rendering: Option<&Rendering>) -> Recipes {
        let is_rendered = |input: &Input| rendering.is_some_and(|rendering| rendering.covers(input));
        let mut entries = HashMap::new();
        let mut charts = HashSet::new();
        let mut kustomizations = Kustomizations::new(scan, batch, rendering);
        let of_other_tools =
            in_parallel(&batch.texts, |text| other_tools::row(text.input.path.as_deref()?).map(Box::new));
        for (text, of_other_tool) in batch.texts.iter().zip(of_other_tools) {
            let Some(path) = text.input.path.as_deref() else { continue };
            let name = path.file_name().unwrap_or_default();
            let found = if is_rendered(&text.input) {
                charts.extend(
                    path.ends_with(CHART_FILE).then(|| unrendered::folder_of(path).canonicalize().ok()).flatten(),
                );
                None
            } else if is_lfs_pointer(text.content.as_bytes()) {
                Some(vec![Entry::from(unrendered::lfs_pointer(path))])
            } else if let Some(row) = of_other_tool {
                Some(vec![Entry::Row(row)])
            } else if is_kustomization_file(path) {
                Recipe::read(text, "Kustomization").map(|recipe| kustomizations.entries(&recipe))
            } else if name == CHART_FILE {
                Recipe::read(text, "Chart").map(|recipe| {
                    charts.extend(recipe.folder.canonicalize());
                    charts::entries(scan.snapshot, &recipe)
                })
            } else if name == "requirements.yaml" {
                Recipe::read(text, "Chart").and_then(|recipe| charts::requirements(scan.snapshot, &recipe))
            } else {
                None
            };
            entries.extend(found.map(|found| (text.input.name.clone(), found)));
        }
        let patterns = patterns::among(batch, is_rendered);
        entries.extend(patterns.entries);
        let patches = kustomizations.into_patch_files();
        let unused_values = patterns.unused.into_iter().collect();
        Recipes { entries: entries.into(), charts: charts.into(), patches, unused_values }
    }

    /// `None` for a file that is no recipe.
    pub fn take(&self, text: &Text) -> Option<Vec<Entry>> {
        if self.unused_values.contains(&text.input.name) {
            return Some(vec![skipped(&text.input, Skip::UnusedValues)]);
        }
        let mut entries = self.entries.borrow_mut().remove(&text.input.name)?;
        let is_kustomization = text.input.path.as_deref().is_some_and(is_kustomization_file);
        entries.push(if entries.iter().any(|entry| matches!(entry, Entry::Row(_) | Entry::Error(_))) {
            Entry::File
        } else {
            skipped(&text.input, if is_kustomization { Skip::Kustomization } else { Skip::Data })
        });
        Some(entries)
    }

    /// The entries for a file that was not read as a manifest.
    pub fn skip(&self, input: &Input, skip: Skip) -> Vec<Entry> {
        let path = input.path.as_deref().unwrap_or(Path::new(""));
        let row = match skip {
            Skip::OtherFormat if is_packed_chart(path) => return vec![Entry::from(charts::packed(path)), Entry::File],
            Skip::OtherFormat if let Some(row) = other_tools::row(path) => return vec![Entry::from(row), Entry::File],
            Skip::OutsideLink => return vec![Entry::from(unrendered::outside_link(path))],
            Skip::Data if path.canonicalize().is_ok_and(|file| self.patches.contains(&file)) => {
                return vec![Entry::File];
            }
            Skip::Template => {
                // A template that is a link belongs to the chart that holds the link.
                let folder = unrendered::folder_of(path).canonicalize().unwrap_or_default();
                match charts_around(&folder.join("template")).next() {
                    Some(chart) => self.charts.borrow_mut().insert(chart.into()).then(|| charts::around(path, chart)),
                    None => Some(unrendered::template(path)),
                }
            }
            _ => None,
        };
        row.map(Entry::from).into_iter().chain([skipped(input, skip)]).collect()
    }
}

fn skipped(input: &Input, skip: Skip) -> Entry {
    Entry::Skipped { file: input.name.clone(), skip }
}
