//! Pulls a chart or a Flux artifact from a registry.

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use reqwest::Response;
use serde_json::Value;

use crate::checkout::registry::{Logins, Registries, RegistryProblem};
use crate::checkout::render::limits::check_size;
use crate::syntax::document::Lenient;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::causes;
use crate::syntax::reference::helm_range;
use crate::syntax::reference::image::{ImageRef, is_digest, is_tag};
use crate::syntax::reference::location::without_port;
use crate::syntax::reference::wanted_version::WantedVersion;

const CHART_LAYER: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

/// A client for registries.
pub struct Oci {
    with_tls: Registries,
    without_tls: Registries,
    allows_plain_http: bool,
    timeout: Duration,
}

/// The layer of an artifact that holds its files.
pub struct OciLayer {
    /// The artifact's.
    pub tag_or_digest: String,
    pub digest: String,
    pub is_chart: bool,
}

impl Oci {
    pub fn new(
        credentials: Logins,
        ca_file: Option<&Path>,
        allows_plain_http: bool,
        timeout: Duration,
    ) -> anyhow::Result<Oci> {
        let with_tls = Registries::with_credentials(credentials.clone(), ca_file, false)?;
        let without_tls = Registries::with_credentials(credentials, ca_file, true)?;
        Ok(Oci { with_tls, without_tls, allows_plain_http, timeout })
    }

    /// The first layer of this media type. With none, the chart or else the first of all.
    pub async fn layer(&self, name: &str, tag_or_digest: String, media_type: Option<&str>) -> Result<OciLayer, String> {
        let manifest = json_of(self.get(name, &format!("manifests/{tag_or_digest}")).await?).await?;
        let layers = manifest["layers"].items();
        let of_type = |wanted: &str| layers.iter().find(|layer| layer["mediaType"] == wanted);
        let layer = match media_type {
            Some(wanted) => {
                Some(of_type(wanted).ok_or(format!("it has no layer of the type {wanted}; correct layerSelector"))?)
            }
            None => of_type(CHART_LAYER).or(layers.first()),
        };
        let layer = layer
            .filter(|layer| is_digest(layer["digest"].text()))
            .ok_or("it is no chart or artifact; correct the URL")?;
        Ok(OciLayer {
            tag_or_digest,
            digest: layer["digest"].text().into(),
            is_chart: layer["mediaType"] == CHART_LAYER,
        })
    }

    pub async fn content(&self, name: &str, layer: &OciLayer) -> Result<Vec<u8>, String> {
        let content = body_of(self.get(name, &format!("blobs/{}", layer.digest)).await?).await?;
        if layer.digest != format!("sha256:{}", sha256(&content)) {
            return Err("what the registry sent does not have the digest that it names; push it again".into());
        }
        Ok(content)
    }

    pub async fn tag_or_digest(&self, name: &str, version: &WantedVersion) -> Result<String, String> {
        let tag = helm_range::as_tag(&version.text);
        if is_digest(&version.text) || (is_tag(&tag) && version.is_exact()) {
            return Ok(tag);
        }
        let tags = self.ask(name, async |registries, image| registries.tags(image, self.timeout).await).await?;
        let best = version.best(tags.iter().filter(|tag| is_tag(tag)), |tag| tag);
        best.cloned().ok_or(format!("the registry has no tag for {version}; correct the version"))
    }

    async fn get(&self, name: &str, below: &str) -> Result<Response, String> {
        self.ask(name, async |registries, image| registries.get(image, below, self.timeout).await).await
    }

    async fn ask<T>(
        &self,
        name: &str,
        question: impl AsyncFn(&Registries, &ImageRef<'_>) -> Result<T, RegistryProblem>,
    ) -> Result<T, String> {
        let image = ImageRef::parse(name).map_err(|_| "it is no name in a registry; correct it")?;
        let host = without_port(image.host());
        let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let response = match question(&self.with_tls, &image).await {
            Err(RegistryProblem::NoTls(_) | RegistryProblem::Unreachable(_))
                if is_loopback || self.allows_plain_http =>
            {
                question(&self.without_tls, &image).await
            }
            other => other,
        };
        response.map_err(|problem| match problem {
            RegistryProblem::Missing => "the registry does not have it; correct the name or the version".into(),
            RegistryProblem::Unauthorized(cause) => {
                format!("the registry refused access ({cause}); run `helm registry login`, or give --auth-file")
            }
            other => other.message("the registry"),
        })
    }
}

async fn json_of(response: Response) -> Result<Value, String> {
    serde_json::from_slice(&body_of(response).await?).map_err(|_| "it is no registry; correct the URL".into())
}

pub async fn body_of(mut response: Response) -> Result<Vec<u8>, String> {
    let broken = |error: reqwest::Error| {
        format!("the download broke off ({}); try again, or raise --render-timeout", causes(&error.without_url()))
    };
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        body.extend_from_slice(&chunk);
        check_size(body.len(), "the download")?;
    }
    Ok(body)
}
