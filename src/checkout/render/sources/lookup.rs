//! From a URL and a version to files.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::checkouts::Checkouts;
use super::git::{Git, Refs};
use super::local_charts::{self, LocalChart};
use super::network::{Fetched, Network};
use crate::checkout::input::CHART_FILE;
use crate::checkout::render::archive;
use crate::checkout::render::location::{Location, SourceOwner};
use crate::checkout::render::parallel::Memo;
use crate::checkout::render::programs::{Program, Programs};
use crate::checkout::render::scratch::Scratch;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::{redact, strip_credentials};
use crate::syntax::reference::helm_range;
use crate::syntax::reference::image::is_digest;
use crate::syntax::reference::repo_url::{Form, RepoUrl, key_of};

/// A change is checked before it is merged into one of these, so they stand for the files as they lie.
const MAIN_LINE: [&str; 6] = ["", "HEAD", "main", "master", "refs/heads/main", "refs/heads/master"];
/// Stands for the URL of a folder that has none. With no dot in it, it gives no result that points outside.
const NAMELESS_HOST: &str = "https://this-checkout";

type LocationOrCause = Result<Location, String>;

/// Finds a repository, a chart or a file: among the user's folders, or with `--fetch` on the network.
pub struct Sources<'s> {
    pub checkouts: Checkouts,
    /// `None` without `--fetch`.
    network: Option<Network>,
    programs: &'s Programs,
    scratch: &'s Scratch,
    /// By what is wanted, its URL and its version.
    found: Memo<(&'static str, String, String), LocationOrCause>,
    local_refs: Memo<PathBuf, Option<Arc<Refs>>>,
    charts_by_folder: Memo<PathBuf, Result<Arc<Vec<LocalChart>>, String>>,
    unpacked: Memo<PathBuf, LocationOrCause>,
    files: Memo<String, Result<String, String>>,
    stand_ins: Mutex<HashMap<String, Location>>,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'s> Sources<'s> {
    pub fn new(checkouts: Checkouts, network: Option<Network>, programs: &'s Programs, scratch: &'s Scratch) -> Self {
        Sources {
            checkouts,
            network,
            programs,
            scratch,
            found: Memo::default(),
            local_refs: Memo::default(),
            charts_by_folder: Memo::default(),
            unpacked: Memo::default(),
            files: Memo::default(),
            stand_ins: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning);
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// A URL under which `repository` finds this folder, for one that has none of its own.
    pub fn make_up_url(&self, folder: &Location) -> String {
        let url = format!("{NAMELESS_HOST}/{}", &sha256(folder.to_string().as_bytes())[..8]);
        self.stand_ins.lock().unwrap_or_else(PoisonError::into_inner).insert(url.clone(), folder.clone());
        url
    }

    /// The root of a Git repository.
    pub fn repository(&self, url: &str, revision: &str) -> LocationOrCause {
        self.found.get(("repository", url.into(), revision.into()), || {
            let Some(checkout) = self.checkout_of(url) else { return self.fetch_repository(url, revision) };
            self.revision_of(&checkout, revision).or_else(|cause| {
                self.fetch_repository(url, revision).or_else(|_| {
                    let remedy = "fetch that revision into it, or give --fetch";
                    self.warn(format!("{checkout}: {cause}, so its files were rendered as they lie; {remedy}"));
                    Ok(checkout.clone())
                })
            })
        })
    }

    /// `None` where it cannot be told, as in a folder that is no checkout.
    pub fn commit(&self, url: &str, revision: &str) -> Option<String> {
        match self.checkout_of(url) {
            Some(checkout) => {
                self.refs_of(&checkout)?.commit(if MAIN_LINE.contains(&revision) { "" } else { revision })
            }
            None => Some(self.network.as_ref()?.repository(Git(self.programs), url, revision).ok()?.entry.id),
        }
    }

    fn checkout_of(&self, url: &str) -> Option<Location> {
        let stand_ins = self.stand_ins.lock().unwrap_or_else(PoisonError::into_inner);
        stand_ins.get(url).or_else(|| self.checkouts.of(url).next()).cloned()
    }

    fn refs_of(&self, checkout: &Location) -> Option<Arc<Refs>> {
        let read = || Git(self.programs).refs(checkout.path().as_os_str()).ok().map(Arc::new);
        self.local_refs.get(checkout.path().into(), || self.programs.has(Program::Git).then(read)?)
    }

    fn revision_of(&self, checkout: &Location, revision: &str) -> LocationOrCause {
        if MAIN_LINE.contains(&revision) || !checkout.path().join(".git").exists() {
            return Ok(checkout.clone());
        }
        let missing = || format!("git finds no revision {revision} in it");
        let refs = self.refs_of(checkout).ok_or_else(missing)?;
        if refs.is_current_branch(revision) {
            return Ok(checkout.clone());
        }
        let commit = refs.commit(revision).ok_or_else(missing)?;
        if refs.commit("HEAD").is_some_and(|head| head.starts_with(&commit)) {
            return Ok(checkout.clone());
        }
        let folder = self.scratch.folder()?;
        Git(self.programs).export(checkout.path().as_os_str(), &commit, &folder).map_err(|_| missing())?;
        Location::root_of(&folder, SourceOwner::Elsewhere(format!("{checkout} at {revision}")))
    }

    fn fetch_repository(&self, url: &str, revision: &str) -> LocationOrCause {
        let absence = format!("the repository {} is not here", redact(url));
        self.fetch((url, revision), &absence, url, |network| network.repository(Git(self.programs), url, revision))
    }

    /// The folder of a chart from a chart repository or a registry. `@name` is one of `helm repo add`.
    pub fn chart(&self, repository: &str, name: &str, range: &str) -> LocationOrCause {
        if let Some(alias) = repository.strip_prefix('@').or(repository.strip_prefix("alias:")) {
            let url = self.network.as_ref().and_then(|network| network.url_of_alias(alias));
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
        let whole_name = format!("{}/{name}", repository.trim_end_matches('/'));
        self.found.get(("chart", whole_name.clone(), range.into()), || {
            let folders = self.checkouts.of(repository).chain(self.checkouts.of(&whole_name));
            self.shelved(folders, name, range)?.or_else(|absence| {
                let is_web = RepoUrl::parse(repository).is_none_or(|url| url.form == Form::Remote);
                self.fetch((&whole_name, range), &absence, repository, |network| {
                    if is_web {
                        network.chart(repository, name, range)
                    } else {
                        network.artifact(&registry_name(&whole_name), range)
                    }
                })
            })
        })
    }

    /// What an `oci://` URL names, be that a chart or manifests.
    pub fn artifact(&self, url: &str, version: &str) -> LocationOrCause {
        let url = url.trim_end_matches('/');
        let (parent, name) = url.rsplit_once('/').unwrap_or((url, ""));
        self.found.get(("artifact", url.into(), version.into()), || {
            let folders = || self.checkouts.of(url).chain(self.checkouts.of(parent));
            let absence = match self.shelved(folders(), name, version)? {
                Ok(chart) => return Ok(chart),
                Err(absence) => absence,
            };
            // A chart of another version does not stand in.
            let is_chart = |folder: &&Location| {
                self.charts_in(folder).is_ok_and(|charts| charts.iter().any(|chart| chart.name == name))
            };
            if let Some(folder) = self.checkouts.of(url).find(|folder| !is_chart(folder)) {
                return Ok(folder.clone());
            }
            self.fetch((url, version), &absence, url, |network| network.artifact(&registry_name(url), version))
        })
    }

    /// The tag that a range stands for in a registry.
    pub fn tag(&self, url: &str, range: &str) -> Result<String, String> {
        self.network.as_ref().ok_or("its tags are not known; give --fetch")?.tag(&registry_name(url), range)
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
        let network =
            self.network.as_ref().ok_or(format!("it is not here; give --fetch, or --repo {folder_url}=DIR"))?;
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
        range: &str,
    ) -> Result<LocationOrCause, String> {
        let charts_by_folder = folders.map(|folder| self.charts_in(folder)).collect::<Result<Vec<_>, _>>()?;
        let named: Vec<&LocalChart> =
            charts_by_folder.iter().flat_map(|in_folder| &**in_folder).filter(|chart| chart.name == name).collect();
        // Nothing in a chart says which digest or which tag such as `latest` it has.
        let names_no_version = is_digest(range) || !range.contains(|c: char| c.is_ascii_digit());
        let only = named.first().filter(|_| named.len() == 1 && names_no_version);
        if let Some(chart) = helm_range::best(&named, |chart| &chart.version, range).or(only) {
            return self.unpacked(&chart.location).map(Ok);
        }
        let versions: Vec<&str> = named.iter().map(|chart| chart.version.as_str()).collect();
        let others = match (&charts_by_folder[..], &versions[..]) {
            ([], _) => String::new(),
            (_, []) => " (--repo has no chart of that name)".into(),
            _ => format!(" (--repo has {})", versions.join(", ")),
        };
        Ok(Err(format!("{} is not here{others}", [name, range].join(" ").trim_end())))
    }

    /// `absence` says what is lacking, and `url` is the one to give to `--repo`.
    fn fetch(
        &self,
        (name, version): (&str, &str),
        absence: &str,
        url: &str,
        fetch: impl FnOnce(&Network) -> Result<Fetched, String>,
    ) -> LocationOrCause {
        let flag = format!("--repo {}=DIR", strip_credentials(url));
        let network = self.network.as_ref().ok_or(format!("{absence}; give --fetch, or {flag}"))?;
        let title = format!("{} {version}", redact(name));
        let title = title.trim_end();
        let fetched = fetch(network).map_err(|cause| format!("cannot fetch {title}: {cause}; or give {flag}"))?;
        if let Some(cause) = fetched.staleness {
            self.warn(format!("{title} was taken from the cache, and may be out of date: {cause}"));
        }
        Location::root_of(
            &fetched.entry.folder,
            SourceOwner::Elsewhere(format!("{} at {}", redact(name), fetched.entry.short_id())),
        )
    }
}

fn registry_name(url: &str) -> String {
    strip_credentials(url).trim_start_matches("oci://").into()
}
