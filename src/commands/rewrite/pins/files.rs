//! Files, and places in them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::checkout::input::{Input, passes_outside_link, shown};
use crate::checkout::kustomize::Located;
use crate::syntax::document::Field;
use crate::syntax::document::yaml::Document;

/// One value in one file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Canonical.
    pub file: Rc<Path>,
    pub document: usize,
    pub line: usize,
    pub pointer: String,
    /// For a value in a patch: its pointer in there. `pointer` is then that of the patch's entry.
    pub in_patch: Option<String>,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", shown(&self.file).display(), self.line)
    }
}

impl Place {
    /// A line of a file, and no one value.
    pub fn of_line(file: Rc<Path>, line: usize) -> Place {
        Place { file, document: 0, line, pointer: String::new(), in_patch: None }
    }
}

/// One document of a file.
#[derive(Debug, Clone, Copy)]
pub struct FileDocument<'d> {
    /// Canonical.
    pub file: &'d Rc<Path>,
    pub document: &'d Document<'d>,
    /// Its position in the file.
    pub index: usize,
}

impl<'d> FileDocument<'d> {
    pub fn all(file: &'d Rc<Path>, documents: &'d [Document<'d>]) -> impl Iterator<Item = FileDocument<'d>> {
        documents.iter().enumerate().map(move |(index, document)| FileDocument { file, document, index })
    }

    pub fn folder(self) -> &'d Path {
        self.file.parent().unwrap_or(self.file)
    }

    pub fn root(self) -> Field<'d> {
        Field::root(&self.document.root)
    }

    pub fn place(self, pointer: &str) -> Place {
        let line = self.document.line_of(pointer);
        Place { file: self.file.clone(), document: self.index, line, pointer: pointer.into(), in_patch: None }
    }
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

/// The text of an entry that is inline or names a file, and that file.
pub fn text_of(folder: &Path, entry: &Located) -> Option<(String, Option<PathBuf>)> {
    let written = entry.value.as_str()?;
    match resolve(folder, written) {
        Some(file) => Some((read(&file).ok()?, Some(file))),
        None => Some((written.into(), None)),
    }
}
