//! The images that pins can reach, in manifests and in patches.

use std::path::Path;
use std::rc::Rc;

use serde_json::{Value, json};

use super::files::{Place, Sheet};
use crate::checkout::input::{Input, Manifest};
use crate::syntax::document::{Field, Node, yaml};

/// An object that has such images.
#[derive(Debug)]
pub struct Workload {
    pub object: Value,
    pub images: Vec<Image>,
}

#[derive(Debug)]
pub struct Image {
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
    field.items().for_each(|item| walk("", &item, visit));
    field.entries().for_each(|(key, child)| walk(key, &child, visit));
}

impl Workload {
    /// `None` if the file holds no object that can be read.
    pub fn all_in(file: &Rc<Path>) -> Option<Vec<Workload>> {
        let text = file.is_file().then(|| Input::file(file).read().ok())??;
        if !text.content.contains("image") {
            return Some(Vec::new());
        }
        let manifest = Manifest::parse(&text).ok().filter(|manifest| manifest.error.is_none())?;
        let mut workloads = Vec::new();
        for object in manifest.objects() {
            let mut images = Vec::new();
            walk("", &object.field(), &mut |_, field| {
                if !field.text().is_empty() && is_pinnable(&field.pointer) {
                    let place = Place::new(file, &manifest.documents, object.document, &field.pointer);
                    let pointer = field.pointer[object.pointer.len()..].into();
                    images.push(Image { text: field.text().into(), pointer, place });
                }
            });
            workloads.extend((!images.is_empty()).then(|| Workload { object: object.node.to_value(), images }));
        }
        Some(workloads)
    }

    /// For a patch that is no manifest of its own. Each image that it sets stands for a plain Pod.
    pub fn all_in_patch(patch: &str, sheet: Sheet<'_>, entry: &Field<'_>) -> Vec<Workload> {
        let mut workloads = Vec::new();
        for document in yaml::load(patch).documents {
            walk("", &Field::root(&document.root), &mut |_, field| {
                let Some(text) = image_set_by(field.node) else { return };
                let place = sheet.place(entry);
                let place = Place { pointer: format!("{}#{}", place.pointer, field.pointer), ..place };
                let image = Image { text: text.into(), pointer: "/spec/containers/0/image".into(), place };
                workloads.push(Workload { object: Workload::pod_with(text), images: vec![image] });
            });
        }
        workloads
    }

    /// Stands for those of a remote base or a chart that have this image.
    pub fn unseen(image: &str) -> Workload {
        let place = Place { file: Path::new("").into(), document: 0, line: 0, pointer: String::new() };
        let images = vec![Image { text: image.into(), pointer: "/spec/containers/0/image".into(), place }];
        Workload { object: Workload::pod_with(image), images }
    }

    pub fn is_never_pulled(&self) -> bool {
        let policy = |image: &Image| self.object.pointer(&format!("{}PullPolicy", image.pointer));
        self.images.iter().filter_map(policy).any(|policy| policy == "Never")
    }

    /// What an image is judged by where its real Pod is not known.
    pub fn pod_with(image: &str) -> Value {
        json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"image": image}]}})
    }
}

/// Takes a container, or an operation of a JSON Patch.
fn image_set_by<'n>(map: &'n Node<'_>) -> Option<&'n str> {
    let sets_image = matches!(map["op"].text(), "add" | "replace") && is_pinnable(map["path"].text());
    if sets_image { map["value"].as_str() } else { map["image"].as_str().filter(|_| !map["name"].is_null()) }
}
