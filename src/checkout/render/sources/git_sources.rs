//! The record of which commit each Git source stood for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::git::GitChange;
use super::revisions::{GitPin, Refs, Revision};
use crate::checkout::parallel::Memo;
use crate::checkout::render::location::Location;

/// One revision of one repository that has been rendered from.
#[derive(Debug, Clone)]
pub struct GitSource {
    pub url: String,
    /// `None` for a folder that is no checkout, or that has no commit.
    pub pin: Option<GitPin>,
    /// A later tag could take the place of the pin's.
    pub is_from_range: bool,
    /// Why its files may not be those that the server has for that revision, with the remedy.
    pub doubt: Option<String>,
    pub(super) root: Location,
}

/// What is known of Git repositories in one run.
#[derive(Default)]
pub struct GitRepositories {
    pub(super) found: Memo<(String, Revision), Result<GitSource, String>>,
    /// The same, as far as they could be had.
    pub(super) sources: Mutex<Vec<GitSource>>,
    pub(super) local_refs: Memo<PathBuf, Result<Arc<Refs>, String>>,
    pub(super) changes: Memo<PathBuf, Result<Vec<GitChange>, String>>,
    /// By the URL that was made up for each.
    pub(super) nameless: Mutex<HashMap<String, Location>>,
}

impl GitSource {
    /// The name of its folder.
    pub fn folder(&self) -> String {
        self.root.to_string()
    }

    pub fn has_submodules(&self) -> bool {
        self.root.has(".gitmodules")
    }

    pub fn has_lfs_files(&self) -> bool {
        let attributes = self.root.join(".gitattributes").and_then(|file| file.read());
        attributes.is_ok_and(|text| text.lines().any(|line| !line.starts_with('#') && line.contains("filter=lfs")))
    }
}
