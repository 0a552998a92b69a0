//! Pods: containers of every sort, and image volumes.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::guest;
use crate::engine::config::comparing_owners::{Compared, compared_in};
use crate::engine::decide::healing::restored::Restorations;
use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::facts::FactSource;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::RefType;
use crate::engine::model::object::{annotation, group_of, owner_of};
use crate::engine::model::original::{ORIGINAL, Originals};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::syntax::document::text::redact;
use crate::syntax::document::{Budget, Edit, Field, Node, OverBudget};
use crate::syntax::reference::image::ImageRef;

const EPHEMERAL: &str = "ephemeralContainers";
const VOLUMES: &str = "volumes";
/// Each list that holds images, with the pointer to an item's image.
const LISTS: [(&str, &str); 4] =
    [("initContainers", "/image"), ("containers", "/image"), (EPHEMERAL, "/image"), (VOLUMES, "/image/reference")];
const OPENSHIFT_WORKLOADS: [&str; 2] = ["apps.openshift.io", "build.openshift.io"];
pub const STATIC_POD: &str = "kubernetes.io/config.mirror";
/// How the user name of a kubelet starts.
const NODE_USER: &str = "system:node:";

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let pod = subject.object.node;
    let settings = &snapshot.config.file.images;
    let spec = &pod["spec"];
    let is_guest = snapshot.config.is_guest(spec);
    let pull = Pull {
        has_custom_controller: !subject.is_ephemeral && has_custom_controller(pod),
        ..Pull::new(if is_guest { Puller::Guest } else { Puller::Node }, subject.namespace)
    };
    let hands_off = hands_off(snapshot, subject);
    let mut pulls_from_mirror = false;
    let originals = subject.stored.map(Originals::recorded_in).unwrap_or_default();
    let restorations = Restorations::of(snapshot, subject, &mut decision.budget)?;
    let containers = spec["initContainers"].items().len() + spec["containers"].items().len();
    decision.findings.reserve(containers);
    decision.edits.reserve(containers);
    for (list, image_at) in LISTS.into_iter().filter(|(list, _)| !subject.is_ephemeral || *list == EPHEMERAL) {
        let stored_items = subject.stored.map_or(&[][..], |stored| stored["spec"][list].items());
        let stored: HashMap<&str, &str> =
            stored_items.iter().map(|item| (item["name"].text(), image_and_policy(list, item).0.text())).collect();
        let stored_policies = if is_guest { guest::policies_by_name(stored_items) } else { HashMap::new() };
        for (index, item) in spec[list].items().iter().enumerate() {
            let (node, policy) = image_and_policy(list, item);
            let name = item["name"].text();
            let stored = stored.get(name).copied();
            let Some(image) = node.as_str().filter(|image| Some(*image) != stored) else { continue };
            // Many containers can have one name, and so be compared with one long image.
            decision.budget.spend(Budget::TEXT_COPY * stored.map_or(0, str::len))?;
            let mut verdict = images::decide(snapshot, image, Pull { is_never_pulled: policy == "Never", ..pull });
            let was_rewritten = |stored: &str| {
                originals
                    .get(&[list, "/", name].concat())
                    .is_some_and(|old| old.from == redact(image) && old.to == stored)
            };
            let kept =
                stored.and_then(|stored| kept(snapshot, (image, &verdict), stored).filter(|_| was_rewritten(stored)));
            if restorations.has((list, name), (image, &verdict), stored) {
                verdict = verdict.rewrite_left_alone(Code::ImageRestored);
            } else if let Some(kept) = kept {
                verdict = verdict.overruled(Question::OriginalSentAgain, kept);
            } else if let Some(code) = hands_off.and_then(|hands_off| hands_off.reason_for(image)) {
                // The operator compares images, not pull secrets.
                pulls_from_mirror |= code == Code::ComparedPod && verdict.code() == Code::Mirrored;
                // No mirror set helps a guest.
                verdict = if is_guest {
                    verdict.left_alone(code)
                } else {
                    images::left_to_node(snapshot, image, verdict, code)
                };
                // Anyone can put an operator's label on a Pod.
                if code == Code::ComparedPod && settings.require_mirror && !snapshot.config.file.object_exemptions {
                    verdict = required(snapshot, verdict);
                }
            } else {
                pulls_from_mirror |= verdict.code() == Code::Mirrored || verdict.rewrite().is_some();
                verdict = if settings.require_mirror { required(snapshot, verdict) } else { verdict };
            }
            let pointer = [&subject.object.pointer, "/spec/", list, "/", &index.to_string(), image_at].concat();
            if is_guest && list != VOLUMES && verdict.rewrite().is_some() {
                decision.edit(guest::pull_always(&pointer, policy, stored_policies.get(name).copied()))?;
            }
            decision.record(Field { node, pointer }, RefType::Image, verdict)?;
        }
    }
    // The list is immutable, so only a new Pod can get the secret.
    if let Some(secret) = &settings.pull_secret
        && subject.stored.is_none()
        && pulls_from_mirror
    {
        decision.extras.extend(append_pull_secret(&subject.object.at("/spec/imagePullSecrets"), secret));
    }
    Ok(())
}

fn image_and_policy<'n, 'a>(list: &str, item: &'n Node<'a>) -> (&'n Node<'a>, &'n str) {
    let image = &item["image"];
    if list == VOLUMES {
        (&image["reference"], image["pullPolicy"].text())
    } else {
        (image, item["imagePullPolicy"].text())
    }
}

/// The verdict that keeps the stored image, if that can be a rewrite of the one that was sent. The annotation alone does
/// not prove it, since whoever writes the Pod can forge that.
fn kept(snapshot: &Snapshot, (sent, verdict): (&str, &Verdict), stored: &str) -> Option<Verdict> {
    if verdict.rewrite() == Some(stored) {
        return Some(Verdict::with_target(Code::ImageKept, stored.into()));
    }
    let sent = ImageRef::parse(sent).ok()?;
    let old = ImageRef::parse(stored).ok()?;
    // A rule can change the last segment too, and without a configuration the rules are not known.
    let is_same = sent.ends_like(&old) || (snapshot.config.fault.is_some() && sent.suffix == old.suffix);
    (verdict.code() != Code::Mirrored && is_same).then(|| {
        let note =
            format!("the Pod keeps {stored}, which its annotation {ORIGINAL} names; remove that to change the image");
        Verdict::with_target(Code::ImageKept, stored.into()).with_note(note)
    })
}

/// For an image in a new Pod of which only the namespace is known.
pub fn decide_in_namespace(snapshot: &Snapshot, namespace: &str, image: &str) -> Verdict {
    let verdict = images::decide(snapshot, image, Pull::new(Puller::Node, namespace));
    if is_system_namespace(snapshot, namespace) {
        images::left_to_node(snapshot, image, verdict, Code::SystemPod)
    } else if snapshot.config.file.images.require_mirror {
        required(snapshot, verdict)
    } else {
        verdict
    }
}

/// The smallest Pod that runs this image.
pub fn running(image: &str, runtime_class: Option<&str>) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "spec": {"runtimeClassName": runtime_class, "containers": [{"image": image}]}})
}

/// How the annotation names the image at `pointer`: `containers/app`. Names outlast positions.
pub fn field_name(pod: &Node<'_>, pointer: &str) -> String {
    // Read backwards, the last two segments before `spec` are the index and the list.
    let mut list = "";
    let mut index = "";
    for segment in pointer.rsplit(['/']).take_while(|segment| *segment != "spec") {
        (list, index) = (segment, list);
    }
    [list, "/", pod["spec"][list][index]["name"].text()].concat()
}

/// The inverse of `field_name`, for each image of the Pod.
pub fn image_pointers(pod: &Node<'_>) -> HashMap<String, String> {
    let mut pointers = HashMap::new();
    for (list, image_at) in LISTS {
        for (index, item) in pod["spec"][list].items().iter().enumerate() {
            pointers.insert([list, "/", item["name"].text()].concat(), format!("/spec/{list}/{index}{image_at}"));
        }
    }
    pointers
}

/// Why images of a Pod must keep their names.
#[derive(Debug, Clone, Copy)]
struct HandsOff<'a> {
    reason: Code,
    /// `None` for all of them.
    only_image: Option<&'a str>,
}

impl HandsOff<'_> {
    fn reason_for(self, image: &str) -> Option<Code> {
        self.only_image.is_none_or(|only| only == image).then_some(self.reason)
    }
}

/// Why no image of this Pod is ever rewritten or rejected.
pub fn out_of_reach(snapshot: &Snapshot, subject: &Subject<'_>) -> Option<Code> {
    let may_be_from_node = match subject.writer {
        Writer::User(user) => user.starts_with(NODE_USER),
        Writer::OfStoredObject | Writer::OfFile => true,
        Writer::Other => false,
    };
    if may_be_from_node && annotation(subject.object.node, STATIC_POD).is_some() {
        return Some(Code::StaticPod);
    }
    is_system_namespace(snapshot, subject.namespace).then_some(Code::SystemPod)
}

fn is_system_namespace(snapshot: &Snapshot, namespace: &str) -> bool {
    namespace == "kube-system"
        || namespace == snapshot.config.own_namespace
        || snapshot.facts.namespaces.get(namespace).is_some_and(|labels| labels.is_early_run_level)
}

fn hands_off<'a>(snapshot: &Snapshot, subject: &Subject<'a>) -> Option<HandsOff<'a>> {
    if let Some(reason) = out_of_reach(snapshot, subject) {
        return Some(HandsOff { reason, only_image: None });
    }
    let pod = subject.object.node;
    let compared = compared_in(pod, &snapshot.config.file.images.skip_pod_labels).filter(|_| !subject.is_ephemeral)?;
    let only_image = match compared {
        Compared::All => None,
        Compared::ImageOf(name) => {
            let container = pod["spec"]["containers"].items().iter().find(|container| container["name"].text() == name);
            container.map(|container| container["image"].text())
        }
    };
    Some(HandsOff { reason: Code::ComparedPod, only_image })
}

/// The group of a CRD has to hold a dot. Those of Kubernetes' own workloads hold none.
fn has_custom_controller(pod: &Node<'_>) -> bool {
    owner_of(pod).map(group_of).is_some_and(|group| group.contains('.') && !OPENSHIFT_WORKLOADS.contains(&group))
}

/// The verdict under `requireMirror`. A mirror set that cannot be read might cover the image.
fn required(snapshot: &Snapshot, verdict: Verdict) -> Verdict {
    if !FactSource::MIRROR_SETS.into_iter().all(|source| snapshot.facts.state(source).is_current()) {
        return verdict;
    }
    match verdict.code() {
        Code::ImageShortName | Code::ComparedPod if verdict.outcome() == Outcome::Unchanged => verdict,
        Code::ImageInvalid
        | Code::ImageAmbiguous
        | Code::ImageTooLong
        | Code::ImageNoMirror
        | Code::HostUnknown
        | Code::PathTaken
        | Code::RegistryBlocked
        | Code::ImageShortName
        | Code::ComparedPod => {
            let required = Verdict::new(Code::ImageRequired).with_message(verdict.message.to_string());
            verdict.followed_by(required.denied_by_require_mirror())
        }
        _ => verdict.insisting_on_rewrite(),
    }
}

fn append_pull_secret(secrets: &Field<'_>, name: &str) -> Option<Edit> {
    match secrets.node {
        Node::Null => Some(Edit::add(&secrets.pointer, json!([{"name": name}]))),
        Node::List(items) if items.iter().all(|item| item["name"].text() != name) => {
            Some(Edit::add(format!("{}/-", secrets.pointer), json!({"name": name})))
        }
        _ => None,
    }
}
