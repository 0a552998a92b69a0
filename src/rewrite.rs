//! Makes the webhook's edits in files, and says what became of each reference.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde_json::Value;

use crate::document::splice::{Change, Left, splice};
use crate::document::yaml::{self, Document};
use crate::document::{Budget, Edit, Node};
use crate::engine::subject::Writer;
use crate::input::{Batch, Lines, Manifest, Object, Readings, Skip, Text, Unusable};
use crate::kustomize::{self, Place, is_kustomization_file, is_pinnable};
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::finding::{Finding, RefType};
use crate::model::outcome::Outcome;
use crate::reference::image::split_pin;
use crate::resolve::Snapshot;

/// Git is where an object that is too much for the webhook has to be corrected.
const BUDGET: Budget = Budget::of_values(Budget::REVIEW.values() * 20);

/// The flags of `rewrite`.
#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    pub paths: &'a [PathBuf],
    /// For objects that name none.
    pub namespace: Option<&'a str>,
    /// False where the results are printed as one stream of manifests, in which a kustomization has no place.
    pub edits_kustomizations: bool,
}

/// The word before a remark on standard error.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    /// Not changed, and nothing needs it to be.
    Kept,
    /// Not changed, though it points outside.
    Left,
    Denied,
    Warning,
    Error,
}

/// One file, before and after.
#[derive(Debug)]
pub struct File<'b> {
    pub old: &'b Text,
    pub new: String,
    pub changes: Vec<Change>,
    /// How many references those change.
    pub edited: usize,
}

/// All that `rewrite` has made of its files.
#[derive(Debug, Default)]
pub struct Rewritten<'b> {
    /// Every manifest. A broken one comes back as it is, so that a pipe loses nothing.
    pub files: Vec<File<'b>>,
    pub remarks: Vec<(Label, String)>,
    pub uncovered: usize,
}

struct Rewriter<'r, 'b> {
    snapshot: &'r Snapshot,
    batch: &'b Batch,
    options: Options<'r>,
    pins: &'r kustomize::Plan,
    /// The places that have been edited or spoken of.
    settled: BTreeSet<Place>,
    result: Rewritten<'b>,
}

/// One reference in one file, before the splice.
struct Reference {
    document: usize,
    line: usize,
    finding: Finding,
    has_edit: bool,
    /// Why kustomize stands in the way of its edit.
    objection: Option<(Label, String)>,
}

pub fn rewrite<'b>(snapshot: &Snapshot, batch: &'b Batch, options: Options<'_>) -> Result<Rewritten<'b>> {
    let mapping = |object: &Value, namespace: &str| {
        let namespace = Some(namespace).filter(|namespace| !namespace.is_empty()).or(options.namespace);
        Object::alone(Node::from(object), Writer::OfFile)
            .survey(snapshot, &batch.image_streams, namespace, BUDGET)
            .edits
    };
    let given = batch.texts.iter().filter_map(file_of).map(|file| file.to_path_buf()).collect();
    let pins = kustomize::Plan::make(options.paths, &given, &mapping)?;
    let mut rewriter =
        Rewriter { snapshot, batch, options, pins: &pins, settled: BTreeSet::new(), result: Rewritten::default() };
    rewriter.say_all(Label::Error, &batch.errors);
    rewriter.say_all(Label::Warning, &pins.warnings);
    batch.others.iter().for_each(|(input, skip)| rewriter.note_skip(&input.name, *skip));
    for text in &batch.texts {
        let file = rewriter.rewritten(text);
        rewriter.result.files.extend(file);
    }
    rewriter.name_what_still_points_outside();
    if rewriter.result.files.is_empty() && rewriter.result.remarks.is_empty() {
        rewriter.say_all(Label::Warning, &["there was no manifest to rewrite; check the paths".into()]);
    }
    Ok(rewriter.result)
}

/// `None` for standard input or a pipe, which kustomize cannot have read.
fn file_of(text: &Text) -> Option<Rc<Path>> {
    Some(text.input.path.as_ref()?.canonicalize().ok().filter(|path| path.is_file())?.into())
}

impl Label {
    pub fn name(self) -> &'static str {
        match self {
            Label::Kept => "kept",
            Label::Left => "left",
            Label::Denied => "denied",
            Label::Warning => "warning",
            Label::Error => "error",
        }
    }
}

impl Rewritten<'_> {
    pub fn count(&self, label: Label) -> usize {
        self.remarks.iter().filter(|(given, _)| *given == label).count()
    }
}

impl<'b> Rewriter<'_, 'b> {
    fn say_all(&mut self, label: Label, remarks: &[String]) {
        self.result.remarks.extend(remarks.iter().map(|remark| (label, remark.clone())));
    }

    fn say(&mut self, label: Label, (text, line): (&Text, usize), reference: &str, reason: &str) {
        let about = if reference.is_empty() { String::new() } else { format!(" {reference}:") };
        self.result.remarks.push((label, format!("{}:{line}:{about} {reason}", text.input.name)));
    }

    fn note_skip(&mut self, name: &str, skip: Skip) {
        self.result.remarks.extend(skip.is_notable().then(|| (Label::Warning, skip.warning(name))));
    }

    /// `None` for a file that is no manifest.
    fn rewritten(&mut self, text: &'b Text) -> Option<File<'b>> {
        if self.options.edits_kustomizations && text.input.path.as_deref().is_some_and(is_kustomization_file) {
            let loaded = yaml::load(&text.content);
            let no_edits = vec![Vec::new(); loaded.documents.len()];
            if loaded.error.is_none() {
                return Some(self.spliced(text, &loaded.documents, no_edits).0);
            }
        }
        let manifest = match Manifest::parse(text) {
            Err(Unusable::Skipped(skip)) => {
                self.note_skip(&text.input.name, skip);
                return None;
            }
            Ok(Manifest { error: Some(error), .. }) | Err(Unusable::Broken(error)) => {
                self.say_all(Label::Error, &[error]);
                return Some(File { old: text, new: text.content.clone(), changes: Vec::new(), edited: 0 });
            }
            Ok(manifest) => manifest,
        };
        self.say_all(Label::Warning, &manifest.warnings);
        let (mut edits, mut references) = (vec![Vec::new(); manifest.documents.len()], Vec::new());
        let (file, mut lines) = (file_of(text), Lines::new(&text.content));
        let (snapshot, batch, namespace) = (self.snapshot, self.batch, self.options.namespace);
        let survey = |object: &Object<'_>| object.survey(snapshot, &batch.image_streams, namespace, BUDGET);
        let (mut readings, mut has_objects) = (Readings::new(&text.content), false);
        let mut take = |object: &Object<'_>, mut decision: Decision| {
            has_objects = true;
            let (edited, mut withdrawn): (HashSet<&str>, HashSet<String>) =
                (decision.edits.iter().map(Edit::group).collect(), HashSet::new());
            for finding in decision.findings {
                let (document, has_edit) = (object.document, edited.contains(finding.path.as_str()));
                let place = file.as_ref().map(|file| Place::new(file, &manifest.documents, document, &finding.path));
                let objection = place.and_then(|place| self.objection(place, &finding, has_edit));
                withdrawn.extend(objection.is_some().then(|| finding.path.clone()));
                let line = lines.find(&manifest.documents[document], &finding);
                references.push(Reference { document, line, finding, has_edit, objection });
            }
            decision.edits.retain(|edit| !withdrawn.contains(edit.group()));
            edits[object.document].append(&mut decision.edits);
        };
        manifest.documents.iter().enumerate().for_each(|document| readings.survey(document, survey, &mut take));
        if !has_objects && text.input.is_piped() {
            self.say_all(Label::Warning, &[text.input.came_empty()]);
        }
        let (mut new, unmade) = self.spliced(text, &manifest.documents, edits);
        references.into_iter().for_each(|reference| self.account_for(&mut new, reference, &unmade));
        Some(new)
    }

    fn objection(&mut self, place: Place, finding: &Finding, has_edit: bool) -> Option<(Label, String)> {
        let remedy = self.pins.slots.get(&place).and_then(|slot| slot.advice());
        if let Some(remedy) = remedy.filter(|_| finding.verdict.code().hides_the_name()) {
            self.settled.insert(place);
            return Some((Label::Left, format!("{}; {remedy}", finding.message())));
        }
        let to = finding.verdict.to.as_deref().filter(|_| has_edit && finding.kind == RefType::Image)?;
        let (_, to) = split_pin(to);
        let objection = match (self.pins.objection(&place, to), remedy) {
            (Some(reason), Some(remedy)) => Some((Label::Left, format!("{reason}; {remedy}"))),
            (Some(reason), None) => Some((Label::Kept, format!("{reason}, so it has to stay"))),
            (None, _) if is_pinnable(&finding.path) => {
                self.pins.stray_match(&finding.from, to).map(|why| (Label::Left, why))
            }
            (None, _) => None,
        };
        self.settled.insert(place);
        objection
    }

    /// Makes `edits`, and gives the file's pins their new names.
    fn spliced(&mut self, text: &'b Text, documents: &[Document<'_>], mut edits: Vec<Vec<Edit>>) -> (File<'b>, Unmade) {
        let (file, pins, mut renames) = (file_of(text), self.pins, Vec::new());
        let mut edited = 0;
        for (place, image, edit) in file.iter().flat_map(|file| pins.renames_in(file)) {
            self.settled.insert(place.clone());
            match (pins.stray_match(image, edit.value.as_str().unwrap_or_default()), edits.get_mut(place.document)) {
                (None, Some(edits)) => {
                    renames.push((place, image, edit.pointer.clone()));
                    edits.push(edit);
                }
                (reason, _) => self.say(
                    Label::Left,
                    (text, place.line),
                    image,
                    reason.as_deref().unwrap_or("the file has changed"),
                ),
            }
        }
        let spliced = splice(&text.content, documents, &edits);
        let unmade = Unmade::new(spliced.left);
        for (place, image, pointer) in renames {
            match unmade.reason(place.document, &pointer) {
                Some(reason) => self.say(Label::Left, (text, place.line), image, reason),
                None => edited += 1,
            }
        }
        (File { old: text, new: spliced.text, changes: spliced.changes, edited }, unmade)
    }

    fn account_for(&mut self, file: &mut File<'_>, reference: Reference, unmade: &Unmade) {
        let text = file.old;
        let Reference { document, line, finding, has_edit, objection } = reference;
        let verdict = &finding.verdict;
        let unmade = unmade.reason(document, &finding.path);
        let (label, reason) = match (verdict.outcome(), verdict.code()) {
            _ if let Some(objection) = objection => objection,
            (_, Code::ImageStreamLookup | Code::KustomizeTagOnly | Code::TemplateNamed) => {
                (Label::Kept, finding.message())
            }
            (_, Code::ValuesTooLarge) => (Label::Warning, finding.message()),
            (Outcome::Unchanged, _) => return,
            (Outcome::Denied, _) => (Label::Denied, finding.message()),
            (
                _,
                Code::NotEditable
                | Code::CatalogNamespace
                | Code::KustomizeChained
                | Code::OverBudget
                | Code::MergeAmbiguous,
            ) => (Label::Left, finding.message()),
            _ if let Some(reason) = unmade => (Label::Left, reason.into()),
            // The references inside one string share its edit, which may be another's.
            (Outcome::Uncovered, code)
                if !(has_edit && (finding.inner.is_none() || code == Code::GeneratedSubscription)) =>
            {
                self.result.uncovered += 1;
                return;
            }
            _ => {
                verdict
                    .notes
                    .iter()
                    .for_each(|note| self.say(Label::Warning, (text, line), &finding.from, note.text()));
                file.edited += 1;
                return;
            }
        };
        self.say(label, (text, line), &finding.from, &reason);
    }

    /// The pins and patches that have no edit of their own, though a render needs one.
    fn name_what_still_points_outside(&mut self) {
        for (place, slot) in self.pins.slots.iter().filter(|(place, _)| !self.settled.contains(place)) {
            let Some(remedy) = slot.advice() else { continue };
            let is_for_printing = !self.options.edits_kustomizations && is_kustomization_file(&place.file);
            let reason = match &slot.hold {
                Some(hold) => format!("{hold}; {remedy}"),
                None if is_for_printing => "a kustomization is not printed; use --diff or --in-place".into(),
                None => format!("rewrite does not edit this kind of value; {remedy}"),
            };
            let image = crate::document::text::redact(&slot.image);
            self.result.remarks.push((Label::Left, format!("{place}: {image}: {reason}")));
        }
    }
}

/// Why edits were not made, by document and group.
struct Unmade(HashMap<(usize, String), &'static str>);

impl Unmade {
    fn new(left: Vec<Left>) -> Unmade {
        Unmade(left.into_iter().map(|left| ((left.document, left.group), left.reason)).collect())
    }

    /// A key that had to be added brings its map with it, so the edit can lie above the pointer.
    fn reason(&self, document: usize, pointer: &str) -> Option<&'static str> {
        let ends = pointer.match_indices('/').map(|(end, _)| end).chain([pointer.len()]);
        ends.filter(|_| !self.0.is_empty()).find_map(|end| self.0.get(&(document, pointer[..end].to_owned()))).copied()
    }
}
