//! What a decision means on each route and in each mode.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use json_patch::Patch;
use serde::Serialize;

use super::Review;
use crate::engine::model::codes::Warn;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::mode::Mode;
use crate::engine::model::original::ORIGINAL;
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Edit;
use crate::syntax::document::text::{printable, redact, shortened};

/// Past 4096 bytes in all, the API server cuts every warning to 256.
const MAX_WARNING_BYTES: usize = 3500;
const MAX_SENTENCE_BYTES: usize = 1000;
const MAX_VALUE_BYTES: usize = 340;
const MAX_SUMMARY_BYTES: usize = 4000;
pub const UNCONFIGURED: &str = "nothing new is rewritten or rejected until the configuration is corrected";

/// The path that a review was sent to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Route {
    Mutate,
    Validate,
}

impl Route {
    pub fn name(self) -> &'static str {
        match self {
            Route::Mutate => "mutate",
            Route::Validate => "validate",
        }
    }
}

/// What an answer does, or would do outside audit mode. Public as a label in metrics and logs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Action {
    #[default]
    Admitted,
    Patched,
    WouldPatch,
    Rejected,
    WouldReject,
}

impl Action {
    pub fn name(self) -> &'static str {
        ["admitted", "patched", "would-patch", "rejected", "would-reject"][self as usize]
    }
}

/// A decision as the API server is told of it.
#[derive(Debug, Default)]
pub struct Answer {
    pub action: Action,
    /// The changes or the reasons, on one line that is safe to show.
    pub summary: String,
    pub warnings: Vec<String>,
    patch: Option<Patch>,
}

impl Answer {
    pub fn new(snapshot: &Snapshot, route: Route, decision: &Decision) -> Answer {
        let Some(mode) = decision.mode else { return Answer::default() };
        let is_refused = |finding: &&Finding| {
            let verdict = &finding.verdict;
            // In audit nothing was patched, so what is still to be rewritten is no reason.
            verdict.outcome() == Outcome::Denied
                || (verdict.outcome() == Outcome::Rewritten && verdict.must_change() && mode == Mode::Enforce)
        };
        let refusals = || decision.findings.iter().filter(is_refused).map(refusal);
        let changes = || decision.with_outcome(Outcome::Rewritten).map(change);
        let has_changes = || decision.with_outcome(Outcome::Rewritten).next().is_some();
        let acts = match route {
            Route::Mutate => decision.patch().next().is_some(),
            Route::Validate => refusals().next().is_some(),
        };
        let action = match (route, mode) {
            _ if !acts => Action::Admitted,
            (Route::Mutate, Mode::Enforce) => Action::Patched,
            (Route::Mutate, Mode::Audit) => Action::WouldPatch,
            (Route::Validate, Mode::Enforce) => Action::Rejected,
            (Route::Validate, Mode::Audit) => Action::WouldReject,
        };
        let summary = match action {
            Action::Admitted => String::new(),
            Action::Patched | Action::WouldPatch if has_changes() => joined(changes()),
            Action::Patched | Action::WouldPatch if adds_pull_secret(decision) => "adds the pull secret".into(),
            Action::Patched | Action::WouldPatch => format!("brings {ORIGINAL} up to date"),
            Action::Rejected | Action::WouldReject => joined(refusals()),
        };
        let fault = snapshot.config.fault.iter().filter(|_| route == Route::Mutate);
        let mut sentences = Vec::from_iter(fault.map(|fault| format!("{UNCONFIGURED}: {fault}")));
        if mode == Mode::Audit {
            sentences.extend(refusals().map(|reason| format!("would reject {reason}")));
        }
        if action == Action::WouldPatch {
            sentences.extend(changes().map(|change| format!("would rewrite {change}")));
            sentences.extend((!has_changes()).then(|| "would add the pull secret".into()));
        }
        if route == Route::Mutate {
            sentences.extend(decision.findings.iter().flat_map(|finding| cautions(snapshot, finding)));
        }
        let patch = (action == Action::Patched)
            .then(|| Edit::to_patch(decision.patch()).expect("the rules escape each key of a pointer"));
        Answer { action, summary, warnings: bounded(sentences), patch }
    }

    /// An answer that no decision is behind.
    pub fn plain(action: Action, reason: &str, warnings: Vec<String>) -> Answer {
        Answer { action, summary: joined([reason.into()].into_iter()), warnings: bounded(warnings), patch: None }
    }

    /// The AdmissionReview to send back.
    pub fn into_json(self, review: &Review<'_>) -> Vec<u8> {
        let is_rejected = self.action == Action::Rejected;
        let is_audit = matches!(self.action, Action::WouldPatch | Action::WouldReject);
        let response = Response {
            uid: review.uid(),
            allowed: !is_rejected,
            status: is_rejected.then_some(Status { code: 403, reason: "Forbidden", message: &self.summary }),
            warnings: &self.warnings,
            audit_annotations: is_audit.then_some(Annotations { action: self.action.name(), detail: &self.summary }),
            patch_type: self.patch.is_some().then_some("JSONPatch"),
            patch: self.patch.map(encode_patch),
        };
        to_json(&Reply { api_version: review.api_version(), kind: "AdmissionReview", response })
    }
}

fn encode_patch(patch: Patch) -> String {
    let json = to_json(&patch);
    // A patch can be megabytes long, so no more than two forms of it are held at once.
    drop(patch);
    STANDARD.encode(json)
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every key is a string")
}

fn adds_pull_secret(decision: &Decision) -> bool {
    decision.extras.iter().any(|edit| edit.pointer.contains("/imagePullSecrets"))
}

fn change(finding: &Finding) -> String {
    let to = redact(finding.verdict.to.as_deref().unwrap_or("nothing"));
    [&finding.location(), ": ", &shortened(&finding.from, MAX_VALUE_BYTES), " -> ", &shortened(&to, MAX_VALUE_BYTES)]
        .concat()
}

fn about(finding: &Finding, text: &str) -> String {
    let location = finding.location();
    match (&*finding.from, &*shortened(&location, MAX_VALUE_BYTES)) {
        ("", "") => text.into(),
        ("", location) => format!("{location}: {text}"),
        (from, location) => format!("{} ({location}): {text}", shortened(from, MAX_VALUE_BYTES)),
    }
}

fn refusal(finding: &Finding) -> String {
    match finding.verdict.rewrite() {
        Some(to) => {
            let remedy = "or check that the mutating webhook runs and that no later one undoes it";
            about(finding, &format!("this cannot work here and was not replaced; write {}, {remedy}", redact(to)))
        }
        None => about(finding, &finding.message()),
    }
}

fn cautions<'f>(snapshot: &Snapshot, finding: &'f Finding) -> impl Iterator<Item = String> + use<'f> {
    let verdict = &finding.verdict;
    let is_loud = match verdict.code().warn() {
        Warn::Never => false,
        Warn::Always => true,
        Warn::InAirGap => snapshot.knows_a_mirror(),
    };
    // A node's mirror set can settle what would otherwise be uncovered.
    let is_settled = verdict.outcome() == Outcome::Unchanged && verdict.code().outcome() == Outcome::Uncovered;
    let reason = (is_loud && !is_settled && verdict.outcome() != Outcome::Denied).then_some(verdict.message.as_ref());
    reason.into_iter().chain(verdict.notes.iter().map(|note| note.text())).map(|text| about(finding, text))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    let mut all = String::with_capacity(1024);
    for part in parts {
        if all.len() > MAX_SUMMARY_BYTES {
            return all + "; and more";
        }
        all.extend([if all.is_empty() { "" } else { "; " }, &printable(&shortened(&part, MAX_SUMMARY_BYTES))]);
    }
    all
}

fn bounded(sentences: Vec<String>) -> Vec<String> {
    let (mut warnings, mut bytes) = (Vec::new(), 0);
    for (index, sentence) in sentences.iter().enumerate() {
        let warning = format!("mirrorgate: {}", shortened(&printable(sentence), MAX_SENTENCE_BYTES));
        bytes += warning.len();
        if bytes > MAX_WARNING_BYTES {
            warnings.push(format!("mirrorgate: {} more; `mirrorgate check` lists them all", sentences.len() - index));
            break;
        }
        warnings.push(warning);
    }
    warnings
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    api_version: &'a str,
    kind: &'static str,
    response: Response<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status<'a>>,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    audit_annotations: Option<Annotations<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    /// In base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
}

#[derive(Serialize)]
struct Status<'a> {
    code: u16,
    reason: &'static str,
    message: &'a str,
}

#[derive(Serialize)]
struct Annotations<'a> {
    action: &'static str,
    detail: &'a str,
}
