//! Paths that cannot leave their source. Every file of a repository is reached through one.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::hidden::HiddenFiles;
use super::limits::{MAX_LISTED, check_size};
use super::output::{Part, UserFile};
use super::user_files::UserFiles;
use crate::checkout::input::{LFS_POINTER, is_lfs_pointer};
use crate::syntax::document::encoding;

/// Whose files a source holds.
#[derive(Debug)]
pub enum SourceOwner {
    User(Arc<UserFiles>),
    /// Fetched or unpacked. The text says what it is.
    Elsewhere(String),
    /// Put together from other sources. Holds the original of each file.
    Copies(String, BTreeMap<PathBuf, Location>),
}

/// The root of a source, a path in it, and what is hidden there.
pub type LocationId = (PathBuf, PathBuf, Option<String>);

#[derive(Debug)]
struct SourceRoot {
    root: PathBuf,
    owner: Arc<SourceOwner>,
    hidden: Option<HiddenFiles>,
}

/// A file or folder that exists, inside a checkout, a chart or an artifact.
#[derive(Debug, Clone)]
pub struct Location {
    source: Arc<SourceRoot>,
    /// Canonical.
    path: PathBuf,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inside = self.path.strip_prefix(&self.source.root).unwrap_or(&self.path);
        match &*self.source.owner {
            SourceOwner::User(files) => formatter.write_str(&files.name(&self.path)),
            SourceOwner::Copies(_, originals) if let Some(original) = originals.get(inside) => original.fmt(formatter),
            SourceOwner::Elsewhere(title) | SourceOwner::Copies(title, _) if inside == Path::new("") => {
                formatter.write_str(title)
            }
            SourceOwner::Elsewhere(title) | SourceOwner::Copies(title, _) => {
                write!(formatter, "{} of {title}", inside.display())
            }
        }
    }
}

impl Location {
    pub fn root_of(folder: &Path, owner: SourceOwner) -> Result<Location, String> {
        let root = folder.canonicalize().map_err(|error| format!("{}: cannot open it: {error}", folder.display()))?;
        Ok(Location { path: root.clone(), source: SourceRoot { root, owner: owner.into(), hidden: None }.into() })
    }

    /// The same place in a source that lacks these files.
    pub fn without(&self, hidden: HiddenFiles) -> Location {
        let source =
            SourceRoot { root: self.source.root.clone(), owner: self.source.owner.clone(), hidden: Some(hidden) };
        Location { source: source.into(), path: self.path.clone() }
    }

    fn is_hidden(&self, path: &Path) -> bool {
        let hides =
            |hidden: &HiddenFiles| path.strip_prefix(&self.source.root).is_ok_and(|inside| hidden.hides(inside));
        self.source.hidden.as_ref().is_some_and(hides) && !path.is_dir()
    }

    /// `None` unless it lies among those.
    pub fn user_files(&self) -> Option<&UserFiles> {
        if let SourceOwner::User(files) = &*self.source.owner { Some(files) } else { None }
    }

    fn note_use(&self, path: &Path) {
        self.user_files().inspect(|files| files.note_use(path));
    }

    pub fn root(&self) -> Location {
        Location { source: self.source.clone(), path: self.source.root.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Tells it from any other, also from the same folder in a source that reaches further.
    pub fn id(&self) -> LocationId {
        (self.source.root.clone(), self.path.clone(), self.source.hidden.as_ref().map(|hidden| hidden.key.clone()))
    }

    pub fn is_folder(&self) -> bool {
        self.path.is_dir()
    }

    pub fn is_empty_folder(&self) -> bool {
        self.path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
    }

    /// `None` if there is no such file or folder.
    pub fn find(&self, relative: impl AsRef<Path>) -> Result<Option<Location>, String> {
        let joined = self.path.join(&relative);
        let path = joined.canonicalize().ok();
        // A missing one is judged too, so that the answer does not tell what lies outside.
        if !self.may_reach(&path.clone().unwrap_or_else(|| without_dots(&joined))) {
            let relative = relative.as_ref().display();
            let root = self.root();
            return Err(format!(
                "{relative}, from {self}, leads out of the files of {root}; correct it, or give a folder that holds both"
            ));
        }
        if path.is_none() {
            self.note_use(&without_dots(&joined));
        } else if path.as_ref() != Some(&joined) {
            joined.ancestors().filter(|step| step.is_symlink()).for_each(|link| self.note_use(&without_dots(link)));
        }
        Ok(path.filter(|path| !self.is_hidden(path)).map(|path| Location { source: self.source.clone(), path }))
    }

    pub fn join(&self, relative: impl AsRef<Path>) -> Result<Location, String> {
        let missing = || format!("{self} has no {}; correct the path", relative.as_ref().display());
        self.find(&relative)?.ok_or_else(missing)
    }

    /// Git's own folder is no part of a source, and may hold a token.
    pub fn may_reach(&self, canonical: &Path) -> bool {
        let inside = canonical.strip_prefix(&self.source.root);
        inside.is_ok_and(|inside| inside.iter().all(|name| !name.eq_ignore_ascii_case(".git")))
    }

    pub fn has(&self, name: &str) -> bool {
        let file = self.path.join(name);
        file.is_file() && !self.is_hidden(&file)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        self.note_use(&self.path);
        if let Some(draft) = self.user_files().and_then(|files| files.drafts.get(&self.path)) {
            return Ok(draft.clone().into_bytes());
        }
        let unreadable = |error: std::io::Error| format!("{self}: cannot read it: {error}; check its permissions");
        let metadata = self.path.metadata().map_err(unreadable)?;
        // Reading a pipe would never end.
        if !metadata.is_file() {
            return Err(format!("{self} is no file; correct the path"));
        }
        check_size(metadata.len() as usize, self)?;
        std::fs::read(&self.path).map_err(unreadable)
    }

    pub fn read(&self) -> Result<String, String> {
        let bytes = self.bytes()?;
        self.refuse_lfs_pointer(&bytes)?;
        Ok(encoding::decode(bytes).map_err(|problem| problem.in_file(&self.to_string()))?.0)
    }

    /// `content` is this file's.
    pub fn refuse_lfs_pointer(&self, content: &[u8]) -> Result<(), String> {
        if is_lfs_pointer(content) { Err(format!("{self}: {LFS_POINTER}")) } else { Ok(()) }
    }

    pub fn user_file(&self) -> Option<UserFile> {
        match &*self.source.owner {
            SourceOwner::User(files) => Some(UserFile { path: self.path.clone(), name: files.name(&self.path) }),
            SourceOwner::Elsewhere(_) => None,
            SourceOwner::Copies(_, originals) => {
                originals.get(self.path.strip_prefix(&self.source.root).ok()?)?.user_file()
            }
        }
    }

    /// The user's files that are this one, or that lie in it.
    pub fn user_paths(&self) -> Vec<PathBuf> {
        match &*self.source.owner {
            SourceOwner::User(..) => vec![self.path.clone()],
            SourceOwner::Elsewhere(_) => Vec::new(),
            SourceOwner::Copies(_, originals) => {
                let inside = self.path.strip_prefix(&self.source.root).unwrap_or(&self.path);
                let below = originals.range(inside.to_owned()..).take_while(|(copy, _)| copy.starts_with(inside));
                below.flat_map(|(_, original)| original.user_paths()).collect()
            }
        }
    }

    /// For objects that were made from this file.
    pub fn part(&self, text: String) -> Part {
        let file = self.user_file();
        Part { text, foreign_origin: file.is_none().then(|| self.to_string()), file, ..Part::default() }
    }

    /// What lies below, sorted by name, each folder before its content. `enters` is asked of each folder.
    pub fn walk(&self, mut enters: impl FnMut(&FolderEntry) -> bool) -> Result<Vec<FolderEntry>, String> {
        // `way` holds the folders that lead to the entry, so that a link back to one of them is not followed.
        let mut found = Vec::new();
        let mut way = vec![self.path.clone()];
        let mut next = self.entries_in("")?;
        while let Some(entry) = next.pop() {
            way.truncate(entry.relative.split('/').count());
            if let Ok(folder) = &entry.location
                && entry.is_folder
                && !way.contains(&folder.path)
                && enters(&entry)
            {
                way.push(folder.path.clone());
                next.extend(folder.entries_in(&format!("{}/", entry.relative))?);
            }
            found.push(entry);
            if found.len() + next.len() > MAX_LISTED {
                return Err(format!(
                    "{self} has over {MAX_LISTED} files, with those behind links; name a smaller folder"
                ));
            }
        }
        Ok(found)
    }

    /// In reverse order.
    fn entries_in(&self, prefix: &str) -> Result<Vec<FolderEntry>, String> {
        let unreadable = |error: std::io::Error| format!("{self}: cannot list it: {error}; check the path");
        self.note_use(&self.path);
        let mut entries = Vec::new();
        for entry in self.path.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name();
            let kind = entry.file_type().map_err(unreadable)?;
            if name.eq_ignore_ascii_case(".git") || self.is_hidden(&entry.path()) {
                continue;
            }
            let is_link = kind.is_symlink();
            let location = if is_link {
                self.join(&name)
            } else {
                Ok(Location { source: self.source.clone(), path: entry.path() })
            };
            let is_folder = kind.is_dir() || (is_link && entry.path().is_dir());
            entries.push(FolderEntry { relative: [prefix, &name.to_string_lossy()].concat(), location, is_folder });
        }
        entries.sort_by(|first, second| second.relative.cmp(&first.relative));
        Ok(entries)
    }
}

/// One thing that a walk has found.
#[derive(Debug)]
pub struct FolderEntry {
    /// From where the walk began.
    pub relative: String,
    /// An error for a link that leads nowhere, or out of the source.
    pub location: Result<Location, String>,
    pub is_folder: bool,
}

impl FolderEntry {
    pub fn name(&self) -> &str {
        self.relative.rsplit('/').next().unwrap_or_default()
    }
}

/// Resolves `.` and `..` in an absolute path, without asking the disk.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => {
                resolved.pop();
            }
            other => resolved.push(other),
        }
    }
    resolved
}

/// Whether a path that is joined to a folder stays inside it.
pub fn is_downward(path: &Path) -> bool {
    path.components().all(|component| matches!(component, Component::Normal(_) | Component::CurDir))
}
