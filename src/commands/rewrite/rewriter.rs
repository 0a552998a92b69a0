//! The steps of `rewrite`: find each file's references, see what stands in their way, and make the edits.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::pins::Pins;
use super::result::{Label, Rewritten};
use super::sheet::{Action, Reference, Sheet, file_of};
use super::trial::{self, Trial};
use super::upstream::Upstream;
use super::values_files::{ValuesFiles, fetched_chart_around};
use super::{chart_lock, guards, patterns, recipes, values};
use crate::checkout::input::{
    Batch, Bounds, Lines, Manifest, OUTSIDE_LINK, Object, Readings, Skip, Text, Unusable, holds_objects,
};
use crate::checkout::kustomize;
use crate::engine::decide::subject::Writer;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::Scan;
use crate::scan::report::Row;
use crate::syntax::document::text::counted;
use crate::syntax::document::{Budget, Edit, Node, yaml};

/// Git is where an object that is too much for the webhook has to be corrected.
const BUDGET: Budget = Budget::of_values(Budget::REVIEW.values() * 20);

/// The flags of `rewrite`.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub paths: &'a [PathBuf],
    /// For objects that name none.
    pub namespace: Option<&'a str>,
    /// False where the results are printed as one stream of manifests, in which nothing else has a place.
    pub edits_recipes: bool,
    /// `--uncovered`.
    pub writes_uncovered: bool,
    /// `--allow-empty`.
    pub allows_empty: bool,
    /// Those of `--in-place`.
    pub bounds: Option<&'a Bounds>,
    pub upgrade: Option<Version>,
    pub trial: Trial<'a>,
}

struct Reader<'r, 'b> {
    scan: Scan<'r>,
    options: Options<'r>,
    values_files: ValuesFiles,
    /// Those of the recipes and patch files that have not been read yet.
    rows: HashMap<PathBuf, Vec<Row>>,
    result: Rewritten<'b>,
}

/// What a file has turned out to be.
enum Read<'b> {
    Manifest(Sheet<'b>),
    /// A kustomization, a patch file, or a chart's list of dependencies.
    Recipe(Sheet<'b>),
    Values(Sheet<'b>),
}

/// `locks` are the charts' lock files among the paths.
pub fn rewrite<'b>(
    snapshot: &Snapshot,
    batch: &'b Batch,
    locks: &'b [Text],
    options: Options<'_>,
) -> Result<Rewritten<'b>> {
    let scan = Scan {
        budget: BUDGET,
        upgrade: options.upgrade,
        ..Scan::new(snapshot, &batch.image_streams, options.namespace)
    };
    let mapping = |object: &Value, namespace: &str| {
        let default_namespace = Some(namespace).filter(|namespace| !namespace.is_empty()).or(options.namespace);
        Scan { default_namespace, ..scan }.survey(&Object::alone(Node::from(object), Writer::OfFile)).edits
    };
    let given = batch.texts.iter().filter_map(file_of).map(|file| file.to_path_buf()).collect();
    let plan = kustomize::Plan::make(options.paths, &given, &mapping)?;
    let (values_files, rows) = (ValuesFiles::named_in(batch), recipes::rows_by_file(scan, batch));
    let mut reader = Reader { scan, options, values_files, rows, result: Rewritten::default() };
    reader.result.say_all(Label::Error, &batch.errors);
    reader.result.say_all(Label::Warning, &plan.warnings);
    batch.others.iter().for_each(|(input, skip)| reader.note_skip(&input.name, *skip));
    let (mut pins, mut upstream) = (Pins::new(&plan), Upstream::default());
    // Manifests are finished one at a time, so that their trees do not pile up. The other files bear on each other.
    let (mut of_values, mut sheets, mut on_trial) = (Vec::new(), Vec::new(), Vec::new());
    for text in &batch.texts {
        match reader.read(text) {
            Some(Read::Manifest(sheet)) if sheet.references.iter().any(Reference::needs_trial) => on_trial.push(sheet),
            Some(Read::Manifest(mut sheet)) => {
                pins.apply_to(&mut sheet);
                guards::apply(&plan.guards, &mut sheet);
                upstream.notice(&sheet);
                sheet.finish(&mut reader.result);
            }
            Some(Read::Values(sheet)) => of_values.push(sheet),
            Some(Read::Recipe(sheet)) => sheets.push(sheet),
            None => {}
        }
    }
    let Reader { mut result, rows, .. } = reader;
    patterns::add_defaults(scan, &mut of_values);
    sheets.append(&mut of_values);
    let has_content = |text: &Text| text.input.is_piped() || !text.content.trim().is_empty();
    let has_input = !sheets.is_empty() || !on_trial.is_empty() || result.files.iter().any(|file| has_content(file.old));
    if options.edits_recipes {
        recipes::name_unreached(rows, &mut result);
    } else {
        warn_of_unprinted(std::mem::take(&mut sheets), &mut result);
    }
    sheets.append(&mut on_trial);
    for sheet in &mut sheets {
        pins.apply_to(sheet);
        guards::apply(&plan.guards, sheet);
    }
    trial::run(snapshot, &mut sheets, options.trial, options.writes_uncovered, &mut result)?;
    for mut sheet in sheets {
        let lock = chart_lock::follow(&mut sheet, locks, options.bounds);
        upstream.notice(&sheet);
        sheet.finish(&mut result);
        if let Some(list) = result.files.last_mut() {
            list.lock = lock.map(Box::new);
        }
    }
    let positions: HashMap<&str, usize> =
        batch.texts.iter().enumerate().map(|(at, text)| (&*text.input.name, at)).collect();
    result.files.sort_by_key(|file| positions.get(&*file.old.input.name));
    pins.name_what_still_points_outside(options.edits_recipes, &mut result);
    result.say_all(Label::Upstream, &upstream.remarks);
    if !has_input && result.count(Label::Error) + result.count(Label::Left) == 0 {
        options.say_of_emptiness("there was no manifest to rewrite; check the paths".into(), &mut result);
    }
    Ok(result)
}

impl Options<'_> {
    fn say_of_emptiness(&self, remark: String, result: &mut Rewritten<'_>) {
        match self.allows_empty {
            true => result.say_all(Label::Warning, &[remark]),
            false => result.say_all(Label::Error, &[remark + ", or give --allow-empty"]),
        }
    }
}

fn warn_of_unprinted(sheets: Vec<Sheet<'_>>, result: &mut Rewritten<'_>) {
    let count = sheets.iter().filter(|sheet| sheet.references.iter().any(|it| it.action != Action::None)).count();
    if count > 0 {
        let remark = "only manifests are printed; use --diff or --in-place for the values, charts and kustomizations";
        result.say_all(Label::Warning, &[format!("edits in {} are left out, since {remark}", counted(count, "file"))]);
    }
}

impl<'b> Reader<'_, 'b> {
    fn note_skip(&mut self, name: &str, skip: Skip) {
        if skip == Skip::OutsideLink {
            self.result.say_all(Label::Left, &[format!("{name}: {OUTSIDE_LINK}")]);
        } else if skip.is_notable() {
            self.result.say_all(Label::Warning, &[skip.warning(name)]);
        }
    }

    /// `None` for a file that has nothing to rewrite.
    fn read(&mut self, text: &'b Text) -> Option<Read<'b>> {
        if let Some(read) = self.read_other_than_manifest(text) {
            return Some(read);
        }
        match Manifest::parse(text) {
            Err(Unusable::Skipped(skip)) => {
                self.note_skip(&text.input.name, skip);
                None
            }
            Ok(Manifest { error: Some(error), .. }) | Err(Unusable::Broken(error)) => {
                self.result.say_all(Label::Error, &[error]);
                // With no documents it comes back as it is, so that a pipe loses nothing.
                Some(Read::Manifest(Sheet::new(text, Vec::new())))
            }
            Ok(manifest) => Some(Read::Manifest(self.read_manifest(text, manifest))),
        }
    }

    fn read_other_than_manifest(&mut self, text: &'b Text) -> Option<Read<'b>> {
        // One that is named outright and would not be printed is refused, as any file that holds no object.
        let file = file_of(text).filter(|_| self.options.edits_recipes || text.input.is_found)?;
        let rows = self.rows.remove(&*file);
        let is_recipe = rows.is_some() || text.input.path.as_deref().is_some_and(recipes::is_recipe);
        let loaded = (is_recipe || self.values_files.holds(&file)).then(|| yaml::load(&text.content))?;
        if loaded.error.is_some() || loaded.documents.iter().any(|document| holds_objects(&document.root)) {
            return None;
        }
        let (mut sheet, writes_uncovered) = (Sheet::new(text, loaded.documents), self.options.writes_uncovered);
        if let Some(chart) = fetched_chart_around(&file) {
            let cause = format!("it belongs to the dependency {chart}, so it is not edited");
            self.result.say_all(Label::Upstream, &[format!("{}:1: {cause}", text.input.name)]);
        } else if is_recipe {
            recipes::add_references(self.scan, &mut sheet, rows.unwrap_or_default(), writes_uncovered);
            return Some(Read::Recipe(sheet));
        } else if sheet.documents.iter().any(|document| document.root["sops"].is_map()) {
            self.result.say_all(
                Label::Warning,
                &[format!("{}: skipped, since SOPS would refuse it after an edit", text.input.name)],
            );
        } else {
            (0..sheet.documents.len())
                .for_each(|index| values::add_references(self.scan, &mut sheet, (index, ""), writes_uncovered));
            return Some(Read::Values(sheet));
        }
        Some(Read::Recipe(sheet))
    }

    fn read_manifest(&mut self, text: &'b Text, manifest: Manifest<'b>) -> Sheet<'b> {
        self.result.say_all(Label::Warning, &manifest.warnings);
        let mut sheet = Sheet::new(text, manifest.documents);
        let Sheet { documents, edits, references, .. } = &mut sheet;
        let (mut readings, mut lines, mut has_objects) =
            (Readings::new(&text.content), Lines::new(&text.content), false);
        let mut take = |object: &Object<'_>, mut decision: Decision| {
            has_objects = true;
            let edited: HashSet<&str> = decision.edits.iter().map(Edit::group).collect();
            for finding in decision.findings {
                let (document, verdict) = (object.document, &finding.verdict);
                let line = lines.find(&documents[document], &finding);
                // The references inside one string share its edit, which may be another's.
                let is_own_edit = finding.inner.is_none() || verdict.code() == Code::GeneratedSubscription;
                let is_uncovered = verdict.outcome() == Outcome::Uncovered;
                let has_edit = edited.contains(finding.path.as_str()) && (!is_uncovered || is_own_edit);
                let to = verdict.to.clone().filter(|_| self.options.writes_uncovered && is_uncovered && !has_edit);
                let is_value = ["/helm/", "/values"].iter().any(|part| finding.path.contains(part));
                let reference = Reference::by_hand(document, line, finding, to);
                let reference = if is_value { values::tried_if_image(reference) } else { reference };
                references.push(if has_edit { Reference { action: Action::Edit, ..reference } } else { reference });
            }
            edits[object.document].append(&mut decision.edits);
        };
        documents
            .iter()
            .enumerate()
            .for_each(|document| readings.survey(document, |it| self.scan.survey(it), &mut take));
        if !has_objects && text.input.is_piped() {
            self.options.say_of_emptiness(text.input.came_empty(), &mut self.result);
        }
        sheet
    }
}
