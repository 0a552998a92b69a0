//! Keeps the names that kustomize's pins match on, and gives the pins the mirror's names instead.

use std::collections::{BTreeSet, HashMap};

use super::result::{Label, Objection, Rewritten};
use super::sheet::{Action, Reference, Sheet};
use crate::checkout::kustomize::{Place, Plan, is_kustomization_file, is_pinnable};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::text::redact;
use crate::syntax::reference::image::split_pin;
use crate::syntax::reference::location::is_under;

pub struct Pins<'p> {
    plan: &'p Plan,
    in_patches: HashMap<&'p str, Vec<&'p Place>>,
    /// The places that have been edited or spoken of.
    settled: BTreeSet<Place>,
}

impl<'p> Pins<'p> {
    pub fn new(plan: &'p Plan) -> Pins<'p> {
        Pins { plan, in_patches: plan.places_in_patches(), settled: BTreeSet::new() }
    }

    /// Gives an objection to each reference whose name has to stay, and adds the edits of the sheet's own pins.
    pub fn apply_to(&mut self, sheet: &mut Sheet<'_>) {
        let Some(file) = sheet.file.as_ref().filter(|_| !sheet.documents.is_empty()) else { return };
        for reference in &mut sheet.references {
            let place = Place::new(file, &sheet.documents, reference.document, &reference.finding.path);
            let is_patch_file =
                sheet.documents[reference.document].root["apiVersion"].is_null() && !is_kustomization_file(file);
            let objection = match &reference.action {
                Action::WriteIfItRenders(_) => self.objection_to_value(&reference.finding),
                Action::Write(_) if reference.finding.inner.is_some() || is_patch_file => {
                    self.objection_in_patch(&place, is_patch_file, reference)
                }
                _ => self.objection(place, reference, is_pinnable(&reference.finding.path)),
            };
            reference.objection = reference.objection.take().or(objection);
        }
        for (place, image, edit) in self.plan.renames_in(file) {
            self.settled.insert(place.clone());
            let to = edit.value.as_str().unwrap_or_default();
            let changed = (place.document >= sheet.documents.len()).then(|| "the file has changed".into());
            let objection =
                self.plan.stray_match_on_pin(place, image, to).or(changed).map(|reason| (Label::Left, reason));
            let finding =
                Finding::new(&edit.pointer, RefType::Image, image, Verdict::with_target(Code::ImageRoot, to.into()));
            let document = place.document.min(sheet.documents.len() - 1);
            sheet.edits[document].push(edit);
            sheet.references.push(Reference { document, line: place.line, finding, action: Action::Edit, objection });
        }
    }

    fn objection(&mut self, place: Place, reference: &Reference, can_be_pinned: bool) -> Option<Objection> {
        let (finding, has_edit) = (&reference.finding, reference.action != Action::None);
        let remedy = self.plan.slots.get(&place).and_then(|slot| slot.advice());
        if let Some(remedy) = remedy.filter(|_| finding.verdict.code().hides_the_name()) {
            self.settled.insert(place);
            return Some((Label::Left, format!("{}; {remedy}", finding.message())));
        }
        let (_, to) = split_pin(finding.verdict.to.as_deref().filter(|_| has_edit && finding.kind == RefType::Image)?);
        let objection = match (self.plan.objection(&place, to), remedy) {
            (Some(reason), Some(remedy)) => Some((Label::Left, format!("{reason}; {remedy}"))),
            (Some(reason), None) => Some((Label::Kept, format!("{reason}, so it has to stay"))),
            (None, _) if can_be_pinned => self.plan.stray_match(&finding.from, to).map(|why| (Label::Left, why)),
            (None, _) => None,
        };
        self.settled.insert(place);
        objection
    }

    /// A patch's images have their places at its entry. Any kustomization's entry may name a patch file.
    fn objection_in_patch(&mut self, place: &Place, is_patch_file: bool, reference: &Reference) -> Option<Objection> {
        let is_its_entry = |other: &&&Place| {
            let entry = other.pointer.split('#').next().unwrap_or_default();
            is_patch_file
                || ((&other.file, other.document) == (&place.file, place.document) && is_under(&place.pointer, entry))
        };
        let places = self.in_patches.get(reference.finding.from.as_str()).into_iter().flatten().filter(is_its_entry);
        let places: Vec<Place> = places.map(|&place| place.clone()).chain([place.clone()]).collect();
        let is_in_container = places.len() > 1 || reference.finding.inner.as_deref().is_some_and(is_pinnable);
        // Each has to be settled, so none is passed over.
        let objections: Vec<Objection> =
            places.into_iter().filter_map(|it| self.objection(it, reference, is_in_container)).collect();
        objections.into_iter().next()
    }

    /// A pin on a chart's render matches on the name that the values give.
    fn objection_to_value(&self, finding: &Finding) -> Option<Objection> {
        let image = if let Needs::WholeImage { source, .. } = &finding.needs { source } else { &finding.from };
        let pin = self.plan.pin_on_chart_that_matches(image)?;
        Some((Label::Kept, format!("{pin} matches on this name, so it has to stay")))
    }

    /// The pins and patches that have no edit of their own, though a render needs one.
    pub fn name_what_still_points_outside(&self, edits_recipes: bool, result: &mut Rewritten<'_>) {
        for (place, slot) in self.plan.slots.iter().filter(|(place, _)| !self.settled.contains(place)) {
            let Some(remedy) = slot.advice() else { continue };
            let is_for_printing = !edits_recipes && is_kustomization_file(&place.file);
            let reason = match &slot.hold {
                Some(hold) => format!("{hold}; {remedy}"),
                None if is_for_printing => "a kustomization is not printed; use --diff or --in-place".into(),
                None => format!("rewrite edits this kind of value only with --uncovered, if at all; {remedy}"),
            };
            result.say_all(Label::Left, &[format!("{place}: {}: {reason}", redact(&slot.image))]);
        }
    }
}
