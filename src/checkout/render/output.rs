//! What one render gives.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::Value;

use super::secrets::Secrets;
use crate::engine::model::finding::RefType;
use crate::syntax::reference::wanted_version::WantedVersion;

/// One of the user's own files, as opposed to a copy or a download.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UserFile {
    /// Canonical.
    pub path: PathBuf,
    /// As results spell it.
    pub name: String,
}

/// The object or recipe that a result is about, and the field in it.
#[derive(Debug, Clone, Default)]
pub struct Site {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub pointer: String,
    /// The file's name and the line. `None` in something that was fetched.
    pub place: Option<(String, usize)>,
}

/// Objects that have one origin.
#[derive(Debug, Clone, Default)]
pub struct Part {
    pub text: String,
    /// The file that they were made from, or the nearest one.
    pub file: Option<UserFile>,
    /// The text has the same lines as the file.
    pub is_verbatim: bool,
    /// Where they come from, if that is not `file`.
    pub foreign_origin: Option<String>,
    /// They stand for what an installer usually creates, or for a cluster with more APIs. That is no known fact, so they are never denied.
    pub is_assumed: bool,
}

/// Something that was not looked at.
#[derive(Debug, Clone)]
pub struct Gap {
    /// `None` for that of the rendered source.
    pub subject: Option<GapSubject>,
    /// With its remedy.
    pub cause: String,
}

/// A reference, and where it stands.
#[derive(Debug, Clone)]
pub struct GapSubject {
    pub site: Site,
    pub kind: RefType,
    pub reference: String,
}

/// Something that a render fetches, and that no single field of an object names.
#[derive(Debug, Clone)]
pub struct Download {
    /// `None` for that of the rendered source.
    pub site: Option<Site>,
    pub wanted: Downloaded,
}

/// What is fetched, and by which program.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Downloaded {
    /// By Flux, from this HelmRepository.
    FluxChart {
        repository: Value,
        name: String,
        version: WantedVersion,
        /// Flux checks its signature.
        is_verified: bool,
    },
    /// By Helm or kustomize.
    Chart {
        repository: String,
        name: String,
        version: String,
    },
    /// A kustomization's entry that may be a folder of a repository.
    Base(String),
    File(String),
}

/// The objects of one render, and all that has been noted beside them.
#[derive(Debug, Clone, Default)]
pub struct Output {
    /// What was rendered, such as "chart web 1.2.0". It becomes a step of `via`.
    pub title: Option<String>,
    pub parts: Vec<Part>,
    /// All the objects on a cluster that has every API that a chart tests for. Empty if there is no such test.
    pub with_more_apis: Vec<Part>,
    pub gaps: Vec<Gap>,
    pub downloads: Vec<Download>,
    /// The user's files and folders that this speaks for, so that they are not checked as they lie. Canonical.
    pub covered: Vec<PathBuf>,
    /// Those that it has failed on. They are checked as they lie, and not rendered a second time.
    pub tried: Vec<PathBuf>,
    /// The values of Secrets that have gone into it.
    pub secrets: Secrets,
}

impl Output {
    pub fn failed(cause: String) -> Output {
        Output { gaps: vec![Gap { subject: None, cause }], ..Output::default() }
    }

    pub fn with_gap(mut self, cause: String) -> Output {
        self.add_gap(cause);
        self
    }

    pub fn add_gap(&mut self, cause: String) {
        self.gaps.push(Gap { subject: None, cause });
    }

    /// Adds to `parts` what only the cluster with more APIs gets. Names may then repeat, so kustomize has to be done.
    pub fn join_variants(&mut self) {
        let mut optional = std::mem::take(&mut self.with_more_apis);
        let usual = self.parts.iter().filter(|_| !optional.is_empty());
        let known: HashSet<&str> = usual.map(|part| part.text.trim()).collect();
        optional.retain(|part| !known.contains(part.text.trim()));
        self.parts.extend(optional.into_iter().map(|part| Part { is_assumed: true, ..part }));
    }

    /// Takes over all but the objects of a render that this one builds on.
    pub fn take_notes_of(&mut self, inner: &Output) {
        self.gaps.extend_from_slice(&inner.gaps);
        self.downloads.extend_from_slice(&inner.downloads);
        self.covered.extend_from_slice(&inner.covered);
        self.tried.extend_from_slice(&inner.tried);
        self.secrets.add_all(&inner.secrets);
    }
}

/// One source of an Application or the like, and what came of it.
#[derive(Debug, Clone)]
pub struct RenderedSource {
    /// The field that names the source.
    pub pointer: String,
    pub kind: RefType,
    /// The source, for a result that says that it was not rendered.
    pub reference: String,
    /// For objects that name none.
    pub namespace: String,
    pub output: Output,
}

impl RenderedSource {
    pub fn new(pointer: &str, kind: RefType, reference: &str, output: Result<Output, String>) -> RenderedSource {
        let output = output.unwrap_or_else(Output::failed);
        RenderedSource { pointer: pointer.into(), kind, reference: reference.into(), namespace: String::new(), output }
    }

    pub fn in_namespace(self, namespace: &str) -> RenderedSource {
        RenderedSource { namespace: namespace.into(), ..self }
    }
}
