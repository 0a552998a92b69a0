//! Reads a request, keeping only what the rules need.

use std::sync::{Arc, LazyLock};

use crate::engine::decide::rules::pod::STATIC_POD;
use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::decide::{over_budget, try_decide};
use crate::engine::kinds::{self, Kind, Kinds, Rules};
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::MODE_LABEL;
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::resource::{CONFIG_MAPS, Resource};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Shape::{self, All, Raw};
use crate::syntax::document::{Budget, Field, Node, OverBudget, scan};

const API_VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];
/// A body up to this size is first read as if it held a Pod.
const MAX_GUESSED_BYTES: usize = 256 * 1024;
/// The most values to keep of an envelope or an outline, which have a few dozen.
const MAX_OUTLINE_VALUES: usize = 1000;

/// A review with its object and its stored object in this shape. Without one, both are skipped.
fn review_shape(object: Option<&Shape>) -> Shape {
    let mut request = Shape::keys(["uid", "kind", "name", "namespace", "operation", "subResource", "dryRun"])
        .with(&["userInfo", "username"], All)
        .with(&["options", "fieldManager"], All);
    if let Some(object) = object {
        request = request.with(&["object"], object.clone()).with(&["oldObject"], object.clone());
    }
    Shape::only([("apiVersion", All), ("kind", All), ("request", request)])
}

/// The envelope: a request without its objects.
static ENVELOPE: LazyLock<Shape> = LazyLock::new(|| review_shape(None));
static POD_REVIEW: LazyLock<Shape> = LazyLock::new(|| review_shape(Some(&kinds::pods().shape)));
/// A ConfigMap, which may be mirrorgate's own. That is no kind, and its file can be in `binaryData` too.
static CONFIG_MAP_REVIEW: LazyLock<Shape> = LazyLock::new(|| {
    review_shape(Some(
        &kinds::patterns_config().shape.with(&["binaryData"], All).with(&["metadata", "annotations"], All),
    ))
});
/// The outline: enough to tell where an object belongs, whether it is exempt, and whether its spec changes.
static OUTLINE_REVIEW: LazyLock<Shape> = LazyLock::new(|| {
    let metadata = Shape::keys(["name", "generateName", "namespace", "uid", "deletionTimestamp"])
        .with(&["labels", MODE_LABEL], All)
        .with(&["annotations", STATIC_POD], All);
    review_shape(Some(&Shape::only([("metadata", metadata), ("spec", Raw), ("operation", Raw)])))
});

/// An AdmissionReview's request, borrowed from its body.
#[derive(Debug)]
pub struct Review<'a> {
    api_version: &'static str,
    request: Node<'a>,
    /// `None` for anything that no rule applies to.
    pub kind: Option<Arc<Kind>>,
    /// Only the outline was read, since the object is too large or too deeply nested.
    pub is_outline: bool,
}

impl<'a> Review<'a> {
    /// Reads a review with the whole budget, or else its outline. The error is the cause of a 400.
    pub fn parse(body: &'a [u8], kinds: &Kinds) -> Result<Review<'a>, String> {
        if let Some(review) = Review::within(body, kinds, Budget::REVIEW) {
            return Ok(review);
        }
        let root = match scan(body, &OUTLINE_REVIEW, MAX_OUTLINE_VALUES) {
            Some(root) => root,
            None => match OUTLINE_REVIEW.parse(body, MAX_OUTLINE_VALUES) {
                Ok(outline) => outline.node,
                Err(cause) => return Err(format!("the body is not JSON: {cause}; send an AdmissionReview")),
            },
        };
        Review::new(root, kinds, true)
    }

    /// Reads a review. `None` if that takes more than this budget, or if it is no review.
    pub fn within(body: &'a [u8], kinds: &Kinds, budget: Budget) -> Option<Review<'a>> {
        let read =
            |shape: &Shape| scan(body, shape, budget.values()).and_then(|root| Review::new(root, kinds, false).ok());
        // Nearly every request is a small Pod, for which one pass then suffices. A large body is read only once.
        let is_guessed = body.len() <= MAX_GUESSED_BYTES;
        let first = read(if is_guessed { &POD_REVIEW } else { &ENVELOPE })?;
        if is_guessed && first.kind.as_ref().is_some_and(|kind| kind.has_rules(Rules::Pod)) {
            return Some(first);
        }
        let (group, kind) = group_and_kind(&first.request);
        let shape = if first.is_about(CONFIG_MAPS) {
            CONFIG_MAP_REVIEW.clone()
        } else if let Some(kind) = kinds.find(group, kind, first.name()) {
            review_shape(Some(&kind.shape))
        } else {
            return Some(first);
        };
        drop(first);
        read(&shape)
    }

    /// Reads only the envelope, which takes little time whatever the body holds. `None` if it is no review in plain
    /// JSON.
    pub fn envelope(body: &'a [u8]) -> Option<Review<'a>> {
        Review::without_kind(scan(body, &ENVELOPE, MAX_OUTLINE_VALUES)?).ok()
    }

    fn new(root: Node<'a>, kinds: &Kinds, is_outline: bool) -> Result<Review<'a>, String> {
        let review = Review::without_kind(root)?;
        Ok(Review { kind: admitted_kind(&review.request, kinds), is_outline, ..review })
    }

    fn without_kind(root: Node<'a>) -> Result<Review<'a>, String> {
        let api_version = API_VERSIONS.into_iter().find(|known| *known == root["apiVersion"].text());
        let Some(api_version) = api_version.filter(|_| root["kind"].text() == "AdmissionReview") else {
            return Err("the body is not an AdmissionReview; set kind and apiVersion admission.k8s.io/v1".into());
        };
        let (_, request) = root.into_entries().into_iter().rfind(|(key, _)| key == "request").unwrap_or_default();
        if request["uid"].text().is_empty() {
            return Err("the AdmissionReview has no request.uid; add one".into());
        }
        Ok(Review { api_version, request, kind: None, is_outline: true })
    }

    pub fn api_version(&self) -> &str {
        self.api_version
    }

    pub fn uid(&self) -> &str {
        self.request["uid"].text()
    }

    pub fn operation(&self) -> &str {
        self.request["operation"].text()
    }

    pub fn is_dry_run(&self) -> bool {
        self.request["dryRun"].is_true()
    }

    /// Whether the object is of this resource, whatever the operation, and even if no rule applies.
    pub fn is_about(&self, resource: Resource<'_>) -> bool {
        let (group, kind) = group_and_kind(&self.request);
        resource.is(group, kind)
    }

    /// The version in the object's `apiVersion`, which need not be the one that its kind prefers.
    pub fn object_version(&self) -> &str {
        self.request["kind"]["version"].text()
    }

    /// Whether this is a write of a ConfigMap.
    pub fn is_config_map(&self) -> bool {
        self.is_about(CONFIG_MAPS) && self.object().is_map()
    }

    pub fn name(&self) -> &str {
        name_in(&self.request)
    }

    pub fn namespace(&self) -> &str {
        let namespace = self.request["namespace"].text();
        if namespace.is_empty() { namespace_of(self.object()) } else { namespace }
    }

    pub fn writer(&self) -> &str {
        self.request["userInfo"]["username"].text()
    }

    pub fn object(&self) -> &Node<'a> {
        &self.request["object"]
    }

    pub fn stored(&self) -> Option<&Node<'a>> {
        let stored = &self.request["oldObject"];
        if stored.is_map() && self.operation() == "UPDATE" { Some(stored) } else { None }
    }

    pub fn subject(&self) -> Option<Subject<'_>> {
        Some(Subject {
            stored: self.stored(),
            writer: Writer::User(self.writer()),
            field_manager: self.request["options"]["fieldManager"].text(),
            is_ephemeral: !self.request["subResource"].text().is_empty(),
            ..Subject::created(self.kind.as_deref()?, self.namespace(), Field::root(self.object()))
        })
    }

    pub fn decide(&self, snapshot: &Snapshot) -> Decision {
        let Some(subject) = self.subject() else { return Decision::default() };
        if self.is_outline {
            return over_budget(snapshot, &subject);
        }
        try_decide(snapshot, &subject).unwrap_or_else(|OverBudget| over_budget(snapshot, &subject))
    }

    /// The same as `decide` gives, or `None` if it takes more than this budget.
    pub fn decide_within(&self, snapshot: &Snapshot, budget: Budget) -> Option<Decision> {
        let Some(subject) = self.subject() else { return Some(Decision::default()) };
        try_decide(snapshot, &Subject { budget, ..subject }).ok()
    }
}

fn name_in<'n>(request: &'n Node<'_>) -> &'n str {
    let name = request["name"].text();
    if name.is_empty() { name_of(&request["object"]) } else { name }
}

fn group_and_kind<'n>(request: &'n Node<'_>) -> (&'n str, &'n str) {
    (request["kind"]["group"].text(), request["kind"]["kind"].text())
}

/// The kind, if this is a write that its rules apply to.
fn admitted_kind(request: &Node<'_>, kinds: &Kinds) -> Option<Arc<Kind>> {
    let (group, kind) = group_and_kind(request);
    let kind = kinds.find(group, kind, name_in(request))?;
    let subresource = request["subResource"].text();
    let holds_references = subresource.is_empty() || kind.traits.subresources.iter().any(|known| known == subresource);
    let is_write = matches!(request["operation"].text(), "CREATE" | "UPDATE");
    (kind.declared.admit && holds_references && is_write && request["object"].is_map()).then_some(kind)
}
