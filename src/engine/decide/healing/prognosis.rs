//! Which of a stored Pod's images can still get another name without harm, and how.

use std::collections::HashMap;

use serde::Serialize;

use super::born;
use super::rename::{HealingStep, Rename};
use crate::engine::model::decision::Decision;
use crate::engine::model::failed_names::FailedNames;
use crate::engine::model::mode::Mode;
use crate::engine::model::object::{group_of, owner_of};
use crate::engine::model::pulls::{Container, FailedPull, containers, failed_pulls, has_ended};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;

/// The mirrored name, the original, and room for two corrections of the configuration. Replicas that read different
/// configurations for a while would otherwise take turns for ever.
const MAX_RENAMES: usize = 4;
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

/// Who heals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Healer {
    /// It acts unasked, so only where the webhook enforces, only so often, and it evicts nothing.
    Replica,
    Person,
}

/// What can be done for a Pod.
#[derive(Debug)]
pub struct Prognosis {
    /// The images that are, or would have to be, changed.
    pub renames: Vec<Rename>,
    /// `None` if it has to be left to a person.
    pub cure: Option<Cure>,
    /// Why that, or what the person can do.
    pub reason: String,
}

/// `None` if the Pod needs nothing, or works as it is.
pub fn prognosis(snapshot: &Snapshot, pod: &Node<'_>, healer: Healer) -> Option<Prognosis> {
    if has_ended(pod) {
        return None;
    }
    let decision = born::as_first_sent(snapshot, pod);
    if healer == Healer::Replica && decision.mode != Some(Mode::Enforce) {
        return None;
    }
    let state = State::of(snapshot, pod);
    let renames = state.renames(&decision);
    let left_alone = |reason: &str| Prognosis { renames: renames.clone(), cure: None, reason: reason.into() };
    if healer == Healer::Person
        && let Some(why) = state.why_it_needs_a_new_pod(&renames, &decision)
    {
        return Some(match state.objection_to_eviction() {
            Some(objection) => left_alone(&format!("{why}, and {objection}; {DELETE_IT}")),
            None => Prognosis { renames, cure: Some(Cure::Evict), reason: format!("{why}, so it has to be evicted") },
        });
    }
    let is_within_bounds = |rename: &&Rename| {
        healer == Healer::Person || rename.step == HealingStep::Return || rename.earlier_failures < MAX_RENAMES
    };
    let settable = Vec::from_iter(renames.iter().filter(|it| state.can_be_set(it)).filter(is_within_bounds).cloned());
    if let Some(first) = settable.first() {
        return Some(Prognosis { reason: first.step.text().into(), renames: settable, cure: Some(Cure::SetImage) });
    }
    let first = renames.iter().find(|rename| state.is_held_up(rename)).or(renames.first())?;
    Some(match state.container_of(first) {
        Some(container) if container.is_ephemeral() => {
            left_alone("an ephemeral container cannot be changed; add another")
        }
        _ if first.step == HealingStep::Replace => left_alone(&format!("{}; {DELETE_IT}", first.step.text())),
        Some(container)
            if container.has_started() && matches!(first.step, HealingStep::Correct | HealingStep::TakeBack) =>
        {
            left_alone(&format!("it has started under a name that it would not get today; {DELETE_IT}"))
        }
        Some(container) if container.has_started() => {
            left_alone(&format!("this container has run before; {DELETE_IT}"))
        }
        _ => left_alone("the node may yet start it; run this again once its pull has failed"),
    })
}

/// How far a Pod has come.
struct State<'p> {
    snapshot: &'p Snapshot,
    pod: &'p Node<'p>,
    containers: Vec<Container<'p>>,
    /// Both by the pointer of an image.
    positions: HashMap<String, usize>,
    failed: HashMap<String, FailedPull<'p>>,
    /// The position of the init container whose failed pull holds up all that follow.
    blocker: Option<usize>,
}

impl<'p> State<'p> {
    fn of(snapshot: &'p Snapshot, pod: &'p Node<'p>) -> State<'p> {
        let containers = containers(pod);
        let positions = containers.iter().map(|container| container.pointer.clone()).zip(0..).collect();
        let current = failed_pulls(pod).into_iter().filter(|pull| !pull.is_of_earlier_image());
        let failed: HashMap<String, FailedPull<'_>> = current.map(|pull| (pull.pointer.clone(), pull)).collect();
        let blocker =
            containers.iter().position(|it| it.is_init() && !it.has_started() && failed.contains_key(&it.pointer));
        State { snapshot, pod, containers, positions, failed, blocker }
    }

    /// Those that the Pod needs, whether or not they can be made.
    fn renames(&self, decision: &Decision) -> Vec<Rename> {
        let failed_names = FailedNames::recorded_in(self.pod);
        let all = decision.findings.iter().filter_map(|it| Rename::of(self.snapshot, self.pod, &failed_names, it));
        let judged = all.map(|rename| Rename { has_failed: self.has_failed(&rename), ..rename });
        judged.filter(|rename| self.is_needed(rename)).collect()
    }

    /// `None` for an image volume.
    fn container_of(&self, rename: &Rename) -> Option<&Container<'p>> {
        self.positions.get(&rename.change.path).map(|position| &self.containers[*position])
    }

    fn has_failed(&self, rename: &Rename) -> bool {
        let Some(pull) = self.failed.get(&rename.change.path) else { return false };
        // After a rename, the kubelet repeats the last name's error until it has tried the new one.
        let is_current = rename.earlier_failures == 0 || pull.reason == "ImagePullBackOff" || pull.names_its_image();
        is_current && !pull.is_throttled() && !(rename.step == HealingStep::Restore && pull.is_refused_by_policy())
    }

    fn is_needed(&self, rename: &Rename) -> bool {
        let Snapshot { config, facts } = self.snapshot;
        let current = &rename.change.from;
        let container = self.container_of(rename);
        // An image volume is pulled when the Pod starts.
        let has_started = container.or(self.containers.first()).is_some_and(Container::has_started);
        let is_redirected = || !config.is_guest(&self.pod["spec"]) && facts.mirror_sets.node_pulls(current).is_some();
        match rename.step {
            // Even if it runs, since that may be another publisher's image.
            HealingStep::TakeBack | HealingStep::Replace => true,
            HealingStep::Correct if config.moved(current).is_none() => true,
            HealingStep::Restore | HealingStep::Return => rename.has_failed && !has_started && container.is_some(),
            HealingStep::Mirror | HealingStep::Correct => rename.has_failed || (!has_started && !is_redirected()),
        }
    }

    /// A status lags behind the node. So only a container that is known to be held up is sure not to be running.
    fn is_held_up(&self, rename: &Rename) -> bool {
        let position = self.positions.get(&rename.change.path).copied().unwrap_or(usize::MAX);
        // Only the first step is taken without a failure, since only failures count towards the bound.
        rename.has_failed
            || (rename.step == HealingStep::Mirror && self.blocker.is_some_and(|blocker| blocker < position))
    }

    fn can_be_set(&self, rename: &Rename) -> bool {
        let is_fresh = |container: &Container<'_>| !container.is_ephemeral() && !container.has_started();
        rename.step != HealingStep::Replace
            && self.container_of(rename).is_some_and(is_fresh)
            && self.is_held_up(rename)
    }

    fn why_it_needs_a_new_pod(&self, renames: &[Rename], decision: &Decision) -> Option<&'static str> {
        let held_up = Vec::from_iter(renames.iter().filter(|rename| self.is_held_up(rename)));
        if !held_up.is_empty() && renames.iter().any(|rename| self.container_of(rename).is_none()) {
            return Some("an image volume cannot be changed");
        }
        // A replica may have given it the mirrored name already, which is not enough then.
        let is_healed_in_vain = !self.failed.is_empty() && !FailedNames::recorded_in(self.pod).is_empty();
        let lacks_secret = decision.extras.iter().any(|edit| edit.pointer.starts_with("/spec/imagePullSecrets"));
        (lacks_secret && (is_healed_in_vain || !held_up.is_empty()))
            .then_some("it lacks the pull secret, which cannot be added to a Pod")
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
