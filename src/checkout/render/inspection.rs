//! What an image set has to know of a chart: the one version to mirror, and whether oc-mirror could render it.

use std::collections::HashMap;

use super::data;
use super::helm::Release;
use super::renderers::Renderers;
use crate::checkout::input::CHART_FILE;
use crate::syntax::document::Lenient;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// A chart or an OCI artifact, as a manifest asks for it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChartName {
    /// Without credentials.
    pub repository: String,
    /// Empty if the URL names the artifact.
    pub name: String,
    /// One version, or a range.
    pub version: String,
}

/// What has been learned of one chart.
#[derive(Debug, Clone)]
pub struct Inspection {
    /// As its repository spells it.
    pub version: String,
    /// oc-mirror renders an HTTP chart with its default values, and a failure ends its whole run.
    pub fails_by_default: bool,
}

pub type Inspections = HashMap<ChartName, Result<Inspection, String>>;

pub fn inspect(Renderers { sources, helm, .. }: Renderers<'_>, chart: &ChartName) -> Result<Inspection, String> {
    let ChartName { repository, name, version } = chart;
    let folder = match name.as_str() {
        "" => sources.artifact(repository, version)?,
        _ => sources.chart(repository, name, version)?,
    };
    let Some(metadata) = folder.find(CHART_FILE)? else {
        return Ok(Inspection { version: sources.tag(repository, version)?, fails_by_default: false });
    };
    let fails = || {
        // oc-mirror offers a chart none of OpenShift's APIs.
        let name = name.clone();
        let api_versions = vec!["v1".into()];
        let output = helm.render(&folder, &Release { name, api_versions, is_published: true, ..Release::default() });
        // A gap with a subject is a dependency that a published chart would hold.
        output.gaps.iter().any(|gap| gap.subject.is_none()) || output.parts.iter().any(|part| has_bad_image(&part.text))
    };
    let is_http = RepoUrl::parse(repository).is_some_and(|url| url.form == Form::Remote);
    let version = data::parse(&metadata.read()?, &metadata)?["version"].scalar();
    Ok(Inspection { version, fails_by_default: is_http && fails() })
}

/// Such as `:`, from a chart that leaves its image to the user.
fn has_bad_image(manifests: &str) -> bool {
    let Ok(documents) = data::documents(manifests, "") else { return true };
    let lists = ["/spec/containers", "/spec/initContainers"];
    documents.iter().flat_map(|document| [&document.root, document.root.at("/spec/template")]).any(|pod| {
        let mut containers = lists.iter().flat_map(|list| pod.at(list).items());
        containers.any(|container| ImageRef::parse(container["image"].text()).is_err())
    })
}
