//! The references in Helm values.

use std::collections::HashSet;

use super::edited_file::{EditAction, EditedFile, Reference};
use crate::checkout::input::Lines;
use crate::engine::decide::keys::credentials_in;
use crate::engine::decide::values::{each_value, key_ends_in};
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::verdict::Note;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::scan::Scan;
use crate::syntax::document::Field;
use crate::syntax::document::text::redact;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// Adds those of the values at this pointer. With `writes_uncovered`, a word in a longer text is written too.
pub fn add_references(scan: Scan<'_>, file: &mut EditedFile<'_>, index: usize, pointer: &str, writes_uncovered: bool) {
    let document = &file.documents[index];
    let values = Field::root(&document.root).at(pointer);
    let mut findings = scan.values(&values);
    findings.extend(plain_names(scan, values, &findings));
    let mut lines = Lines::new(&file.text.content);
    for mut finding in findings {
        let is_url = finding.kind != RefType::Image && form_of(finding.without_credentials()) == Some(Form::Remote);
        if is_url && names_a_registry(&finding) {
            finding
                .verdict
                .notes
                .push(Note::NeedsMore("its mirror is an OCI registry, which may need other values".into()));
        }
        let map = document.root.at(finding.path.rsplit_once('/').unwrap_or_default().0);
        let credentials = credentials_in(map).next().filter(|_| is_url && finding.verdict.notes.is_empty());
        finding.verdict.notes.extend(credentials.map(|(key, _)| Note::beside_credentials(key)));
        let is_whole_value =
            finding.inner.is_none() && redact(document.root.at(&finding.path).text().trim()) == finding.from;
        let to = finding.verdict.to.clone().filter(|_| is_whole_value || writes_uncovered);
        file.references.push(tried_if_image(Reference::by_hand(index, lines.find(document, &finding), finding, to)));
    }
}

/// For a reference in Helm values, be they in a file or in an object.
pub fn tried_if_image(reference: Reference) -> Reference {
    match reference.action {
        EditAction::Write(to) if reference.finding.kind == RefType::Image || names_a_registry(&reference.finding) => {
            Reference { action: EditAction::WriteIfItRenders(to), ..reference }
        }
        _ => reference,
    }
}

fn form_of(url: &str) -> Option<Form> {
    RepoUrl::parse(url).map(|url| url.form)
}

/// Whether the new value is a bare place in a registry, under another key than the one at which Argo CD takes that.
fn names_a_registry(finding: &Finding) -> bool {
    let is_for_argo = key_ends_in(&finding.location(), &["repoURL"]);
    finding.verdict.to.as_deref().and_then(form_of) == Some(Form::Bare) && !is_for_argo
}

/// As in `image: busybox`. In other fields that proves too little, but here a render will tell.
fn plain_names(scan: Scan<'_>, values: Field<'_>, known: &[Finding]) -> Vec<Finding> {
    let maps: HashSet<&str> = known.iter().filter_map(|finding| Some(finding.path.rsplit_once('/')?.0)).collect();
    let mut found = Vec::new();
    let _ = each_value("", values, &mut |name, field| {
        let is_free = field.pointer.rsplit_once('/').is_some_and(|(map, _)| !maps.contains(map));
        let is_plain =
            ImageRef::parse(field.text()).is_ok_and(|image| !image.names_host && !image.written.contains('.'));
        if name.ends_with(".image") && is_free && is_plain {
            let verdict = images::decide(scan.snapshot, field.text(), Pull::new(Puller::Node, ""));
            found.push(Finding::of_helm_value(field, RefType::Image, verdict));
        }
        Ok(())
    });
    found
}
