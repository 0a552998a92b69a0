//! What was decided about one reference.

use std::borrow::Cow;

use serde::Serialize;

use super::codes::Code;
use super::original::InText;
use super::verdict::{Note, Verdict};
use crate::syntax::document::Budget;
use crate::syntax::document::Field;
use crate::syntax::document::text::{redact, strip_credentials};
use crate::syntax::reference::wanted_version::WantedVersion;

/// A longer text is no reference that could work. It is not shown in part, since that might be half a password.
const MAX_SHOWN_BYTES: usize = 8 * 1024;
/// For deciding one reference, however short, and for telling of it.
const COST_OF_FINDING: usize = 768;

/// What a reference names. Public as the `type` of a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RefType {
    Image,
    Catalog,
    Chart,
    Git,
    Url,
}

impl RefType {
    pub const ALL: [RefType; 5] = [RefType::Image, RefType::Catalog, RefType::Chart, RefType::Git, RefType::Url];

    pub fn name(self) -> &'static str {
        ["image", "catalog", "chart", "git", "url"][self as usize]
    }

    /// The code of such a reference in a field that the webhook does not change.
    pub fn outside_code(self) -> Code {
        match self {
            RefType::Image => Code::OutsideImage,
            RefType::Catalog => Code::OutsideCatalog,
            RefType::Chart | RefType::Git | RefType::Url => Code::OutsideUrl,
        }
    }
}

/// What has to be on the mirror, where `from` and `to` alone do not say.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Needs {
    #[default]
    Reference,
    Chart {
        /// Empty for an `oci://` source, whose URL names the artifact.
        name: String,
        version: Box<WantedVersion>,
    },
    /// The image's name follows this prefix, such as `oci://`.
    ImageAfter(String),
    /// The field holds only a part of the image, or a variable. These are its whole names, outside and on the mirror.
    WholeImage {
        source: Box<str>,
        target: Option<Box<str>>,
    },
    Package(Box<WantedPackage>),
    /// The field does not tell: a chart's name or an image's tag stands somewhere else.
    Unknown,
}

/// An operator package. Empty fields ask for nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WantedPackage {
    pub package: String,
    pub channel: String,
    pub starting_csv: String,
    /// It stays at `starting_csv` until someone approves another.
    pub is_pinned: bool,
    /// The version or the range that a ClusterExtension asks for.
    pub range: String,
    /// Set for a ClusterExtension, which has no default channel: those that it looks in. None stands for all.
    pub extension_channels: Option<Vec<String>>,
    /// It does not name its catalog.
    pub is_from_any_catalog: bool,
}

impl Needs {
    pub fn whole_image(source: String, target: Option<String>) -> Needs {
        Needs::WholeImage { source: source.into(), target: target.map(Box::from) }
    }

    /// For a version that Helm or Argo CD reads.
    pub fn chart(name: &str, version: &str) -> Needs {
        Needs::Chart { name: name.into(), version: Box::new(WantedVersion::for_helm(version)) }
    }
}

/// A verdict, tied to the field that it is about. Reports have one row for each, so its rarer parts are boxed.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// JSON pointer.
    pub path: String,
    /// For a reference inside a string of YAML or JSON: its pointer in there.
    pub inner: Option<String>,
    /// Where its rewrite stands in that string.
    pub in_text: Option<Box<InText>>,
    pub kind: RefType,
    /// For showing: credentials are masked. `without_credentials` gives the reference to work with.
    pub from: String,
    /// What `without_credentials` returns, where that is not `from`.
    pub stripped: Option<String>,
    pub verdict: Verdict,
    pub needs: Needs,
    /// It is passed to a chart, which may put a registry before it or a tag after it.
    pub is_helm_value: bool,
    /// What fetches it checks its signature.
    pub is_verified: bool,
}

impl Finding {
    pub fn new(path: impl Into<String>, kind: RefType, from: &str, verdict: Verdict) -> Finding {
        let (from, stripped) = if from.len() > MAX_SHOWN_BYTES {
            (format!("a text of {} bytes", from.len()), Some(String::new()))
        } else {
            let shown = redact(from).into_owned();
            let stripped = (shown != from).then(|| strip_credentials(from).into_owned());
            (shown, stripped)
        };
        Finding {
            path: path.into(),
            inner: None,
            in_text: None,
            kind,
            from,
            stripped,
            verdict,
            needs: Needs::Reference,
            is_helm_value: false,
            is_verified: false,
        }
    }

    pub fn of_helm_value(field: Field<'_>, kind: RefType, verdict: Verdict) -> Finding {
        let from = field.text();
        Finding { is_helm_value: true, ..Finding::new(field.pointer, kind, from, verdict) }
    }

    /// The reference less its credentials, to parse or to copy. Nothing is kept of a text that is too long to be one.
    pub fn without_credentials(&self) -> &str {
        self.stripped.as_deref().unwrap_or(&self.from)
    }

    pub fn mark_as_verified(&mut self) {
        self.is_verified = true;
        if self.verdict.to.is_some() {
            self.verdict.notes.push(Note::Other("it is verified, so mirror its signatures too".into()));
        }
    }

    /// In units of a budget.
    pub fn cost(&self) -> usize {
        let verdict = &self.verdict;
        let texts =
            [&self.path, &self.from].into_iter().chain(&self.stripped).chain(&verdict.to).chain(&verdict.node_pulls);
        let remarks = verdict.message.len() + verdict.notes.iter().map(|note| note.text().len()).sum::<usize>();
        COST_OF_FINDING + verdict.extra_cost + Budget::TEXT_COPY * texts.map(String::len).sum::<usize>() + 2 * remarks
    }

    /// The message with its notes, as reports show it.
    pub fn message(&self) -> String {
        let notes = self.verdict.notes.iter().map(Note::text);
        std::iter::once(self.verdict.message.as_ref()).chain(notes).collect::<Vec<_>>().join("; ")
    }

    pub fn location(&self) -> Cow<'_, str> {
        self.inner.as_ref().map_or(self.path.as_str().into(), |inner| format!("{}#{inner}", self.path).into())
    }
}
