//! Looks around the paths that `rewrite` was given, since a pin on their images may stand elsewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::deployers::Deployers;
use super::tested_values::TestedValues;
use crate::checkout::input::{Input, checkout_of, passes_outside_link};
use crate::checkout::kustomize::{is_kustomization_file, kustomization_in};

/// What has been found there.
#[derive(Debug, Default)]
pub struct PinSearch {
    /// Those that hold a kustomization.
    pub folders: BTreeSet<PathBuf>,
    pub deployers: Deployers,
    pub tested_values: TestedValues,
    /// Where the search began without a Git checkout to say how far it should go.
    pub roots_outside_git: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl PinSearch {
    /// `paths` are those of the command line, and `given` the files in them, canonical.
    pub fn around(paths: &[PathBuf], given: &BTreeSet<PathBuf>) -> PinSearch {
        let paths = paths.iter().filter(|path| path.as_os_str() != "-").filter_map(|path| path.canonicalize().ok());
        let root_of = |path: PathBuf| checkout_of(&path).unwrap_or_else(|| folder_to_search(&path)).into();
        let roots: BTreeSet<PathBuf> = paths.map(root_of).collect();
        let mut search = PinSearch { deployers: Deployers::below(roots.clone()), ..PinSearch::default() };
        let mut files = below(&roots, &mut search.warnings);
        files.extend(given.iter().cloned());
        let kustomizations = files.iter().filter(|file| is_kustomization_file(file));
        search.folders = kustomizations.filter_map(|file| Some(file.parent()?.into())).collect();
        for file in files.into_iter().filter_map(target_of).collect::<BTreeSet<_>>() {
            match Input::file(&file).read().map(|text| text.content) {
                Ok(text) => {
                    let file = file.into();
                    search.deployers.notice(&file, &text);
                    search.tested_values.notice(&file, &text);
                }
                Err(cause) => search.warnings.push(format!("{cause}; it was not searched for kustomize's images")),
            }
        }
        search.roots_outside_git = roots.into_iter().filter(|root| checkout_of(root).is_none()).collect();
        search
    }
}

/// For a file in a canonical folder. Only a link is asked for, since that costs a call for each folder on the way.
fn target_of(file: PathBuf) -> Option<PathBuf> {
    if file.is_symlink() { file.canonicalize().ok() } else { Some(file) }
}

/// Where to look for pins on what is in `path`, which is canonical and in no Git checkout: the working folder if that
/// holds it, and the folder above its outermost kustomization, where a base has its overlays.
fn folder_to_search(path: &Path) -> &Path {
    let shared = ["/", "/tmp", "/var/tmp"].map(|folder| Path::new(folder).canonicalize().ok());
    let holds_everything = [&shared[..], &[Some(std::env::temp_dir()), std::env::home_dir()]].concat();
    let here = std::env::current_dir().unwrap_or_default();
    let is_wanted = |folder: &Path, child: &Path| {
        folder == here || kustomization_in(folder).is_some() || kustomization_in(child).is_some()
    };
    let mut outermost = path;
    for (folder, child) in path.ancestors().skip(1).zip(path.ancestors()) {
        if holds_everything.iter().flatten().any(|all| all == folder) {
            break;
        }
        if is_wanted(folder, child) {
            outermost = folder;
        }
    }
    outermost
}

/// Every YAML or JSON file below these canonical paths. What cannot be listed is added to `warnings`.
fn below(roots: &BTreeSet<PathBuf>, warnings: &mut Vec<String>) -> BTreeSet<PathBuf> {
    let outermost = roots.iter().filter(|root| !root.ancestors().skip(1).any(|above| roots.contains(above)));
    let entries =
        outermost.flat_map(|root| WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git"));
    let mut files = BTreeSet::new();
    for entry in entries {
        match entry {
            Ok(entry) => {
                let path = entry.path();
                let leads_outside = entry.path_is_symlink() && passes_outside_link(path);
                let is_file = || entry.file_type().is_file() || path.is_file();
                if Input::found(path).may_be_manifest() && is_file() && !leads_outside {
                    files.insert(entry.into_path());
                }
            }
            Err(error) => warnings.push(format!("{error}; it was not searched for kustomize's images")),
        }
    }
    files
}

#[test]
fn a_folder_that_everyone_shares_is_not_searched() {
    for shared in ["/tmp", "/var/tmp"] {
        let folder = tempfile::tempdir_in(shared).unwrap();
        std::fs::write(folder.path().join("kustomization.yaml"), "{}").unwrap();
        let path = folder.path().canonicalize().unwrap();
        assert_eq!(folder_to_search(&path), path);
    }
}
