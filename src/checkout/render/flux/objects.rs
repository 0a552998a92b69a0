//! The other objects that a Flux object names: sources, ConfigMaps and Secrets.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use crate::checkout::render::location::Location;
use crate::engine::model::object::qualified;
use crate::syntax::document::Lenient;

/// The GitRepository that `flux bootstrap` makes. It is the repository itself, and often not in it.
const OWN_REPOSITORY: &str = "flux-system";

/// What has been found so far, as seen from one object.
pub trait FluxObjects {
    fn look_up(&self, reference: &ObjectRef<'_>) -> ObjectLookup<'_>;
    /// The repository in which the search began.
    fn own_repository(&self) -> Option<&Location>;
}

/// Where a named object has been found, if anywhere.
#[derive(Debug, Clone, Copy)]
pub enum ObjectLookup<'l> {
    /// Among the objects of the same cluster.
    Own(&'l Value),
    /// Elsewhere. One of the cluster's own may still turn up.
    Shared(&'l Value),
    /// The nearest ones differ.
    Ambiguous,
    Missing,
}

/// How safely an object can be followed now. The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FollowReadiness {
    Ready,
    /// This many of the objects that it names are shared, or optional and missing.
    Doubtful(usize),
    /// The same, and at least one of them is needed and not there.
    Lacking(usize),
}

/// A field that names another object, such as `sourceRef`.
#[derive(Debug, Clone, Copy)]
pub struct ObjectRef<'r> {
    pub kind: &'r str,
    pub namespace: &'r str,
    pub name: &'r str,
    pub is_optional: bool,
}

impl<'r> ObjectRef<'r> {
    /// `field` is a `sourceRef` or the like, of `owner`.
    pub fn new(field: &'r Value, owner: &'r Value) -> ObjectRef<'r> {
        let namespace = field["namespace"].text_or(owner["metadata"]["namespace"].text());
        ObjectRef {
            kind: field["kind"].text(),
            namespace,
            name: field["name"].text(),
            is_optional: field["optional"].is_true(),
        }
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.kind, qualified(self.namespace, self.name))
    }

    pub fn is_own_repository(&self) -> bool {
        self.kind == "GitRepository" && self.name == OWN_REPOSITORY
    }

    pub fn is_secret(&self) -> bool {
        self.kind == "Secret"
    }

    pub fn holds_values(&self) -> bool {
        matches!(self.kind, "ConfigMap" | "Secret")
    }

    pub fn find<'s>(&self, flux_objects: &'s dyn FluxObjects) -> Result<&'s Value, String> {
        match flux_objects.look_up(self) {
            ObjectLookup::Own(object) | ObjectLookup::Shared(object) => Ok(object),
            ObjectLookup::Ambiguous => Err(format!(
                "{} is there several times, with different content; give the folder of one cluster at a time",
                self.title()
            )),
            ObjectLookup::Missing if self.kind == "ExternalArtifact" => Err(format!(
                "{} is in none of this cluster's files or renders, and an ArtifactGenerator's pathPattern is not \
                 followed; give a generator that names it, or check its folder by itself",
                self.title()
            )),
            ObjectLookup::Missing => Err(format!(
                "{} is in none of this cluster's files or renders; give a file that holds it",
                self.title()
            )),
        }
    }

    /// The keys and texts of a ConfigMap or Secret. An optional one that is missing has none.
    pub fn data(&self, flux_objects: &dyn FluxObjects) -> Result<Map<String, Value>, String> {
        if self.is_optional && matches!(flux_objects.look_up(self), ObjectLookup::Missing) {
            return Ok(Map::new());
        }
        let object = self.find(flux_objects)?;
        if !object["sops"].is_null() {
            return Err(format!("{} is encrypted; render a copy of the checkout in which it is not", self.title()));
        }
        let decoded = |value: &Value| match self.kind {
            "Secret" => {
                let bytes = STANDARD.decode(value.text().replace(['\n', '\r'], "")).unwrap_or_default();
                String::from_utf8_lossy(&bytes).into_owned()
            }
            _ => value.scalar(),
        };
        let data = object["data"].entries().map(|(key, value)| (key.clone(), decoded(value).into()));
        let plain = object["stringData"].entries().map(|(key, value)| (key.clone(), value.scalar().into()));
        Ok(data.chain(plain).collect())
    }
}

/// All of a named object that bears on a render.
pub fn content_of(object: &Value) -> [&Value; 3] {
    [&object["spec"], &object["data"], &object["stringData"]]
}

/// What a Kustomization or a HelmRelease names.
fn references_of(object: &Value) -> impl Iterator<Item = ObjectRef<'_>> {
    let spec = &object["spec"];
    let sources = [&spec["sourceRef"], &spec["chartRef"], &spec["chart"]["spec"]["sourceRef"]];
    let data = spec["valuesFrom"].items().iter().chain(spec["postBuild"]["substituteFrom"].items());
    sources.into_iter().chain(data).filter(|field| field.is_object()).map(|field| ObjectRef::new(field, object))
}

/// The content of each object that it names.
pub fn inputs_of(object: &Value, flux_objects: &dyn FluxObjects) -> Value {
    references_of(object).map(|reference| json!(reference.find(flux_objects).ok().map(content_of))).collect()
}

pub fn readiness_of(object: &Value, flux_objects: &dyn FluxObjects) -> FollowReadiness {
    let mut doubtful = 0;
    let mut lacking = 0;
    for reference in references_of(object) {
        match flux_objects.look_up(&reference) {
            ObjectLookup::Own(_) => {}
            ObjectLookup::Missing if reference.is_own_repository() => {}
            ObjectLookup::Missing if reference.is_optional => doubtful += 1,
            ObjectLookup::Shared(_) => doubtful += 1,
            ObjectLookup::Missing | ObjectLookup::Ambiguous => lacking += 1,
        }
    }
    match (lacking, doubtful) {
        (0, 0) => FollowReadiness::Ready,
        (0, _) => FollowReadiness::Doubtful(doubtful),
        _ => FollowReadiness::Lacking(lacking + doubtful),
    }
}
