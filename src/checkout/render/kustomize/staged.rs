//! The kustomization that is being copied, and how messages point into it.

use crate::checkout::kustomize::WrittenAt;
use crate::checkout::render::location::Location;
use crate::checkout::render::output::Site;
use crate::syntax::document::yaml::Document;

/// Where a kustomization comes from, and where its copy goes.
pub struct StagedKustomization<'c> {
    pub folder: &'c Location,
    /// The name of its copy's folder.
    pub copy: String,
    /// `None` for one that no file holds.
    pub written: Option<(&'c Location, &'c Document<'c>)>,
}

impl StagedKustomization<'_> {
    pub fn site(&self, at: &WrittenAt) -> Site {
        let place = self.line_of(at).and_then(|(file, line)| Some((file.user_file()?.name, line)));
        let name = self.folder.user_file().and_then(|folder| Some(folder.path.file_name()?.to_string_lossy().into()));
        let name = name.unwrap_or_else(|| self.folder.to_string());
        Site { kind: "Kustomization".into(), name, pointer: at.pointer.clone(), place, ..Site::default() }
    }

    /// The cause, after the file and line of a field.
    pub fn message(&self, at: &WrittenAt, cause: &str) -> String {
        match self.line_of(at) {
            Some((file, line)) => format!("{file}:{line}: {cause}"),
            None => cause.into(),
        }
    }

    /// What an overlay has added counts as standing at the start.
    fn line_of(&self, at: &WrittenAt) -> Option<(&Location, usize)> {
        let (file, document) = self.written?;
        Some((file, document.line_of(if at.is_in_overlay { "" } else { &at.pointer })))
    }
}
