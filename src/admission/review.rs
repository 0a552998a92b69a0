//! Reads a request, keeping only what the rules need.

use crate::document::Shape::{All, Only, Raw};
use crate::document::{Field, Node, Shape, scan};
use crate::policy::decision::Subject;
use crate::policy::kinds::Kind;
use crate::policy::resource::{name_of, namespace_of};
use crate::policy::upgrades::INSTALLED_STATUS;

const API_VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];
/// A few megabytes of tiny values would take a hundred to decide.
const MAX_VALUES: usize = 100_000;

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
const POD: Shape = Only(&[("metadata", METADATA), ("spec", POD_SPEC)]);
const POD_REVIEW: Shape = review_of!(("object", POD), ("oldObject", POD));
/// An Application's status is large, and only compared.
const APPLICATION: Shape = Only(&[("metadata", METADATA), ("spec", All), ("operation", All), ("status", Raw)]);
const APPLICATION_REVIEW: Shape = review_of!(("object", APPLICATION), ("oldObject", APPLICATION));
const OTHER: Shape = Only(&[("metadata", METADATA), ("spec", All), ("data", All), ("status", INSTALLED_STATUS)]);
const OTHER_REVIEW: Shape = review_of!(("object", OTHER), ("oldObject", OTHER));

#[derive(Debug)]
pub struct Review<'a> {
    root: Node<'a>,
    /// `None` for anything that no rule applies to.
    pub kind: Option<Kind>,
    /// Too large or too deeply nested to read. Such an object is admitted as it is.
    pub is_unreadable: bool,
}

impl<'a> Review<'a> {
    /// The error is the cause of a 400.
    pub fn parse(body: &'a [u8]) -> Result<Review<'a>, String> {
        // Nearly every request is a Pod, so that is the one pass that usually suffices.
        let mut review = Review::read(body, POD_REVIEW)?;
        match review.kind {
            None | Some(Kind::Pod) => {}
            Some(Kind::Application) => review = Review::read(body, APPLICATION_REVIEW)?,
            Some(_) => review = Review::read(body, OTHER_REVIEW)?,
        }
        if review.root["kind"].text() != "AdmissionReview" || !API_VERSIONS.contains(&review.api_version()) {
            return Err("the body is not an AdmissionReview; set kind and apiVersion admission.k8s.io/v1".into());
        }
        if review.uid().is_empty() {
            return Err("the AdmissionReview has no request.uid; add one".into());
        }
        Ok(review)
    }

    fn read(body: &'a [u8], shape: Shape) -> Result<Review<'a>, String> {
        match scan(body, shape, MAX_VALUES) {
            Some(root) => Ok(Review { kind: kind_of(&root["request"]), root, is_unreadable: false }),
            None => match ENVELOPE.parse_strictly(body) {
                Ok(root) => Ok(Review { root, kind: None, is_unreadable: true }),
                Err(cause) => Err(format!("the body is not JSON: {cause}; send an AdmissionReview")),
            },
        }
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

    pub fn subject(&self) -> Option<Subject<'_>> {
        let request = self.request();
        let object = &request["object"];
        let namespace = request["namespace"].as_str().filter(|namespace| !namespace.is_empty());
        Some(Subject {
            stored: Some(&request["oldObject"]).filter(|stored| stored.is_map() && self.operation() == "UPDATE"),
            writer: request["userInfo"]["username"].text(),
            is_ephemeral: !request["subResource"].text().is_empty(),
            ..Subject::created(self.kind?, namespace.unwrap_or(namespace_of(object)), Field::root(object))
        })
    }
}

fn kind_of(request: &Node<'_>) -> Option<Kind> {
    let name = request["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(name_of(&request["object"]));
    let kind = Kind::find(request["kind"]["group"].text(), request["kind"]["kind"].text(), name)?;
    let is_main_resource = match request["subResource"].text() {
        "" => true,
        "ephemeralcontainers" => kind == Kind::Pod,
        _ => false,
    };
    let is_write = matches!(request["operation"].text(), "CREATE" | "UPDATE");
    (is_main_resource && is_write && request["object"].is_map()).then_some(kind)
}
