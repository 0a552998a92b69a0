//! The images that pins can reach, in manifests and in patches.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

use super::files::{FileDocument, Place};
use crate::checkout::input::{Documents, Input, Object, visit_objects};
use crate::syntax::document::splice::as_json;
use crate::syntax::document::{Field, Node, yaml};

/// An object or a patch that has such images.
#[derive(Debug)]
pub struct ImageHolder {
    /// The object as text, since all are held at once. `None` where it is not known, as for a patch or a remote base.
    /// There is then one image.
    json: Option<Box<str>>,
    pub images: Vec<PinnableImage>,
    /// One of its images has `imagePullPolicy: Never`.
    pub is_never_pulled: bool,
}

/// One image, as its file has it.
#[derive(Debug)]
pub struct PinnableImage {
    pub text: String,
    /// Within the object.
    pub pointer: String,
    pub place: Place,
}

/// Pins reach every list of containers, at any depth.
pub fn is_pinnable(pointer: &str) -> bool {
    let last_first: Vec<&str> = pointer.rsplit('/').take(4).collect();
    matches!(last_first[..], ["image", _, "containers" | "initContainers", ..] | ["reference", "image", _, "volumes"])
}

/// Calls `visit` with each value of a tree, and the key that it stands under.
pub fn walk<'a>(key: &str, field: &Field<'a>, visit: &mut dyn FnMut(&str, &Field<'a>)) {
    visit(key, field);
    for item in field.items() {
        walk("", &item, visit);
    }
    for (key, child) in field.entries() {
        walk(key, &child, visit);
    }
}

impl ImageHolder {
    /// `None` if the file holds no object that can be read.
    pub fn all_in(file: &Rc<Path>) -> Option<Vec<ImageHolder>> {
        if !file.is_file() {
            return None;
        }
        let text = Input::file(file).read().ok()?;
        if !text.content.contains("image") {
            return Some(Vec::new());
        }
        let mut documents = Documents::open_unchecked(&text);
        let mut holders = Vec::new();
        for (index, ref document) in documents.by_ref().enumerate() {
            let in_file = FileDocument { file, document, index };
            visit_objects(index, document, &mut |object| holders.extend(ImageHolder::of_object(&object, in_file)));
        }
        let (_, error) = documents.conclude().ok()?;
        error.is_none().then_some(holders)
    }

    /// `None` if it has no such image.
    fn of_object(object: &Object<'_>, document: FileDocument<'_>) -> Option<ImageHolder> {
        let mut images = Vec::with_capacity(1);
        walk("", &object.field(), &mut |_, field| {
            if !field.text().is_empty() && is_pinnable(&field.pointer) {
                let place = document.place(&field.pointer);
                let pointer = field.pointer[object.pointer.len()..].into();
                images.push(PinnableImage { text: field.text().into(), pointer, place });
            }
        });
        let policy = |image: &PinnableImage| object.node.at(&format!("{}PullPolicy", image.pointer)).text();
        let is_never_pulled = images.iter().any(|image| policy(image) == "Never");
        let json = (!images.is_empty()).then(|| as_json(&object.node.to_value()))?;
        Some(ImageHolder { json: Some(json.into()), images, is_never_pulled })
    }

    /// For a patch that is no manifest of its own, and whose entry stands at `entry`.
    pub fn all_in_patch(patch: &str, entry: &Place) -> Vec<ImageHolder> {
        let mut holders = Vec::new();
        for document in yaml::load(patch).documents {
            walk("", &Field::root(&document.root), &mut |_, field| {
                if let Some(image) = image_set_by(field.node) {
                    let place = Place { in_patch: Some(field.pointer.clone()), ..entry.clone() };
                    holders.push(ImageHolder::of_one_image(image, place));
                }
            });
        }
        holders
    }

    /// Stands for those of a remote base or a chart that have this image.
    pub fn unseen(image: &str) -> ImageHolder {
        ImageHolder::of_one_image(image, Place::of_line(Path::new("").into(), 0))
    }

    fn of_one_image(image: &str, place: Place) -> ImageHolder {
        let images = vec![PinnableImage { text: image.into(), pointer: String::new(), place }];
        ImageHolder { json: None, images, is_never_pulled: false }
    }

    /// `None` where it is not known.
    pub fn object(&self) -> Option<Value> {
        // serde_json takes fewer levels than a file may have, and gives one key a meaning of its own.
        Some(yaml::Stream::new(self.json.as_deref()?).next()?.root.to_value())
    }
}

/// Takes a container, or an operation of a JSON Patch.
fn image_set_by<'n>(map: &'n Node<'_>) -> Option<&'n str> {
    let sets_image = matches!(map["op"].text(), "add" | "replace") && is_pinnable(map["path"].text());
    if sets_image { map["value"].as_str() } else { map["image"].as_str().filter(|_| !map["name"].is_null()) }
}
