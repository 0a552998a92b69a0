//! From the text of an ImageSetConfiguration to a set, or to the line for which oc-mirror would refuse it.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::mirrored_images::MirroredImage;
use super::schema::{self, SetMistake, TARGET_REPO_SINCE};
use super::set::{API_VERSION, ImageSet, KIND};
use crate::checkout::input::Text;
use crate::engine::model::version::Version;
use crate::syntax::document::text::{redact, some_of};
use crate::syntax::document::yaml::{self, Document, Problem};
use crate::syntax::document::{Field, Lenient, commented, list_at};
use crate::syntax::reference::image::{ImageRef, without_transport};

/// Starts each comment that `plan` writes, so that the next run can tell those from the user's.
pub const OWN_COMMENT: &str = "[plan]";
const LISTS: [&[&str]; 4] = [
    &["mirror", "operators"],
    &["mirror", "additionalImages"],
    &["mirror", "blockedImages"],
    &["mirror", "helm", "repositories"],
];

pub fn is_users_comment(comment: &str) -> bool {
    !comment.trim_start().starts_with(OWN_COMMENT)
}

pub fn default_may_be_left_out(packages: &[&str]) -> String {
    format!(
        "oc-mirror refuses the run unless the channels of {} include the default one; add a defaultChannel",
        some_of(packages)
    )
}

impl ImageSet {
    /// For a comparison. Also takes oc-mirror v1's form, and several sets in one file. Returns any warnings too.
    pub fn read(text: &Text, version: Option<Version>) -> Result<(ImageSet, Vec<String>)> {
        let mut whole = Value::Null;
        let mut warnings = Vec::new();
        for (index, document) in documents(text)?.iter().enumerate() {
            let mut file = document.root.to_value();
            let located = |mistake| located(text, document, mistake);
            if file["apiVersion"].text().contains("/v1") {
                spell_out_images(&mut file);
            } else {
                let too_new = conform(text, document, &mut file, version)?;
                warnings.extend(too_new.into_iter().map(located));
            }
            warnings.extend(unusable_images(&file).map(located));
            if index == 0 {
                whole = file;
            } else {
                warnings
                    .push(located((String::new(), "oc-mirror reads only the first set of a file; split it".into())));
                append(&mut whole, &file);
            }
        }
        let set = ImageSet::new(whole, version);
        let names: Vec<&str> = set.packages_without_default().map(|(_, package)| package).collect();
        if !names.is_empty() {
            warnings.push(format!("{}: {}", text.input.name, default_may_be_left_out(&names)));
        }
        Ok((set, warnings))
    }

    /// Why the oc-mirror of its version would fail before it copies anything.
    pub(super) fn fatal_entries(&self) -> impl Iterator<Item = String> {
        let is_fatal = self.version.is_some_and(|version| version >= TARGET_REPO_SINCE);
        unusable_images(&self.file).filter(move |_| is_fatal).map(|(pointer, cause)| {
            format!("{}: {cause}", redact(self.file.pointer(&pointer).unwrap_or(&Value::Null)["name"].text()))
        })
    }

    /// For `plan`, which writes it anew: with its comments, and valid for this version's oc-mirror.
    pub fn read_for_merging(text: &Text, version: Version) -> Result<(ImageSet, Vec<String>)> {
        let documents = documents(text)?;
        let all = yaml::load(&text.content).documents;
        if let Some(second) = all.get(1) {
            let cause = "a second document starts here, and oc-mirror reads only one; merge the two";
            bail!(Problem::new(second.mark.line, cause).in_file(&text.input.name));
        }
        let document = &documents[0];
        let mut warnings = Vec::new();
        let mut file = commented::read(&text.content, document, is_users_comment);
        if file["apiVersion"].text().contains("/v1") {
            spell_out_images(&mut file);
        }
        let too_new = conform(text, document, &mut file, Some(version))?;
        file["apiVersion"] = API_VERSION.into();
        for (index, name) in names_of_images(&mut file).enumerate() {
            if ImageRef::parse(without_transport(name.text().trim())).is_ok_and(|image| image.suffix.is_empty()) {
                *name = format!("{}:latest", name.text().trim()).into();
                let remark = "oc-mirror needs a tag, so the plan gives this image `latest`".into();
                warnings.push(located(text, document, (format!("/mirror/additionalImages/{index}"), remark)));
            }
        }
        if let Some(mistake) = too_new.into_iter().chain(unusable_images(&file)).next() {
            bail!(located(text, document, mistake));
        }
        Ok((ImageSet::new(file, Some(version)), warnings))
    }
}

/// Those that are sets; at least one.
fn documents(text: &Text) -> Result<Vec<Document<'_>>> {
    let mut loaded = yaml::load(&text.content);
    let name = &text.input.name;
    if let Some(problem) = loaded.error {
        bail!(problem.in_file(name));
    }
    if let Some(Problem { line, cause, .. }) = loaded.warnings.first() {
        bail!("{name}:{line}: oc-mirror refuses this file: {cause}; merge what stands below the two");
    }
    loaded.documents.retain(|document| document.root["kind"].text() == KIND);
    anyhow::ensure!(!loaded.documents.is_empty(), "{name}:1: holds no {KIND}; give oc-mirror's own file");
    Ok(loaded.documents)
}

fn located(text: &Text, document: &Document<'_>, (pointer, cause): SetMistake) -> String {
    Problem::new(document.line_of(&pointer), cause).in_file(&text.input.name)
}

fn conform(
    text: &Text,
    document: &Document<'_>,
    file: &mut Value,
    version: Option<Version>,
) -> Result<Vec<SetMistake>> {
    schema::type_plain_words(&Field::root(&document.root), &document.mark, file);
    schema::conform(file, version).map_err(|(pointer, cause)| {
        anyhow!(located(text, document, (pointer, format!("oc-mirror refuses this file: {cause}"))))
    })
}

fn names_of_images(file: &mut Value) -> impl Iterator<Item = &mut Value> {
    let images = file.pointer_mut("/mirror/additionalImages").and_then(Value::as_array_mut);
    images.into_iter().flatten().filter_map(|entry| entry.get_mut("name"))
}

/// oc-mirror v1 fills in the host, `library/` and the tag, and v2 does not.
fn spell_out_images(file: &mut Value) {
    for name in names_of_images(file) {
        if let Ok(image) = ImageRef::parse(without_transport(name.text().trim())) {
            *name = [&*image.name, if image.suffix.is_empty() { ":latest" } else { image.suffix }].concat().into();
        }
    }
}

fn unusable_images(file: &Value) -> impl Iterator<Item = SetMistake> {
    file["mirror"]["additionalImages"].items().iter().enumerate().filter_map(|(index, entry)| {
        // An OCI layout on the disk is fine, though no manifest can name it.
        let cause =
            MirroredImage::of_image(entry, index).err().filter(|_| !entry["name"].text().starts_with("oci://"))?;
        let remark = format!("oc-mirror skips this image, and from {TARGET_REPO_SINCE} on fails, since {cause}");
        Some((format!("/mirror/additionalImages/{index}"), remark))
    })
}

fn append(file: &mut Value, more: &Value) {
    for keys in LISTS {
        let items = keys.iter().fold(more, |map, key| &map[key]).items();
        list_at(file, keys).extend_from_slice(items);
    }
    if file["mirror"]["platform"].is_null() {
        file["mirror"]["platform"] = more["mirror"]["platform"].clone();
    }
}
