//! What the cluster knows about failed pulls, beyond the Pods themselves.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::cluster::{Api, Parts, Query};
use crate::engine::decide::rules::pod::field_name;
use crate::engine::model::failed_names::FailedNames;
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::pulls::{FailedPull, names_image};
use crate::engine::model::resource::{Resource, SECRETS};
use crate::syntax::document::{Node, Shape};

const EVENTS: Resource<'_> = Resource::new("", "v1", "Event", "events");

/// What has been read to explain the failed pulls.
#[derive(Default)]
pub struct Evidence {
    /// By a Pod's UID, the time and the message of each of its Events about a failed pull.
    events: HashMap<String, Vec<(String, String)>>,
    /// The Secrets of each namespace in which a stuck Pod names one, unless they could not be listed.
    secrets: HashMap<String, HashSet<String>>,
}

impl Evidence {
    /// What cannot be read is left out, and the diagnosis then claims less.
    pub async fn gather(api: &Api, stuck: &[Node<'static>]) -> Evidence {
        let mut evidence = Evidence::default();
        if stuck.is_empty() {
            return evidence;
        }
        evidence.events = stuck.iter().map(|pod| (uid_of(pod).into(), Vec::new())).collect();
        let field_selector = Some("involvedObject.kind=Pod,reason=Failed".into());
        let parts = Parts::unbounded(Shape::keys(["involvedObject", "message", "lastTimestamp"]));
        let query = Query { field_selector, ..Query::all(EVENTS, "") };
        let _ = api.each_object(&query, &parts, |event| event.iter().for_each(|event| evidence.note(event))).await;

        let with_secrets = stuck.iter().filter(|pod| pull_secrets(pod).next().is_some());
        for namespace in BTreeSet::from_iter(with_secrets.map(|pod| namespace_of(pod))) {
            let query = Query { is_metadata_only: true, ..Query::all(SECRETS, namespace) };
            if let Ok(secrets) = api.objects(&query, &Parts::unbounded(Shape::keys([]))).await {
                evidence.secrets.insert(namespace.into(), secrets.iter().map(|it| name_of(it).into()).collect());
            }
        }
        evidence
    }

    fn note(&mut self, event: &Node<'_>) {
        let message = event["message"].text();
        let of_pod = self.events.get_mut(event["involvedObject"]["uid"].text());
        if let Some(events) = of_pod.filter(|_| message.starts_with("Failed to pull image")) {
            events.push((event["lastTimestamp"].text().into(), message.into()));
        }
    }

    /// The runtime's own words. Before Kubernetes 1.32, a Pod that is backing off has them only in its Events.
    pub fn error_of<'e>(&'e self, pod: &Node<'_>, pull: &FailedPull<'e>) -> Option<&'e str> {
        let backing_off = format!("Back-off pulling image \"{}\"", pull.image);
        let in_status = pull.message.strip_prefix(&backing_off).unwrap_or(pull.message).trim_start_matches([':', ' ']);
        let failed = format!("Failed to pull image \"{}\": ", pull.image);
        let events = self.events.get(uid_of(pod)).into_iter().flatten();
        let in_events = events.filter_map(|(time, message)| Some((time, message.strip_prefix(&failed)?))).max();
        let in_status = in_status.strip_prefix("ErrImagePull: ").unwrap_or(in_status);
        if in_status.is_empty() || is_about_earlier_name(pod, pull, in_status) {
            return in_events.map(|(_, error)| error);
        }
        Some(in_status)
    }

    /// Those that the Pod names and its namespace lacks. `None` if that is not known.
    pub fn missing_secrets<'p>(&self, pod: &'p Node<'_>) -> Option<Vec<&'p str>> {
        let present = self.secrets.get(namespace_of(pod));
        let lacks = |name: &'p str| present.map(|present| (!present.contains(name)).then_some(name));
        let lacking: Option<Vec<Option<&str>>> = pull_secrets(pod).map(lacks).collect();
        Some(lacking?.into_iter().flatten().collect())
    }
}

/// While it backs off, the kubelet repeats the container's last error, even if healing has changed the image since.
fn is_about_earlier_name(pod: &Node<'_>, pull: &FailedPull<'_>, error: &str) -> bool {
    let failed = FailedNames::recorded_in(pod);
    let earlier_names = failed.of(&field_name(pod, &pull.pointer));
    !names_image(error, pull.image) && earlier_names.iter().any(|name| names_image(error, name))
}

pub fn pull_secrets<'p>(pod: &'p Node<'_>) -> impl Iterator<Item = &'p str> {
    pod["spec"]["imagePullSecrets"].items().iter().map(|entry| entry["name"].text()).filter(|name| !name.is_empty())
}

fn uid_of<'p>(pod: &'p Node<'_>) -> &'p str {
    pod["metadata"]["uid"].text()
}
