//! Which code renders each sort of root and deployer.

use super::argo::{application, application_set};
use super::deployers::{FoundObject, Role};
use super::flux::{FluxObjects, FluxSources, helm_release, kustomization};
use super::helm::Release;
use super::kustomize::Base;
use super::output::{Output, Part, RenderedSource, Site, UserFile};
use super::pattern::{install, operator};
use super::renderers::Renderers;
use super::roots::{Candidate, RootKind};
use super::tree::Render;
use crate::checkout::input::CHART_FILE;
use crate::checkout::kustomize::Overlay;
use crate::engine::model::finding::RefType;

/// Hands each root and each deployer to the code that renders it.
#[derive(Clone, Copy)]
pub struct Follower<'f> {
    pub renderers: Renderers<'f>,
    pub flux_sources: &'f FluxSources<'f>,
    /// For objects that name none, and the release of a chart that is a root.
    pub default_namespace: &'f str,
}

impl Follower<'_> {
    pub fn start(self, candidate: &Candidate<'_>) -> Render {
        let is_packed = candidate.kind == RootKind::Chart && !candidate.path.ends_with(CHART_FILE);
        let path = if is_packed { &candidate.path } else { candidate.folder() };
        let Renderers { helm, kustomize, sources, .. } = self.renderers;
        let locate = |path| {
            sources
                .checkouts
                .locate(path)
                .ok_or("it reaches outside the given paths; give a folder that holds all of it".to_owned())
        };
        let (kind, reference_type, output) = match &candidate.kind {
            RootKind::NotRenderable => ("", RefType::Url, Ok(Output::default())),
            RootKind::File(text) => {
                let file = Some(UserFile { path: candidate.path.clone(), name: candidate.name.into() });
                let part = Part { text: text.to_string(), file, is_verbatim: true, ..Part::default() };
                ("File", RefType::Url, Ok(Output { parts: vec![part], ..Output::default() }))
            }
            RootKind::Pattern(root) => {
                let objects = || install::objects(sources, &locate(root)?, &locate(&candidate.path)?);
                ("Pattern", RefType::Chart, objects())
            }
            RootKind::Kustomization => {
                let build = |folder| kustomize.build(&Base::Folder(&folder), &Overlay::default());
                ("Kustomization", RefType::Url, locate(path).map(build))
            }
            RootKind::Chart => {
                let name = "release-name".into();
                let namespace = self.default_namespace.into();
                let release = Release { name, namespace, switches: vec!["--include-crds"], ..Release::default() };
                ("Chart", RefType::Chart, locate(path).map(|chart| helm.render(&chart, &release)))
            }
        };
        let reference = locate(path).map_or(candidate.name.into(), |location| location.to_string());
        let source = RenderedSource::new("", reference_type, &reference, output).in_namespace(self.default_namespace);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let site = Site { kind: kind.into(), name, place: Some((candidate.name.into(), 1)), ..Site::default() };
        let pattern = matches!(candidate.kind, RootKind::Pattern(_)).then(|| format!("pattern {reference}"));
        Render { via: source.output.title.clone().or(pattern).into_iter().collect(), site, source }
    }

    pub fn sources_of(self, deployer: &FoundObject, flux_objects: &dyn FluxObjects) -> Vec<RenderedSource> {
        let renderers = self.renderers;
        let object = &deployer.object;
        match deployer.role {
            _ if deployer.has_placeholders() && deployer.role != Role::Unfollowed => {
                vec![refusal(
                    deployer,
                    "it has placeholders that another controller fills in; check the object that this makes",
                )]
            }
            Role::Application => application::follow(renderers, object),
            Role::ApplicationSet => application_set::follow(renderers, object),
            Role::Pattern => vec![operator::follow(renderers, object)],
            Role::FluxKustomization => vec![kustomization::follow(renderers, self.flux_sources, object, flux_objects)],
            Role::HelmRelease => vec![helm_release::follow(renderers, self.flux_sources, object, flux_objects)],
            Role::Unfollowed | Role::Wrapper | Role::NamedByFlux => {
                vec![refusal(
                    deployer,
                    "this kind is not followed; render what it deploys, and pipe that to `mirrorgate check -`",
                )]
            }
        }
    }
}

pub fn refusal(deployer: &FoundObject, cause: &str) -> RenderedSource {
    RenderedSource::new("", RefType::Url, &deployer.title(), Err(cause.into()))
}
