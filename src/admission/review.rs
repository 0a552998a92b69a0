//! Reads a request, keeping only what the rules need.

use std::sync::LazyLock;

use crate::document::Shape::{self, All, Raw};
use crate::document::{Budget, Field, Node, scan};
use crate::engine::decide::{Decision, Subject, decide, decide_within_budget, over_budget};
use crate::engine::rules::Kind;
use crate::engine::rules::pod::STATIC_POD;
use crate::model::mode::MODE_LABEL;
use crate::model::object::{name_of, namespace_of};
use crate::model::resource::{CONFIG_MAPS, Resource};
use crate::resolve::World;

const API_VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];
const MAX_GUESSED_BYTES: usize = 256 * 1024;
/// An outline has a few dozen.
const MAX_OUTLINE_VALUES: usize = 1000;

static METADATA: LazyLock<Shape> = LazyLock::new(|| {
    Shape::only([
        ("name", All),
        ("generateName", All),
        ("namespace", All),
        ("uid", All),
        ("labels", All),
        ("annotations", All),
        ("deletionTimestamp", All),
        ("ownerReferences", All),
    ])
});
static CONTAINER: LazyLock<Shape> =
    LazyLock::new(|| Shape::only([("name", All), ("image", All), ("imagePullPolicy", All)]));
static POD_SPEC: LazyLock<Shape> = LazyLock::new(|| {
    Shape::only([
        ("containers", CONTAINER.clone()),
        ("initContainers", CONTAINER.clone()),
        ("ephemeralContainers", CONTAINER.clone()),
        ("volumes", CONTAINER.clone()),
        ("runtimeClassName", All),
        ("imagePullSecrets", All),
    ])
});

macro_rules! review_of {
    ($($object:expr),*) => {
        Shape::only([
            ("apiVersion", All),
            ("kind", All),
            ("request", Shape::only([
                ("uid", All),
                ("kind", All),
                ("name", All),
                ("namespace", All),
                ("operation", All),
                ("subResource", All),
                ("dryRun", All),
                ("userInfo", Shape::only([("username", All)])),
                $($object),*
            ])),
        ])
    };
}

static ENVELOPE: LazyLock<Shape> = LazyLock::new(|| review_of!());
/// Enough to tell where an object belongs, whether it is exempt, and whether its spec changes.
static OUTLINE: LazyLock<Shape> = LazyLock::new(|| {
    Shape::only([
        (
            "metadata",
            Shape::only([
                ("name", All),
                ("generateName", All),
                ("namespace", All),
                ("uid", All),
                ("deletionTimestamp", All),
                ("labels", Shape::only([(MODE_LABEL, All)])),
                ("annotations", Shape::only([(STATIC_POD, All)])),
            ]),
        ),
        ("spec", Raw),
        ("operation", Raw),
    ])
});
static OUTLINE_REVIEW: LazyLock<Shape> =
    LazyLock::new(|| review_of!(("object", OUTLINE.clone()), ("oldObject", OUTLINE.clone())));
static POD: LazyLock<Shape> =
    LazyLock::new(|| Shape::only([("metadata", METADATA.clone()), ("spec", POD_SPEC.clone())]));
static POD_REVIEW: LazyLock<Shape> = LazyLock::new(|| review_of!(("object", POD.clone()), ("oldObject", POD.clone())));
/// An Application's status is large, and only compared.
static APPLICATION: LazyLock<Shape> =
    LazyLock::new(|| Shape::only([("metadata", METADATA.clone()), ("spec", All), ("operation", All), ("status", Raw)]));
static APPLICATION_REVIEW: LazyLock<Shape> =
    LazyLock::new(|| review_of!(("object", APPLICATION.clone()), ("oldObject", APPLICATION.clone())));
static OTHER: LazyLock<Shape> = LazyLock::new(|| {
    Shape::only([
        ("metadata", METADATA.clone()),
        ("spec", All),
        ("data", All),
        ("binaryData", All),
        ("status", Shape::keys(["installedCSV", "install"])),
    ])
});
static OTHER_REVIEW: LazyLock<Shape> =
    LazyLock::new(|| review_of!(("object", OTHER.clone()), ("oldObject", OTHER.clone())));

#[derive(Debug)]
pub struct Review<'a> {
    root: Node<'a>,
    /// `None` for anything that no rule applies to.
    pub kind: Option<Kind>,
    /// The object is too large or too deeply nested for more to be read.
    pub is_outline: bool,
}

impl<'a> Review<'a> {
    /// The error is the cause of a 400.
    pub fn parse(body: &'a [u8]) -> Result<Review<'a>, String> {
        if let Some(review) = Review::within(body, Budget::REVIEW) {
            return Ok(review);
        }
        let root = match scan(body, &OUTLINE_REVIEW, MAX_OUTLINE_VALUES) {
            Some(root) => root,
            None => match OUTLINE_REVIEW.parse(body, MAX_OUTLINE_VALUES) {
                Ok(outline) => outline.node,
                Err(cause) => return Err(format!("the body is not JSON: {cause}; send an AdmissionReview")),
            },
        };
        Review::new(root, true).checked()
    }

    /// `None` if it takes more than this budget to read, or is no review.
    pub fn within(body: &'a [u8], budget: Budget) -> Option<Review<'a>> {
        let read = |shape: &Shape| scan(body, shape, budget.values()).map(|root| Review::new(root, false));
        // Nearly every request is a small Pod, for which one pass then suffices. A large body is read only once.
        let is_large = body.len() > MAX_GUESSED_BYTES;
        let first = read(if is_large { &ENVELOPE } else { &POD_REVIEW })?.checked().ok()?;
        let shape = match Kind::ALL.into_iter().find(|kind| first.is_about(kind.resource())) {
            Some(Kind::Pod) if is_large => &POD_REVIEW,
            Some(Kind::Pod) | None => return Some(first),
            Some(Kind::Application) => &APPLICATION_REVIEW,
            Some(_) => &OTHER_REVIEW,
        };
        drop(first);
        read(shape)
    }

    /// Takes little time whatever the body holds. `None` if it is no plain JSON.
    pub fn envelope(body: &'a [u8]) -> Option<Review<'a>> {
        scan(body, &ENVELOPE, MAX_OUTLINE_VALUES).map(|root| Review::new(root, true))
    }

    fn new(root: Node<'a>, is_outline: bool) -> Review<'a> {
        Review { kind: kind_of(&root["request"]), root, is_outline }
    }

    fn checked(self) -> Result<Review<'a>, String> {
        if self.root["kind"].text() != "AdmissionReview" || !API_VERSIONS.contains(&self.api_version()) {
            return Err("the body is not an AdmissionReview; set kind and apiVersion admission.k8s.io/v1".into());
        }
        if self.uid().is_empty() {
            return Err("the AdmissionReview has no request.uid; add one".into());
        }
        Ok(self)
    }

    fn request(&self) -> &Node<'a> {
        &self.root["request"]
    }

    pub fn api_version(&self) -> &str {
        self.root["apiVersion"].text()
    }

    pub fn uid(&self) -> &str {
        self.request()["uid"].text()
    }

    pub fn operation(&self) -> &str {
        self.request()["operation"].text()
    }

    pub fn is_dry_run(&self) -> bool {
        self.request()["dryRun"].is_true()
    }

    /// Whatever the operation, and even if no rule applies.
    pub fn is_about(&self, resource: Resource<'_>) -> bool {
        resource.is(self.request()["kind"]["group"].text(), self.request()["kind"]["kind"].text())
    }

    /// A write of one, that is.
    pub fn is_config_map(&self) -> bool {
        self.is_about(CONFIG_MAPS) && self.object().is_map()
    }

    pub fn name(&self) -> &str {
        name_in(self.request())
    }

    pub fn namespace(&self) -> &str {
        let namespace = self.request()["namespace"].as_str().filter(|namespace| !namespace.is_empty());
        namespace.unwrap_or(namespace_of(self.object()))
    }

    pub fn writer(&self) -> &str {
        self.request()["userInfo"]["username"].text()
    }

    pub fn object(&self) -> &Node<'a> {
        &self.request()["object"]
    }

    pub fn stored(&self) -> Option<&Node<'a>> {
        Some(&self.request()["oldObject"]).filter(|stored| stored.is_map() && self.operation() == "UPDATE")
    }

    pub fn subject(&self) -> Option<Subject<'_>> {
        Some(Subject {
            stored: self.stored(),
            writer: self.writer(),
            is_ephemeral: !self.request()["subResource"].text().is_empty(),
            ..Subject::created(self.kind?, self.namespace(), Field::root(self.object()))
        })
    }

    pub fn decide(&self, world: &World) -> Decision {
        match self.subject() {
            Some(subject) if self.is_outline => over_budget(world, &subject),
            Some(subject) => decide(world, &subject),
            None => Decision::default(),
        }
    }

    /// The same as `decide` gives, or `None` if it takes more than this budget.
    pub fn decide_within(&self, world: &World, budget: Budget) -> Option<Decision> {
        let Some(subject) = self.subject() else { return Some(Decision::default()) };
        decide_within_budget(world, &Subject { budget, ..subject }).ok()
    }
}

fn name_in<'n>(request: &'n Node<'_>) -> &'n str {
    request["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(name_of(&request["object"]))
}

fn kind_of(request: &Node<'_>) -> Option<Kind> {
    let kind = Kind::find(request["kind"]["group"].text(), request["kind"]["kind"].text(), name_in(request))?;
    let is_main_resource = match request["subResource"].text() {
        "" => true,
        "ephemeralcontainers" => kind == Kind::Pod,
        _ => false,
    };
    let is_write = matches!(request["operation"].text(), "CREATE" | "UPDATE");
    (is_main_resource && is_write && request["object"].is_map()).then_some(kind)
}
