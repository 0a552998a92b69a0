//! What a decision means on each route and in each mode.

use json_patch::Patch;

use super::response::{AdmissionResponse, AuditAnnotations, ResponseStatus};
use super::review::Review;
use super::wording;
use crate::engine::model::codes::Warn;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::mode::Mode;
use crate::engine::model::original::ORIGINAL;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Edit;

/// What is said while a replica has no good configuration.
pub const UNCONFIGURED: &str = "nothing new is rewritten or rejected until the configuration is corrected";

/// The path that a review was sent to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReviewRoute {
    Mutate,
    Validate,
}

impl ReviewRoute {
    pub fn name(self) -> &'static str {
        match self {
            ReviewRoute::Mutate => "mutate",
            ReviewRoute::Validate => "validate",
        }
    }
}

/// What an answer does, or would do outside audit mode. Public as a label in metrics and logs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum AnswerAction {
    #[default]
    Admitted,
    Patched,
    WouldPatch,
    Rejected,
    WouldReject,
}

impl AnswerAction {
    pub fn name(self) -> &'static str {
        match self {
            AnswerAction::Admitted => "admitted",
            AnswerAction::Patched => "patched",
            AnswerAction::WouldPatch => "would-patch",
            AnswerAction::Rejected => "rejected",
            AnswerAction::WouldReject => "would-reject",
        }
    }
}

/// A decision as the API server is told of it.
#[derive(Debug, Default)]
pub struct Answer {
    pub action: AnswerAction,
    /// The changes or the reasons, on one line that is safe to show.
    pub summary: String,
    pub warnings: Vec<String>,
    patch: Option<Patch>,
}

impl Answer {
    pub fn new(snapshot: &Snapshot, route: ReviewRoute, decision: &Decision) -> Answer {
        let Some(mode) = decision.mode else { return Answer::default() };
        let action = action_for(route, mode, decision);
        let mut patch = None;
        if action == AnswerAction::Patched {
            patch = Some(Edit::to_patch(decision.patch()).expect("the rules escape each key of a pointer"));
        }
        let warnings = wording::as_warnings(warnings_for(snapshot, route, mode, action, decision));
        Answer { action, summary: summary_for(mode, action, decision), warnings, patch }
    }

    /// An answer that no decision is behind.
    pub fn plain(action: AnswerAction, reason: &str, warnings: Vec<String>) -> Answer {
        Answer {
            action,
            summary: wording::one_line([reason.into()]),
            warnings: wording::as_warnings(warnings),
            patch: None,
        }
    }

    /// The AdmissionReview to send back.
    pub fn into_json(self, review: &Review<'_>) -> Vec<u8> {
        let mut response =
            AdmissionResponse { uid: review.uid(), allowed: true, warnings: &self.warnings, ..Default::default() };
        if self.action == AnswerAction::Rejected {
            response.allowed = false;
            response.status = Some(ResponseStatus { code: 403, reason: "Forbidden", message: &self.summary });
        }
        if matches!(self.action, AnswerAction::WouldPatch | AnswerAction::WouldReject) {
            response.audit_annotations = Some(AuditAnnotations { action: self.action.name(), detail: &self.summary });
        }
        if let Some(patch) = self.patch {
            response.set_patch(patch);
        }
        response.into_review(review.api_version())
    }
}

fn action_for(route: ReviewRoute, mode: Mode, decision: &Decision) -> AnswerAction {
    let has_effect = match route {
        ReviewRoute::Mutate => decision.patch().next().is_some(),
        ReviewRoute::Validate => refused(mode, decision).next().is_some(),
    };
    if !has_effect {
        return AnswerAction::Admitted;
    }
    match (route, mode) {
        (ReviewRoute::Mutate, Mode::Enforce) => AnswerAction::Patched,
        (ReviewRoute::Mutate, Mode::Audit) => AnswerAction::WouldPatch,
        (ReviewRoute::Validate, Mode::Enforce) => AnswerAction::Rejected,
        (ReviewRoute::Validate, Mode::Audit) => AnswerAction::WouldReject,
    }
}

fn summary_for(mode: Mode, action: AnswerAction, decision: &Decision) -> String {
    match action {
        AnswerAction::Admitted => String::new(),
        AnswerAction::Rejected | AnswerAction::WouldReject => {
            wording::one_line(refused(mode, decision).map(wording::refusal))
        }
        AnswerAction::Patched | AnswerAction::WouldPatch => {
            if has_rewrites(decision) {
                wording::one_line(decision.with_outcome(Outcome::Rewritten).map(wording::change))
            } else if adds_pull_secret(decision) {
                "adds the pull secret".into()
            } else {
                format!("brings {ORIGINAL} up to date")
            }
        }
    }
}

fn warnings_for(
    snapshot: &Snapshot,
    route: ReviewRoute,
    mode: Mode,
    action: AnswerAction,
    decision: &Decision,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if route == ReviewRoute::Mutate
        && let Some(fault) = &snapshot.config.fault
    {
        sentences.push(format!("{UNCONFIGURED}: {fault}"));
    }
    if mode == Mode::Audit {
        for finding in refused(mode, decision) {
            sentences.push(format!("would reject {}", wording::refusal(finding)));
        }
    }
    if action == AnswerAction::WouldPatch {
        for finding in decision.with_outcome(Outcome::Rewritten) {
            sentences.push(format!("would rewrite {}", wording::change(finding)));
        }
        if !has_rewrites(decision) {
            sentences.push("would add the pull secret".into());
        }
    }
    if route == ReviewRoute::Mutate {
        for finding in &decision.findings {
            if deserves_warning(snapshot, &finding.verdict) {
                sentences.push(wording::about(finding, &finding.verdict.message));
            }
            for note in &finding.verdict.notes {
                sentences.push(wording::about(finding, note.text()));
            }
        }
    }
    sentences
}

/// The findings for which the object is rejected, or would be.
fn refused(mode: Mode, decision: &Decision) -> impl Iterator<Item = &Finding> {
    decision.findings.iter().filter(move |finding| match finding.verdict.outcome() {
        Outcome::Denied => true,
        // In audit nothing was patched, so what is still to be rewritten is no reason.
        Outcome::Rewritten => mode == Mode::Enforce && finding.verdict.must_change(),
        _ => false,
    })
}

fn deserves_warning(snapshot: &Snapshot, verdict: &Verdict) -> bool {
    // A node's mirror set can settle what would otherwise be uncovered.
    let is_settled = verdict.outcome() == Outcome::Unchanged && verdict.code().outcome() == Outcome::Uncovered;
    if is_settled || verdict.outcome() == Outcome::Denied {
        return false;
    }
    match verdict.code().warn() {
        Warn::Never => false,
        Warn::Always => true,
        Warn::InAirGap => snapshot.knows_a_mirror(),
    }
}

fn has_rewrites(decision: &Decision) -> bool {
    decision.with_outcome(Outcome::Rewritten).next().is_some()
}

fn adds_pull_secret(decision: &Decision) -> bool {
    decision.extras.iter().any(|edit| edit.pointer.contains("/imagePullSecrets"))
}
