//! From a Flux source to its files.

use serde_json::Value;

use super::artifacts;
use super::objects::{FluxObjects, ObjectLookup, ObjectRef};
use crate::checkout::render::location::{Location, LocationId};
use crate::checkout::render::parallel::Memo;
use crate::checkout::render::scratch::Scratch;
use crate::checkout::render::sources::Sources;
use crate::syntax::document::Lenient;

/// An artifact's definition, and its sources.
type ArtifactKey = (Value, Vec<(String, LocationId)>);

/// Finds the files that Flux's source objects stand for.
pub struct FluxSources<'f> {
    sources: &'f Sources<'f>,
    scratch: &'f Scratch,
    artifacts: Memo<ArtifactKey, Result<Location, String>>,
}

impl<'f> FluxSources<'f> {
    pub fn new(sources: &'f Sources<'f>, scratch: &'f Scratch) -> Self {
        FluxSources { sources, scratch, artifacts: Memo::default() }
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
            return Ok(own.clone());
        }
        let source = reference.find(flux_objects)?;
        let spec = &source["spec"];
        let title = reference.title();
        let first_of = |keys: &[&str]| keys.iter().map(|key| spec["ref"][key].scalar()).find(|value| !value.is_empty());
        match reference.kind {
            "GitRepository" if !spec["include"].is_blank() => {
                Err(format!("{title} includes other repositories, which is not followed; check those by themselves"))
            }
            "GitRepository" => {
                let revision = first_of(&["commit", "name", "semver", "tag", "branch"]).unwrap_or_default();
                self.sources.repository(spec["url"].text(), &revision)
            }
            "OCIRepository" => self
                .sources
                .artifact(spec["url"].text(), &first_of(&["digest", "semver", "tag"]).unwrap_or("latest".into())),
            _ => Err(format!("{title} is of a kind that is not fetched; download its files, and check those")),
        }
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
