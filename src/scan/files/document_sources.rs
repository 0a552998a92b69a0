//! The file that a document's results point at. For Helm's output on a pipe, that is the template.

use std::path::PathBuf;
use std::sync::Arc;

use crate::checkout::input::{LineGuesser, PipedTemplates, Text};
use crate::syntax::document::yaml::Document;

/// Tells where each document of one input comes from.
pub struct DocumentSources<'t> {
    /// That of the input.
    name: Arc<str>,
    templates: Option<PipedTemplates<'t>>,
    pub guesser: LineGuesser,
}

/// Where one document comes from.
pub struct DocumentSource {
    /// The result's `file`.
    pub name: Arc<str>,
    pub via: Vec<String>,
    /// The file to look for a line in, if that is not the input. Empty if it was not found.
    pub template: Option<PathBuf>,
}

impl<'t> DocumentSources<'t> {
    pub fn of(text: &'t Text) -> DocumentSources<'t> {
        let templates = text.input.is_piped().then(|| PipedTemplates::of(&text.content)).flatten();
        DocumentSources { name: text.input.name.as_str().into(), templates, guesser: LineGuesser::default() }
    }

    pub fn of_document(&self, document: &Document<'_>) -> DocumentSource {
        let input = &self.name;
        let line = document.mark.line();
        let Some((templates, template)) = self.templates.as_ref().and_then(|all| Some((all, all.at(line)?))) else {
            return DocumentSource { name: input.clone(), via: Vec::new(), template: None };
        };
        let file = templates.file_of(template);
        DocumentSource {
            name: file.as_ref().map_or(template.into(), |file| file.to_string_lossy().into()),
            via: vec![format!("helm's output at {input}:{line}"), template.into()],
            template: Some(file.unwrap_or_default()),
        }
    }
}
