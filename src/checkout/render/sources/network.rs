//! All that contacts another machine. It exists only with `--fetch`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use reqwest::{Client, Url};
use tokio::net::TcpStream;
use tokio::runtime::Handle;

use super::cache::{Cache, CacheEntry};
use super::chart_index::ChartIndex;
use super::git::Git;
use super::helm_settings::{HelmRepositoryEntry, Repositories, registry_logins};
use super::oci::{Oci, OciLayer, body_of};
use super::revisions::{Refs, Revision, is_whole_commit};
use crate::checkout::parallel::Memo;
use crate::checkout::registry::{Logins, Retries, http_client};
use crate::checkout::render::archive;
use crate::checkout::render::limits::Deadline;
use crate::syntax::document::encoding;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::{causes, redact, strip_credentials};
use crate::syntax::reference::image::{is_digest, split_image};
use crate::syntax::reference::location::without_port;
use crate::syntax::reference::repo_url::{Form, RepoUrl};
use crate::syntax::reference::wanted_version::WantedVersion;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// The flags that say how to reach a server.
#[derive(Debug, Clone, Default)]
pub struct Access {
    pub auth_file: Option<PathBuf>,
    pub ca_file: Option<PathBuf>,
    pub allows_plain_http: bool,
}

/// Files from the network or the cache.
pub struct Fetched {
    pub entry: CacheEntry,
    /// Why the server was not asked what the version stands for now.
    pub staleness: Option<String>,
}

/// Whether the cache may answer in the place of a server.
#[derive(Clone, Copy, PartialEq)]
pub enum Recall {
    Allowed,
    Never,
}

/// Fetches repositories, charts and files, through the cache.
pub struct Network {
    runtime: Handle,
    client: Client,
    deadline: Arc<Deadline>,
    retries: Retries,
    oci: Oci,
    cache: Cache,
    helm_repositories: Repositories,
    indexes: Memo<String, Result<Arc<ChartIndex>, String>>,
    refs: Memo<String, Result<Arc<Refs>, String>>,
    /// By host and port.
    listeners: Memo<String, bool>,
    allows_plain_http: bool,
    tags: Memo<(String, WantedVersion), Result<String, String>>,
}

impl Network {
    pub fn new(access: &Access, runtime: Handle, deadline: Arc<Deadline>, scratch: &Path) -> anyhow::Result<Network> {
        let own_logins: Vec<PathBuf> = access.auth_file.iter().cloned().chain(registry_logins()).collect();
        let credentials = Logins::load_before_usual(&own_logins)?;
        Ok(Network {
            runtime,
            client: http_client(access.ca_file.as_deref())?,
            retries: Retries::default(),
            oci: Oci::new(credentials, access.ca_file.as_deref(), access.allows_plain_http, deadline.for_one)?,
            deadline,
            cache: Cache::open(scratch),
            helm_repositories: Repositories::read().map_err(anyhow::Error::msg)?,
            indexes: Memo::default(),
            refs: Memo::default(),
            listeners: Memo::default(),
            allows_plain_http: access.allows_plain_http,
            tags: Memo::default(),
        })
    }

    /// Whether its server takes a connection. That tells which side of the gap this is, without a download's long wait.
    pub fn is_listening(&self, url: &str) -> bool {
        let Some(RepoUrl { host, form, .. }) = RepoUrl::parse(url) else { return false };
        let usual_port = match url.split_once("://").map(|(scheme, _)| scheme) {
            _ if form != Form::Remote && self.allows_plain_http => 80,
            _ if form != Form::Remote => 443,
            Some("https") => 443,
            Some("http") => 80,
            Some("git") => 9418,
            _ => 22,
        };
        let address = if without_port(&host) == host { format!("{host}:{usual_port}") } else { host };
        self.listeners.get(address.clone(), || {
            let connect = async { tokio::time::timeout(CONNECT_TIMEOUT, TcpStream::connect(address)).await };
            matches!(self.runtime.block_on(connect), Ok(Ok(_)))
        })
    }

    /// The URL of a repository that `helm repo add` has named.
    pub fn url_of_alias(&self, name: &str) -> Option<&str> {
        self.helm_repositories.named(name).map(|repository| repository.url.as_str())
    }

    pub fn repository(&self, git: Git<'_>, url: &str, revision: &Revision, recall: Recall) -> Result<Fetched, String> {
        // This keeps out local paths, git's own helpers, and anything that ssh would take for a flag.
        if !RepoUrl::parse(url).is_some_and(|parsed| parsed.form == Form::Remote) || url.starts_with('-') {
            return Err("it is no HTTP, SSH or Git URL, so it is not fetched; correct it".into());
        }
        let asked = revision.name();
        self.cached(url, &format!("{revision:?}"), is_whole_commit(asked), recall, |name| {
            let refs = if asked.starts_with("refs/") {
                git.list(OsStr::new(url), &[asked, &format!("{asked}^{{}}")])?.into()
            } else {
                self.refs.get(url.into(), || git.refs(OsStr::new(url)).map(Arc::new))?
            };
            let pin = refs.resolve(revision).ok_or(format!("it has no branch or tag for {revision}; correct that"))?;
            self.cache.entry(name, (&pin.commit, &pin.reference), |into| git.export(OsStr::new(url), &pin.commit, into))
        })
    }

    /// From a repository with an index.yaml.
    pub fn chart(
        &self,
        repository: &str,
        chart: &str,
        range: &WantedVersion,
        recall: Recall,
    ) -> Result<Fetched, String> {
        let base = web_url(&format!("{}/", repository.trim_end_matches('/')))?;
        let stored = self.helm_repositories.at(repository);
        let name = format!("{}{chart}", strip_credentials(base.as_str()));
        self.cached(&name, &format!("{range:?}"), range.is_exact(), recall, |name| {
            let index = self.indexes.get(base.to_string(), || {
                let text = self.text(&base.join("index.yaml").map_err(|error| error.to_string())?, stored)?;
                ChartIndex::parse(&text).map(Arc::new)
            })?;
            let versions = index.versions_of(chart);
            let best = range
                .best(versions, |entry| &entry.version)
                .ok_or(format!("its index has no version {range} of {chart}; correct the name or the version"))?;
            let url = base.join(&best.url).map_err(|error| format!("its index has a bad URL: {error}"))?;
            let version = best.version.as_str();
            if let Some(in_registry) = url.as_str().strip_prefix("oci://") {
                let (artifact, tag) = split_image(in_registry);
                let tag = tag.rsplit_once('@').map_or(tag.trim_start_matches(':'), |(_, digest)| digest);
                let layer =
                    self.layer(artifact, &WantedVersion::for_helm(if tag.is_empty() { version } else { tag }), None)?;
                let digest = layer.digest.trim_start_matches("sha256:");
                return self.cache.entry(name, (version, digest), |into| self.unpack(artifact, &layer, into));
            }
            let digest = Some(best.digest.trim_start_matches("sha256:")).filter(|digest| digest.len() == 64);
            self.cache.entry(name, (version, digest.unwrap_or_default()), |into| {
                let packed = self.get(&url, stored)?;
                if digest.is_some_and(|digest| digest != sha256(&packed)) {
                    return Err("the chart does not have the digest that its index gives; publish it again".into());
                }
                archive::unpack_chart(&packed, into)
            })
        })
    }

    /// A chart or a Flux artifact. `media_type` is that of the layer to take.
    pub fn artifact(
        &self,
        name: &str,
        version: &WantedVersion,
        media_type: Option<&str>,
        recall: Recall,
    ) -> Result<Fetched, String> {
        let is_pinned = is_digest(&version.text) || version.is_exact();
        self.cached(name, &format!("{version:?} {media_type:?}"), is_pinned, recall, |key| {
            let layer = self.layer(name, version, media_type)?;
            self.cache.entry(key, (&layer.tag_or_digest, &layer.digest), |into| self.unpack(name, &layer, into))
        })
    }

    /// Asked once in a run, so that what is planned is what was rendered.
    pub fn tag(&self, name: &str, range: &WantedVersion) -> Result<String, String> {
        self.tags.get((name.into(), range.clone()), || self.runtime.block_on(self.oci.tag_or_digest(name, range)))
    }

    fn layer(&self, name: &str, version: &WantedVersion, media_type: Option<&str>) -> Result<OciLayer, String> {
        self.runtime.block_on(self.oci.layer(name, self.tag(name, version)?, media_type))
    }

    fn unpack(&self, name: &str, layer: &OciLayer, into: &Path) -> Result<(), String> {
        let packed = self.runtime.block_on(self.oci.content(name, layer))?;
        if layer.is_chart { archive::unpack_chart(&packed, into) } else { archive::unpack(&packed, into) }
    }

    /// A URL does not say which version it is, so this is never cached.
    pub fn file(&self, url: &str) -> Result<String, String> {
        self.deadline.check()?;
        self.text(&web_url(url)?, None).inspect(|_| self.deadline.count_success())
    }

    /// A pinned version that is in the cache needs no server. Any other falls back on the cache if the server fails.
    fn cached(
        &self,
        name: &str,
        version: &str,
        is_pinned: bool,
        recall: Recall,
        fetch: impl FnOnce(&str) -> Result<CacheEntry, String>,
    ) -> Result<Fetched, String> {
        let name = &strip_credentials(name);
        match self.cache.remembered(name, version).filter(|_| recall == Recall::Allowed) {
            Some(entry) if is_pinned => Ok(Fetched { entry, staleness: None }),
            remembered => match (self.deadline.check().and_then(|()| fetch(name)), remembered) {
                (Ok(entry), _) => {
                    self.deadline.count_success();
                    self.cache.remember(name, version, &entry);
                    Ok(Fetched { entry, staleness: None })
                }
                (Err(cause), Some(entry)) => Ok(Fetched { entry, staleness: Some(cause) }),
                (Err(cause), None) => Err(cause),
            },
        }
    }

    fn text(&self, url: &Url, stored: Option<&HelmRepositoryEntry>) -> Result<String, String> {
        Ok(encoding::decode(self.get(url, stored)?).map_err(|problem| problem.in_file(&redact(url.as_str())))?.0)
    }

    fn get(&self, url: &Url, stored: Option<&HelmRepositoryEntry>) -> Result<Vec<u8>, String> {
        let client = match stored.and_then(|repository| repository.ca_file.as_deref()) {
            Some(ca_file) => http_client(Some(ca_file)).map_err(|error| format!("{error:#}"))?,
            None => self.client.clone(),
        };
        // An origin includes the scheme, so a manifest cannot have the password sent without TLS.
        let may_log_in = |repository: &&HelmRepositoryEntry| {
            Url::parse(&repository.url).is_ok_and(|own| {
                own.origin() == url.origin() || (repository.passes_credentials && url.scheme() == "https")
            })
        };
        let request = || {
            let request = client.get(url.clone()).timeout(self.deadline.for_one);
            match stored.filter(may_log_in).and_then(|repository| repository.login.as_ref()) {
                Some((user, password)) => request.basic_auth(user, Some(password)),
                None => request,
            }
        };
        let shown = redact(url.as_str());
        self.runtime.block_on(async {
            let response = self.retries.send(request, self.deadline.for_one).await.map_err(|error| {
                let cause = causes(&error.without_url());
                format!("cannot get {shown} ({cause}); check the URL and the proxy, or give its CA with --ca-file")
            })?;
            match response.status().as_u16() {
                200 => body_of(response).await,
                401 | 403 => Err(format!("{shown} refused access; store a login with `helm repo add --username`")),
                429 => Err(format!("{shown} keeps answering 429 Too Many Requests; try again later")),
                _ => Err(format!("{shown} answered {}; check the URL", response.status())),
            }
        })
    }
}

fn web_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("it is no HTTP or OCI URL, and Helm's plug-ins are not run".into())
}
