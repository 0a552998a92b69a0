//! From the paths on a command line to decoded text.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use foldhash::{HashSet, HashSetExt};
use walkdir::{DirEntry, WalkDir};

use super::charts::is_chart_lock;
use super::excluded::Exclusion;
use super::links::Reach;
use super::skip::Skip;
use crate::syntax::document::encoding::{self, Encoding};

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
    /// Why it is not to be read at all.
    pub skip: Option<Skip>,
    /// The canonical path, where the search for it has shown that. Asking costs a call for each folder on the way.
    canonical: Option<PathBuf>,
    /// Whether that is also the path by which it is reached, but for the folders.
    is_no_link: bool,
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
    find_except(paths, &[])
}

pub fn find_except(paths: &[PathBuf], exclusions: &[Exclusion]) -> Vec<Result<Input, String>> {
    let reach = Reach::of(paths);
    find_within(paths, exclusions, &|target| reach.holds(target))
}

/// `may_follow` is asked of the canonical target of each link in a folder.
pub fn find_within(
    paths: &[PathBuf],
    exclusions: &[Exclusion],
    may_follow: &dyn Fn(&Path) -> bool,
) -> Vec<Result<Input, String>> {
    let mut inputs = Vec::new();
    let mut folders = HashSet::new();
    for path in paths {
        if path == Path::new("-") {
            inputs.push(Ok(Input { path: None, ..Input::file(path) }));
        } else if path.is_dir() {
            inputs.extend(find_in(path, exclusions, &mut folders, may_follow));
        } else {
            inputs.push(Ok(Input::file(path)));
        }
    }
    for input in inputs.iter_mut().flatten().filter(|input| input.canonical.is_none()) {
        input.canonical = input.path.as_ref().and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file());
    }
    let mut seen = HashSet::with_capacity(inputs.len());
    let identity =
        |input: &Input| input.canonical.as_ref().or(input.path.as_ref()).map(|path| path.as_os_str().to_owned());
    inputs
        .retain(|input| input.as_ref().map_or(true, |input| !input.may_be_manifest() || seen.insert(identity(input))));
    inputs
}

/// `visited` keeps folders that each link twice to the next from being reached in exponentially many ways.
fn find_in(
    folder: &Path,
    exclusions: &[Exclusion],
    visited: &mut HashSet<OsString>,
    may_follow: &dyn Fn(&Path) -> bool,
) -> Vec<Result<Input, String>> {
    let skipped = |path: &Path, skip| Ok(Input { skip: Some(skip), ..Input::found(path) });
    let leads_outside = |entry: &DirEntry| {
        entry.depth() > 0 && entry.path_is_symlink() && entry.path().canonicalize().is_ok_and(|it| !may_follow(&it))
    };
    let is_excluded = |path: &Path| {
        exclusions.iter().any(|exclusion| path.strip_prefix(folder).is_ok_and(|below| exclusion.holds(below)))
    };
    let mut inputs = Vec::new();
    let mut has_repeats = false;
    // The canonical path of each folder on the way to the entry.
    let mut way: Vec<PathBuf> = Vec::new();
    // Entries of one folder sort as their names do, and those take time to find.
    let by_name = |first: &DirEntry, second: &DirEntry| first.path().as_os_str().cmp(second.path().as_os_str());
    let mut entries = WalkDir::new(folder).follow_links(true).sort_by(by_name).into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if is_excluded(entry.path()) => {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                let below =
                    WalkDir::new(entry.path()).follow_root_links(false).sort_by_file_name().into_iter().flatten();
                inputs.extend(below.filter(|it| !it.file_type().is_dir()).map(|it| skipped(it.path(), Skip::Excluded)));
            }
            Err(error) if error.path().is_some_and(is_excluded) => {
                inputs.extend(error.path().map(|path| skipped(path, Skip::Excluded)));
            }
            Ok(entry) if is_plumbing(&entry) => {
                entries.skip_current_dir();
                inputs.push(skipped(entry.path(), Skip::Plumbing));
            }
            Ok(entry) if leads_outside(&entry) && entry.file_type().is_dir() => {
                entries.skip_current_dir();
                inputs.push(skipped(entry.path(), Skip::OutsideLink));
            }
            Ok(entry) if leads_outside(&entry) && would_be_read(entry.path()) => {
                inputs.push(skipped(entry.path(), Skip::OutsideLink))
            }
            Ok(entry) if entry.file_type().is_dir() => {
                way.truncate(entry.depth());
                let canonical = match way.last().filter(|_| !entry.path_is_symlink()) {
                    Some(above) => above.join(entry.file_name()),
                    None => entry.path().canonicalize().unwrap_or_else(|_| entry.path().into()),
                };
                if !visited.insert(canonical.clone().into()) {
                    entries.skip_current_dir();
                    has_repeats = true;
                }
                way.push(canonical);
            }
            Ok(entry) if entry.file_type().is_file() => {
                let above = way[..entry.depth()].last().filter(|_| !entry.path_is_symlink());
                let canonical = above.map(|above| above.join(entry.file_name()));
                inputs.push(Ok(Input { is_no_link: canonical.is_some(), canonical, ..Input::found(entry.path()) }));
            }
            Ok(entry) => inputs.push(skipped(entry.path(), Skip::Special)),
            // The link leads to a folder that is being read.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => inputs.push(match error.path().filter(|path| !path.is_dir()) {
                // Reading it names the cause, unless it is no manifest anyway.
                Some(path) => Ok(Input::found(path)),
                None => Err(format!("{error}; check the folder's permissions")),
            }),
        }
    }
    if inputs.is_empty() && !has_repeats {
        inputs.push(skipped(folder, Skip::EmptyFolder));
    }
    inputs
}

fn would_be_read(file: &Path) -> bool {
    Input::found(file).may_be_manifest() || is_chart_lock(file)
}

/// Git's own folder, and the folders behind a mounted ConfigMap's links.
fn is_plumbing(entry: &DirEntry) -> bool {
    let name = || entry.file_name().as_encoded_bytes();
    entry.depth() > 0 && entry.file_type().is_dir() && (name() == b".git" || name().starts_with(b".."))
}

impl Input {
    pub fn file(path: &Path) -> Input {
        Input {
            name: path.to_string_lossy().into_owned(),
            path: Some(path.into()),
            is_found: false,
            skip: None,
            canonical: None,
            is_no_link: false,
        }
    }

    /// A file in a folder, where only its name says whether to read it.
    pub fn found(path: &Path) -> Input {
        let extension = path.extension().unwrap_or_default();
        let is_read = ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            || path.ends_with("Kustomization");
        Input { is_found: true, skip: (!is_read).then_some(Skip::OtherFormat), ..Input::file(path) }
    }

    pub fn may_be_manifest(&self) -> bool {
        self.skip.is_none()
    }

    /// Of an input that `find` has given. `None` for standard input or a pipe.
    pub fn canonical_file(&self) -> Option<&Path> {
        self.canonical.as_deref()
    }

    /// The path that it is reached by. Only its last part may still be a link.
    pub fn in_canonical_folder(&self) -> Option<PathBuf> {
        if self.is_no_link {
            return self.canonical.clone();
        }
        let path = std::path::absolute(self.path.as_deref()?).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    }

    /// Whether it is another program's output, so that an empty one may mean that the program has failed.
    pub fn is_piped(&self) -> bool {
        !self.is_no_link && self.path.as_ref().is_none_or(|path| !path.is_file() || path == Path::new("/dev/stdin"))
    }

    /// What to say of piped input that holds no object.
    pub fn came_empty(&self) -> String {
        format!("{}: it is empty, or holds no object; see whether the command that writes it has failed", self.name)
    }

    /// Zero where it cannot be told without reading.
    pub fn size(&self) -> u64 {
        self.path.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |found| found.len())
    }

    pub fn read(self) -> Result<Text, String> {
        let limit = MAX_FILE_MEBIBYTES << 20;
        let too_large = || format!("{}: it is over {MAX_FILE_MEBIBYTES} MiB; split it", self.name);
        let unreadable = |error| format!("{}: cannot read it: {error}; check the path and its permissions", self.name);
        let mut bytes = Vec::new();
        if let Some(path) = &self.path {
            let file = fs::File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_err(unreadable)?.len();
            if size > limit {
                return Err(too_large());
            }
            bytes.reserve_exact(size as usize);
            file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        } else {
            io::stdin().take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        }
        if bytes.len() as u64 > limit {
            return Err(too_large());
        }
        let (content, encoding) = encoding::decode(bytes).map_err(|problem| problem.in_file(&self.name))?;
        Ok(Text { input: self, content, encoding })
    }
}

/// A path as messages spell it: from the working folder, if it lies below that.
pub fn shown(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}
