//! The user's own folders, and the URL that each stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Git;
use crate::checkout::render::location::{Location, SourceOwner};
use crate::checkout::render::user_files::{Drafts, UserFiles};
use crate::syntax::reference::repo_url::{RepoUrl, key_of};

/// A value of `--repo`.
#[derive(Debug, Clone)]
pub struct Mapping {
    pub url: String,
    pub folder: PathBuf,
}

impl Mapping {
    /// The error never repeats the URL, which may hold a password.
    pub fn parse(text: &str) -> Result<Mapping, String> {
        let splits = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
        // Either part may hold an equals sign.
        let (url, folder) = splits
            .clone()
            .find(|(_, folder)| expanded(folder).is_dir())
            .or(splits.clone().next_back())
            .ok_or("--repo: write URL=DIR, such as https://git.example/shop.git=../shop")?;
        if RepoUrl::parse(url).is_none() {
            return Err(format!("--repo: what stands before ={folder} is no Git, HTTP or OCI URL; correct it"));
        }
        if !expanded(folder).is_dir() {
            return Err(format!("--repo: {folder} is no folder; give a checkout, or a folder of charts"));
        }
        Ok(Mapping { url: url.into(), folder: expanded(folder) })
    }
}

/// A shell leaves a tilde alone after `URL=`.
fn expanded(folder: &str) -> PathBuf {
    match (Path::new(folder).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.into(),
    }
}

struct Checkout {
    root: Location,
    /// `None` for a folder with no origin.
    url: Option<String>,
    key: Option<String>,
    is_mapped: bool,
}

/// The folders of the command line and of `--repo`.
pub struct Checkouts(Vec<Checkout>);

impl Checkouts {
    /// The source of a path is its Git checkout, or else the path itself.
    pub fn new(paths: &[PathBuf], mappings: &[Mapping], drafts: Drafts, git: Git<'_>) -> Result<Checkouts, String> {
        let files =
            Arc::new(UserFiles::new(paths.iter().chain(mappings.iter().map(|mapping| &mapping.folder)), drafts));
        let checkout = |folder: &Path, url: Option<String>, is_mapped: bool| -> Result<Checkout, String> {
            let root = Location::root_of(folder, SourceOwner::User(files.clone()))?;
            Ok(Checkout { root, key: url.as_deref().and_then(key_of), url, is_mapped })
        };
        let mapped = mappings.iter().map(|mapping| checkout(&mapping.folder, Some(mapping.url.clone()), true));
        let mut all = mapped.collect::<Result<Vec<_>, _>>()?;
        let mut roots: Vec<PathBuf> = paths.iter().filter_map(|path| root_around(path)).collect();
        roots.sort();
        roots.dedup();
        for root in roots {
            all.push(checkout(&root, root.join(".git").exists().then(|| git.origin_of(&root)).flatten(), false)?);
        }
        Ok(Checkouts(all))
    }

    /// The folders that stand for a URL, those of `--repo` first.
    pub fn of(&self, url: &str) -> impl Iterator<Item = &Location> {
        let key = key_of(url);
        self.0.iter().filter(move |checkout| key.is_some() && checkout.key == key).map(|checkout| &checkout.root)
    }

    pub fn roots(&self) -> Vec<Location> {
        self.0.iter().map(|checkout| checkout.root.clone()).collect()
    }

    pub fn mapped(&self) -> impl Iterator<Item = &Location> {
        self.0.iter().filter(|checkout| checkout.is_mapped).map(|checkout| &checkout.root)
    }

    /// One that leads back to this folder, and not to another clone.
    pub fn url_of(&self, folder: &Path) -> Option<&str> {
        let mut urls = self.0.iter().filter(|checkout| checkout.root.path() == folder).flat_map(|it| it.url.as_deref());
        urls.find(|url| self.of(url).next().is_some_and(|root| root.path() == folder))
    }

    /// A canonical path, in the outermost source that holds it.
    pub fn locate(&self, path: &Path) -> Option<Location> {
        let holders = self.0.iter().map(|checkout| &checkout.root).filter(|root| root.may_reach(path));
        holders.min_by_key(|root| root.path().as_os_str().len())?.find(path).ok()?
    }

    /// The root of the repository that holds a canonical path: the innermost source.
    pub fn repository_of(&self, path: &Path) -> Option<&Location> {
        let holders = self.0.iter().map(|checkout| &checkout.root).filter(|root| root.may_reach(path));
        holders.max_by_key(|root| root.path().as_os_str().len())
    }
}

fn root_around(path: &Path) -> Option<PathBuf> {
    let is_piped = path == Path::new("-");
    let path = if is_piped { Path::new(".") } else { path }.canonicalize().ok()?;
    let checkout = path.ancestors().find(|folder| folder.join(".git").exists());
    checkout.or(path.ancestors().find(|folder| folder.is_dir()).filter(|_| !is_piped)).map(Path::to_owned)
}
