//! A stored Pod's images, with what the kubelet says of each.

use std::collections::HashMap;

use super::object::is_being_deleted;
use crate::syntax::document::{NULL, Node};
use crate::syntax::reference::image::ImageRef;

/// Each list of containers, and that of their statuses.
pub const CONTAINER_LISTS: [(&str, &str); 3] = [
    ("initContainers", "initContainerStatuses"),
    ("containers", "containerStatuses"),
    ("ephemeralContainers", "ephemeralContainerStatuses"),
];
/// The kubelet's reasons for a container that waits because of its image.
const PULL_ERRORS: [&str; 7] = [
    "ErrImagePull",
    "ImagePullBackOff",
    "ErrImageNeverPull",
    "InvalidImageName",
    "ImageInspectError",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];
/// A guest pulls for itself, so its failure shows only when the container is made.
const START_ERRORS: [&str; 2] = ["CreateContainerError", "RunContainerError"];

/// One container of a stored Pod.
#[derive(Debug, Clone)]
pub struct Container<'p> {
    /// The key of its list in the Pod's spec.
    list: &'static str,
    /// That of its image, as a finding's `path` has it.
    pub pointer: String,
    pub image: &'p str,
    /// Null until the kubelet has reported on it.
    pub status: &'p Node<'p>,
    may_be_guest: bool,
}

/// An image that the node has failed to pull.
#[derive(Debug, Clone)]
pub struct FailedPull<'p> {
    /// As a finding's `path` has it.
    pub pointer: String,
    pub image: &'p str,
    /// The kubelet's, such as `ImagePullBackOff`.
    pub reason: &'p str,
    pub message: &'p str,
    /// The status is still about the image that the container had before.
    is_status_behind: bool,
}

impl FailedPull<'_> {
    pub fn is_by_guest(&self) -> bool {
        START_ERRORS.contains(&self.reason)
    }

    /// After an image is changed, the status tells of the old one until the node's next try.
    pub fn is_of_earlier_image(&self) -> bool {
        self.is_status_behind || (self.message.starts_with("Back-off pulling image \"") && !self.names_its_image())
    }

    pub fn names_its_image(&self) -> bool {
        names_image(self.message, self.image)
    }

    /// The node's policy has refused the image, which another name must not get around.
    pub fn is_refused_by_policy(&self) -> bool {
        ["SignatureValidationFailed", "Source image rejected"]
            .iter()
            .any(|sign| self.reason == *sign || self.message.contains(sign))
    }

    /// The kubelet has put the pull off, and has not asked the registry.
    pub fn is_throttled(&self) -> bool {
        self.message.contains("pull QPS exceeded")
    }
}

/// Whether a message has the image's name, as a Pod or a runtime spells it.
pub fn names_image(message: &str, image: &str) -> bool {
    let in_full = |name: &str| ImageRef::parse(name).map(|image| image.versioned_name());
    let own = in_full(image);
    words(message).any(|word| word == image || (own.is_ok() && in_full(word) == own))
}

fn words(message: &str) -> impl Iterator<Item = &str> {
    message.split([' ', '"']).map(|word| word.trim_start_matches("docker://").trim_end_matches(':'))
}

impl<'p> Container<'p> {
    pub fn is_init(&self) -> bool {
        self.list == "initContainers"
    }

    pub fn is_ephemeral(&self) -> bool {
        self.list == "ephemeralContainers"
    }

    /// The runtime's message, if it could not make or start the container.
    pub fn start_error(&self) -> Option<&'p str> {
        let waiting = &self.status["state"]["waiting"];
        START_ERRORS.contains(&waiting["reason"].text()).then(|| waiting["message"].text())
    }

    pub fn is_running(&self) -> bool {
        self.status["state"]["running"].is_map()
    }

    /// As an init container is once it has done its work.
    pub fn is_done(&self) -> bool {
        self.status["state"]["terminated"]["exitCode"].as_i64() == Some(0)
    }

    pub fn has_started(&self) -> bool {
        self.is_running()
            || self.status["state"]["terminated"].is_map()
            || !self.status["lastState"].entries().is_empty()
            || self.status["restartCount"].as_i64().is_some_and(|count| count > 0)
    }

    pub fn cannot_pull(&self) -> bool {
        let is_about_pull =
            |error: &str| ["to pull ", "pull image"].iter().any(|phrase| error.to_lowercase().contains(phrase));
        PULL_ERRORS.contains(&self.status["state"]["waiting"]["reason"].text())
            || (self.may_be_guest && self.start_error().is_some_and(is_about_pull))
    }
}

/// Whether the Pod will start no container any more.
pub fn has_ended(pod: &Node<'_>) -> bool {
    is_being_deleted(pod) || matches!(pod["status"]["phase"].text(), "Succeeded" | "Failed")
}

/// In the order in which they start.
pub fn containers<'p>(pod: &'p Node<'p>) -> Vec<Container<'p>> {
    let may_be_guest = !pod["spec"]["runtimeClassName"].is_null();
    let of_list = |(list, statuses): (&'static str, &'static str)| {
        let by_name: HashMap<&str, &Node<'_>> =
            pod["status"][statuses].items().iter().map(|it| (it["name"].text(), it)).collect();
        pod["spec"][list].items().iter().enumerate().map(move |(index, container)| {
            let status = by_name.get(container["name"].text()).copied();
            let pointer = format!("/spec/{list}/{index}/image");
            Container { list, pointer, image: container["image"].text(), status: status.unwrap_or(&NULL), may_be_guest }
        })
    };
    CONTAINER_LISTS.into_iter().flat_map(of_list).collect()
}

pub fn failed_pulls<'p>(pod: &'p Node<'p>) -> Vec<FailedPull<'p>> {
    if has_ended(pod) {
        return Vec::new();
    }
    let references = pod["spec"]["volumes"].items().iter().map(|volume| volume["image"]["reference"].text());
    let volumes: HashMap<&str, usize> = references.zip(0..).filter(|(image, _)| !image.is_empty()).collect();
    let failed = containers(pod).into_iter().filter(Container::cannot_pull).map(|container| {
        let waiting = &container.status["state"]["waiting"];
        let reason = waiting["reason"].text();
        let message = waiting["message"].text();
        let reported = container.status["image"].as_str().filter(|image| !image.is_empty() && !container.has_started());
        let is_status_behind = reported.is_some_and(|reported| reported != container.image);
        let (pointer, image) =
            volume_named_in(&volumes, message, container.image).unwrap_or((container.pointer, container.image));
        FailedPull { pointer, image, reason, message, is_status_behind }
    });
    failed.collect()
}

/// An image volume has no status. Its failure is told of each container that mounts it. `volumes` has their positions.
fn volume_named_in<'p>(volumes: &HashMap<&'p str, usize>, message: &str, own_image: &str) -> Option<(String, &'p str)> {
    let (image, index) = words(message).find_map(|word| volumes.get_key_value(word))?;
    words(message).all(|word| word != own_image).then(|| (format!("/spec/volumes/{index}/image/reference"), *image))
}
