//! The steps of `rewrite`: find each file's references, see what stands in their way, and make the edits.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::edited_file::{EditAction, EditedFile};
use super::finishing::Finisher;
use super::manifests::ReadManifest;
use super::options::RewriteOptions;
use super::pins::{PinEdits, PinGuard};
use super::reading::{FileReader, ReadFile, note_skip};
use super::result::{Label, Rewritten, RewrittenFile};
use super::upstream::Upstream;
use super::{chart_lock, patterns, recipes, trial};
use crate::checkout::input::Skip;
use crate::checkout::input::{Batch, Text};
use crate::engine::resolve::Snapshot;
use crate::scan::Scan;
use crate::syntax::document::Budget;
use crate::syntax::document::text::counted;

/// Git is where an object that is too much for the webhook has to be corrected.
const BUDGET: Budget = Budget::of_values(Budget::REVIEW.values() * 20);

/// `locks` are the charts' lock files among the paths.
pub fn rewrite<'b>(
    snapshot: &Snapshot,
    batch: &'b Batch,
    locks: &'b [Text],
    options: RewriteOptions<'_>,
) -> Result<Rewritten<'b>> {
    let scan = Scan {
        budget: BUDGET,
        upgrade: options.upgrade,
        ..Scan::new(snapshot, &batch.image_streams, options.namespace)
    };
    let mut result = Rewritten::default();
    result.say_all(Label::Error, &batch.errors);

    // 1. Which names kustomize's pins need as they are.
    let given = batch.texts.iter().filter_map(|text| text.input.canonical_file()).map(PathBuf::from).collect();
    let pin_edits = PinEdits::make(options.paths, &given, scan)?;
    result.say_all(Label::Warning, &pin_edits.warnings);
    let mut pins = PinGuard::new(&pin_edits);

    // 2. Read each file. A plain manifest is finished at once, so that trees do not pile up. The rest bear on each other.
    for (input, skip) in &batch.others {
        note_skip(&input.name, *skip, &mut result);
    }
    if !batch.excluded.is_empty() {
        let count = counted(batch.excluded.len(), "file");
        result.say(Label::Warning, format!("skipped {count}: {}", Skip::Excluded.reason()));
    }
    let mut reader = FileReader::new(scan, batch, options);
    let mut upstream = Upstream::default();
    let mut waiting = Vec::new();
    let mut values_files = Vec::new();
    let mut manifests_on_trial = Vec::new();
    for text in &batch.texts {
        match reader.read(text, &mut pins, &mut result) {
            None => {}
            Some(ReadFile::Recipe(file)) => waiting.push(file),
            Some(ReadFile::Values(file)) => values_files.push(file),
            Some(ReadFile::Manifest(ReadManifest::OnTrial(file))) => manifests_on_trial.push(file),
            Some(ReadFile::Manifest(ReadManifest::Settled(finisher))) => {
                let finished = finisher.finish(&mut upstream, &mut result);
                result.files.push(finished);
            }
        }
    }
    patterns::add_defaults(scan, &mut values_files);
    waiting.append(&mut values_files);
    let has_content = |text: &Text| text.input.is_piped() || !text.content.trim().is_empty();
    let has_input =
        !waiting.is_empty() || !manifests_on_trial.is_empty() || result.files.iter().any(|file| has_content(file.old));
    if options.edits_recipes {
        recipes::name_unreached(reader.unread_rows, &mut result);
    } else {
        warn_of_unprinted(std::mem::take(&mut waiting), &mut result);
    }
    waiting.append(&mut manifests_on_trial);

    // 3. Object to the edits that would break a build or a chart.
    for file in &mut waiting {
        pins.apply_to(file);
    }
    trial::run(snapshot, &mut waiting, options, &mut result)?;

    // 4. Make the others, and say what is left.
    for mut file in waiting {
        let lock = chart_lock::follow(&mut file, locks, options.bounds).map(Box::new);
        let finished = Finisher::of_whole(file).finish(&mut upstream, &mut result);
        result.files.push(RewrittenFile { lock, ..finished });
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

fn warn_of_unprinted(files: Vec<EditedFile<'_>>, result: &mut Rewritten<'_>) {
    let count = files.iter().filter(|file| file.references.iter().any(|it| it.action != EditAction::None)).count();
    if count > 0 {
        let remark = "only manifests are printed; use --diff or --in-place for the values, charts and kustomizations";
        result.say(Label::Warning, format!("edits in {} are left out, since {remark}", counted(count, "file")));
    }
}
