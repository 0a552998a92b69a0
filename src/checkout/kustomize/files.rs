//! Files, and places in them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::checkout::input::{Input, passes_outside_link};
use crate::syntax::document::Field;
use crate::syntax::document::yaml::Document;

pub const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// One value in one file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Canonical.
    pub file: Rc<Path>,
    pub document: usize,
    pub line: usize,
    pub pointer: String,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", shown(&self.file).display(), self.line)
    }
}

impl Place {
    pub fn new(file: &Rc<Path>, documents: &[Document<'_>], document: usize, pointer: &str) -> Place {
        Place { file: file.clone(), document, line: documents[document].line_of(pointer), pointer: pointer.into() }
    }
}

/// One document of a file.
#[derive(Debug, Clone, Copy)]
pub struct Sheet<'d> {
    pub file: &'d Rc<Path>,
    /// What its paths are relative to. For a link, that is not where `file` is.
    pub folder: &'d Path,
    pub documents: &'d [Document<'d>],
    pub index: usize,
}

impl<'d> Sheet<'d> {
    pub fn all(file: &'d Rc<Path>, folder: &'d Path, documents: &'d [Document<'d>]) -> impl Iterator<Item = Sheet<'d>> {
        (0..documents.len()).map(move |index| Sheet { file, folder, documents, index })
    }

    pub fn root(self) -> Field<'d> {
        Field::root(&self.documents[self.index].root)
    }

    pub fn place(self, field: &Field<'_>) -> Place {
        Place::new(self.file, self.documents, self.index, &field.pointer)
    }
}

/// kustomize reads its own keys in any case.
pub fn setting<'a>(map: &Field<'a>, key: &str) -> Field<'a> {
    let written =
        map.node.entries().iter().map(|(written, _)| written).find(|written| written.eq_ignore_ascii_case(key));
    map.get(written.map_or(key, |written| written))
}

/// Relative to the working folder, if it lies below that.
pub fn shown(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

/// What a path in a file leads to, canonical. `None` if that does not exist, or lies behind a link out of the checkout.
pub fn resolve(folder: &Path, entry: &str) -> Option<PathBuf> {
    let path = folder.join(entry);
    path.canonicalize().ok().filter(|_| !passes_outside_link(&path))
}

pub fn read(path: &Path) -> Result<String, String> {
    // Reading a pipe would never end.
    if !path.is_file() {
        return Err(format!("{}: it is no file", shown(path).display()));
    }
    Ok(Input::file(path).read()?.content)
}

pub fn is_kustomization_file(path: &Path) -> bool {
    KUSTOMIZATION_FILES.iter().any(|name| path.ends_with(name))
}

pub fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATION_FILES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

pub fn may_hold_yaml(path: &Path) -> bool {
    Input::found(path).may_be_manifest() && path.is_file()
}
