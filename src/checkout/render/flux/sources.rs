//! From a Flux source to its files.

use serde_json::{Value, json};

use super::objects::{FluxObjects, ObjectLookup, ObjectRef};
use super::{artifacts, ignored};
use crate::checkout::input::CHART_FILE;
use crate::checkout::parallel::Memo;
use crate::checkout::render::location::{Location, LocationId};
use crate::checkout::render::scratch::Scratch;
use crate::checkout::render::sources::{Revision, Sources};
use crate::syntax::document::Lenient;
use crate::syntax::reference::wanted_version::WantedVersion;

/// An artifact's definition, and its sources.
type ArtifactKey = (Value, Vec<(String, LocationId)>);

/// Finds the files that Flux's source objects stand for.
pub struct FluxSources<'f> {
    sources: &'f Sources<'f>,
    scratch: &'f Scratch,
    artifacts: Memo<ArtifactKey, Result<Location, String>>,
    /// Each root less its ignored files, by the settings for that.
    filtered: Memo<(LocationId, String), Result<Location, String>>,
}

impl<'f> FluxSources<'f> {
    pub fn new(sources: &'f Sources<'f>, scratch: &'f Scratch) -> Self {
        FluxSources { sources, scratch, artifacts: Memo::default(), filtered: Memo::default() }
    }

    /// The root of a GitRepository, an OCIRepository or an ExternalArtifact.
    pub fn files(&self, reference: &ObjectRef<'_>, flux_objects: &dyn FluxObjects) -> Result<Location, String> {
        match reference.find(flux_objects) {
            Ok(generator) if generator["kind"] == "ArtifactGenerator" => {
                self.artifact(generator, reference.name, flux_objects)
            }
            _ => self.repository(reference, flux_objects),
        }
    }

    fn repository(&self, reference: &ObjectRef<'_>, flux_objects: &dyn FluxObjects) -> Result<Location, String> {
        let is_implied =
            reference.is_own_repository() && matches!(flux_objects.look_up(reference), ObjectLookup::Missing);
        if let Some(own) = flux_objects.own_repository().filter(|_| is_implied) {
            return self.without_ignored(own, &Value::Null);
        }
        let source = reference.find(flux_objects)?;
        let spec = &source["spec"];
        let title = reference.title();
        let root = match reference.kind {
            "GitRepository" if !spec["include"].is_blank() => {
                return Err(format!(
                    "{title} includes other repositories, which is not followed; check those by themselves"
                ));
            }
            "GitRepository" => self.sources.repository(spec["url"].text(), &revision(&spec["ref"]))?,
            "OCIRepository" => {
                let layer = spec["layerSelector"]["mediaType"].as_str().filter(|layer| !layer.is_empty());
                let root = self.sources.artifact(spec["url"].text(), &version(&spec["ref"]), layer)?;
                // A layer that is copied is not unpacked, and a chart is always taken so.
                if root.has(CHART_FILE) {
                    return Ok(root);
                }
                root
            }
            _ => return Err(format!("{title} is of a kind that is not fetched; download its files, and check those")),
        };
        self.without_ignored(&root, spec)
    }

    /// `spec` is that of the source.
    fn without_ignored(&self, root: &Location, spec: &Value) -> Result<Location, String> {
        let key = json!([spec["ignore"], spec["sparseCheckout"]]).to_string();
        self.filtered.get((root.id(), key.clone()), || Ok(root.without(ignored::files_of(root, spec, key)?)))
    }

    fn artifact(&self, generator: &Value, name: &str, flux_objects: &dyn FluxObjects) -> Result<Location, String> {
        let spec = &generator["spec"];
        let artifact =
            spec["artifacts"].items().iter().find(|artifact| artifact["name"] == name).unwrap_or(&Value::Null);
        let is_used = |source: &&Value| {
            let prefix = format!("@{}/", source["alias"].text());
            artifact["copy"].items().iter().any(|operation| operation["from"].text().starts_with(&prefix))
        };
        let sources = spec["sources"].items().iter().filter(is_used);
        let sources = sources
            .map(|source| {
                Ok((source["alias"].text(), self.repository(&ObjectRef::new(source, generator), flux_objects)?))
            })
            .collect::<Result<Vec<_>, String>>()?;
        let key = (artifact.clone(), sources.iter().map(|(alias, source)| (alias.to_string(), source.id())).collect());
        self.artifacts.get(key, || artifacts::assemble(artifact, &sources, &self.scratch.folder()?))
    }
}

/// The first of these keys that a source's `ref` sets, with its value.
fn first_of(reference: &Value, keys: &[&'static str]) -> Option<(&'static str, String)> {
    keys.iter().map(|key| (*key, reference[key].scalar())).find(|(_, value)| !value.is_empty())
}

fn revision(reference: &Value) -> Revision {
    match first_of(reference, &["commit", "name", "semver", "tag", "branch"]) {
        Some(("semver", range)) => Revision::flux_range(&range),
        Some(("tag", tag)) => Revision::named(&format!("refs/tags/{tag}")),
        Some((_, name)) => Revision::named(&name),
        None => Revision::named("master"),
    }
}

fn version(reference: &Value) -> WantedVersion {
    match first_of(reference, &["digest", "semver", "tag"]) {
        Some(("semver", range)) => WantedVersion::flux_range(&range, reference["semverFilter"].text()),
        Some((_, tag)) => WantedVersion::for_helm(&tag),
        None => WantedVersion::for_helm("latest"),
    }
}
