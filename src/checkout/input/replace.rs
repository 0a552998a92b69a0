//! Writes a file's new text in its place, or says why the file stays as it is.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::Text;
use crate::checkout::ending::hold_signals;

/// The files and folders that a command was given.
#[derive(Debug)]
pub struct Bounds(Vec<PathBuf>);

impl Bounds {
    pub fn around(paths: &[PathBuf]) -> Bounds {
        Bounds(paths.iter().filter_map(|path| path.canonicalize().ok()).collect())
    }

    /// The file's canonical path, or why it has to stay as it is.
    pub fn replaceable(&self, old: &Text) -> Result<PathBuf> {
        let path = old.input.path.as_deref().context("it is no file")?.canonicalize()?;
        let is_within = self.0.iter().any(|given| path.starts_with(given));
        ensure!(is_within, "a link leads to {}, outside the paths that were given; give that too", path.display());
        // Renaming needs no permission on the file itself, and root needs none at all.
        let is_writable =
            !path.metadata()?.permissions().readonly() && OpenOptions::new().write(true).open(&path).is_ok();
        ensure!(is_writable, "it is read-only; make it writable");
        Ok(path)
    }

    /// Gives all of these files their new texts, or none. A symlink stays one, and a file keeps its mode and, where that
    /// is allowed, its owner.
    pub fn replace(&self, files: &[(&Text, &str)]) -> Result<()> {
        // A signal waits until the temporary files have been renamed or removed.
        let _held = hold_signals();
        let drafts: Result<Vec<_>> = files.iter().map(|(old, new)| draft(&self.replaceable(old)?, old, new)).collect();
        Ok(drafts?.into_iter().try_for_each(AtomicWriteFile::commit)?)
    }
}

/// On Linux the temporary file gets a name only once it is complete, so even a kill leaves no half of one.
fn draft(path: &Path, old: &Text, new: &str) -> Result<AtomicWriteFile> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(&old.encoding.encode(new))?;
    file.sync_all()?;
    ensure!(
        fs::read(path)? == old.encoding.encode(&old.content),
        "it has changed since it was read; run rewrite again"
    );
    Ok(file)
}

/// A pipe or a device, which can be read but not replaced.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
