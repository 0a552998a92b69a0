//! Tells people what was decided: a log line, metrics and Events.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use tokio::sync::mpsc;
use tracing::{debug, info, warn};

use super::metrics::Metrics;
use super::repeated_rewrites::{RepeatedRewrites, THRESHOLD};
use crate::cluster::events::{EventTopic, Notice};
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::Kind;
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::Mode;
use crate::engine::model::object::{name_of, owner_of};
use crate::engine::model::resource::CONFIG_MAPS;
use crate::engine::model::verdict::Note;
use crate::syntax::document::text::{printable, shortened};
use crate::webhook::admission::{Answer, AnswerAction, Review, ReviewRoute};

const MAX_NAME_BYTES: usize = 256;
const MAX_EVENT_BYTES: usize = 1000;

/// Reports each answer before it is sent.
pub struct AnswerReporter {
    /// The queue of Events. `None` if they are turned off.
    events: Option<mpsc::Sender<Notice>>,
    repeats: Mutex<RepeatedRewrites>,
}

impl AnswerReporter {
    pub fn new(events: Option<mpsc::Sender<Notice>>) -> AnswerReporter {
        AnswerReporter { events, repeats: Mutex::default() }
    }

    pub fn report(
        &self,
        metrics: &Metrics,
        route: ReviewRoute,
        review: &Review<'_>,
        decision: &Decision,
        answer: &Answer,
    ) {
        let kind = review.kind.as_deref().map(Kind::metric_label);
        metrics.count_request(route, kind, answer.action, review.is_dry_run());
        let Some(subject) = review.subject() else { return };
        let Some(mode) = decision.mode else { return };
        if decision.is_over_budget() {
            metrics.count_over_budget(route, subject.kind);
        }
        log(route, mode, review, &subject, answer);
        if review.is_dry_run() {
            return;
        }
        if route == ReviewRoute::Mutate {
            for finding in &decision.findings {
                metrics.count_reference(mode, finding);
            }
        }
        let record_event = |reason, message: &str, count| {
            if self.events.is_some() {
                self.queue_event(metrics, notice(review, &subject, reason, message, count));
            }
        };
        // `/validate` repeats what `/mutate` has counted, but by then a new object has its uid.
        let count = u64::from(route == ReviewRoute::Mutate);
        let has_edits = !decision.edits.is_empty();
        if answer.action == AnswerAction::Rejected {
            record_event("Rejected", &answer.summary, 1);
        } else if answer.action == AnswerAction::WouldReject {
            record_event("WouldReject", &answer.summary, 1);
        } else if has_edits && mode == Mode::Audit {
            record_event("WouldRewrite", &answer.summary, count);
        } else if has_edits && answer.action == AnswerAction::Patched && self.count_repeat(&subject, review.writer()) {
            metrics.count_repeat(subject.kind, review.writer());
            let message = format!(
                "{} has sent the original back {THRESHOLD} times; correct it at that writer's source. {}",
                shortened(review.writer(), MAX_NAME_BYTES),
                answer.summary,
            );
            let name = shortened(name_of(subject.object.node), MAX_NAME_BYTES);
            warn!(name = &*name, detail = message, "a writer keeps undoing a rewrite");
            record_event("RepeatedRewrite", &message, 1);
        }
        let mut notes = decision.findings.iter().flat_map(|finding| &finding.verdict.notes);
        if let Some(note) = notes.find(|note| matches!(note, Note::CatalogNotReady(_))) {
            record_event("CatalogNotReady", note.text(), count);
        }
    }

    /// Counts the rewrite of an update, and says whether this writer has now caused enough of them to be reported.
    fn count_repeat(&self, subject: &Subject<'_>, writer: &str) -> bool {
        if subject.stored.is_none() || subject.is_ephemeral {
            return false;
        }
        let key = (subject.kind.key(), subject.namespace, name_of(subject.object.node), writer);
        self.repeats.lock().unwrap_or_else(PoisonError::into_inner).count(key, Instant::now())
    }

    /// Queues an Event, unless Events are turned off. If the queue is full, it is counted as dropped.
    pub fn queue_event(&self, metrics: &Metrics, notice: Notice) {
        let Some(events) = &self.events else { return };
        let count = notice.count;
        if events.try_send(notice).is_err() {
            metrics.dropped_events.inc_by(count);
        }
    }
}

/// An Event about the object of a review.
fn notice(review: &Review<'_>, subject: &Subject<'_>, reason: &'static str, message: &str, count: u64) -> Notice {
    let short = |text: &str| printable(&shortened(text, MAX_NAME_BYTES)).into_owned();
    let about = |api_version: &str, kind: &str, name: &str, uid: &str| Notice {
        topic: EventTopic {
            api_version: short(api_version),
            kind: short(kind),
            namespace: short(subject.namespace),
            name: short(name),
            reason,
        },
        uid: short(uid),
        message: shortened(&printable(message), MAX_EVENT_BYTES).into(),
        count,
    };
    let object = subject.object.node;
    // A Pod that is being created has no name yet, and its replicas should share one Event.
    if subject.is_pod()
        && let Some(owner) = owner_of(object)
    {
        return about(owner["apiVersion"].text(), owner["kind"].text(), owner["name"].text(), owner["uid"].text());
    }
    let resource = subject.kind.resource();
    let api_version = resource.api_version_at(review.object_version());
    about(&api_version, resource.kind, name_of(object), object["metadata"]["uid"].text())
}

/// Reports the answer to an edit of mirrorgate's own ConfigMap.
pub fn report_own_config(metrics: &Metrics, review: &Review<'_>, answer: &Answer) {
    metrics.count_request(ReviewRoute::Validate, Some(CONFIG_MAPS.kind), answer.action, review.is_dry_run());
    if answer.action == AnswerAction::Rejected {
        let user = shortened(review.writer(), MAX_NAME_BYTES);
        let dry_run = review.is_dry_run();
        info!(user = &*user, dry_run, detail = %answer.summary, "refused an edit of the configuration");
    }
}

fn log(route: ReviewRoute, mode: Mode, review: &Review<'_>, subject: &Subject<'_>, answer: &Answer) {
    macro_rules! decision {
        ($level:ident) => {
            $level!(
                action = %answer.action.name(),
                mode = %mode.name(),
                kind = %printable(&shortened(subject.kind.resource().kind, MAX_NAME_BYTES)),
                namespace = &*shortened(subject.namespace, MAX_NAME_BYTES),
                name = &*shortened(name_of(subject.object.node), MAX_NAME_BYTES),
                operation = %review.operation(),
                dry_run = review.is_dry_run(),
                user = &*shortened(review.writer(), MAX_NAME_BYTES),
                uid = &*shortened(review.uid(), MAX_NAME_BYTES),
                warnings = (!answer.warnings.is_empty()).then(|| answer.warnings.join(" ")),
                // Already printable, and last on the line, so it needs no quoting.
                detail = %answer.summary,
                "decision"
            )
        };
    }
    if answer.action != AnswerAction::Admitted || (route == ReviewRoute::Mutate && !answer.warnings.is_empty()) {
        decision!(info);
    } else {
        decision!(debug);
    }
}
