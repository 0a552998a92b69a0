//! The Kubernetes objects in one file.

use std::borrow::Cow;

use super::Text;
use super::object::Object;
use crate::document::yaml::{self, Document, MAX_WARNINGS, Problem};
use crate::document::{Field, Node};
use crate::engine::subject::Writer;
use crate::model::object::group_of;

/// A file that has been parsed whole.
#[derive(Debug)]
pub struct Manifest<'t> {
    pub documents: Vec<Document<'t>>,
    pub warnings: Vec<String>,
    /// What ended the reading early. The documents before it are good.
    pub error: Option<String>,
}

/// Why a file gives no objects.
#[derive(Debug)]
pub enum Unusable {
    Skipped(&'static str),
    Broken(String),
}

impl<'t> Manifest<'t> {
    pub fn parse(text: &'t Text) -> Result<Manifest<'t>, Unusable> {
        let (loaded, mut sorting) = (yaml::load(&text.content), Sorting::default());
        loaded.documents.iter().for_each(|document| sorting.notice(document));
        let (warnings, error) = sorting.conclude(text, &loaded.warnings, loaded.error)?;
        Ok(Manifest { documents: loaded.documents, warnings, error })
    }

    pub fn objects(&self) -> Vec<Object<'_>> {
        self.documents.iter().enumerate().flat_map(|(index, document)| objects_in(index, document)).collect()
    }
}

/// The documents of a `Manifest`, read one at a time.
pub struct Documents<'t> {
    text: &'t Text,
    stream: yaml::Stream<'t>,
    sorting: Sorting,
}

impl<'t> Documents<'t> {
    pub fn open(text: &'t Text) -> Result<Documents<'t>, Unusable> {
        // Nothing of a template is to be reported, and only its first error shows that it is one.
        if text.input.is_found && (has_directive(&text.content) || text.content.lines().any(yaml::has_bare_braces)) {
            let mut trial = yaml::Stream::new(&text.content);
            trial.by_ref().for_each(drop);
            refuse_template(text, trial.error.as_ref())?;
        }
        Ok(Documents { text, stream: yaml::Stream::new(&text.content), sorting: Sorting::default() })
    }

    /// After the last document: the warnings, and what ended the reading early.
    pub fn conclude(&self) -> Result<(Vec<String>, Option<String>), Unusable> {
        self.sorting.conclude(self.text, &self.stream.warnings, self.stream.error.clone())
    }
}

impl<'t> Iterator for Documents<'t> {
    type Item = Document<'t>;

    fn next(&mut self) -> Option<Document<'t>> {
        self.stream.next().inspect(|document| self.sorting.notice(document))
    }
}

/// Which of a file's documents hold objects.
#[derive(Default)]
struct Sorting {
    has_objects: bool,
    /// The line of each one that does not, and whether it is a kustomization.
    strays: Vec<(usize, bool)>,
}

impl Sorting {
    fn notice(&mut self, document: &Document<'_>) {
        if holds_objects(&document.root) {
            self.has_objects = true;
        } else if self.strays.len() < MAX_WARNINGS {
            self.strays.push((document.mark.line, is_kustomization(&document.root)));
        }
    }

    fn conclude(
        &self,
        text: &Text,
        problems: &[Problem],
        error: Option<Problem>,
    ) -> Result<(Vec<String>, Option<String>), Unusable> {
        refuse_template(text, error.as_ref())?;
        let name = &text.input.name;
        let mut warnings: Vec<String> = problems.iter().map(|problem| problem.in_file(name)).collect();
        let stray = |&(line, is_kustomization): &(usize, bool)| {
            let cause = if is_kustomization {
                "a kustomization is no manifest; give the output of `kustomize build` instead"
            } else {
                "this is no Kubernetes object; it needs apiVersion and kind"
            };
            Problem::new(line, cause).in_file(name)
        };
        if !self.has_objects && error.is_none() {
            match (self.strays.first(), text.input.is_found) {
                (None, true) => return Err(Unusable::Skipped("empty")),
                (None, false) => warnings.push(format!("{name}: it is empty")),
                (Some((_, is_kustomization)), true) if *is_kustomization || name.contains("kustomization.y") => {
                    return Err(Unusable::Skipped("a kustomization"));
                }
                (Some(_), true) => return Err(Unusable::Skipped("values or other data, with no Kubernetes object")),
                (Some(first), false) => return Err(Unusable::Broken(stray(first))),
            }
        }
        warnings.extend(self.strays.iter().map(stray));
        if self.strays.len().max(problems.len()) == MAX_WARNINGS {
            warnings.push(format!("{name}: after {MAX_WARNINGS} warnings of one kind, no more are shown"));
        }
        Ok((warnings, error.map(|problem| problem.in_file(name))))
    }
}

/// `index` is the document's place in its manifest.
pub fn objects_in<'d>(index: usize, document: &'d Document<'d>) -> Vec<Object<'d>> {
    let mut objects = Vec::new();
    collect(index, &Field::root(&document.root), &mut objects);
    objects
}

fn refuse_template(text: &Text, error: Option<&Problem>) -> Result<(), Unusable> {
    let is_template =
        |problem: &Problem| yaml::is_template_line(&text.content, problem.line) || has_directive(&text.content);
    if text.input.is_found && error.is_some_and(is_template) {
        Err(Unusable::Skipped("an unrendered template"))
    } else {
        Ok(())
    }
}

fn has_directive(text: &str) -> bool {
    let is_directive = |line: &str| ["{{", "{%"].iter().any(|open| line.trim_start().starts_with(open));
    text.contains("{{-") || text.lines().any(is_directive)
}

fn is_kustomization(node: &Node<'_>) -> bool {
    group_of(node) == "kustomize.config.k8s.io"
}

fn is_object(node: &Node<'_>) -> bool {
    !node["kind"].text().is_empty() && !node["apiVersion"].text().is_empty() && !is_kustomization(node)
}

fn is_list(node: &Node<'_>) -> bool {
    node["kind"].text().ends_with("List") && node.child("items").is_some()
}

fn holds_objects(node: &Node<'_>) -> bool {
    is_object(node) || is_list(node) || node.items().iter().any(holds_objects)
}

fn collect<'d>(document: usize, field: &Field<'d>, objects: &mut Vec<Object<'d>>) {
    let object = |field: &Field<'d>, node, request: Option<&'d Node<'d>>| {
        let user = request.and_then(|request| request["userInfo"]["username"].as_str()).filter(|user| !user.is_empty());
        Object {
            document,
            node,
            pointer: field.pointer.clone(),
            request,
            writer: user.map_or(Writer::OfFile, Writer::User),
        }
    };
    if is_list(field.node) {
        for item in field.get("items").items() {
            match with_kind_of_list(item.node, field.node) {
                Some(node) => objects.push(object(&item, Cow::Owned(node), None)),
                None => collect(document, &item, objects),
            }
        }
    } else if field.node["kind"].text() == "AdmissionReview" {
        let (request, inner) = (&field.node["request"], field.at("/request/object"));
        objects.extend(inner.node.is_map().then(|| object(&inner, Cow::Borrowed(inner.node), Some(request))));
    } else if is_object(field.node) {
        objects.push(object(field, Cow::Borrowed(field.node), None));
    } else {
        field.items().for_each(|item| collect(document, &item, objects));
    }
}

/// The API server leaves the kind out of a PodList's items.
fn with_kind_of_list<'d>(item: &Node<'d>, list: &'d Node<'d>) -> Option<Node<'d>> {
    let kind = list["kind"].text().strip_suffix("List").filter(|kind| !kind.is_empty())?;
    (item.is_map() && item["kind"].is_null()).then(|| {
        let identity = [("kind".into(), Node::Text(kind.into())), ("apiVersion".into(), list["apiVersion"].clone())];
        Node::map(item.entries().iter().cloned().chain(identity).collect())
    })
}
