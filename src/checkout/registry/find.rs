//! Whether a registry holds an image. An answer of 200 does not prove that.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, LINK};
use reqwest::{Method, Response, StatusCode};
use serde_json::Value;

use super::answer::json_of;
use super::problem::RegistryProblem;
use super::{Registries, TIMEOUT};
use crate::syntax::document::Lenient;
use crate::syntax::document::text::{printable, shortened};
use crate::syntax::reference::image::{ImageRef, is_digest};
use crate::syntax::reference::location::is_under;
use crate::syntax::reference::wanted_version::WantedVersion;

const MAX_PAGES_OF_TAGS: usize = 200;
/// Far more than there are platforms.
const MAX_CHILDREN: usize = 1000;

impl Registries {
    /// With a `range`, any tag in that will do. `platforms` are such as `linux/amd64`, and none stands for all.
    pub async fn find(
        &self,
        image: &ImageRef<'_>,
        range: Option<&WantedVersion>,
        platforms: &[String],
    ) -> Result<(), RegistryProblem> {
        if let Some(range) = range {
            let best = range.best(self.tags(image, TIMEOUT).await?, |tag| tag);
            return best.map(drop).ok_or_else(|| RegistryProblem::NoVersion(range.text.clone()));
        }
        let mut children = self.children(image, image.version()).await?;
        let is_for = |child: &Value, platform: &String| is_under(&platform_of(child), platform);
        if let Some(lacking) =
            platforms.iter().find(|it| !children.is_empty() && !children.iter().any(|child| is_for(child, it)))
        {
            return Err(RegistryProblem::Incomplete(printable(lacking).into()));
        }
        children.retain(|child| platforms.is_empty() || platforms.iter().any(|platform| is_for(child, platform)));
        for _ in 0..MAX_CHILDREN {
            let Some(child) = children.pop() else { return Ok(()) };
            let digest =
                Some(child["digest"].text()).filter(|digest| is_digest(digest)).ok_or(RegistryProblem::NoRegistry)?;
            match self.children(image, digest).await {
                Err(RegistryProblem::Missing) => return Err(RegistryProblem::Incomplete(platform_of(&child))),
                more => children.extend(more?),
            }
        }
        Err(RegistryProblem::NoRegistry)
    }

    /// The manifests that an index lists; none for an image.
    async fn children(&self, image: &ImageRef<'_>, version: &str) -> Result<Vec<Value>, RegistryProblem> {
        let below = format!("manifests/{version}");
        match self.ask(image, Method::HEAD, &below, TIMEOUT).await {
            Ok(head) if is_of_one_image(&head, &below) => return Ok(Vec::new()),
            Ok(_) | Err(RegistryProblem::Unexpected(StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED)) => {}
            Err(problem) => return Err(problem),
        }
        let manifest = json_of(self.get(image, &below, TIMEOUT).await?).await?;
        manifest.get("schemaVersion").ok_or(RegistryProblem::NoRegistry)?;
        if manifest["manifests"].as_array().is_some_and(Vec::is_empty) {
            return Err(RegistryProblem::Incomplete("any platform".into()));
        }
        // Attestations stand in an index under this platform, and no node pulls them.
        let is_pulled = |child: &&Value| child["platform"]["os"] != "unknown";
        Ok(manifest["manifests"].items().iter().filter(is_pulled).cloned().collect())
    }

    pub async fn tags(&self, image: &ImageRef<'_>, timeout: Duration) -> Result<Vec<String>, RegistryProblem> {
        let mut tags = Vec::new();
        let mut query = String::new();
        for _ in 0..MAX_PAGES_OF_TAGS {
            let response = self.get(image, &format!("tags/list{query}"), timeout).await?;
            let link = response.headers().get(LINK).and_then(|link| link.to_str().ok());
            let next = link.and_then(|link| Some(link[link.find('?')?..].split('>').next()?.to_owned()));
            tags.extend(
                json_of(response)
                    .await?
                    .get("tags")
                    .ok_or(RegistryProblem::NoRegistry)?
                    .items()
                    .iter()
                    .map(Lenient::scalar),
            );
            let Some(next) = next else { return Ok(tags) };
            query = next;
        }
        Err(RegistryProblem::TooManyTags)
    }
}

fn is_of_one_image(response: &Response, below: &str) -> bool {
    // A web page has a type, or lies at another address.
    if !response.headers().contains_key(CONTENT_TYPE) {
        return response.url().path().ends_with(below);
    }
    let media_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    ["application/vnd.oci.image.manifest.", "application/vnd.docker.distribution.manifest.v"]
        .iter()
        .any(|start| media_type.starts_with(start))
}

fn platform_of(child: &Value) -> String {
    let parts = ["os", "architecture", "variant"].map(|key| child["platform"][key].text());
    let platform = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    printable(&shortened(if platform.is_empty() { child["digest"].text() } else { &platform }, 80)).into()
}
