//! From the paths on a command line to decoded text.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::document::encoding::{self, Encoding};

pub(super) const MAX_FILE_MEBIBYTES: u64 = 256;

/// A file, or standard input, that has not been read yet.
#[derive(Debug, Clone)]
pub struct Input {
    /// How messages refer to it.
    pub name: String,
    /// `None` for standard input.
    pub path: Option<PathBuf>,
    /// Found in a folder, where not everything is a manifest.
    pub is_found: bool,
}

/// An input, read and decoded.
#[derive(Debug)]
pub struct Text {
    pub input: Input,
    pub content: String,
    pub encoding: Encoding,
}

/// Every file once, in a stable order, or what stood in the way.
pub fn find(paths: &[PathBuf]) -> Vec<Result<Input, String>> {
    let (mut inputs, mut folders) = (Vec::new(), HashSet::new());
    // Folders that each link twice to the next can be reached in exponentially many ways.
    let mut is_new = |entry: &DirEntry| {
        !entry.file_type().is_dir() || entry.path().canonicalize().map_or(true, |folder| folders.insert(folder))
    };
    let file = |path: &Path, is_found| Input { is_found, ..Input::file(path) };
    for path in paths {
        if path == Path::new("-") {
            inputs.push(Ok(Input { name: "-".into(), path: None, is_found: false }));
        } else if path.is_dir() {
            let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
            inputs.extend(entries.filter_entry(|entry| !is_plumbing(entry) && is_new(entry)).filter_map(|entry| {
                match entry {
                    Ok(entry) => entry.file_type().is_file().then(|| Ok(file(entry.path(), true))),
                    Err(error) if error.loop_ancestor().is_some() => None,
                    // Reading it names the cause, unless it is no manifest anyway.
                    Err(error) if error.path().is_some_and(|path| !path.is_dir()) => {
                        Some(Ok(file(error.path()?, true)))
                    }
                    Err(error) => Some(Err(format!("{error}; check the folder's permissions"))),
                }
            }));
        } else {
            inputs.push(Ok(file(path, false)));
        }
    }
    let mut seen = HashSet::new();
    let identity = |input: &Input| input.path.as_ref().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));
    inputs
        .retain(|input| input.as_ref().map_or(true, |input| !input.may_be_manifest() || seen.insert(identity(input))));
    inputs
}

/// Git's own files, and the folders behind a mounted ConfigMap's links.
fn is_plumbing(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name == ".git" || name.starts_with(".."))
}

impl Input {
    pub fn file(path: &Path) -> Input {
        Input { name: path.display().to_string(), path: Some(path.into()), is_found: false }
    }

    pub fn may_be_manifest(&self) -> bool {
        let extension = self.path.as_deref().and_then(Path::extension).unwrap_or_default();
        let is_kustomization = self.path.as_deref().is_some_and(|path| path.ends_with("Kustomization"));
        !self.is_found
            || is_kustomization
            || ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Zero where it cannot be told without reading.
    pub fn size(&self) -> u64 {
        self.path.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |found| found.len())
    }

    pub fn read(self) -> Result<Text, String> {
        let (limit, mut bytes, size) = (MAX_FILE_MEBIBYTES << 20, Vec::new(), self.size());
        let too_large = || format!("{}: it is over {MAX_FILE_MEBIBYTES} MiB; split it", self.name);
        if size > limit {
            return Err(too_large());
        }
        bytes.reserve_exact(size as usize);
        let read = match &self.path {
            Some(path) => fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)),
            None => io::stdin().take(limit + 1).read_to_end(&mut bytes),
        };
        read.map_err(|error| format!("{}: cannot read it: {error}; check the path and its permissions", self.name))?;
        if bytes.len() as u64 > limit {
            return Err(too_large());
        }
        let (content, encoding) = encoding::decode(bytes).map_err(|problem| problem.in_file(&self.name))?;
        Ok(Text { input: self, content, encoding })
    }
}
