//! The variables that Argo CD puts into parameters, paths and kustomize's images.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::checkout::render::sources::{Revision, Sources};
use crate::syntax::document::Lenient;
use crate::syntax::document::text::shortened;

/// No name, path or URL is longer, and a repository could otherwise multiply a long one.
const MAX_VALUE_BYTES: usize = 1024;

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$(?:\{([^}]*)\}|(\$|[0-9]|\w+))").expect("the pattern is valid"));

/// The values of those variables for one source of one Application.
#[derive(Clone, Copy)]
pub struct Variables<'v> {
    pub application: &'v Value,
    pub source: &'v Value,
    pub sources: &'v Sources<'v>,
}

pub fn revision_of(source: &Value) -> Revision {
    Revision::of_argo(&source["targetRevision"].scalar(), source["tagPrefix"].text())
}

impl Variables<'_> {
    pub fn fill(self, text: &str) -> String {
        let value = |variable: &Captures<'_>| {
            let name = variable.get(1).or(variable.get(2)).map_or("", |name| name.as_str());
            self.value_of(name).map_or(variable[0].into(), |value| shortened(&value, MAX_VALUE_BYTES).into_owned())
        };
        VARIABLE.replace_all(text, value).into()
    }

    /// `None` for a commit that cannot be told. Its placeholder then stays, and is reported as one.
    fn value_of(self, name: &str) -> Option<String> {
        let spec = &self.application["spec"];
        let source = self.source;
        let revision = |length: usize| {
            if source["chart"].is_blank() {
                Some(
                    self.sources.commit(source["repoURL"].text(), &revision_of(source))?.chars().take(length).collect(),
                )
            } else {
                Some(source["targetRevision"].scalar())
            }
        };
        let field = match name.strip_prefix("ARGOCD_APP_").unwrap_or_default() {
            _ if name == "$" => return Some(name.into()),
            "REVISION" => return revision(usize::MAX),
            "REVISION_SHORT" => return revision(7),
            "REVISION_SHORT_8" => return revision(8),
            "NAME" => &self.application["metadata"]["name"],
            "NAMESPACE" => &spec["destination"]["namespace"],
            "PROJECT_NAME" => &spec["project"],
            "SOURCE_REPO_URL" => &source["repoURL"],
            "SOURCE_PATH" => &source["path"],
            "SOURCE_TARGET_REVISION" => &source["targetRevision"],
            _ => &Value::Null,
        };
        Some(field.scalar())
    }
}
