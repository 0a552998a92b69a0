//! Files with which other tools deploy things. None of them is followed, so each is named.

use std::path::Path;

use super::unrendered::{not_rendered, whole_file};
use crate::engine::model::finding::RefType;
use crate::scan::report::Row;
use crate::syntax::reference::glob;

/// A pattern for the file's name, and the command that prints what it deploys.
const TOOLS: [(&str, &str); 12] = [
    ("helmfile*.yaml", "helmfile template"),
    ("helmfile*.yml", "helmfile template"),
    ("helmfile*.gotmpl", "helmfile template"),
    ("helmwave.yml*", "helmwave build"),
    ("fleet.yaml", "fleet target"),
    ("skaffold.yaml", "skaffold render"),
    ("devspace.yaml", "devspace render"),
    (".kluctl.y*ml", "kluctl render"),
    ("jsonnetfile.json", "jsonnet"),
    ("*.jsonnet", "jsonnet"),
    ("timoni.cue", "timoni build"),
    ("Tiltfile", "tilt alpha tiltfile-result"),
];

/// `None` for any other file.
pub fn row(file: &Path) -> Option<Row> {
    let is_in_helmfile_folder = file.parent().is_some_and(|folder| folder.ends_with("helmfile.d"));
    let name = if is_in_helmfile_folder { "helmfile.yaml" } else { file.file_name()?.to_str()? };
    let (_, command) = TOOLS.iter().find(|(pattern, _)| glob::matches(pattern, name))?;
    let message =
        format!("what this file deploys was not looked at; render it with `{command}`, and give that output too");
    Some(whole_file(file, "File", not_rendered("", RefType::Url, &file.display().to_string(), message)))
}
