//! Keeps the names that kustomize's pins match on, and gives the pins the mirror's names instead.

use std::collections::{BTreeSet, HashMap};

use super::edits::PinEdits;
use super::files::{FileDocument, Place};
use super::tested_values::TestedValues;
use super::workloads::is_pinnable;
use crate::checkout::input::Text;
use crate::checkout::kustomize::is_kustomization_file;
use crate::commands::rewrite::edited_file::{EditAction, EditedFile, Reference};
use crate::commands::rewrite::result::{Label, Objection, Rewritten};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::NULL;
use crate::syntax::document::text::redact;
use crate::syntax::reference::image::split_pin;
use crate::syntax::reference::location::is_under;

/// Applies `PinEdits` to one file after another.
pub struct PinGuard<'p> {
    pin_edits: &'p PinEdits,
    in_patches: HashMap<&'p str, Vec<&'p Place>>,
    /// The places of the pins' values that have been neither edited nor spoken of.
    unsettled: BTreeSet<&'p Place>,
}

/// The places of pins' values that one file's references edit or speak of.
pub type SettledPlaces<'p> = BTreeSet<&'p Place>;

impl<'p> PinGuard<'p> {
    pub fn new(pin_edits: &'p PinEdits) -> PinGuard<'p> {
        PinGuard { pin_edits, in_patches: pin_edits.places_in_patches(), unsettled: pin_edits.values.keys().collect() }
    }

    /// Gives an objection to each reference whose name has to stay, and adds the edits of the file's own pins.
    pub fn apply_to(&mut self, file: &mut EditedFile<'_>) {
        let mut settled = self.keep_pinned_names(file);
        self.add_renames(file, &mut settled);
        keep_tested_values(&self.pin_edits.tested_values, file);
        self.settle(settled);
    }

    /// Only the objections, for a part of a file that may yet turn out to be broken. Pass the result to `settle` once the
    /// whole file has been read.
    pub fn apply_to_part(&self, part: &mut EditedFile<'_>) -> SettledPlaces<'p> {
        let settled = self.keep_pinned_names(part);
        keep_tested_values(&self.pin_edits.tested_values, part);
        settled
    }

    pub fn settle(&mut self, places: SettledPlaces<'p>) {
        for place in places {
            self.unsettled.remove(place);
        }
    }

    /// Whether the file has pins of its own to edit. `apply_to` then has to be given it whole.
    pub fn has_renames_in(&self, text: &Text) -> bool {
        text.input.canonical_file().is_some_and(|path| self.pin_edits.renames_in(&path.into()).next().is_some())
    }

    fn keep_pinned_names(&self, file: &mut EditedFile<'_>) -> SettledPlaces<'p> {
        let mut settled = SettledPlaces::new();
        let Some(path) = file.path.as_ref().filter(|_| !self.pin_edits.is_empty()) else { return settled };
        for reference in &mut file.references {
            let document = &file.documents[reference.document];
            let index = file.documents_before + reference.document;
            let place = FileDocument { file: path, document, index }.place(&reference.finding.path);
            let is_patch_file = document.root["apiVersion"].is_null() && !is_kustomization_file(path);
            let objection = match &reference.action {
                EditAction::WriteIfItRenders(_) => self.objection_to_value(&reference.finding),
                EditAction::Write(_) if reference.finding.inner.is_some() || is_patch_file => {
                    self.objection_in_patch(&place, is_patch_file, reference, &mut settled)
                }
                _ => self.objection(place, reference, is_pinnable(&reference.finding.path), &mut settled),
            };
            reference.objection = reference.objection.take().or(objection);
        }
        settled
    }

    fn add_renames(&self, file: &mut EditedFile<'_>, settled: &mut SettledPlaces<'p>) {
        let Some(path) = &file.path else { return };
        let Some(last_document) = file.documents.len().checked_sub(1) else { return };
        for (place, image, edit) in self.pin_edits.renames_in(path) {
            settled.extend(self.unsettled.get(place));
            let to = edit.value.as_str().unwrap_or_default();
            let changed = (place.document > last_document).then(|| "the file has changed".into());
            let objection =
                self.pin_edits.untraced_match_on_pin(place, image, to).or(changed).map(|reason| (Label::Left, reason));
            let finding =
                Finding::new(&edit.pointer, RefType::Image, image, Verdict::with_target(Code::ImageRoot, to.into()));
            let document = place.document.min(last_document);
            file.edits[document].push(edit);
            file.references.push(Reference {
                document,
                line: place.line,
                finding,
                action: EditAction::Edit,
                objection,
            });
        }
    }

    fn objection(
        &self,
        place: Place,
        reference: &Reference,
        can_be_pinned: bool,
        settled: &mut SettledPlaces<'p>,
    ) -> Option<Objection> {
        let finding = &reference.finding;
        let has_edit = reference.action != EditAction::None;
        let remedy = self.pin_edits.values.get(&place).and_then(|value| value.advice());
        if let Some(remedy) = remedy.filter(|_| finding.verdict.code().hides_the_name()) {
            settled.extend(self.unsettled.get(&place));
            return Some((Label::Left, format!("{}; {remedy}", finding.message())));
        }
        let (_, to) = split_pin(finding.verdict.to.as_deref().filter(|_| has_edit && finding.kind == RefType::Image)?);
        let objection = match (self.pin_edits.objection(&place, to), remedy) {
            (Some(reason), Some(remedy)) => Some((Label::Left, format!("{reason}; {remedy}"))),
            (Some(reason), None) => Some((Label::Kept, format!("{reason}, so it has to stay"))),
            (None, _) if can_be_pinned => {
                self.pin_edits.untraced_match(&finding.from, to).map(|why| (Label::Left, why))
            }
            (None, _) => None,
        };
        settled.extend(self.unsettled.get(&place));
        objection
    }

    /// A patch's images have their places at its entry. Any kustomization's entry may name a patch file.
    fn objection_in_patch(
        &self,
        place: &Place,
        is_patch_file: bool,
        reference: &Reference,
        settled: &mut SettledPlaces<'p>,
    ) -> Option<Objection> {
        let is_its_entry = |other: &&&Place| {
            is_patch_file
                || ((&other.file, other.document) == (&place.file, place.document)
                    && is_under(&place.pointer, &other.pointer))
        };
        let places = self.in_patches.get(reference.finding.from.as_str()).into_iter().flatten().filter(is_its_entry);
        let places: Vec<Place> = places.map(|&place| place.clone()).chain([place.clone()]).collect();
        let is_in_container = places.len() > 1 || reference.finding.inner.as_deref().is_some_and(is_pinnable);
        // Each has to be settled, so none is passed over.
        let objections: Vec<Objection> =
            places.into_iter().filter_map(|it| self.objection(it, reference, is_in_container, settled)).collect();
        objections.into_iter().next()
    }

    /// A pin on a chart's render matches on the name that the values give.
    fn objection_to_value(&self, finding: &Finding) -> Option<Objection> {
        let image: &str = if let Needs::WholeImage { source, .. } = &finding.needs { source } else { &finding.from };
        let pin = self.pin_edits.pin_on_chart_that_matches(image)?;
        Some((Label::Kept, format!("{pin} matches on this name, so it has to stay")))
    }

    /// The pins and patches that have no edit of their own, though a render needs one.
    pub fn name_what_still_points_outside(&self, edits_recipes: bool, result: &mut Rewritten<'_>) {
        for (place, value) in self.pin_edits.values.iter().filter(|(place, _)| self.unsettled.contains(place)) {
            let Some(remedy) = value.advice() else { continue };
            let is_for_printing = !edits_recipes && is_kustomization_file(&place.file);
            let reason = match &value.reason_to_stay {
                Some(reason_to_stay) => format!("{reason_to_stay}; {remedy}"),
                None if is_for_printing => "a kustomization is not printed; use --diff or --in-place".into(),
                None => format!("rewrite edits this kind of value only with --uncovered, if at all; {remedy}"),
            };
            result.say(Label::Left, format!("{place}: {}: {reason}", redact(&value.image)));
        }
    }
}

/// Gives an objection to each reference whose edit would change a value that a JSON patch tests.
fn keep_tested_values(tested_values: &TestedValues, file: &mut EditedFile<'_>) {
    // No patch can name what comes through a pipe.
    if tested_values.is_empty() || file.path.is_none() {
        return;
    }
    let is_recipe = file.path.as_deref().is_some_and(is_kustomization_file);
    // A catalog's namespace changes along with its name.
    let mut edited = HashMap::<_, Vec<&str>>::new();
    for (document, edits) in file.edits.iter().enumerate() {
        for edit in edits.iter() {
            edited.entry((document, edit.group())).or_default().push(&edit.pointer);
        }
    }
    for reference in file.references.iter_mut().filter(|it| it.action != EditAction::None && it.objection.is_none()) {
        let root = &file.documents[reference.document].root;
        let finding = &reference.finding;
        let along = edited.get(&(reference.document, finding.path.as_str())).into_iter().flatten().copied();
        let old_values = along.chain([finding.path.as_str()]).map(|pointer| root.at(pointer).text());
        let object = if root["items"].is_null() && !is_recipe { root } else { &NULL };
        let test = old_values.chain([finding.from.as_str()]).find_map(|value| tested_values.testing(value, object));
        reference.objection = test.map(|place| {
            (Label::Left, format!("the patch at {place} tests this value, and would fail; change the two by hand"))
        });
    }
}
