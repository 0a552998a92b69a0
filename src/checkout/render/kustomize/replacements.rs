//! The values that `replacements` and `vars` copy out of Secrets, into any field of another object.

use std::collections::HashSet;

use serde_json::Value;

use crate::checkout::render::data;
use crate::checkout::render::location::Location;
use crate::checkout::render::secrets::Secrets;
use crate::syntax::document::Lenient;

/// `files` are all that one build reads. A Secret that is only local configuration is in no output.
pub fn secrets_copied_among(files: &[Location]) -> Secrets {
    let mut documents = Vec::new();
    for text in files.iter().filter_map(|file| file.read().ok()).filter(|text| text.contains("Secret")) {
        documents.extend(data::documents(&text, "").iter().flatten().map(|document| document.value_at("")));
    }
    let mut paths = HashSet::new();
    let mut secrets = Secrets::default();
    for document in documents.iter() {
        note_sources(document, &mut paths);
    }
    for secret in documents.iter().filter(|document| document["kind"] == "Secret") {
        let copied = data::flattened(secret).into_iter().filter(|(path, _)| paths.contains(path));
        for (_, value) in copied.filter(|(path, _)| !path.starts_with("metadata.")) {
            secrets.add(value.text());
        }
    }
    secrets
}

/// Adds the path of each field that is read from a Secret, with dots alone between its keys.
fn note_sources(value: &Value, paths: &mut HashSet<String>) {
    let is_source = value["kind"] == "Secret" || value["objref"]["kind"] == "Secret";
    for path in [value, &value["fieldref"]].into_iter().flat_map(|map| [&map["fieldPath"], &map["fieldpath"]]) {
        let plain = |path: &str| path.replace(".[", ".").replace('[', ".").replace([']', '\\'], "");
        paths.extend(path.as_str().filter(|_| is_source).map(plain));
    }
    for child in value.items().iter().chain(value.entries().map(|(_, child)| child)) {
        note_sources(child, paths);
    }
}
