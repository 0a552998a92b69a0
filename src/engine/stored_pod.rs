//! What the webhook would have made of a Pod that is stored, and whether that can still be had without harm.

use serde::Serialize;

use super::decide::decide;
use super::subject::{Subject, Writer};
use crate::document::{Field, Node};
use crate::kinds;
use crate::model::decision::Decision;
use crate::model::finding::Finding;
use crate::model::object::{group_of, namespace_of, owner_of};
use crate::model::outcome::Outcome;
use crate::model::pulls::{Container, FailedPull, containers, failed_pulls, has_ended};
use crate::resolve::Snapshot;

const DELETE_IT: &str = "when it suits you, delete the Pod and have it made again";
/// The controllers that replace a Pod. Others, such as a TaskRun, may fail for good without it.
const REPLACING: [(&str, &str); 5] = [
    ("apps", "ReplicaSet"),
    ("apps", "StatefulSet"),
    ("apps", "DaemonSet"),
    ("", "ReplicationController"),
    ("batch", "Job"),
];

/// How a Pod is healed. Public as a result's `action`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cure {
    SetImage,
    Evict,
}

/// What can be done for a Pod that was born pointing outside.
#[derive(Debug)]
pub struct Prognosis {
    /// The images that are, or would have to be, changed.
    pub changes: Vec<Finding>,
    /// `None` if it has to be left to a person.
    pub cure: Option<Cure>,
    /// Why that, or what the person can do.
    pub reason: String,
}

pub fn as_if_created(snapshot: &Snapshot, pod: &Node<'_>) -> Decision {
    let created = Subject::created(kinds::pods(), namespace_of(pod), Field::root(pod));
    decide(snapshot, &Subject { writer: Writer::OfStoredObject, ..created })
}

/// `decision` is that of `as_if_created`. `None` if the Pod needs nothing, or works as it is.
pub fn prognosis(pod: &Node<'_>, decision: &Decision) -> Option<Prognosis> {
    let state = State { pod, containers: containers(pod), failed: failed_pulls(pod) };
    let rewrites = decision.with_outcome(Outcome::Rewritten);
    let changes = Vec::from_iter(rewrites.filter(|change| state.is_still_to_pull(change)).cloned());
    if changes.is_empty() || has_ended(pod) {
        return None;
    }
    let left_alone = |reason: &str| Prognosis { changes: changes.clone(), cure: None, reason: reason.into() };
    if !changes.iter().any(|change| state.is_held_up(change)) {
        return Some(left_alone("the node may be about to start it; run this again once its pull has failed"));
    }
    if let Some(why) = state.why_it_needs_a_new_pod(&changes, decision) {
        return Some(match state.objection_to_eviction() {
            Some(objection) => left_alone(&format!("{why}, and {objection}; {DELETE_IT}")),
            None => Prognosis { changes, cure: Some(Cure::Evict), reason: format!("{why}, so it has to be evicted") },
        });
    }
    let settable = Vec::from_iter(changes.iter().filter(|change| state.can_be_set(change)).cloned());
    Some(if !settable.is_empty() {
        let reason = "it has never started, so its image is set in place".into();
        Prognosis { changes: settable, cure: Some(Cure::SetImage), reason }
    } else if changes.iter().filter_map(|change| state.container_of(change)).any(Container::is_ephemeral) {
        left_alone("an ephemeral container cannot be changed; add another")
    } else {
        left_alone(&format!("this container has run before; {DELETE_IT}"))
    })
}

/// How far a Pod has come.
struct State<'p> {
    pod: &'p Node<'p>,
    containers: Vec<Container<'p>>,
    failed: Vec<FailedPull<'p>>,
}

impl<'p> State<'p> {
    /// `None` for an image volume.
    fn container_of(&self, change: &Finding) -> Option<&Container<'p>> {
        self.containers.iter().find(|container| container.pointer == change.path)
    }

    fn is_failing(&self, change: &Finding) -> bool {
        self.failed.iter().any(|pull| pull.pointer == change.path)
    }

    fn is_still_to_pull(&self, change: &Finding) -> bool {
        let has_started = match self.container_of(change) {
            Some(container) => container.has_started(),
            None => self.containers.iter().any(Container::has_started),
        };
        !has_started || self.is_failing(change)
    }

    /// A status lags behind the node. So only a container that is known to be held up is sure not to be running.
    fn is_held_up(&self, change: &Finding) -> bool {
        let mut earlier = self.containers.iter().take_while(|container| container.pointer != change.path);
        self.is_failing(change)
            || self.pod["spec"]["nodeName"].is_null()
            || earlier.any(|container| container.is_init() && container.cannot_pull() && !container.has_started())
    }

    fn can_be_set(&self, change: &Finding) -> bool {
        let is_fresh = |container: &Container<'_>| !container.is_ephemeral() && !container.has_started();
        self.container_of(change).is_some_and(is_fresh) && self.is_held_up(change)
    }

    fn why_it_needs_a_new_pod(&self, changes: &[Finding], decision: &Decision) -> Option<&'static str> {
        if changes.iter().any(|change| self.container_of(change).is_none()) {
            return Some("an image volume cannot be changed");
        }
        let lacks_secret = decision.extras.iter().any(|edit| edit.pointer.starts_with("/spec/imagePullSecrets"));
        lacks_secret.then_some("it lacks the pull secret, which cannot be added to a Pod")
    }

    fn objection_to_eviction(&self) -> Option<&'static str> {
        let is_at_work =
            |container: &Container<'_>| container.has_started() && !(container.is_init() && container.is_done());
        match owner_of(self.pod).filter(|owner| owner["controller"].is_true()) {
            _ if self.containers.iter().any(is_at_work) => Some("a container of the Pod has started"),
            None => Some("the Pod has no controller"),
            Some(owner) if REPLACING.contains(&(group_of(owner), owner["kind"].text())) => None,
            Some(_) => Some("its controller is not known to replace a Pod"),
        }
    }
}
