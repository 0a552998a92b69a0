//! What the pins along a route make of one image.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::json;

use super::files::Place;
use super::layer::Transform;
use super::traced_pin::TracedPin;
use super::workloads::{ImageHolder, PinnableImage};
use crate::checkout::input::Object;
use crate::engine::decide::subject::Writer;
use crate::scan::Scan;
use crate::syntax::document::Node;
use crate::syntax::reference::image::split_image;

/// One image's way along a route.
pub struct ImageTrace<'r> {
    pub image: &'r PinnableImage,
    /// The pins that match it, each with the image that it receives.
    pub matches: Vec<(&'r TracedPin, String)>,
    transforms: &'r [Rc<Transform>],
    /// How many of the transforms' pins come up to the last match.
    pins_passed: usize,
    pub rendered: String,
}

/// The name that each of a holder's images has to be rendered with: the mirror's, or else the one that it has.
pub fn wanted_images(
    scan: Scan<'_>,
    holder: &ImageHolder,
    traces: &[ImageTrace<'_>],
    transforms: &[Rc<Transform>],
) -> Vec<String> {
    let namespace = transforms.iter().map(|transform| &transform.namespace).rfind(|namespace| !namespace.is_empty());
    let scan = scan.in_namespace(transforms.last().map_or("", |transform| &transform.default_namespace));
    let Some(mut object) = holder.object() else {
        let scan = scan.in_namespace(namespace.map_or("", String::as_str));
        return traces
            .iter()
            .map(|trace| scan.image(&trace.rendered).rewrite().unwrap_or(&trace.rendered).into())
            .collect();
    };
    // The object is decided as kustomize will print it.
    for trace in traces {
        if let Some(image) = object.pointer_mut(&trace.image.pointer) {
            *image = trace.rendered.as_str().into();
        }
    }
    if let Some(namespace) = namespace {
        json_patch::merge(&mut object, &json!({"metadata": {"namespace": namespace}}));
    }
    let edits = scan.survey(&Object::alone(Node::from(&object), Writer::OfFile)).edits;
    let edited: HashMap<&str, &str> =
        edits.iter().filter_map(|edit| Some((edit.pointer.as_str(), edit.value.as_str()?))).collect();
    let wanted = |trace: &ImageTrace<'_>| edited.get(&*trace.image.pointer).copied().unwrap_or(&trace.rendered).into();
    traces.iter().map(wanted).collect()
}

impl<'r> ImageTrace<'r> {
    pub fn follow(image: &'r PinnableImage, transforms: &'r [Rc<Transform>]) -> ImageTrace<'r> {
        let mut trace =
            ImageTrace { image, matches: Vec::new(), transforms, pins_passed: 0, rendered: image.text.clone() };
        while let Some((index, pin)) = trace.next_match(&trace.rendered) {
            let result = pin.applied_to(&trace.rendered);
            trace.matches.push((pin, std::mem::replace(&mut trace.rendered, result)));
            trace.pins_passed = index + 1;
        }
        trace
    }

    /// The first pin after the passed ones that matches this image, with its position among all.
    fn next_match(&self, image: &str) -> Option<(usize, &'r TracedPin)> {
        let mut before = 0;
        for Transform { pins, .. } in self.transforms.iter().map(Rc::as_ref) {
            if let Some(position) = pins.first_match(image, |position| before + position >= self.pins_passed) {
                return Some((before + position, &pins[position]));
            }
            before += pins.len();
        }
        None
    }

    /// Whatever names the image, in order.
    pub fn places(&self) -> Vec<&'r Place> {
        std::iter::once(&self.image.place).chain(self.matches.iter().map(|(pin, _)| &pin.place)).collect()
    }

    /// Why giving the last of `places` the name of `wanted` might not render just that.
    pub fn reason_not_to_rename(&self, wanted: &str) -> Option<String> {
        if let Some((_, pin)) = self.next_match(wanted) {
            return Some(format!("{} would match on the mirror's name", pin.place));
        }
        let (last, received) = self.matches.last()?;
        let reason_not_to_rename = if self.matches.iter().any(|(pin, _)| !pin.is_certain()) {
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
        Some(reason_not_to_rename.into())
    }
}
