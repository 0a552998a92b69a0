//! What `--fetch` has fetched, kept between runs. Any of it may be deleted.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::checkout::render::scratch::{cannot_write, write_file};
use crate::syntax::document::hash::sha256;

/// An entry's folder holds these two.
const FILES: &str = "files";
const LISTING: &str = "listing";

/// The folder that holds the downloads.
pub struct Cache {
    root: PathBuf,
}

/// What a name and a version have led to. The same `version` and `detail` always have the same files.
#[derive(Debug, Clone)]
pub struct CacheEntry {
    /// A commit, a chart's version, or a tag or digest in a registry.
    pub version: String,
    /// The ref that led to the commit, or the digest of the download. It may be empty.
    pub detail: String,
    pub folder: PathBuf,
}

impl CacheEntry {
    /// Of a hash, only the start.
    pub fn short_version(&self) -> &str {
        let hash = self.version.trim_start_matches("sha256:");
        if hash.len() >= 40 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()) { &hash[..12] } else { &self.version }
    }

    /// Someone who clears space may have deleted a part of it.
    fn is_whole(&self) -> bool {
        std::fs::read_to_string(self.folder.with_file_name(LISTING))
            .is_ok_and(|sum| sum == sum_of_listing(&self.folder))
    }
}

/// Changes if a file comes, goes or gets another size.
fn sum_of_listing(folder: &Path) -> String {
    let mut listing = String::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter(|it| !it.file_type().is_dir()) {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        listing += &format!("{} {}\n", name.display(), entry.metadata().map_or(0, |metadata| metadata.len()));
    }
    sha256(listing.as_bytes())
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
        (version, detail): (&str, &str),
        fill: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<CacheEntry, String> {
        let entry = self.place_of(name, version, detail);
        if entry.is_whole() {
            return Ok(entry);
        }
        let draft = tempfile::tempdir_in(&self.root).map_err(|error| cannot_write(&self.root, &error))?;
        let files = draft.path().join(FILES);
        std::fs::create_dir(&files).map_err(|error| cannot_write(&files, &error))?;
        fill(&files)?;
        write_file(&draft.path().join(LISTING), sum_of_listing(&files))?;
        let target = entry.folder.parent().unwrap_or(&self.root);
        // Another process may have been quicker, and be reading its copy.
        if !entry.is_whole() {
            let _ = std::fs::remove_dir_all(target);
        }
        match std::fs::rename(draft.path(), target) {
            Err(error) if !entry.is_whole() => Err(cannot_write(target, &error)),
            _ => Ok(entry),
        }
    }

    /// `asked` is what has led to the entry, such as a range.
    pub fn remember(&self, name: &str, asked: &str, entry: &CacheEntry) {
        // Without it, the next run only has to ask again.
        let _ = std::fs::write(
            self.folder(name, asked).with_extension("last"),
            format!("{}\n{}", entry.version, entry.detail),
        );
    }

    /// What that led to the last time.
    pub fn remembered(&self, name: &str, asked: &str) -> Option<CacheEntry> {
        let last = std::fs::read_to_string(self.folder(name, asked).with_extension("last")).ok()?;
        let (version, detail) = last.split_once('\n')?;
        Some(self.place_of(name, version, detail)).filter(CacheEntry::is_whole)
    }

    fn place_of(&self, name: &str, version: &str, detail: &str) -> CacheEntry {
        let folder = self.folder(name, &format!("{version}\n{detail}")).join(FILES);
        CacheEntry { version: version.into(), detail: detail.into(), folder }
    }

    fn folder(&self, name: &str, id: &str) -> PathBuf {
        self.root.join(sha256(format!("{name}\n{id}").as_bytes()))
    }
}
