//! From a Git URL and a revision to files.

use std::sync::{Arc, PoisonError};

use super::fetching::SoughtSource;
use super::git::{Git, GitChange};
use super::git_sources::GitSource;
use super::lookup::Sources;
use super::revisions::{GitPin, Refs, Revision};
use crate::checkout::render::location::{Location, SourceOwner};
use crate::engine::resolve::repositories::Content;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::redact;

/// Stands for the URL of a folder that has none. With no dot in it, it gives no result that points outside.
const NAMELESS_HOST: &str = "https://this-checkout";

impl Sources<'_> {
    /// A URL under which `repository` finds this folder, for one that has none of its own.
    pub fn make_up_url(&self, folder: &Location) -> String {
        let url = format!("{NAMELESS_HOST}/{}", &sha256(folder.to_string().as_bytes())[..8]);
        self.repositories.nameless.lock().unwrap_or_else(PoisonError::into_inner).insert(url.clone(), folder.clone());
        url
    }

    /// The root of a Git repository.
    pub fn repository(&self, url: &str, revision: &Revision) -> Result<Location, String> {
        self.git_source(url, revision).map(|source| source.root)
    }

    /// `None` where it cannot be told, as in a folder that is no checkout.
    pub fn commit(&self, url: &str, revision: &Revision) -> Option<String> {
        Some(self.git_source(url, revision).ok()?.pin?.commit)
    }

    /// All that have been asked for so far.
    pub fn git_sources(&self) -> Vec<GitSource> {
        self.repositories.sources.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The names of the files that a render has used, and that are not as its commit has them.
    pub fn uncommitted_files(&self, source: &GitSource) -> Result<Vec<String>, String> {
        let (Some(files), Some(pin)) = (source.root.user_files(), &source.pin) else { return Ok(Vec::new()) };
        let changes = self.changes_in(&source.root, &pin.commit)?;
        Ok(changes.iter().filter(|it| files.bears_on_render(&it.file)).map(|it| files.name(&it.file)).collect())
    }

    fn git_source(&self, url: &str, revision: &Revision) -> Result<GitSource, String> {
        self.repositories.found.get((url.into(), revision.clone()), || {
            let (root, pin) = match self.checkout_of(url) {
                None => self.fetch_repository(url, revision)?,
                Some(checkout) => match self.revision_of(&checkout, revision) {
                    Some(found) => found,
                    None if self.network.is_some() => self.fetch_repository(url, revision)?,
                    None => {
                        let remedy = "fetch that into it, or give --fetch";
                        return Err(format!("{checkout}: git finds no revision {revision} in it; {remedy}"));
                    }
                },
            };
            let is_from_range = pin.as_ref().is_some_and(|pin| revision.took_from_range(pin));
            let doubt = self.doubt_about(&root, revision);
            let source = GitSource { url: url.into(), pin, is_from_range, doubt, root };
            self.repositories.sources.lock().unwrap_or_else(PoisonError::into_inner).push(source.clone());
            Ok(source)
        })
    }

    fn checkout_of(&self, url: &str) -> Option<Location> {
        let nameless = self.repositories.nameless.lock().unwrap_or_else(PoisonError::into_inner);
        let addresses = self.address_book.addresses(url, Content::Git);
        nameless.get(url).or_else(|| addresses.all(url).find_map(|url| self.checkouts.of(url).next())).cloned()
    }

    fn refs_of(&self, checkout: &Location) -> Result<Arc<Refs>, String> {
        let read = || Git(self.programs).refs(checkout.path().as_os_str()).map(Arc::new);
        self.repositories.local_refs.get(checkout.path().into(), read)
    }

    fn doubt_about(&self, root: &Location, revision: &Revision) -> Option<String> {
        if root.user_files().is_none() || !root.path().join(".git").exists() {
            return None;
        }
        match self.refs_of(root) {
            Err(cause) => Some(format!("the commit of {root} is not known: {cause}")),
            Ok(refs) => refs.branch_in_place_of(revision).map(|branch| {
                format!("{root} is on {branch}, and was rendered for {revision}; check that out, and plan again")
            }),
        }
    }

    /// `head` is the checkout's own commit.
    fn changes_in(&self, checkout: &Location, head: &str) -> Result<Vec<GitChange>, String> {
        let list = || Git(self.programs).changes(checkout.path(), head, &self.scratch.temporary()?);
        self.repositories.changes.get(checkout.path().into(), list)
    }

    /// `None` if the checkout does not have it.
    fn revision_of(&self, checkout: &Location, revision: &Revision) -> Option<(Location, Option<GitPin>)> {
        if !checkout.path().join(".git").exists() {
            return Some((checkout.clone(), None));
        }
        let refs = self.refs_of(checkout).ok();
        if refs.as_ref().map_or(revision.is_main_line(), |refs| refs.means_working_tree(revision)) {
            return Some((checkout.clone(), refs.and_then(|refs| refs.head_as(revision))));
        }
        let pin = refs.as_ref()?.resolve(revision)?;
        let is_unedited =
            |head: &str| self.changes_in(checkout, head).is_ok_and(|all| !all.iter().any(|it| it.is_tracked));
        if refs?.head().is_some_and(|head| head.starts_with(&pin.commit) && is_unedited(&head)) {
            return Some((checkout.clone(), Some(pin)));
        }
        let folder = self.scratch.folder().ok()?;
        Git(self.programs).export(checkout.path().as_os_str(), &pin.commit, &folder).ok()?;
        let root = Location::root_of(&folder, SourceOwner::Elsewhere(format!("{checkout} at {revision}"))).ok()?;
        Some((root, Some(pin)))
    }

    fn fetch_repository(&self, url: &str, revision: &Revision) -> Result<(Location, Option<GitPin>), String> {
        let absence = format!("the repository {} is not here", redact(url));
        let addresses = &self.address_book.addresses(url, Content::Git);
        let sought = SoughtSource { name: url, version: &revision.to_string(), absence: &absence, url, addresses };
        let root =
            self.fetch(sought, |network, url, recall| network.repository(Git(self.programs), url, revision, recall))?;
        let pin = self.cache_entry_of(&root).map(|entry| GitPin { commit: entry.version, reference: entry.detail });
        Ok((root, pin))
    }
}
