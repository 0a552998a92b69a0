//! Kubernetes Events, written off the request path, aggregated and bounded.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use k8s_openapi::api::core::v1::{Event, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use k8s_openapi::jiff::Timestamp;
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval};
use tracing::warn;

use super::api::Api;
use super::failure::Failure;

const COMPONENT: &str = "mirrorgate";
pub const QUEUE_LENGTH: usize = 256;
const MAX_SERIES: usize = 512;
const WRITE_INTERVAL: Duration = Duration::from_millis(100);
/// Long enough for `/validate` to supply a new object's uid.
const FIRST_DELAY: Duration = Duration::from_secs(1);
const REPEAT_DELAY: Duration = Duration::from_secs(10);
const WARNING_INTERVAL: Duration = Duration::from_secs(300);

/// Notices with equal topics share one Event.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EventTopic {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub reason: &'static str,
}

/// Something that happened to an object, on its way to an Event.
#[derive(Debug)]
pub struct Notice {
    pub topic: EventTopic,
    /// Empty until the API server has given the object one.
    pub uid: String,
    pub message: String,
    /// Zero if the notice only supplies the uid.
    pub count: u64,
}

/// A topic's notices that are not written yet, merged into one.
struct Series {
    notice: Notice,
    due: Instant,
}

/// Runs until the senders are gone. `dropped` is told of occurrences that reached no Event.
pub async fn record(api: Api, mut notices: mpsc::Receiver<Notice>, dropped: impl Fn(u64)) {
    let mut all: HashMap<EventTopic, Series> = HashMap::new();
    let mut ticks = interval(WRITE_INTERVAL);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut last_warning: Option<Instant> = None;
    loop {
        tokio::select! {
                    notice = notices.recv() => match notice {
                        Some(notice) => dropped(merge(&mut all, notice)),
                        None => return,
                    },
                    _ = ticks.tick(), if !all.is_empty() => {
                        let now = Instant::now();
                        all.retain(|_, series| series.notice.count > 0 || series.due > now);
                        let due = all.values_mut().filter(|series| series.due <= now).min_by_key(|series| series.due);
                        let Some(series) = due else { continue };
                        if let Err(failure) = write(&api, &series.notice).await {
                            dropped(series.notice.count);
                            if last_warning.is_none_or(|last| last.elapsed() > WARNING_INTERVAL) {
                                warn!(cause = failure.message, "cannot record an Event");
                                last_warning = Some(now);
                            }
                        }
                        series.notice.count = 0;
        series.due = now + REPEAT_DELAY;
                    }
                }
    }
}

/// Returns the count that found no room.
fn merge(all: &mut HashMap<EventTopic, Series>, notice: Notice) -> u64 {
    if let Some(Series { notice: known, .. }) = all.get_mut(&notice.topic) {
        if notice.count > 0 {
            known.count += notice.count;
            known.message = notice.message;
        }
        if !notice.uid.is_empty() {
            known.uid = notice.uid;
        }
    } else if all.len() >= MAX_SERIES {
        return notice.count;
    } else if notice.count > 0 {
        all.insert(notice.topic.clone(), Series { notice, due: Instant::now() + FIRST_DELAY });
    }
    0
}

async fn write(api: &Api, notice: &Notice) -> Result<(), Failure> {
    let Notice { topic, uid, message, count } = notice;
    // Every replica derives the same name, so they add to one Event.
    let mut hasher = DefaultHasher::new();
    topic.hash(&mut hasher);
    let name = format!("mirrorgate.{:016x}", hasher.finish());
    let namespace = if topic.namespace.is_empty() { "default" } else { &topic.namespace };
    let events = api.typed::<Event>(namespace);
    let now = Time(Timestamp::now());
    let count = i32::try_from(*count).unwrap_or(i32::MAX);
    let latest = Event {
        involved_object: ObjectReference {
            api_version: Some(topic.api_version.clone()),
            kind: Some(topic.kind.clone()),
            namespace: Some(topic.namespace.clone()),
            name: Some(topic.name.clone()),
            uid: Some(uid.clone()),
            ..ObjectReference::default()
        },
        message: Some(message.clone()),
        last_timestamp: Some(now.clone()),
        ..Event::default()
    };
    let first = Event {
        metadata: ObjectMeta { name: Some(name.clone()), ..ObjectMeta::default() },
        type_: Some("Warning".into()),
        reason: Some(topic.reason.into()),
        count: Some(count),
        first_timestamp: Some(now),
        source: Some(EventSource { component: Some(COMPONENT.into()), host: None }),
        reporting_component: Some(COMPONENT.into()),
        ..latest.clone()
    };
    match events.create(&first).await {
        Err(failure) if failure.is_conflict() => {
            // The first patch returns the count, which saves the permission to read Events.
            let before = events.merge(&name, &latest).await?.count.unwrap_or_default();
            events.merge(&name, &Event { count: Some(before.saturating_add(count)), ..latest }).await.map(drop)
        }
        other => other.map(drop),
    }
}
