//! Looks around the paths that `rewrite` was given, since a pin on their images may stand elsewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::deployers::Deployers;
use super::files::{is_kustomization_file, kustomization_in, may_hold_yaml, read};
use super::guards::Guards;
use crate::checkout::input::{checkout_of, passes_outside_link};

#[derive(Debug, Default)]
pub struct Search {
    /// Those that hold a kustomization.
    pub folders: BTreeSet<PathBuf>,
    pub deployers: Deployers,
    pub guards: Guards,
    /// Where the search began without a Git checkout to say how far it should go.
    pub roots_outside_git: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Search {
    /// `paths` are those of the command line, and `given` the files in them, canonical.
    pub fn around(paths: &[PathBuf], given: &BTreeSet<PathBuf>) -> Search {
        let mut search = Search::default();
        let paths = paths.iter().filter(|path| path.as_os_str() != "-").filter_map(|path| path.canonicalize().ok());
        let root_of = |path: PathBuf| checkout_of(&path).unwrap_or_else(|| surroundings(&path)).into();
        let roots: BTreeSet<PathBuf> = paths.map(root_of).collect();
        let mut files = below(&roots, &mut search.warnings);
        files.extend(given.iter().cloned());
        let kustomizations = files.iter().filter(|file| is_kustomization_file(file));
        search.folders = kustomizations.filter_map(|file| Some(file.parent()?.into())).collect();
        for file in files.iter().filter_map(|file| file.canonicalize().ok()).collect::<BTreeSet<_>>() {
            match read(&file) {
                Ok(text) => {
                    let file = file.into();
                    search.deployers.notice(&file, &text, &roots);
                    search.guards.notice(&file, &text);
                }
                Err(cause) => search.warnings.push(format!("{cause}; it was not searched for kustomize's images")),
            }
        }
        search.roots_outside_git = roots.into_iter().filter(|root| checkout_of(root).is_none()).collect();
        search
    }
}

/// Where to look for pins on what is in `path`, which is canonical and in no Git checkout: the working folder if that
/// holds it, and the folder above its outermost kustomization, where a base has its overlays.
fn surroundings(path: &Path) -> &Path {
    let holds_everything = [Some(std::env::temp_dir()), std::env::home_dir(), Some("/".into())];
    let here = std::env::current_dir().unwrap_or_default();
    let is_wanted = |folder: &Path, child: &Path| {
        folder == here || kustomization_in(folder).is_some() || kustomization_in(child).is_some()
    };
    let above =
        path.ancestors().skip(1).take_while(|folder| !holds_everything.iter().flatten().any(|all| all == folder));
    above
        .zip(path.ancestors())
        .filter(|(folder, child)| is_wanted(folder, child))
        .last()
        .map_or(path, |(folder, _)| folder)
}

/// Every YAML or JSON file below these canonical paths. What cannot be listed is added to `warnings`.
fn below(roots: &BTreeSet<PathBuf>, warnings: &mut Vec<String>) -> BTreeSet<PathBuf> {
    let outermost = roots.iter().filter(|root| !root.ancestors().skip(1).any(|above| roots.contains(above)));
    let entries =
        outermost.flat_map(|root| WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git"));
    let mut files = BTreeSet::new();
    for entry in entries {
        let is_link = entry.as_ref().is_ok_and(walkdir::DirEntry::path_is_symlink);
        match entry.map(walkdir::DirEntry::into_path) {
            Ok(path) if may_hold_yaml(&path) && !(is_link && passes_outside_link(&path)) => drop(files.insert(path)),
            Ok(_) => {}
            Err(error) => warnings.push(format!("{error}; it was not searched for kustomize's images")),
        }
    }
    files
}
