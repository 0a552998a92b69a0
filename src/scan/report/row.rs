//! One result, and the object that it was found in.

use std::sync::Arc;

use thin_vec::ThinVec;

use super::remedy::Remedy;
use super::tasks::Weight;
use crate::engine::model::codes::{Code, Warn};
use crate::engine::model::finding::Finding;
use crate::engine::model::object::{name_of, qualified};
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::Node;
use crate::syntax::document::text::redact;

/// The webhook leaves these as they are, since it has nothing better.
const CANNOT_WORK: [Code; 6] = [
    Code::ImageInvalid,
    Code::ImageAmbiguous,
    Code::RepositoryInvalid,
    Code::CatalogMissing,
    Code::CatalogNotMirrored,
    Code::ValuesTooLarge,
];

/// The object that references were found in. Some commands hold one for every object, so its texts have no spare room.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// Set for an object that is stored in one.
    pub cluster: Option<Arc<str>>,
    pub file: Option<Arc<str>>,
    pub api_version: Box<str>,
    pub kind: Box<str>,
    pub namespace: Box<str>,
    pub name: Box<str>,
    /// Such as "Deployment web", for what a workload has made in a cluster.
    pub owner: Option<Box<str>>,
    /// Whether `repoint` moves stored objects of its kind.
    pub is_repointed: bool,
    /// What produced it, outermost first. Empty for an object that is checked as it lies.
    pub via: Vec<String>,
}

impl Origin {
    pub fn new(object: &Node<'_>, namespace: &str) -> Origin {
        let kind = object["kind"].text().into();
        let name = name_of(object).into();
        let api_version = object["apiVersion"].text().into();
        Origin { api_version, kind, namespace: namespace.into(), name, ..Origin::default() }
    }

    /// The kind and name of its owner, or else its own.
    pub(super) fn outermost(&self) -> String {
        self.owner.as_deref().map_or_else(|| format!("{} {}", self.kind, self.name), str::to_owned)
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.kind, qualified(&self.namespace, &self.name))
    }

    /// The same on each run, though a chart may draw an object's name at random.
    pub fn stable_title(&self) -> String {
        let in_chart =
            self.file.as_ref().filter(|_| !self.via.is_empty()).and_then(|file| file.rsplit_once("/templates/"));
        match in_chart {
            Some((chart, template)) => {
                format!("{} in {}/templates/{template}", self.kind, chart.rsplit(['/', ' ']).next().unwrap_or(chart))
            }
            None => self.title(),
        }
    }

    pub(super) fn described_via(&self) -> Option<String> {
        (!self.via.is_empty()).then(|| format!("via {}", self.via.join(" > ")))
    }
}

/// A finding, with where it stands.
#[derive(Debug)]
pub struct Row {
    pub origin: Arc<Origin>,
    pub line: Option<usize>,
    pub finding: Finding,
    /// Where the field takes another spelling than the finding's `to`. It holds no credentials.
    pub to_paste: Option<String>,
    /// What `--imageset` and `--registry` say of its target, and the node of its pull.
    pub lookups: ThinVec<Lookup>,
    /// Those to which `--imageset` limits the image, such as `linux/amd64`. Empty for all.
    pub platforms: ThinVec<String>,
    /// What the reference was before the webhook rewrote it, as the object's annotation has it.
    pub original: Option<Box<str>>,
    pub accepted: Option<Arc<Acceptance>>,
    /// The reference is made with a Secret's value, which has been masked.
    pub holds_secret: bool,
    /// It names a remote base or a chart that nobody has looked into, whatever its outcome.
    pub is_unfollowed: bool,
}

/// The answer of an image set, a registry or a node about one target.
#[derive(Debug, Clone)]
pub struct Lookup {
    pub source: LookupSource,
    /// Public, as the `status` in the JSON.
    pub status: &'static str,
    /// Set unless all is well.
    pub problem: Option<String>,
    pub is_failure: bool,
    /// For a node: the cause of its failure, and what mends that.
    pub diagnosis: Option<Box<(String, Remedy)>>,
}

/// Who has answered a look-up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LookupSource {
    ImageSet,
    Registry,
    Node,
}

impl LookupSource {
    pub const ALL: [LookupSource; 3] = [LookupSource::ImageSet, LookupSource::Registry, LookupSource::Node];

    /// Public, as a key of a result in the JSON. The first two are also the names of their flags.
    pub fn name(self) -> &'static str {
        match self {
            LookupSource::ImageSet => "imageset",
            LookupSource::Registry => "registry",
            LookupSource::Node => "pull",
        }
    }
}

/// Why a result fails no gate. Public as its `accepted`.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Acceptance {
    pub reason: String,
    /// The last day on which it counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
}

impl Acceptance {
    pub fn sentence(&self) -> String {
        let until = self.until.as_ref().map(|day| format!(" until {day}")).unwrap_or_default();
        format!("accepted{until}: {}", self.reason)
    }
}

/// The outcome as people read it. A stored object that the webhook would change has not been rewritten.
pub(super) fn label_of(outcome: Outcome, is_stored: bool) -> &'static str {
    if is_stored && outcome == Outcome::Rewritten { "to rewrite" } else { outcome.name() }
}

impl Row {
    pub fn new(origin: &Arc<Origin>, line: Option<usize>, finding: Finding) -> Row {
        Row {
            origin: origin.clone(),
            line,
            finding,
            to_paste: None,
            lookups: ThinVec::new(),
            platforms: ThinVec::new(),
            original: None,
            accepted: None,
            holds_secret: false,
            is_unfollowed: false,
        }
    }

    pub fn outcome(&self) -> Outcome {
        self.finding.verdict.outcome()
    }

    pub(super) fn label(&self) -> &'static str {
        label_of(self.outcome(), self.origin.cluster.is_some())
    }

    /// Nor has a stored reference been "mapped" yet.
    pub(super) fn message(&self) -> String {
        let message = self.finding.message();
        let tells_of_change = self.finding.verdict.code().tells_of_change();
        if tells_of_change && self.origin.cluster.is_some() { format!("would be {message}") } else { message }
    }

    pub fn to(&self) -> Option<String> {
        self.to_paste.clone().or_else(|| self.finding.verdict.to.as_deref().map(|to| redact(to).into()))
    }

    /// Whether it stands for something that was not looked at, or could not be judged.
    fn is_unseen(&self) -> bool {
        self.is_unfollowed
            || matches!(self.finding.verdict.code(), Code::NotRendered | Code::OverBudget | Code::CatalogUnknown)
    }

    /// Whether all that is wrong with it is that something was not rendered.
    pub(super) fn lacks_only_render(&self) -> bool {
        self.finding.verdict.code() == Code::NotRendered || (self.is_unfollowed && self.outcome() == Outcome::Unchanged)
    }

    /// A stored Pod or run that works needs nothing, and its successor is born right. Any other object waits for `repoint`.
    pub(super) fn is_stale(&self) -> bool {
        self.outcome() == Outcome::Rewritten && self.origin.is_repointed
    }

    pub(super) fn weight(&self, fail_on: &[Outcome]) -> Weight {
        self.weight_if(fail_on.contains(&self.outcome()) || self.lookups.iter().any(|lookup| lookup.is_failure))
    }

    /// The look-up that is its cause. What the mirror lacks comes second to a fault of the reference itself.
    pub(super) fn failed_lookup(&self) -> Option<&Lookup> {
        let lookup = self.lookups.iter().rfind(|lookup| lookup.is_failure)?;
        (lookup.source == LookupSource::Node || !self.weight_if(false).blocks()).then_some(lookup)
    }

    fn weight_if(&self, is_gated: bool) -> Weight {
        let outcome = self.outcome();
        match outcome {
            _ if self.accepted.is_some() => Weight::Remark,
            _ if self.lacks_only_render() && !is_gated => Weight::NotLookedAt,
            _ if is_gated || self.is_unseen() => Weight::Fails,
            Outcome::Denied => Weight::Fails,
            Outcome::Uncovered => Weight::Blocks,
            _ if self.is_stale() || CANNOT_WORK.contains(&self.finding.verdict.code()) => Weight::Blocks,
            _ if self.has_remark() => Weight::Remark,
            Outcome::Unchanged => Weight::Fine,
            Outcome::Rewritten | Outcome::Deferred => Weight::Routine,
        }
    }

    pub(super) fn is_failure(&self, fail_on: &[Outcome]) -> bool {
        self.weight(fail_on).fails()
    }

    /// What is said of this reference alone.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let message = self.finding.message();
        let has_failed_lookup = self.failed_lookup().is_some();
        let rest = match message.strip_prefix(self.finding.verdict.code().text()) {
            // The look-up's failure is then its cause, and must not hide this.
            _ if has_failed_lookup && matches!(self.outcome(), Outcome::Denied | Outcome::Uncovered) => &message,
            Some(rest) => rest.trim_start_matches([';', ':', ',', ' ']),
            None => &message,
        };
        let own = Some(rest.to_owned()).filter(|rest| !rest.is_empty());
        let problems =
            self.lookups.iter().filter(|lookup| lookup.diagnosis.is_none()).filter_map(|lookup| lookup.problem.clone());
        own.into_iter().chain(problems).chain(self.accepted.as_ref().map(|acceptance| acceptance.sentence()))
    }

    /// Whether an entry of `--accept` that matches it has work to do.
    pub fn needs_attention(&self, fail_on: &[Outcome]) -> bool {
        self.is_failure(fail_on) || self.outcome() == Outcome::Uncovered || self.has_remark()
    }

    /// Whether people should see it. The rest is in the JSON.
    pub(super) fn is_notable(&self) -> bool {
        self.outcome() != Outcome::Unchanged || self.has_remark()
    }

    pub(super) fn has_remark(&self) -> bool {
        let verdict = &self.finding.verdict;
        verdict.code().warn() != Warn::Never || !verdict.notes.is_empty() || self.problems().next().is_some()
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = &str> {
        self.lookups.iter().filter_map(|lookup| lookup.problem.as_deref())
    }

    /// The whole result in one line.
    pub(super) fn sentence(&self) -> String {
        let to = self.to().map(|to| format!(" -> {to}")).unwrap_or_default();
        let said = format!("{} {}{to}: {}", self.label(), self.finding.from, self.message());
        let remarks = self.problems().map(str::to_owned).chain(self.origin.described_via());
        remarks.fold(said, |said, remark| format!("{said}; {remark}"))
    }
}
