//! The references of kustomizations, of their patch files, and of charts' dependencies, as `check` finds them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::edited_file::{EditedFile, Reference};
use super::hand_edits::document_with;
use super::result::{Label, Rewritten};
use super::values;
use crate::checkout::input::{Batch, CHART_FILE};
use crate::checkout::kustomize::{HelmChart, Kustomization, is_kustomization_file};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::scan::Scan;
use crate::scan::files::Recipes;
use crate::scan::report::{Entry, Row};

pub fn is_recipe(path: &Path) -> bool {
    is_kustomization_file(path) || path.ends_with(CHART_FILE) || path.ends_with("requirements.yaml")
}

/// By the canonical path of the file that each stands in.
pub fn rows_by_file(scan: Scan<'_>, batch: &Batch) -> HashMap<PathBuf, Vec<Row>> {
    let recipes = Recipes::among(scan, batch, None);
    let mut by_file = HashMap::<PathBuf, Vec<Row>>::new();
    let texts = batch.texts.iter().filter(|text| text.input.path.as_deref().is_some_and(is_recipe));
    for entry in texts.filter_map(|text| recipes.take(text)).flatten() {
        let Entry::Row(row) = entry else { continue };
        let file = row.origin.file.as_deref().and_then(|file| Path::new(file).canonicalize().ok());
        if let Some(file) = file.filter(|_| row.finding.verdict.code() != Code::NotRendered) {
            by_file.entry(file).or_default().push(*row);
        }
    }
    by_file
}

pub fn add_references(scan: Scan<'_>, file: &mut EditedFile<'_>, rows: Vec<Row>, writes_uncovered: bool) {
    let is_kustomization = file.text.input.path.as_deref().is_some_and(is_kustomization_file);
    let kustomization =
        file.documents.first().filter(|_| is_kustomization).and_then(Kustomization::read).unwrap_or_default();
    let pins: HashSet<&str> = kustomization.pins.iter().map(|pin| pin.entry.at.pointer.as_str()).collect();
    for row in rows {
        let finding = &row.finding;
        let code = finding.verdict.code();
        // `pins` edits those, since it knows what each one matches.
        if finding.path.rsplit_once('/').is_some_and(|(entry, _)| pins.contains(entry)) {
            continue;
        }
        let is_patch = finding.inner.is_some() || !file.path.as_deref().is_some_and(is_recipe);
        // In a patch, as in a manifest, what the webhook would not change is written only on request.
        let is_wanted = writes_uncovered || !is_patch || code.outcome() == Outcome::Rewritten;
        let to = row.to().filter(|_| is_wanted);
        let document = document_with(&file.documents, &finding.path, &finding.from).unwrap_or_default();
        file.references.push(Reference::by_hand(document, row.line.unwrap_or(1), row.finding, to));
    }
    for inline in kustomization.charts.iter().filter_map(HelmChart::inline_values) {
        values::add_references(scan, file, 0, &inline.at.pointer, writes_uncovered);
    }
    file.bases =
        kustomization.resources.into_iter().chain(kustomization.components).map(|base| base.at.pointer).collect();
}

/// For the patch files that a kustomization names, and that were not given.
pub fn name_unreached(rows: HashMap<PathBuf, Vec<Row>>, result: &mut Rewritten<'_>) {
    let rows = rows.values().flatten().filter(|row| row.to().is_some());
    let remark = |row: &Row| {
        let file = row.origin.file.as_deref().unwrap_or_default();
        let line = row.line.unwrap_or(1);
        format!("{file}:{line}: {}: this patch is not among the paths; give it too", row.finding.from)
    };
    let mut remarks: Vec<String> = rows.map(remark).collect();
    remarks.sort();
    result.say_all(Label::Left, &remarks);
}
