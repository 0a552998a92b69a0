//! Asks a registry whether it holds an image.

mod challenge;
mod credentials;
mod problem;
mod retry;
mod trust;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use challenge::Challenge;
use credentials::Credentials;
pub use problem::Problem;
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{RequestBuilder, Response, StatusCode, Url};
use retry::Retries;
use tokio::sync::OnceCell;

use crate::reference::image::{DOCKER_HUB, ImageRef};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(20);
const MANIFESTS: &str = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json";

/// A result that several lookups wait for, and one of them fetches.
type Shared<T> = Mutex<HashMap<String, Arc<OnceCell<Result<T, Problem>>>>>;

/// A client for any number of registries, which logs in to each repository once.
pub struct Registries {
    client: reqwest::Client,
    retries: Retries,
    credentials: Credentials,
    scheme: &'static str,
    /// By host, so that one that is down costs a single timeout.
    challenges: Shared<Option<Challenge>>,
    /// By repository.
    authorizations: Shared<Option<HeaderValue>>,
}

async fn once<T: Clone>(
    all: &Shared<T>,
    key: &str,
    fetch: impl Future<Output = Result<T, Problem>>,
) -> Result<T, Problem> {
    let cell = all.lock().unwrap_or_else(PoisonError::into_inner).entry(key.into()).or_default().clone();
    cell.get_or_init(|| fetch).await.clone()
}

impl Registries {
    pub fn new(auth_file: Option<&Path>, ca_file: Option<&Path>, is_plain_http: bool) -> Result<Registries> {
        let client = reqwest::Client::builder().tls_backend_preconfigured(trust::client_config(ca_file)?);
        let client = client.connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT).user_agent("mirrorgate");
        Ok(Registries {
            client: client.build()?,
            retries: Retries::default(),
            credentials: Credentials::load(auth_file)?,
            scheme: if is_plain_http { "http" } else { "https" },
            challenges: Shared::default(),
            authorizations: Shared::default(),
        })
    }

    /// With `is_any_tag`, asks only whether the repository exists.
    pub async fn find(&self, image: &ImageRef<'_>, is_any_tag: bool) -> Result<(), Problem> {
        let host = if image.host() == DOCKER_HUB { "registry-1.docker.io" } else { image.host() };
        let base = format!("{}://{host}/v2/", self.scheme);
        let ping = async { Ok(challenge_of(&self.send(|| self.client.get(&base), None).await?)) };
        let challenge = once(&self.challenges, host, ping).await?;
        let mut authorization = once(&self.authorizations, &image.name, self.authorize(image, challenge)).await?;
        let mut is_retry = false;
        loop {
            let request = || {
                if is_any_tag {
                    self.client.get(format!("{base}{}/tags/list?n=1", image.path()))
                } else {
                    self.client
                        .head(format!("{base}{}/manifests/{}", image.path(), image.version()))
                        .header(ACCEPT, MANIFESTS)
                }
            };
            let response = self.send(request, authorization.as_ref()).await?;
            match challenge_of(&response) {
                // A token can expire, and a registry can guard repositories while its front page is open.
                Some(challenge @ Challenge::Bearer { .. }) if !is_retry => {
                    authorization = self.authorize(image, Some(challenge)).await?;
                }
                _ => return self.judge(image, response.status()),
            }
            is_retry = true;
        }
    }

    async fn send(
        &self,
        request: impl Fn() -> RequestBuilder,
        authorization: Option<&HeaderValue>,
    ) -> reqwest::Result<Response> {
        let authorized = || match authorization {
            Some(value) => request().header(AUTHORIZATION, value),
            None => request(),
        };
        self.retries.send(authorized).await
    }

    fn judge(&self, image: &ImageRef<'_>, status: StatusCode) -> Result<(), Problem> {
        match status {
            StatusCode::OK => Ok(()),
            StatusCode::NOT_FOUND => Err(Problem::Missing),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                Err(Problem::Unauthorized(match self.credentials.for_name(&image.name) {
                    Some(_) => "the credentials are wrong, or the repository is private or missing",
                    None => "no credentials for it were found",
                }))
            }
            StatusCode::TOO_MANY_REQUESTS => Err(Problem::Overloaded),
            other => Err(Problem::Unexpected(other)),
        }
    }

    async fn authorize(
        &self,
        image: &ImageRef<'_>,
        challenge: Option<Challenge>,
    ) -> Result<Option<HeaderValue>, Problem> {
        let basic = self.credentials.for_name(&image.name);
        let Some(Challenge::Bearer { realm, service }) = challenge else { return Ok(basic) };
        let is_safe = |url: &Url| url.scheme() == "https" || self.scheme == "http";
        let mut url =
            Url::parse(&realm).ok().filter(is_safe).ok_or(Problem::Unauthorized("its token service has no TLS"))?;
        let scope = format!("repository:{}:pull", image.path());
        url.query_pairs_mut().append_pair("scope", &scope).extend_pairs(service.map(|service| ("service", service)));
        let response = self.send(|| self.client.get(url.clone()), basic.as_ref()).await?;
        let status = response.status();
        self.judge(image, status)
            .map_err(|problem| if problem == Problem::Missing { Problem::Unexpected(status) } else { problem })?;
        let body: serde_json::Value = serde_json::from_slice(&response.bytes().await?).unwrap_or_default();
        let token = body["token"].as_str().or(body["access_token"].as_str());
        let header = token.and_then(|token| credentials::header("Bearer", token));
        header.map(Some).ok_or(Problem::Unauthorized("its token service gave no token"))
    }
}

fn challenge_of(response: &Response) -> Option<Challenge> {
    let header = response.headers().get(WWW_AUTHENTICATE).filter(|_| response.status() == StatusCode::UNAUTHORIZED)?;
    Challenge::parse(header.to_str().ok()?)
}
