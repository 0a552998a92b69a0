//! What the results of charts, kustomizations, patterns and templates have in common.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::checkout::input::{LFS_POINTER, OUTSIDE_LINK, Text, holds_objects};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::object::name_of;
use crate::engine::model::verdict::Verdict;
use crate::scan::report::{Entry, Origin, Row};
use crate::syntax::document::Field;
use crate::syntax::document::text::shell_word;
use crate::syntax::document::yaml::{self, Document, Problem};

/// A file that says how objects are made.
pub struct Recipe<'t> {
    pub text: &'t Text,
    pub document: Document<'t>,
    /// What its paths are relative to.
    pub folder: &'t Path,
    pub origin: Arc<Origin>,
}

impl<'t> Recipe<'t> {
    /// `None` for a file that only has a recipe's name: it is empty, broken or a manifest, and is reported as that.
    pub fn read(text: &'t Text, kind: &str) -> Option<Recipe<'t>> {
        let loaded = yaml::load(&text.content);
        if loaded.error.is_some() || loaded.documents.iter().any(|document| holds_objects(&document.root)) {
            return None;
        }
        let document = loaded.documents.into_iter().next().filter(|document| document.root.is_map())?;
        let folder = folder_of(text.input.path.as_deref()?);
        let own_name =
            [document.root["name"].text(), name_of(&document.root)].into_iter().find(|name| !name.is_empty());
        let name = own_name.map_or_else(|| last_name(folder), str::to_owned);
        let origin = Origin {
            file: Some(text.input.name.as_str().into()),
            kind: kind.into(),
            name: name.into(),
            ..Origin::default()
        };
        Some(Recipe { text, document, folder, origin: origin.into() })
    }

    pub fn root(&self) -> Field<'_> {
        Field::root(&self.document.root)
    }

    /// An error, after the file and line of the field that it is about.
    pub fn error_at(&self, pointer: &str, remark: &str) -> Entry {
        Entry::Error(Problem::new(self.document.line_of(pointer), remark).in_file(&self.text.input.name))
    }

    /// The path of a file that it names, spelled as the recipe's own is.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.text.input.path.as_deref().and_then(Path::parent).unwrap_or(self.folder).join(name)
    }

    pub fn row(&self, finding: Finding) -> Row {
        Row::new(&self.origin, Some(self.document.line_of(&finding.path)), finding)
    }
}

pub fn not_rendered(pointer: &str, kind: RefType, what: &str, message: String) -> Finding {
    let verdict = Verdict::new(Code::NotRendered).with_message(message);
    Finding { needs: Needs::Unknown, ..Finding::new(pointer, kind, what, verdict) }
}

/// A result about a file that could not be parsed.
pub fn whole_file(path: &Path, kind: &str, finding: Finding) -> Row {
    let file = Some(path.to_string_lossy().into());
    Row::new(
        &Origin { file, kind: kind.into(), name: last_name(path).into(), ..Origin::default() }.into(),
        Some(1),
        finding,
    )
}

/// For a template outside any chart.
pub fn template(path: &Path) -> Row {
    let message =
        "this template was not looked at; fill in its placeholders, and pipe the result to `mirrorgate check -`";
    whole_file(path, "File", not_rendered("", RefType::Url, &path.display().to_string(), message.into()))
}

pub fn lfs_pointer(path: &Path) -> Row {
    whole_file(path, "File", not_rendered("", RefType::Url, &path.display().to_string(), LFS_POINTER.into()))
}

pub fn outside_link(link: &Path) -> Row {
    let file = link.display().to_string();
    let finding = not_rendered("", RefType::Url, &file, OUTSIDE_LINK.into());
    // Its own name, and not that of its target.
    let name = link.file_name().unwrap_or_default().to_string_lossy().into();
    Row::new(
        &Origin { file: Some(file.into()), kind: "File".into(), name, ..Origin::default() }.into(),
        Some(1),
        finding,
    )
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path as one word of a shell command.
pub fn argument(path: &Path) -> String {
    let text = path.display().to_string();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text })
}

fn last_name(path: &Path) -> String {
    path.canonicalize().unwrap_or_default().file_name().unwrap_or_default().to_string_lossy().into()
}
