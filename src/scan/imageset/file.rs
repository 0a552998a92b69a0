//! From the text of an ImageSetConfiguration to a set, or to the line for which oc-mirror would refuse it.

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde_json::Value;

use super::entries::{Mirror, SetFile};
use super::mirrored_images::MirroredImage;
use super::schema::{self, SetMistake, TARGET_REPO_SINCE};
use super::set::{API_VERSION, ImageSet, KIND};
use crate::checkout::input::Text;
use crate::engine::model::version::Version;
use crate::syntax::document::commented::Commented;
use crate::syntax::document::text::{redact, some_of};
use crate::syntax::document::yaml::{self, Document, Problem};
use crate::syntax::document::{Field, Lenient, commented};
use crate::syntax::reference::image::{ImageRef, without_transport};

/// Starts each comment that `plan` writes, so that the next run can tell those from the user's.
pub const OWN_COMMENT: &str = "[plan]";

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
        let mut whole: Option<Commented<SetFile>> = None;
        let mut warnings = Vec::new();
        for document in documents(text)?.iter().filter(|document| is_set(document)) {
            let located = |mistake| located(text, document, mistake);
            let mut written = document.root.to_value();
            let file = if is_for_version_1(&written) {
                schema::type_plain_words(&Field::root(&document.root), &document.mark, &mut written);
                schema::conform_version_1(&mut written).map_err(|mistake| refusal(text, document, mistake))?;
                let mut file = typed(text, document, written)?;
                spell_out_images(&mut file.mirror);
                file
            } else {
                warnings.extend(conform(text, document, &mut written, version)?.into_iter().map(located));
                checked(text, document, written, version)?
            };
            warnings.extend(unusable_images(&file.mirror).into_iter().map(|image| located(image.mistake())));
            match &mut whole {
                None => whole = Some(file),
                Some(whole) => {
                    let remark = "oc-mirror reads only the first set of a file; split it";
                    warnings.push(located((String::new(), remark.into())));
                    append(&mut whole.mirror, &file.mirror);
                }
            }
        }
        let set = ImageSet::new(whole.unwrap_or_default(), version);
        let names: Vec<&str> = set.packages_without_default().map(|(_, package)| package).collect();
        if !names.is_empty() {
            warnings.push(format!("{}: {}", text.input.name, default_may_be_left_out(&names)));
        }
        Ok((set, warnings))
    }

    /// Why the oc-mirror of its version would fail before it copies anything.
    pub(super) fn fatal_entries(&self) -> impl Iterator<Item = String> {
        let is_fatal = self.version.is_some_and(|version| version >= TARGET_REPO_SINCE);
        let unusable = unusable_images(self.mirror()).into_iter().filter(move |_| is_fatal);
        unusable.map(|image| format!("{}: {}", redact(&self.mirror().additional_images[image.index].name), image.cause))
    }

    /// For `plan`, which writes it anew: with its comments, and valid for this version's oc-mirror.
    pub fn read_for_merging(text: &Text, version: Version) -> Result<(ImageSet, Vec<String>)> {
        let documents = documents(text)?;
        if let Some(second) = documents.get(1) {
            let cause = "a second document starts here, and oc-mirror reads only one; merge the two";
            bail!(Problem::new(second.mark.line(), cause).in_file(&text.input.name));
        }
        let document = &documents[0];
        let mut warnings = Vec::new();
        let mut written = commented::read(&text.content, document, is_users_comment);
        let is_older_form = is_for_version_1(&written);
        let too_new = conform(text, document, &mut written, Some(version))?;
        let mut file = checked(text, document, written, Some(version))?;
        if is_older_form {
            spell_out_images(&mut file.mirror);
        }
        file.api_version = API_VERSION.into();
        for (index, entry) in file.mirror.additional_images.iter_mut().enumerate() {
            if ImageRef::parse(without_transport(entry.name.trim())).is_ok_and(|image| image.suffix.is_empty()) {
                entry.name = format!("{}:latest", entry.name.trim());
                let remark = "oc-mirror needs a tag, so the plan gives this image `latest`".into();
                warnings.push(located(text, document, (format!("/mirror/additionalImages/{index}"), remark)));
            }
        }
        let unusable = unusable_images(&file.mirror).into_iter().map(UnusableImage::mistake);
        if let Some(mistake) = too_new.into_iter().chain(unusable).next() {
            bail!(located(text, document, mistake));
        }
        Ok((ImageSet::new(file, Some(version)), warnings))
    }
}

fn is_set(document: &Document<'_>) -> bool {
    document.root["kind"].text() == KIND
}

/// All of them, of which at least one is a set.
fn documents(text: &Text) -> Result<Vec<Document<'_>>> {
    let loaded = yaml::load(&text.content);
    let name = &text.input.name;
    if let Some(problem) = loaded.error {
        bail!(problem.in_file(name));
    }
    if let Some(Problem { line, cause, .. }) = loaded.warnings.first() {
        bail!("{name}:{line}: oc-mirror refuses this file: {cause}; merge what stands below the two");
    }
    anyhow::ensure!(loaded.documents.iter().any(is_set), "{name}:1: holds no {KIND}; give oc-mirror's own file");
    Ok(loaded.documents)
}

fn located(text: &Text, document: &Document<'_>, (pointer, cause): SetMistake) -> String {
    Problem::new(document.line_of(&pointer), cause).in_file(&text.input.name)
}

fn refusal(text: &Text, document: &Document<'_>, (pointer, cause): SetMistake) -> anyhow::Error {
    anyhow!(located(text, document, (pointer, format!("oc-mirror refuses this file: {cause}"))))
}

fn is_for_version_1(file: &Value) -> bool {
    file["apiVersion"].text().contains("/v1")
}

/// Holds the keys and types against oc-mirror v2's. Returns the keys that are too new for `version`.
fn conform(
    text: &Text,
    document: &Document<'_>,
    file: &mut Value,
    version: Option<Version>,
) -> Result<Vec<SetMistake>> {
    schema::type_plain_words(&Field::root(&document.root), &document.mark, file);
    schema::conform(file, version).map_err(|mistake| refusal(text, document, mistake))
}

fn typed(text: &Text, document: &Document<'_>, file: Value) -> Result<Commented<SetFile>> {
    let cause = |error: serde_json::Error| format!("{}; correct that value", redact(&error.to_string()));
    Commented::deserialize(file).map_err(|error| refusal(text, document, ("/mirror".into(), cause(error))))
}

fn checked(text: &Text, document: &Document<'_>, file: Value, version: Option<Version>) -> Result<Commented<SetFile>> {
    let file = typed(text, document, file)?;
    schema::check_entries(&file.mirror, version).map_err(|mistake| refusal(text, document, mistake))?;
    Ok(file)
}

/// oc-mirror v1 fills in the host, `library/` and the tag, and v2 does not.
fn spell_out_images(mirror: &mut Mirror) {
    for entry in &mut mirror.additional_images {
        if let Ok(image) = ImageRef::parse(without_transport(entry.name.trim())) {
            entry.name = [&*image.name, if image.suffix.is_empty() { ":latest" } else { image.suffix }].concat();
        }
    }
}

/// An entry of `additionalImages` that oc-mirror cannot copy.
struct UnusableImage {
    index: usize,
    cause: String,
}

impl UnusableImage {
    fn mistake(self) -> SetMistake {
        (format!("/mirror/additionalImages/{}", self.index), self.cause)
    }
}

fn unusable_images(mirror: &Mirror) -> Vec<UnusableImage> {
    let mut unusable = Vec::new();
    for (index, entry) in mirror.additional_images.iter().enumerate() {
        // An OCI layout on the disk is fine, though no manifest can name it.
        if let Err(cause) = MirroredImage::of_image(entry, index)
            && !entry.name.starts_with("oci://")
        {
            let cause = format!("oc-mirror skips this image, and from {TARGET_REPO_SINCE} on fails, since {cause}");
            unusable.push(UnusableImage { index, cause });
        }
    }
    unusable
}

fn append(mirror: &mut Mirror, more: &Mirror) {
    mirror.operators.extend_from_slice(&more.operators);
    mirror.additional_images.extend_from_slice(&more.additional_images);
    mirror.blocked_images.extend_from_slice(&more.blocked_images);
    mirror.helm.repositories.extend_from_slice(&more.helm.repositories);
    if mirror.platform.is_null() {
        mirror.platform = more.platform.clone();
    }
}
