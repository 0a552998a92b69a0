//! What `--fetch` has fetched, kept between runs. Any of it may be deleted.

use std::path::{Path, PathBuf};

use crate::checkout::render::scratch::cannot_write;
use crate::syntax::document::hash::sha256;

/// The folder that holds the downloads.
pub struct Cache {
    root: PathBuf,
}

/// What a name and a version have led to.
pub struct CacheEntry {
    /// A commit, a digest, or a version and its digest: the same one always has the same files.
    pub id: String,
    pub folder: PathBuf,
}

impl CacheEntry {
    /// The version, or the start of the hash.
    pub fn short_id(&self) -> &str {
        let hash = self.id.trim_start_matches("sha256:");
        self.id.split_once(' ').map_or(hash.get(..12).unwrap_or(hash), |(version, _)| version)
    }
}

impl Cache {
    /// In the user's cache folder, or for this run in `fallback`.
    pub fn open(fallback: &Path) -> Cache {
        let variable = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let base = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        // It holds private repositories.
        let mut builder = std::fs::DirBuilder::new();
        std::os::unix::fs::DirBuilderExt::mode(builder.recursive(true), 0o700);
        let is_usable = |root: &PathBuf| builder.create(root).is_ok() && tempfile::tempfile_in(root).is_ok();
        let root = base.map(|base| base.join("mirrorgate")).filter(is_usable);
        Cache { root: root.unwrap_or_else(|| fallback.into()) }
    }

    /// `fill` writes into an empty folder, if there is no entry yet. Other processes see all of an entry, or none.
    pub fn entry(
        &self,
        name: &str,
        id: &str,
        fill: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<CacheEntry, String> {
        let folder = self.folder(name, id);
        if !folder.is_dir() {
            let draft = tempfile::tempdir_in(&self.root).map_err(|error| cannot_write(&self.root, &error))?;
            fill(draft.path())?;
            if let Err(error) = std::fs::rename(draft.path(), &folder)
                && !folder.is_dir()
            {
                return Err(cannot_write(&folder, &error));
            }
        }
        Ok(CacheEntry { id: id.into(), folder })
    }

    pub fn remember(&self, name: &str, version: &str, entry: &CacheEntry) {
        // Without it, the next run only has to ask again.
        let _ = std::fs::write(self.folder(name, version).with_extension("last"), &entry.id);
    }

    /// What this version led to the last time.
    pub fn remembered(&self, name: &str, version: &str) -> Option<CacheEntry> {
        let id = std::fs::read_to_string(self.folder(name, version).with_extension("last")).ok()?;
        Some(CacheEntry { folder: self.folder(name, &id), id }).filter(|entry| entry.folder.is_dir())
    }

    fn folder(&self, name: &str, id: &str) -> PathBuf {
        self.root.join(sha256(format!("{name}\n{id}").as_bytes()))
    }
}
