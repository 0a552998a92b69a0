//! The Kubernetes objects in one file.

use std::borrow::Cow;

use super::Text;
use crate::document::yaml::{self, Document, Problem, Style};
use crate::document::{Field, Node};
use crate::policy::finding::Finding;
use crate::policy::resource::group_of;

#[derive(Debug)]
pub struct Manifest<'t> {
    pub documents: Vec<Document<'t>>,
    pub warnings: Vec<String>,
    /// What ended the reading early. The documents before it are good.
    pub error: Option<String>,
}

#[derive(Debug)]
pub enum Unusable {
    Skipped(&'static str),
    Broken(String),
}

#[derive(Debug)]
pub struct Object<'d> {
    pub document: usize,
    /// Owned where the kind had to be taken from the list around it.
    pub node: Cow<'d, Node<'d>>,
    /// Where it stands in its document.
    pub pointer: String,
    /// The request around it, if it came in an AdmissionReview.
    pub request: Option<&'d Node<'d>>,
}

impl Object<'_> {
    pub fn field(&self) -> Field<'_> {
        Field { node: &self.node, pointer: self.pointer.clone() }
    }
}

impl<'t> Manifest<'t> {
    pub fn parse(text: &'t Text) -> Result<Manifest<'t>, Unusable> {
        let (loaded, input) = (yaml::load(&text.content), &text.input);
        if input.is_found && loaded.error.as_ref().is_some_and(|problem| is_template(&text.content, problem)) {
            return Err(Unusable::Skipped("an unrendered template"));
        }
        let mut manifest = Manifest {
            documents: loaded.documents,
            warnings: loaded.warnings.iter().map(|problem| problem.in_file(&input.name)).collect(),
            error: loaded.error.map(|problem| problem.in_file(&input.name)),
        };
        let strays: Vec<&Document<'_>> =
            manifest.documents.iter().filter(|document| !holds_objects(&document.root)).collect();
        let stray = |document: &Document<'_>| {
            let cause = if is_kustomization(&document.root) {
                "a kustomization is no manifest; give the output of `kustomize build` instead"
            } else {
                "this is no Kubernetes object; it needs apiVersion and kind"
            };
            Problem::new(document.mark.line, cause).in_file(&input.name)
        };
        if strays.len() == manifest.documents.len() && manifest.error.is_none() {
            match (strays.first(), input.is_found) {
                (None, true) => return Err(Unusable::Skipped("empty")),
                (None, false) => manifest.warnings.push(format!("{}: it is empty", input.name)),
                (Some(first), true) if is_kustomization(&first.root) || input.name.contains("kustomization.y") => {
                    return Err(Unusable::Skipped("a kustomization"));
                }
                (Some(_), true) => return Err(Unusable::Skipped("values or other data, with no Kubernetes object")),
                (Some(first), false) => return Err(Unusable::Broken(stray(first))),
            }
        }
        manifest.warnings.extend(strays.into_iter().map(stray));
        Ok(manifest)
    }

    /// Inside a block of text, the line that holds the reference.
    pub fn line_of(&self, text: &str, object: &Object<'_>, finding: &Finding) -> usize {
        let document = &self.documents[object.document];
        let (_, mark, is_found) = document.locate(&finding.path);
        let block =
            text.get(mark.bytes.clone()).filter(|_| is_found && mark.style == Style::BlockScalar && !mark.is_alias);
        let within = block.and_then(|block| block.lines().position(|line| line.contains(&finding.from)));
        within.map_or_else(|| document.line_of(&finding.path), |lines| mark.line + lines)
    }

    pub fn objects(&self) -> Vec<Object<'_>> {
        let mut objects = Vec::new();
        for (index, document) in self.documents.iter().enumerate() {
            collect(index, &Field::root(&document.root), &mut objects);
        }
        objects
    }
}

fn is_template(text: &str, problem: &Problem) -> bool {
    let is_directive = |line: &str| ["{{", "{%"].iter().any(|open| line.trim_start().starts_with(open));
    yaml::is_template_line(text, problem.line) || text.contains("{{-") || text.lines().any(is_directive)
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
    let object = |field: &Field<'d>, node, request| Object { document, node, pointer: field.pointer.clone(), request };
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
        Node::Map(item.entries().iter().cloned().chain(identity).collect())
    })
}
