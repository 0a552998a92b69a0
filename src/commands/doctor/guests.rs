//! CRI-O hands a guest the name under which the node last pulled its image, which need not be the Pod's.

use super::check::{CheckStatus, quoted};
use super::pull_causes::HEAL;
use crate::engine::model::object::namespace_of;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::pulls::{Container, containers, has_ended};
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::scan::report::Remedy;
use crate::syntax::document::Node;
use crate::syntax::document::text::redact;
use crate::syntax::reference::image::{ImageRef, is_digest};

const PULL_ALWAYS: &str = "set imagePullPolicy: Always, and replace the Pod";

/// A status, a message and a remedy for each container of the Pod that was, or may have been, handed a public name.
pub fn with_public_names(snapshot: &Snapshot, pod: &Node<'_>) -> Vec<(CheckStatus, String, Remedy)> {
    if has_ended(pod) || !snapshot.config.is_guest(&pod["spec"]) {
        return Vec::new();
    }
    let is_public = |image: &str| {
        // containerd may report an image's ID.
        let verdict = images::decide(snapshot, image, Pull::new(Puller::Guest, namespace_of(pod)));
        !is_digest(image) && verdict.outcome() != Outcome::Unchanged
    };
    let complaints = containers(pod).into_iter().filter(|container| !container.is_done()).filter_map(|container| {
        // Until the runtime has made a container, the status only repeats the Pod's own name for the image.
        let error = container.start_error();
        let in_error = error.into_iter().flat_map(|error| names_in(error, &container));
        let mut names = container.status["image"].as_str().map(str::to_owned).into_iter().chain(in_error);
        let Some(handed) = names.find(|name| is_public(name)) else {
            let message =
                format!("is a guest that has failed to start, and may have got a public name: {}", quoted(error?));
            return Some((CheckStatus::Warn, message, format!("if its image is to blame, {PULL_ALWAYS}").into()));
        };
        let remedy = if is_public(container.image) {
            Remedy::run(HEAL).preceded_by("its Pod names a public image too; ").followed_by(", or replace the Pod")
        } else if container.image.contains('@') && !handed.contains('@') {
            "the node also holds this image by its public tag; stop what uses that tag there, remove the tag with \
             crictl rmi, and replace the Pod"
                .into()
        } else {
            format!("the node pulled this image by its public name last; {PULL_ALWAYS}").into()
        };
        // A guest that runs has got its image somehow, but need not the next time.
        let status = if container.is_running() { CheckStatus::Warn } else { CheckStatus::Fail };
        Some((status, format!("is a guest, and was handed the public name {}", redact(&handed)), remedy))
    });
    complaints.collect()
}

/// The names in a guest's error that end like the container's image. A registry's URL counts as the name that it asks for.
fn names_in(error: &str, container: &Container<'_>) -> Vec<String> {
    let last_segment = |name: &str| {
        let image = ImageRef::parse(name).ok().filter(|image| image.names_host)?;
        image.path().rsplit('/').next().map(str::to_owned)
    };
    let own = last_segment(container.image);
    let words = error.split(|c: char| c.is_whitespace() || "\"'`(),\\".contains(c));
    let names = words.map(|word| {
        let name = word.rsplit("://").next().unwrap_or_default().trim_end_matches([':', '.']);
        name.replacen("/v2/", "/", 1).replacen("/manifests/sha256:", "@sha256:", 1).replacen("/manifests/", ":", 1)
    });
    names.filter(|name| own.is_some() && last_segment(name) == own).collect()
}
