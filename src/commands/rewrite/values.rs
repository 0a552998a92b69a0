//! The references in Helm values. They are decided as if an Application passed them to its chart.

use std::collections::HashSet;

use serde_json::json;

use super::sheet::{Action, Reference, Sheet};
use crate::checkout::input::{Lines, Object};
use crate::engine::decide::keys::credentials_in;
use crate::engine::decide::subject::Writer;
use crate::engine::decide::values::{each_value, key_ends_in};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::verdict::Note;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::scan::Scan;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Field, Node};
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

const IN_APPLICATION: &str = "/spec/source/helm/valuesObject";

/// Adds those of the values at this pointer. With `writes_uncovered`, a word in a longer text is written too.
pub fn add_references(scan: Scan<'_>, sheet: &mut Sheet<'_>, (index, pointer): (usize, &str), writes_uncovered: bool) {
    let (document, mut lines) = (&sheet.documents[index], Lines::new(&sheet.text.content));
    for mut finding in findings(scan, document.root.at(pointer)) {
        finding.path.insert_str(0, pointer);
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
        sheet.references.push(tried_if_image(Reference::by_hand(index, lines.find(document, &finding), finding, to)));
    }
}

/// For a reference in Helm values, be they in a file or in an object.
pub fn tried_if_image(reference: Reference) -> Reference {
    match reference.action {
        Action::Write(to) if reference.finding.kind == RefType::Image || names_a_registry(&reference.finding) => {
            Reference { action: Action::WriteIfItRenders(to), ..reference }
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

fn findings(scan: Scan<'_>, values: &Node<'_>) -> Vec<Finding> {
    let source = json!({"helm": {"valuesObject": values.to_value()}});
    let spec = json!({"destination": {"name": "in-cluster"}, "source": source});
    let application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": spec});
    let mut findings = scan.survey(&Object::alone(Node::from(&application), Writer::OfFile)).findings;
    findings.retain(|finding| finding.path.starts_with(IN_APPLICATION) || finding.verdict.code() == Code::OverBudget);
    for finding in &mut findings {
        finding.path = finding.path.strip_prefix(IN_APPLICATION).unwrap_or_default().into();
    }
    let plain = plain_names(scan, values, &findings);
    findings.into_iter().chain(plain).collect()
}

/// As in `image: busybox`. In other fields that proves too little, but here a render will tell.
fn plain_names(scan: Scan<'_>, values: &Node<'_>, known: &[Finding]) -> Vec<Finding> {
    let maps: HashSet<&str> = known.iter().filter_map(|finding| Some(finding.path.rsplit_once('/')?.0)).collect();
    let mut found = Vec::new();
    let _ = each_value("", Field::root(values), &mut |name, field| {
        let is_free = field.pointer.rsplit_once('/').is_some_and(|(map, _)| !maps.contains(map));
        let is_plain =
            ImageRef::parse(field.text()).is_ok_and(|image| !image.names_host && !image.written.contains('.'));
        if name.ends_with(".image") && is_free && is_plain {
            let verdict = images::decide(scan.snapshot, field.text(), Pull::new(Puller::Node, ""));
            found.push(Finding::new(&field.pointer, RefType::Image, field.text(), verdict));
        }
        Ok(())
    });
    found
}
