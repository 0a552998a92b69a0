//! Reads a request, keeping only what the rules need.

use crate::document::Shape::{All, Only, Raw};
use crate::document::{Budget, Field, Node, Shape, scan};
use crate::policy::World;
use crate::policy::decision::{Decision, Subject, decide, decide_within_budget, over_budget};
use crate::policy::facts::MODE_LABEL;
use crate::policy::kinds::Kind;
use crate::policy::kinds::pod::STATIC_POD;
use crate::policy::resource::{CONFIG_MAPS, Resource, name_of, namespace_of};
use crate::policy::upgrades::INSTALLED_STATUS;

const API_VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];
const MAX_GUESSED_BYTES: usize = 256 * 1024;
/// An outline has a few dozen.
const MAX_OUTLINE_VALUES: usize = 1000;

const METADATA: Shape = Only(&[
    ("name", All),
    ("generateName", All),
    ("namespace", All),
    ("uid", All),
    ("labels", All),
    ("annotations", All),
    ("deletionTimestamp", All),
    ("ownerReferences", All),
]);
const CONTAINER: Shape = Only(&[("name", All), ("image", All), ("imagePullPolicy", All)]);
const POD_SPEC: Shape = Only(&[
    ("containers", CONTAINER),
    ("initContainers", CONTAINER),
    ("ephemeralContainers", CONTAINER),
    ("volumes", CONTAINER),
    ("runtimeClassName", All),
    ("imagePullSecrets", All),
]);

macro_rules! review_of {
    ($($object:expr),*) => {
        Only(&[
            ("apiVersion", All),
            ("kind", All),
            ("request", Only(&[
                ("uid", All),
                ("kind", All),
                ("name", All),
                ("namespace", All),
                ("operation", All),
                ("subResource", All),
                ("dryRun", All),
                ("userInfo", Only(&[("username", All)])),
                $($object),*
            ])),
        ])
    };
}

const ENVELOPE: Shape = review_of!();
/// Enough to tell where an object belongs, whether it is exempt, and whether its spec changes.
const OUTLINE: Shape = Only(&[
    (
        "metadata",
        Only(&[
            ("name", All),
            ("generateName", All),
            ("namespace", All),
            ("uid", All),
            ("deletionTimestamp", All),
            ("labels", Only(&[(MODE_LABEL, All)])),
            ("annotations", Only(&[(STATIC_POD, All)])),
        ]),
    ),
    ("spec", Raw),
    ("operation", Raw),
]);
const OUTLINE_REVIEW: Shape = review_of!(("object", OUTLINE), ("oldObject", OUTLINE));
const POD: Shape = Only(&[("metadata", METADATA), ("spec", POD_SPEC)]);
const POD_REVIEW: Shape = review_of!(("object", POD), ("oldObject", POD));
/// An Application's status is large, and only compared.
const APPLICATION: Shape = Only(&[("metadata", METADATA), ("spec", All), ("operation", All), ("status", Raw)]);
const APPLICATION_REVIEW: Shape = review_of!(("object", APPLICATION), ("oldObject", APPLICATION));
const OTHER: Shape =
    Only(&[("metadata", METADATA), ("spec", All), ("data", All), ("binaryData", All), ("status", INSTALLED_STATUS)]);
const OTHER_REVIEW: Shape = review_of!(("object", OTHER), ("oldObject", OTHER));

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
        let root = match scan(body, OUTLINE_REVIEW, MAX_OUTLINE_VALUES) {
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
        let read = |shape| scan(body, shape, budget.values()).map(|root| Review::new(root, false));
        // Nearly every request is a small Pod, for which one pass then suffices. A large body is read only once.
        let is_large = body.len() > MAX_GUESSED_BYTES;
        let first = read(if is_large { ENVELOPE } else { POD_REVIEW })?.checked().ok()?;
        let shape = match Kind::ALL.into_iter().find(|kind| first.is_about(kind.resource())) {
            Some(Kind::Pod) if is_large => POD_REVIEW,
            Some(Kind::Pod) | None => return Some(first),
            Some(Kind::Application) => APPLICATION_REVIEW,
            Some(_) => OTHER_REVIEW,
        };
        drop(first);
        read(shape)
    }

    /// Takes little time whatever the body holds. `None` if it is no plain JSON.
    pub fn envelope(body: &'a [u8]) -> Option<Review<'a>> {
        scan(body, ENVELOPE, MAX_OUTLINE_VALUES).map(|root| Review::new(root, true))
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
    pub fn is_about(&self, resource: Resource) -> bool {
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
