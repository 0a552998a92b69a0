//! Writes a file's new text in its place, or says why the file stays as it is.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use nix::sys::signal::{SigSet, SigmaskHow};

use super::Text;

/// The files and folders that a command was given.
#[derive(Debug)]
pub struct Bounds(Vec<PathBuf>);

impl Bounds {
    pub fn around(paths: &[PathBuf]) -> Bounds {
        Bounds(paths.iter().filter_map(|path| path.canonicalize().ok()).collect())
    }

    /// At once or not at all. A symlink stays one, and the file keeps its mode and, where that is allowed, its owner.
    pub fn replace(&self, old: &Text, new: &str) -> Result<()> {
        let path = old.input.path.as_deref().context("it is no file")?.canonicalize()?;
        let is_within = self.0.iter().any(|given| path.starts_with(given));
        ensure!(is_within, "a link leads to {}, outside the paths that were given; give that too", path.display());
        // Renaming needs no permission on the file itself, and root needs none at all.
        let is_writable =
            !path.metadata()?.permissions().readonly() && OpenOptions::new().write(true).open(&path).is_ok();
        ensure!(is_writable, "it is read-only; make it writable");
        // A signal waits until the temporary file has been renamed or removed.
        let signals = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
        let written = write_over(&path, old, new);
        signals.thread_set_mask()?;
        written
    }
}

/// On Linux the temporary file gets a name only once it is complete, so even a kill leaves no half of one.
fn write_over(path: &Path, old: &Text, new: &str) -> Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(&old.encoding.encode(new))?;
    file.sync_all()?;
    ensure!(
        fs::read(path)? == old.encoding.encode(&old.content),
        "it has changed since it was read; run rewrite again"
    );
    Ok(file.commit()?)
}

/// A pipe or a device, which can be read but not replaced.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
