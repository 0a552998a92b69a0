//! The Git repositories of extras.sh, each with the commits that were planned.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use serde::Serialize;

use super::notes::Notes;
use crate::checkout::render::{GitPin, GitSource, Renderer, Rendering};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::imageset::demand::original_of;
use crate::scan::report::Row;
use crate::syntax::document::text::some_of;
use crate::syntax::reference::image::is_unresolved;
use crate::syntax::reference::repo_url::{Form, RepoUrl, key_of};

/// These name a repository without fetching from it, or name one that is inside already.
const FETCH_NOTHING: [Code; 7] = [
    Code::Reachable,
    Code::Mirrored,
    Code::Exempt,
    Code::NotRendered,
    Code::RepositoryPermitted,
    Code::RepositoryPattern,
    Code::RepositorySecret,
];

/// A render tells which revision these take.
const RENDERED_KINDS: [&str; 5] = ["Application", "ApplicationSet", "GitRepository", "Kustomization", "Pattern"];

/// One repository that the script carries.
#[derive(Debug, Serialize)]
pub struct ExtraRepository {
    pub url: String,
    /// `None` where only the user knows it.
    pub mirror: Option<String>,
    /// Empty if nothing was rendered from it.
    pub revisions: BTreeSet<GitPin>,
    /// A later tag would take the place of a planned one, so no other tag may cross.
    #[serde(skip)]
    pub has_range: bool,
    #[serde(skip)]
    pub users: BTreeSet<String>,
    /// What the user has to do about it.
    #[serde(skip)]
    pub by_hand: BTreeSet<String>,
    /// One that takes a revision that no render tells, such as a build.
    #[serde(skip)]
    unrendered_user: Option<String>,
    /// The position of its first result.
    #[serde(skip)]
    position: usize,
}

/// By the key of their URL.
pub fn among(
    rendering: &Rendering,
    renderer: &Renderer<'_>,
    snapshot: &Snapshot,
    rows: &[Row],
    notes: &mut Notes,
) -> Result<BTreeMap<String, ExtraRepository>> {
    let mut all = BTreeMap::new();
    // After `rewrite`, a render knows a repository by its address inside the gap.
    let mut keys_by_spelling = HashMap::new();
    for (position, row) in
        rows.iter().enumerate().filter(|(_, row)| row.finding.kind == RefType::Git && !row.holds_secret)
    {
        let original = original_of(snapshot, row);
        let finding = original.as_ref().map_or(&row.finding, |original| &original.finding);
        let url = finding.without_credentials().trim();
        let is_fetched = !FETCH_NOTHING.contains(&finding.verdict.code())
            && !is_unresolved(url)
            && !finding.verdict.is_at_private_address;
        let Some(parsed) = RepoUrl::parse(url).filter(|parsed| parsed.form == Form::Remote && is_fetched) else {
            continue;
        };
        let new = || ExtraRepository {
            url: url.into(),
            mirror: repositories::decide(snapshot, url, Content::Git).to,
            revisions: BTreeSet::new(),
            has_range: false,
            users: BTreeSet::new(),
            by_hand: BTreeSet::new(),
            unrendered_user: None,
            position,
        };
        let repository = all.entry(parsed.key()).or_insert_with(new);
        repository.users.insert(row.origin.stable_title());
        if !RENDERED_KINDS.contains(&&*row.origin.kind) {
            repository.unrendered_user.get_or_insert_with(|| row.origin.stable_title());
        }
        keys_by_spelling.insert(key_of(row.finding.without_credentials()), parsed.key());
    }
    let mut sources = rendering.git_sources.clone();
    sources.retain(|source| keys_by_spelling.contains_key(&key_of(&source.url)));
    sources.sort_by_key(|source| (source.folder(), source.pin.clone()));
    for (source, uncommitted) in sources.iter().zip(renderer.uncommitted_files(&sources)?) {
        let Some(repository) = all.get_mut(&keys_by_spelling[&key_of(&source.url)]) else { continue };
        repository.add(source);
        let cause = match uncommitted {
            _ if let Some(doubt) = &source.doubt => doubt.clone(),
            Ok(files) if files.is_empty() => continue,
            Ok(files) => {
                let files = some_of(&Vec::from_iter(files.iter().map(String::as_str)));
                format!(
                    "only commits cross the gap, and the last one differs in {files}; commit and push that, or move it away, and plan again"
                )
            }
            Err(cause) => format!("it is not known whether {} has been committed: {cause}", source.folder()),
        };
        notes.unresolved.insert(repository.position, cause);
    }
    Ok(all)
}

impl ExtraRepository {
    fn add(&mut self, source: &GitSource) {
        self.revisions.extend(source.pin.clone());
        self.has_range |= source.is_from_range;
        if let Some(user) = self.unrendered_user.as_ref().filter(|_| source.is_from_range) {
            let cause = "a source takes a range of its tags, so only the planned versions cross";
            self.by_hand.insert(format!("{cause}; push any other tag that {user} needs"));
        }
        if source.pin.is_none() && source.doubt.is_none() {
            let advice = "so extras.sh carries whatever the server has by then; see that this is the same";
            self.by_hand.insert(format!("{} has no commit of its own, {advice}", source.folder()));
        }
        if source.has_submodules() {
            self.by_hand
                .insert("its submodules are not carried; copy them, and point .gitmodules at the copies".into());
        }
        if source.has_lfs_files() {
            self.by_hand
                .insert("its files in Git LFS are not carried; copy them with git lfs fetch and git lfs push".into());
        }
    }
}
