//! The Kubernetes objects in one file.

use std::borrow::Cow;

use super::Text;
use super::charts::is_in_templates;
use super::object::Object;
use super::skip::Skip;
use crate::engine::decide::subject::Writer;
use crate::engine::model::object::group_of;
use crate::syntax::document::yaml::{self, Document, MAX_WARNINGS, Mark, Problem};
use crate::syntax::document::{Field, Node, template};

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
    Skipped(Skip),
    Broken(String),
}

impl<'t> Manifest<'t> {
    pub fn parse(text: &'t Text) -> Result<Manifest<'t>, Unusable> {
        let loaded = yaml::load(&text.content);
        let mut sorting = Sorting::default();
        for document in &loaded.documents {
            sorting.notice(document);
        }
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
        if text.input.is_found && template::has_braces(&text.content) {
            refuse_template(text, !is_valid(&text.content))?;
        }
        Ok(Documents::open_unchecked(text))
    }

    /// For a caller that says and settles nothing before `conclude`, which refuses a template too. This saves one reading.
    pub fn open_unchecked(text: &'t Text) -> Documents<'t> {
        Documents { text, stream: yaml::Stream::new(&text.content), sorting: Sorting::default() }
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
    /// The line of each document or item of a list that is no object, and whether it is a kustomization.
    strays: Vec<(usize, bool)>,
}

impl Sorting {
    fn notice(&mut self, document: &Document<'_>) {
        self.has_objects |= holds_objects(&document.root);
        self.notice_strays(&document.root, &document.mark);
    }

    fn notice_strays(&mut self, node: &Node<'_>, mark: &Mark) {
        if let Some((index, items)) = node.child("items").filter(|_| is_list(node)) {
            let mark = &mark.children[index];
            let has_kind = kind_of_items(node).is_some();
            if !matches!(items, Node::List(_) | Node::Null) {
                self.add_stray(items, mark);
            }
            let unknown = items.items().iter().zip(&mark.children).filter(|(item, _)| !(has_kind && lacks_kind(item)));
            for (item, mark) in unknown {
                self.notice_strays(item, mark);
            }
        } else if holds_objects(node) {
            for (item, mark) in node.items().iter().zip(&mark.children) {
                self.notice_strays(item, mark);
            }
        } else if !node.is_null() {
            self.add_stray(node, mark);
        }
    }

    fn add_stray(&mut self, node: &Node<'_>, mark: &Mark) {
        if self.strays.len() < MAX_WARNINGS {
            self.strays.push((mark.line(), is_kustomization(node)));
        }
    }

    fn conclude(
        &self,
        text: &Text,
        problems: &[Problem],
        error: Option<Problem>,
    ) -> Result<(Vec<String>, Option<String>), Unusable> {
        refuse_template(text, error.is_some())?;
        let name = &text.input.name;
        let mut warnings: Vec<String> = problems.iter().map(|problem| problem.in_file(name)).collect();
        let stray = |&(line, is_kustomization): &(usize, bool)| {
            let cause = if is_kustomization {
                "a kustomization is no manifest; give the output of `kustomize build` instead"
            } else if !self.has_objects {
                "this is no Kubernetes object; it needs apiVersion and kind, and Helm values need --render and their chart"
            } else {
                "this is no Kubernetes object; it needs apiVersion and kind"
            };
            Problem::new(line, cause).in_file(name)
        };
        if !self.has_objects && error.is_none() {
            match (self.strays.first(), text.input.is_found) {
                (None, true) => return Err(Unusable::Skipped(Skip::Empty)),
                (None, false) if text.input.is_piped() => {}
                (None, false) => warnings.push(format!("{name}: it is empty")),
                (Some((_, is_kustomization)), true) if *is_kustomization || name.contains("kustomization.y") => {
                    return Err(Unusable::Skipped(Skip::Kustomization));
                }
                (Some(_), true) => return Err(Unusable::Skipped(Skip::Data)),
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
    visit_objects(index, document, &mut |object| objects.push(object));
    objects
}

/// The same one at a time, since the item of a list may be a copy.
pub fn visit_objects<'d>(index: usize, document: &'d Document<'d>, visit: &mut dyn FnMut(Object<'d>)) {
    collect(index, &Field::root(&document.root), visit);
}

/// Braces inside a value do not excuse a mistake elsewhere in the file.
fn refuse_template(text: &Text, has_error: bool) -> Result<(), Unusable> {
    let input = &text.input;
    let content = &text.content;
    let is_template = || {
        input.path.as_deref().is_some_and(is_in_templates)
            || template::has_braces_as_structure(content)
            || is_valid(&template::with_placeholders_filled(content))
    };
    if input.is_found && has_error && template::has_braces(content) && is_template() {
        return Err(Unusable::Skipped(Skip::Template));
    }
    Ok(())
}

fn is_valid(text: &str) -> bool {
    let mut stream = yaml::Stream::new(text);
    stream.by_ref().for_each(drop);
    stream.error.is_none()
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

pub fn holds_objects(node: &Node<'_>) -> bool {
    is_object(node) || is_list(node) || node.items().iter().any(holds_objects)
}

fn collect<'d>(document: usize, field: &Field<'d>, visit: &mut dyn FnMut(Object<'d>)) {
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
                Some(node) => visit(object(&item, Cow::Owned(node), None)),
                None => collect(document, &item, visit),
            }
        }
    } else if field.node["kind"].text() == "AdmissionReview" {
        let request = &field.node["request"];
        let inner = field.at("/request/object");
        if inner.node.is_map() {
            visit(object(&inner, Cow::Borrowed(inner.node), Some(request)));
        }
    } else if is_object(field.node) {
        visit(object(field, Cow::Borrowed(field.node), None));
    } else {
        for item in field.items() {
            collect(document, &item, visit);
        }
    }
}

fn kind_of_items<'d>(list: &'d Node<'_>) -> Option<&'d str> {
    list["kind"].text().strip_suffix("List").filter(|kind| !kind.is_empty())
}

fn lacks_kind(item: &Node<'_>) -> bool {
    item.is_map() && item["kind"].is_null()
}

/// The API server leaves the kind out of a PodList's items.
fn with_kind_of_list<'d>(item: &Node<'d>, list: &'d Node<'d>) -> Option<Node<'d>> {
    let kind = kind_of_items(list)?;
    lacks_kind(item).then(|| {
        let identity = [("kind".into(), Node::Text(kind.into())), ("apiVersion".into(), list["apiVersion"].clone())];
        Node::map(item.entries().iter().cloned().chain(identity).collect())
    })
}
