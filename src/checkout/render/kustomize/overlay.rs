//! What Argo CD and Flux write into a kustomization before they build it.

use serde_json::{Map, Value, json};

use crate::syntax::document::{Lenient, map_in};

/// The fields are those of a kustomization.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Overlay {
    pub namespace: String,
    pub name_prefix: String,
    pub name_suffix: String,
    /// Each replaces the entry of its name. A `*` keeps that entry's value.
    pub images: Vec<Value>,
    pub patches: Vec<Value>,
    pub components: Vec<String>,
    pub labels: Value,
    /// The labels go to Pod templates too.
    pub labels_templates: bool,
    pub annotations: Value,
}

impl Overlay {
    /// The kustomization's keys have to be spelled as documented.
    pub fn apply_to(&self, kustomization: &mut Map<String, Value>) {
        let names =
            [("namespace", &self.namespace), ("namePrefix", &self.name_prefix), ("nameSuffix", &self.name_suffix)];
        for (key, value) in names.into_iter().filter(|(_, value)| !value.is_empty()) {
            kustomization.insert(key.into(), value.as_str().into());
        }
        let mut images = kustomization.get("images").map_or(Vec::new(), |images| images.items().to_vec());
        for image in &self.images {
            match images.iter_mut().find(|old| old["name"] == image["name"]) {
                Some(old) => *old = replacing(old, image),
                None => images.push(replacing(&Value::Null, image)),
            }
        }
        if !self.images.is_empty() {
            kustomization.insert("images".into(), images.into());
        }
        append(kustomization, "patches", self.patches.clone());
        append(kustomization, "components", self.components.iter().map(|path| path.as_str().into()).collect());
        if self.labels.entries().next().is_some() {
            append(
                kustomization,
                "labels",
                vec![json!({"pairs": self.labels, "includeTemplates": self.labels_templates})],
            );
        }
        for (key, value) in self.annotations.entries() {
            map_in(kustomization.entry("commonAnnotations").or_insert(Value::Null)).insert(key.clone(), value.clone());
        }
    }
}

pub fn append(kustomization: &mut Map<String, Value>, key: &str, more: Vec<Value>) {
    if !more.is_empty() {
        let list = kustomization.entry(key).or_insert(Value::Null);
        *list = list.items().iter().cloned().chain(more).collect();
    }
}

fn replacing(old: &Value, new: &Value) -> Value {
    let fields = new.entries().map(|(key, value)| (key.clone(), if value == "*" { &old[key] } else { value }.clone()));
    Value::Object(fields.filter(|(_, value)| !value.is_blank()).collect())
}
