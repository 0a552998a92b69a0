//! Files that are loaded again when they change. Comparing contents sees the kubelet's symlink swap like any other
//! edit.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use tracing::error;

use super::metrics::Metrics;

/// Each file's bytes, or why one could not be read.
type FileContents = Result<Vec<Vec<u8>>, String>;
/// Puts the files' bytes to use, or refuses them.
type LoadFiles = dyn Fn(Vec<Vec<u8>>) -> Result<()> + Send;

/// Files that are loaded together, such as a certificate and its key.
pub struct WatchedFiles {
    /// Their name in the log and in metrics.
    pub what: &'static str,
    /// A version that was refused is tried again at each poll.
    pub retries: bool,
    paths: Vec<PathBuf>,
    load: Box<LoadFiles>,
    last_read: FileContents,
    /// The version that was last loaded or refused.
    last_tried: FileContents,
    is_refused: bool,
}

impl WatchedFiles {
    /// Reads the files, but does not load them yet.
    pub fn new(
        what: &'static str,
        paths: Vec<PathBuf>,
        load: impl Fn(Vec<Vec<u8>>) -> Result<()> + Send + 'static,
    ) -> WatchedFiles {
        let contents = read(&paths);
        WatchedFiles {
            what,
            retries: false,
            paths,
            load: Box::new(load),
            last_read: contents.clone(),
            last_tried: contents,
            is_refused: false,
        }
    }

    pub fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    pub fn has_empty_file(&self) -> bool {
        self.last_read.as_ref().is_ok_and(|files| files.iter().any(Vec::is_empty))
    }

    /// Loads the version that was last read.
    pub fn load(&self) -> Result<()> {
        let files = self.last_read.clone().map_err(|cause| anyhow!(cause))?;
        (self.load)(files)
    }

    /// Loads a new version, if there is one. A bad version keeps the last good one.
    pub fn poll(&mut self, metrics: &Metrics) {
        let contents = read(&self.paths);
        // A version has to be seen twice, or a file caught half written could pass for a shorter one.
        if contents != self.last_read {
            self.last_read = contents;
            return;
        }
        let is_new = contents != self.last_tried;
        let is_retry = self.is_refused && self.retries;
        if !is_new && !is_retry {
            return;
        }
        self.last_tried = contents;
        let result = self.load_unless_empty();
        self.is_refused = result.is_err();
        match result {
            Ok(()) => metrics.count_reload(self.what, true),
            Err(cause) if is_new => {
                metrics.count_reload(self.what, false);
                error!(
                    what = self.what,
                    cause = format!("{cause:#}"),
                    "refused a new version; the last good one stays"
                );
            }
            Err(_) => {}
        }
    }

    fn load_unless_empty(&self) -> Result<()> {
        if self.has_empty_file() {
            bail!("a file is empty; write its content again");
        }
        self.load()
    }
}

fn read(paths: &[PathBuf]) -> FileContents {
    let unreadable = |path: &PathBuf, error| format!("{}: cannot read it: {error}; check the path", path.display());
    paths.iter().map(|path| fs::read(path).map_err(|error| unreadable(path, error))).collect()
}
