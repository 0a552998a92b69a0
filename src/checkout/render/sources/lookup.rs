//! From a URL and a version to files.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::addresses::AddressBook;
use super::cache::CacheEntry;
use super::checkouts::Checkouts;
use super::fetching::SoughtSource;
use super::git_sources::GitRepositories;
use super::local_charts::{self, LocalChart};
use super::network::{Fetched, Network, Recall};
use crate::checkout::input::CHART_FILE;
use crate::checkout::parallel::Memo;
use crate::checkout::render::archive;
use crate::checkout::render::chart_name::ChartName;
use crate::checkout::render::location::{Location, SourceOwner};
use crate::checkout::render::programs::Programs;
use crate::checkout::render::scratch::Scratch;
use crate::engine::resolve::repositories::Content;
use crate::syntax::document::text::{redact, strip_credentials};
use crate::syntax::reference::helm_range::strict_form;
use crate::syntax::reference::image::is_digest;
use crate::syntax::reference::repo_url::{Form, RepoUrl, key_of};
use crate::syntax::reference::wanted_version::WantedVersion;

type LocationOrCause = Result<Location, String>;

/// Finds a repository, a chart or a file: among the user's folders, or with `--fetch` on the network.
pub struct Sources<'s> {
    pub checkouts: Checkouts,
    pub(super) address_book: &'s AddressBook,
    /// `None` without `--fetch`.
    pub(super) network: Option<&'s Network>,
    pub(super) programs: &'s Programs,
    pub(super) scratch: &'s Scratch,
    pub(super) repositories: GitRepositories,
    /// By their URL, their version and, for an artifact, the type of its layer.
    found: Memo<(String, WantedVersion, Option<String>), LocationOrCause>,
    /// By the folder of what has been fetched.
    cache_entries: Mutex<HashMap<PathBuf, CacheEntry>>,
    charts_by_folder: Memo<PathBuf, Result<Arc<Vec<LocalChart>>, String>>,
    unpacked: Memo<PathBuf, LocationOrCause>,
    files: Memo<String, Result<String, String>>,
    /// The version of each dependency that lies in its chart already.
    held_charts: Mutex<HashMap<ChartName, String>>,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'s> Sources<'s> {
    pub fn new(
        checkouts: Checkouts,
        address_book: &'s AddressBook,
        network: Option<&'s Network>,
        programs: &'s Programs,
        scratch: &'s Scratch,
    ) -> Self {
        Sources {
            checkouts,
            address_book,
            network,
            programs,
            scratch,
            found: Memo::default(),
            repositories: GitRepositories::default(),
            cache_entries: Mutex::default(),
            charts_by_folder: Memo::default(),
            unpacked: Memo::default(),
            files: Memo::default(),
            held_charts: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning);
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Returns the version to plan: the one that is held, spelled as a registry is asked for it under `range`.
    pub fn note_held_chart(&self, repository: &str, name: &str, range: &str, held: &str) -> String {
        let is_exact = WantedVersion::for_helm(range).is_exact();
        let asked = if is_exact { range.into() } else { strict_form(held).unwrap_or_else(|| held.into()) };
        let repository = strip_credentials(repository).into();
        let chart = ChartName { repository, name: name.into(), version: WantedVersion::for_helm(&asked) };
        self.held_charts.lock().unwrap_or_else(PoisonError::into_inner).insert(chart, held.into());
        asked
    }

    pub fn held_charts(&self) -> HashMap<ChartName, String> {
        self.held_charts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The folder of a chart from a chart repository or a registry. `@name` is one of `helm repo add`.
    pub fn chart(&self, repository: &str, name: &str, range: &WantedVersion) -> LocationOrCause {
        if let Some(alias) = repository.strip_prefix('@').or(repository.strip_prefix("alias:")) {
            let url = self.network.and_then(|network| network.url_of_alias(alias));
            let shelved = self.shelved(self.checkouts.mapped(), name, range)?.ok();
            return match (shelved, url.filter(|url| url.contains("://"))) {
                (Some(chart), _) => Ok(chart),
                (None, Some(url)) => self.chart(url, name, range),
                (None, None) => Err(format!(
                    "the chart {name} {range} is not here; give --repo with a folder that holds it, \
                     or run `helm repo add {alias} URL` and give --fetch"
                )),
            };
        }
        let whole = |repository: &str| format!("{}/{name}", repository.trim_end_matches('/'));
        self.found.get((whole(repository), range.clone(), None), || {
            let addresses = &self.address_book.addresses(repository, Content::Chart(name));
            let urls = Vec::from_iter(addresses.all(repository).flat_map(|url| [url.to_owned(), whole(url)]));
            self.shelved(urls.iter().flat_map(|url| self.checkouts.of(url)), name, range)?.or_else(|absence| {
                let sought = SoughtSource {
                    name: &whole(repository),
                    version: &range.text,
                    absence: &absence,
                    url: repository,
                    addresses,
                };
                self.fetch(sought, |network, url, recall| {
                    if RepoUrl::parse(url).is_none_or(|url| url.form == Form::Remote) {
                        network.chart(url, name, range, recall)
                    } else {
                        network.artifact(&registry_name(&whole(url)), range, None, recall)
                    }
                })
            })
        })
    }

    /// What an `oci://` URL names, be that a chart or manifests. `layer` is the media type of the one to take.
    pub fn artifact(&self, url: &str, version: &WantedVersion, layer: Option<&str>) -> LocationOrCause {
        let url = url.trim_end_matches('/');
        let name = url.rsplit_once('/').map_or("", |(_, name)| name);
        self.found.get((url.into(), version.clone(), Some(layer.unwrap_or_default().into())), || {
            let addresses = &self.address_book.addresses(url, Content::Git);
            let own_folders = || addresses.all(url).flat_map(|url| self.checkouts.of(url));
            let parents = addresses.all(url).filter_map(|url| Some(url.rsplit_once('/')?.0));
            let folders = own_folders().chain(parents.flat_map(|parent| self.checkouts.of(parent)));
            let absence = match self.shelved(folders, name, version)? {
                Ok(chart) => return Ok(chart),
                Err(absence) => absence,
            };
            // A chart of another version does not stand in.
            let is_chart = |folder: &&Location| {
                self.charts_in(folder).is_ok_and(|charts| charts.iter().any(|chart| chart.name == name))
            };
            if let Some(folder) = own_folders().find(|folder| !is_chart(folder)) {
                return Ok(folder.clone());
            }
            let sought = SoughtSource { name: url, version: &version.text, absence: &absence, url, addresses };
            self.fetch(sought, |network, url, recall| network.artifact(&registry_name(url), version, layer, recall))
        })
    }

    /// What a folder is a download of, if it is one.
    pub fn cache_entry_of(&self, folder: &Location) -> Option<CacheEntry> {
        self.cache_entries.lock().unwrap_or_else(PoisonError::into_inner).get(folder.path()).cloned()
    }

    /// The tag that a range stands for in a registry.
    pub fn tag(&self, url: &str, range: &WantedVersion) -> Result<String, String> {
        let outside = self.address_book.addresses(url, Content::Git).outside.filter(|_| self.address_book.is_outside);
        self.network
            .ok_or("its tags are not known; give --fetch")?
            .tag(&registry_name(outside.as_deref().unwrap_or(url)), range)
    }

    /// The text of a file on a web server. `--repo` may give a folder for the start of its URL.
    pub fn file(&self, url: &str) -> Result<String, String> {
        let address = url.split(['?', '#']).next().unwrap_or_default();
        let starts = address.rmatch_indices('/').map(|(slash, _)| (&address[..slash], &address[slash + 1..]));
        for (start, rest) in starts.take_while(|(start, _)| key_of(start).is_some()) {
            for folder in self.checkouts.of(start) {
                if let Some(file) = folder.find(rest)? {
                    return file.read();
                }
            }
        }
        let folder_url = strip_credentials(address.rsplit_once('/').map_or(address, |(start, _)| start));
        let network = self.network.ok_or(format!("it is not here; give --fetch, or --repo {folder_url}=DIR"))?;
        self.files.get(url.into(), || network.file(url))
    }

    /// A chart's folder, which for a packed one is a copy.
    pub fn unpacked(&self, chart: &Location) -> LocationOrCause {
        if chart.is_folder() {
            return Ok(chart.clone());
        }
        self.unpacked.get(chart.path().into(), || {
            let folder = self.scratch.folder()?;
            archive::unpack_chart(&chart.bytes()?, &folder).map_err(|cause| format!("{chart}: {cause}"))?;
            let unpacked = Location::root_of(&folder, SourceOwner::Elsewhere(chart.to_string()))?;
            unpacked.join(CHART_FILE).map(|_| unpacked)
        })
    }

    fn charts_in(&self, folder: &Location) -> Result<Arc<Vec<LocalChart>>, String> {
        self.charts_by_folder.get(folder.path().into(), || local_charts::charts_in(folder).map(Arc::new))
    }

    /// The inner error says that the folders have no such chart, so that it may still be fetched.
    fn shelved<'l>(
        &self,
        folders: impl Iterator<Item = &'l Location>,
        name: &str,
        range: &WantedVersion,
    ) -> Result<LocationOrCause, String> {
        let charts_by_folder = folders.map(|folder| self.charts_in(folder)).collect::<Result<Vec<_>, _>>()?;
        let named: Vec<&LocalChart> =
            charts_by_folder.iter().flat_map(|in_folder| &**in_folder).filter(|chart| chart.name == name).collect();
        // Nothing in a chart says which digest or which tag such as `latest` it has.
        let names_no_version = is_digest(&range.text) || !range.text.contains(|c: char| c.is_ascii_digit());
        let only = named.first().filter(|_| named.len() == 1 && names_no_version);
        if let Some(chart) = range.best(&named, |chart| &chart.version).or(only) {
            return self.unpacked(&chart.location).map(Ok);
        }
        let versions: Vec<&str> = named.iter().map(|chart| chart.version.as_str()).collect();
        let others = match (&charts_by_folder[..], &versions[..]) {
            ([], _) => String::new(),
            (_, []) => " (--repo has no chart of that name)".into(),
            _ => format!(" (--repo has {})", versions.join(", ")),
        };
        Ok(Err(format!("{} is not here{others}", [name, &range.text].join(" ").trim_end())))
    }

    /// `fetch` is given one address at a time.
    pub(super) fn fetch(
        &self,
        sought: SoughtSource<'_>,
        fetch: impl Fn(&Network, &str, Recall) -> Result<Fetched, String>,
    ) -> Result<Location, String> {
        let SoughtSource { name, version, absence, url, .. } = sought;
        let flag = format!("--repo {}=DIR", strip_credentials(url));
        let network = self.network.ok_or(format!("{absence}; give --fetch, or {flag}"))?;
        let title = format!("{} {version}", redact(name));
        let title = title.trim_end();
        let fetched = sought.fetch(network, self.address_book.is_outside, |url, recall| fetch(network, url, recall));
        let (fetched, refusal) = fetched.map_err(|cause| format!("cannot fetch {title}: {cause}; or give {flag}"))?;
        if let Some(cause) = refusal {
            self.warn(format!("{title} was fetched from outside, since {cause}"));
        }
        if let Some(cause) = fetched.staleness {
            self.warn(format!("{title} was taken from the cache, and may be out of date: {cause}"));
        }
        let owner = SourceOwner::Elsewhere(format!("{} at {}", redact(name), fetched.entry.short_version()));
        let root = Location::root_of(&fetched.entry.folder, owner)?;
        self.cache_entries.lock().unwrap_or_else(PoisonError::into_inner).insert(root.path().into(), fetched.entry);
        Ok(root)
    }
}

fn registry_name(url: &str) -> String {
    strip_credentials(url).trim_start_matches("oci://").into()
}
