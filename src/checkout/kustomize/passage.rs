//! What the pins along a route make of one image.

use std::rc::Rc;

use serde_json::{Value, json};

use super::files::Place;
use super::kustomization::Step;
use super::pin::Pin;
use super::workloads::{Image, Workload};
use crate::syntax::reference::image::split_image;

/// One image's way along a route.
pub struct Passage<'r> {
    pub image: &'r Image,
    /// The pins that match it, each with the image that it receives.
    pub matches: Vec<(&'r Pin, String)>,
    steps: &'r [Rc<Step>],
    /// How many of the steps' pins come up to the last match.
    pins_passed: usize,
    pub rendered: String,
}

/// The object as kustomize prints it, in what matters to a decision.
pub fn rendered(workload: &Workload, passages: &[Passage<'_>], steps: &[Rc<Step>]) -> Value {
    let mut object = workload.object.clone();
    for passage in passages {
        if let Some(image) = object.pointer_mut(&passage.image.pointer) {
            *image = passage.rendered.as_str().into();
        }
    }
    if let Some(step) = steps.iter().rfind(|step| !step.namespace.is_empty()) {
        json_patch::merge(&mut object, &json!({"metadata": {"namespace": step.namespace}}));
    }
    object
}

impl<'r> Passage<'r> {
    pub fn follow(image: &'r Image, steps: &'r [Rc<Step>]) -> Passage<'r> {
        let mut passage = Passage { image, matches: Vec::new(), steps, pins_passed: 0, rendered: image.text.clone() };
        for (index, pin) in steps.iter().flat_map(|step| &step.pins).enumerate() {
            if pin.matches(&passage.rendered) {
                let result = pin.applied_to(&passage.rendered);
                passage.matches.push((pin, std::mem::replace(&mut passage.rendered, result)));
                passage.pins_passed = index + 1;
            }
        }
        passage
    }

    /// Whatever names the image, in order.
    pub fn places(&self) -> Vec<&'r Place> {
        std::iter::once(&self.image.place).chain(self.matches.iter().map(|(pin, _)| &pin.place)).collect()
    }

    /// Why giving the last of `places` the name of `wanted` might not render just that.
    pub fn doubt(&self, wanted: &str) -> Option<String> {
        let mut later_pins = self.steps.iter().flat_map(|step| &step.pins).skip(self.pins_passed);
        if let Some(pin) = later_pins.find(|pin| pin.matches(wanted)) {
            return Some(format!("{} would match on the mirror's name", pin.place));
        }
        let (last, received) = self.matches.last()?;
        let doubt = if self.matches.iter().any(|(pin, _)| !pin.is_certain()) {
            "it cannot be told which images a pin on its way matches"
        } else if self.image.pointer.ends_with("/reference") {
            "only some versions of kustomize apply it to an image volume"
        } else if last.has_tag_suffix {
            "kustomize adds a tagSuffix twice or once, depending on newName"
        } else if last.renaming(received, split_image(wanted).0) != wanted {
            "its newName holds more than a name"
        } else {
            return None;
        };
        Some(doubt.into())
    }
}
