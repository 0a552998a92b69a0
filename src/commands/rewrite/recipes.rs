//! The references of kustomizations, of their patch files, and of charts' dependencies, as `check` finds them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::hand_edits::document_with;
use super::result::{Label, Rewritten};
use super::sheet::{Reference, Sheet};
use super::values;
use crate::checkout::input::{Batch, CHART_FILE};
use crate::checkout::kustomize::{is_kustomization_file, setting};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::scan::Scan;
use crate::scan::files::Recipes;
use crate::scan::report::{Entry, Row};
use crate::syntax::document::Field;

pub fn is_recipe(path: &Path) -> bool {
    is_kustomization_file(path) || path.ends_with(CHART_FILE) || path.ends_with("requirements.yaml")
}

/// By the canonical path of the file that each stands in.
pub fn rows_by_file(scan: Scan<'_>, batch: &Batch) -> HashMap<PathBuf, Vec<Row>> {
    let (recipes, mut by_file) = (Recipes::among(scan, batch, None), HashMap::<_, Vec<Row>>::new());
    let texts = batch.texts.iter().filter(|text| text.input.path.as_deref().is_some_and(is_recipe));
    for entry in texts.filter_map(|text| recipes.take(text)).flatten() {
        let Entry::Row(row) = entry else { continue };
        // The pins have a plan of their own.
        let is_pin =
            ["/images/", "/imagetags/"].iter().any(|list| row.finding.path.to_ascii_lowercase().starts_with(list));
        let file = row.origin.file.as_ref().and_then(|file| Path::new(file).canonicalize().ok());
        if let Some(file) = file.filter(|_| !is_pin && row.finding.verdict.code() != Code::NotRendered) {
            by_file.entry(file).or_default().push(row);
        }
    }
    by_file
}

pub fn add_references(scan: Scan<'_>, sheet: &mut Sheet<'_>, rows: Vec<Row>, writes_uncovered: bool) {
    for row in rows {
        let (finding, code) = (&row.finding, row.finding.verdict.code());
        let is_patch = finding.inner.is_some() || !sheet.file.as_deref().is_some_and(is_recipe);
        // In a patch, as in a manifest, what the webhook would not change is written only on request.
        let is_wanted = writes_uncovered || !is_patch || code.outcome() == Outcome::Rewritten;
        let (to, line) = (row.to().filter(|_| is_wanted), row.line.unwrap_or(1));
        let document = document_with(&sheet.documents, &finding.path, &finding.from).unwrap_or_default();
        sheet.references.push(Reference::by_hand(document, line, row.finding, to));
    }
    let charts = sheet.documents.first().map(|document| setting(&Field::root(&document.root), "helmCharts"));
    let inline = charts.iter().flat_map(Field::items).map(|chart| setting(&chart, "valuesInline").pointer);
    for pointer in inline.collect::<Vec<_>>() {
        values::add_references(scan, sheet, (0, &pointer), writes_uncovered);
    }
}

/// For the patch files that a kustomization names, and that were not given.
pub fn name_unreached(rows: HashMap<PathBuf, Vec<Row>>, result: &mut Rewritten<'_>) {
    let rows = rows.values().flatten().filter(|row| row.to().is_some());
    let remark = |row: &Row| {
        let (file, line) = (row.origin.file.as_deref().unwrap_or_default(), row.line.unwrap_or(1));
        format!("{file}:{line}: {}: this patch is not among the paths; give it too", row.finding.from)
    };
    let mut remarks: Vec<String> = rows.map(remark).collect();
    remarks.sort();
    result.say_all(Label::Left, &remarks);
}
