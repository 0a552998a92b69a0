//! The user's own files, as a render sees them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::checkout::input::shown;

/// Texts that a render takes for the user's files, by canonical path, in place of what is on the disk.
pub type Drafts = HashMap<PathBuf, String>;

/// What all of the user's folders share in one run.
#[derive(Debug)]
pub struct UserFiles {
    /// The paths of the command line, each canonical and as it was written.
    spellings: Vec<(PathBuf, PathBuf)>,
    pub drafts: Drafts,
    /// The files that have been read or looked for, and the folders that have been listed.
    used: Mutex<HashSet<PathBuf>>,
}

impl UserFiles {
    pub fn new<'p>(paths: impl Iterator<Item = &'p PathBuf>, drafts: Drafts) -> UserFiles {
        let spellings = paths.filter_map(|path| Some((path.canonicalize().ok()?, path.clone()))).collect();
        UserFiles { spellings, drafts, used: Mutex::default() }
    }

    /// As results spell it.
    pub fn name(&self, path: &Path) -> String {
        let spelled = self.spellings.iter().find_map(|(canonical, written)| {
            let rest = path.strip_prefix(canonical).ok()?;
            Some(if rest.as_os_str().is_empty() { written.clone() } else { written.join(rest) })
        });
        let name = spelled.as_deref().unwrap_or_else(|| shown(path)).display().to_string();
        if name.is_empty() { ".".into() } else { name }
    }

    pub fn note_use(&self, path: &Path) {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
    }

    /// Whether a render may depend on this file, or on its absence.
    pub fn bears_on_render(&self, file: &Path) -> bool {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        if file.exists() { used.contains(file) } else { file.ancestors().any(|path| used.contains(path)) }
    }
}
