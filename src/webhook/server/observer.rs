//! Tells people what was decided: a log line, metrics and Events.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use tokio::sync::mpsc;
use tracing::{debug, info, warn};

use super::fights::{Fights, THRESHOLD};
use super::metrics::Metrics;
use crate::cluster::events::{Notice, Topic};
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::Kind;
use crate::engine::model::decision::Decision;
use crate::engine::model::mode::Mode;
use crate::engine::model::object::{name_of, owner_of};
use crate::engine::model::resource::CONFIG_MAPS;
use crate::engine::model::verdict::Note;
use crate::syntax::document::text::{printable, shortened};
use crate::webhook::admission::{Action, Answer, Review, Route};

const MAX_NAME_BYTES: usize = 256;
const MAX_EVENT_BYTES: usize = 1000;

/// Sees each answer before it is sent.
pub struct Observer {
    notices: Option<mpsc::Sender<Notice>>,
    fights: Mutex<Fights>,
}

impl Observer {
    pub fn new(notices: Option<mpsc::Sender<Notice>>) -> Observer {
        Observer { notices, fights: Mutex::default() }
    }

    pub fn observe(&self, metrics: &Metrics, route: Route, review: &Review<'_>, decision: &Decision, answer: &Answer) {
        metrics.count_request(
            route,
            review.kind.as_deref().map(Kind::metric_label),
            answer.action,
            review.is_dry_run(),
        );
        let (Some(subject), Some(mode)) = (review.subject(), decision.mode) else { return };
        if decision.is_over_budget() {
            metrics.count_over_budget(route, subject.kind);
        }
        log(route, mode, review, &subject, answer);
        if review.is_dry_run() {
            return;
        }
        if route == Route::Mutate {
            decision.findings.iter().for_each(|finding| metrics.count_reference(mode, finding));
        }
        let notify = |reason, message: &str, count| self.notify(metrics, review, reason, message, count);
        // `/validate` repeats what `/mutate` has counted, but by then a new object has its uid.
        let count = u64::from(route == Route::Mutate);
        match answer.action {
            Action::Rejected => notify("Rejected", &answer.summary, 1),
            Action::WouldReject => notify("WouldReject", &answer.summary, 1),
            _ if decision.edits.is_empty() => {}
            _ if mode == Mode::Audit => notify("WouldRewrite", &answer.summary, count),
            Action::Patched if self.is_new_fight(&subject, review.writer()) => {
                metrics.count_repeat(subject.kind, review.writer());
                let message = format!(
                    "{} has sent the original back {THRESHOLD} times; correct it at that writer's source. {}",
                    shortened(review.writer(), MAX_NAME_BYTES),
                    answer.summary,
                );
                let name = shortened(name_of(subject.object.node), MAX_NAME_BYTES);
                warn!(name = &*name, detail = message, "a writer keeps undoing a rewrite");
                notify("RepeatedRewrite", &message, 1);
            }
            _ => {}
        }
        let mut notes = decision.findings.iter().flat_map(|finding| &finding.verdict.notes);
        if let Some(note) = notes.find(|note| matches!(note, Note::CatalogNotReady(_))) {
            notify("CatalogNotReady", note.text(), count);
        }
    }

    fn is_new_fight(&self, subject: &Subject<'_>, writer: &str) -> bool {
        let key = || (subject.kind.key(), subject.namespace, name_of(subject.object.node), writer);
        subject.stored.is_some()
            && !subject.is_ephemeral
            && self.fights.lock().unwrap_or_else(PoisonError::into_inner).count(key(), Instant::now())
    }

    fn notify(&self, metrics: &Metrics, review: &Review<'_>, reason: &'static str, message: &str, count: u64) {
        let (Some(_), Some(subject)) = (&self.notices, review.subject()) else { return };
        let (object, resource) = (subject.object.node, subject.kind.resource());
        // A Pod that is being created has no name yet, and its replicas should share one Event.
        let owner = owner_of(object).filter(|_| subject.is_pod());
        let (api_version, kind, name, uid) = match owner {
            Some(owner) => {
                (owner["apiVersion"].text().into(), owner["kind"].text(), owner["name"].text(), &owner["uid"])
            }
            None => (
                resource.api_version_at(review.object_version()),
                resource.kind,
                name_of(object),
                &object["metadata"]["uid"],
            ),
        };
        let short = |text: &str| printable(&shortened(text, MAX_NAME_BYTES)).into_owned();
        let (api_version, namespace) = (short(&api_version), short(subject.namespace));
        let notice = Notice {
            topic: Topic { api_version, kind: short(kind), namespace, name: short(name), reason },
            uid: short(uid.text()),
            message: shortened(&printable(message), MAX_EVENT_BYTES).into(),
            count,
        };
        self.record(metrics, notice);
    }

    /// Does nothing if Events are turned off.
    pub fn record(&self, metrics: &Metrics, notice: Notice) {
        let count = notice.count;
        if self.notices.as_ref().is_some_and(|notices| notices.try_send(notice).is_err()) {
            metrics.dropped_events.inc_by(count);
        }
    }
}

pub fn observe_own_config(metrics: &Metrics, review: &Review<'_>, answer: &Answer) {
    metrics.count_request(Route::Validate, Some(CONFIG_MAPS.kind), answer.action, review.is_dry_run());
    if answer.action == Action::Rejected {
        let user = shortened(review.writer(), MAX_NAME_BYTES);
        info!(user = &*user, dry_run = review.is_dry_run(), detail = %answer.summary, "refused an edit of the configuration");
    }
}

fn log(route: Route, mode: Mode, review: &Review<'_>, subject: &Subject<'_>, answer: &Answer) {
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
    if answer.action != Action::Admitted || (route == Route::Mutate && !answer.warnings.is_empty()) {
        decision!(info);
    } else {
        decision!(debug);
    }
}
