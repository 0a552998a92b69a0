//! Asks a registry whether it holds an image, or for the content of one.

mod answer;
mod challenge;
mod credentials;
mod find;
mod problem;
mod retry;
mod trust;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use challenge::Challenge;
pub use credentials::Logins;
pub use problem::RegistryProblem;
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
pub use retry::Retries;
use tokio::sync::OnceCell;
use trust::HostFiles;

use crate::syntax::reference::image::{DOCKER_HUB, ImageRef};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(20);
/// A rate limit that lasts longer than this is a quota, and is reported instead of waited for.
const PATIENCE: Duration = Duration::from_secs(65);
const MANIFESTS: &str = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json";

/// A result that several lookups wait for, and one of them fetches.
type SharedResult<T> = Mutex<HashMap<String, Arc<OnceCell<Result<T, RegistryProblem>>>>>;

/// A client for any number of registries, which logs in to each repository once.
pub struct Registries {
    /// For hosts that have no certificates of their own.
    client: reqwest::Client,
    ca_file: Option<PathBuf>,
    /// By host.
    clients: SharedResult<reqwest::Client>,
    retries: Retries,
    credentials: Logins,
    scheme: &'static str,
    /// By host, so that one that is down costs a single timeout.
    challenges: SharedResult<Option<Challenge>>,
    /// By repository.
    authorizations: SharedResult<Option<HeaderValue>>,
}

async fn once<T: Clone>(
    all: &SharedResult<T>,
    key: &str,
    fetch: impl Future<Output = Result<T, RegistryProblem>>,
) -> Result<T, RegistryProblem> {
    let cell = all.lock().unwrap_or_else(PoisonError::into_inner).entry(key.into()).or_default().clone();
    cell.get_or_init(|| fetch).await.clone()
}

/// It trusts the system's CAs and those in `ca_file`.
pub fn http_client(ca_file: Option<&Path>) -> Result<reqwest::Client> {
    client_with(ca_file, &HostFiles::default())
}

fn client_with(ca_file: Option<&Path>, own: &HostFiles) -> Result<reqwest::Client> {
    let client = reqwest::Client::builder().tls_backend_preconfigured(trust::client_config(ca_file, own)?);
    Ok(client.connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT).user_agent("mirrorgate").build()?)
}

impl Registries {
    pub fn new(auth_file: Option<&Path>, ca_file: Option<&Path>, is_plain_http: bool) -> Result<Registries> {
        Registries::with_credentials(Logins::load(auth_file)?, ca_file, is_plain_http)
    }

    pub fn with_credentials(credentials: Logins, ca_file: Option<&Path>, is_plain_http: bool) -> Result<Registries> {
        Ok(Registries {
            client: http_client(ca_file)?,
            ca_file: ca_file.map(Path::to_owned),
            clients: SharedResult::default(),
            retries: Retries::default(),
            credentials,
            scheme: if is_plain_http { "http" } else { "https" },
            challenges: SharedResult::default(),
            authorizations: SharedResult::default(),
        })
    }

    /// `below` is a path in the image's repository, such as `tags/list`.
    pub async fn get(&self, image: &ImageRef<'_>, below: &str, timeout: Duration) -> Result<Response, RegistryProblem> {
        self.ask(image, Method::GET, below, timeout).await
    }

    async fn ask(
        &self,
        image: &ImageRef<'_>,
        method: Method,
        below: &str,
        timeout: Duration,
    ) -> Result<Response, RegistryProblem> {
        let host = if image.host() == DOCKER_HUB { "registry-1.docker.io" } else { image.host() };
        let base = format!("{}://{host}/v2/", self.scheme);
        let client = &self.client_for(image.host()).await?;
        let ping = async { Ok(challenge_of(&self.send(|| client.get(&base), None).await?)) };
        let challenge = once(&self.challenges, host, ping).await?;
        let mut authorization = once(&self.authorizations, &image.name, self.authorize(image, challenge)).await?;
        let url = format!("{base}{}/{below}", image.path());
        let mut is_retry = false;
        let request = || client.request(method.clone(), &url).header(ACCEPT, MANIFESTS).timeout(timeout);
        loop {
            let response = self.send(request, authorization.as_ref()).await?;
            match challenge_of(&response) {
                // A token can expire, and a registry can guard repositories while its front page is open.
                Some(challenge @ Challenge::Bearer { .. }) if !is_retry => {
                    authorization = self.authorize(image, Some(challenge)).await?;
                }
                _ => return self.judge(image, response.status()).map(|()| response),
            }
            is_retry = true;
        }
    }

    async fn client_for(&self, host: &str) -> Result<reqwest::Client, RegistryProblem> {
        let make = async {
            let own = HostFiles::of(host);
            let client =
                if own.is_empty() { Ok(self.client.clone()) } else { client_with(self.ca_file.as_deref(), &own) };
            client.map_err(|error| RegistryProblem::Tls(format!("{error:#}")))
        };
        once(&self.clients, host, make).await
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
        self.retries.send(authorized, PATIENCE).await
    }

    fn judge(&self, image: &ImageRef<'_>, status: StatusCode) -> Result<(), RegistryProblem> {
        match status {
            StatusCode::OK => Ok(()),
            StatusCode::NOT_FOUND => Err(RegistryProblem::Missing),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                Err(RegistryProblem::Unauthorized(match self.credentials.for_name(&image.name) {
                    Some(_) => "the credentials are wrong, or the repository is private or missing",
                    None => "no credentials for it were found",
                }))
            }
            StatusCode::TOO_MANY_REQUESTS => Err(RegistryProblem::Overloaded),
            other => Err(RegistryProblem::Unexpected(other)),
        }
    }

    async fn authorize(
        &self,
        image: &ImageRef<'_>,
        challenge: Option<Challenge>,
    ) -> Result<Option<HeaderValue>, RegistryProblem> {
        let login = self.credentials.for_name(&image.name).cloned().unwrap_or_default();
        let Some(Challenge::Bearer { realm, service }) = challenge else { return Ok(login.basic) };
        let is_safe = |url: &Url| url.scheme() == "https" || self.scheme == "http";
        let mut url = Url::parse(&realm)
            .ok()
            .filter(is_safe)
            .ok_or(RegistryProblem::Unauthorized("its token service has no TLS"))?;
        let scope = format!("repository:{}:pull", image.path());
        let mut fields =
            Vec::from_iter([("scope", scope)].into_iter().chain(service.map(|service| ("service", service))));
        let client = self.client_for(image.host()).await?;
        let response = match login.identity_token {
            Some(token) => {
                fields.extend([
                    ("grant_type", "refresh_token".into()),
                    ("refresh_token", token),
                    ("client_id", "mirrorgate".into()),
                ]);
                self.send(|| client.post(url.clone()).form(&fields), None).await?
            }
            None => {
                url.query_pairs_mut().extend_pairs(fields);
                self.send(|| client.get(url.clone()), login.basic.as_ref()).await?
            }
        };
        let status = response.status();
        self.judge(image, status).map_err(|problem| {
            if problem == RegistryProblem::Missing { RegistryProblem::Unexpected(status) } else { problem }
        })?;
        let body = match answer::json_of(response).await {
            Err(RegistryProblem::NoRegistry) => serde_json::Value::Null,
            other => other?,
        };
        let token = body["token"].as_str().or(body["access_token"].as_str());
        let header = token.and_then(|token| credentials::header("Bearer", token));
        header.map(Some).ok_or(RegistryProblem::Unauthorized("its token service gave no token"))
    }
}

fn challenge_of(response: &Response) -> Option<Challenge> {
    let header = response.headers().get(WWW_AUTHENTICATE).filter(|_| response.status() == StatusCode::UNAUTHORIZED)?;
    Challenge::parse(header.to_str().ok()?)
}
