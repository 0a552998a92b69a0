//! The private folder in which programs work, so that none of them is given a checkout.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::checkout::ending::hold_signals;

/// That folder, for one command.
pub struct Scratch {
    root: TempDir,
    paths: AtomicUsize,
}

impl Scratch {
    /// It may hold a Secret's values, so it is removed on Ctrl-C too.
    pub fn new() -> Result<Scratch> {
        let mut removed_on_signal = hold_signals();
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        // Programs print canonical paths, which have to be recognised in their messages.
        let above = std::env::temp_dir().canonicalize();
        let root = above
            .and_then(|above| tempfile::Builder::new().prefix("mirrorgate-").permissions(private).tempdir_in(above));
        let root = root.context("cannot make a temporary folder; set TMPDIR to a writable one")?;
        removed_on_signal.push(root.path().into());
        Ok(Scratch { root, paths: AtomicUsize::new(0) })
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    /// One at which nothing lies yet.
    pub fn new_path(&self) -> PathBuf {
        self.path().join(self.paths.fetch_add(1, Ordering::Relaxed).to_string())
    }

    /// A new, empty folder.
    pub fn folder(&self) -> Result<PathBuf, String> {
        let folder = self.new_path();
        std::fs::create_dir(&folder).map_err(|error| cannot_write(&folder, &error))?;
        Ok(folder)
    }

    /// The same, for one run of a program.
    pub fn temporary(&self) -> Result<Temporary, String> {
        self.folder().map(Temporary)
    }
}

/// A folder that is removed when it is dropped.
pub struct Temporary(PathBuf);

impl Deref for Temporary {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // What is left goes with the root.
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// Makes the folders above it too.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), String> {
    let folder = path.parent().unwrap_or(path);
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, content));
    written.map_err(|error| cannot_write(path, &error))
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> String {
    format!("cannot write {}: {error}; check the free space there, or set TMPDIR", path.display())
}
