//! Where one image is pulled from.

use super::{World, signatures};
use crate::config::Scope;
use crate::facts::Redirect;
use crate::model::codes::Code;
use crate::model::finding::{Note, Verdict};
use crate::model::outcome::Outcome;
use crate::reference::image::{DOCKER_HUB, ImageRef, ReferenceError, is_unresolved};
use crate::reference::location::{canonical, host_of};

/// The release repositories, and where oc-mirror puts them below the root.
const RELEASE_PAYLOAD: [(&str, &str); 3] = [
    ("quay.io/openshift-release-dev/ocp-release", "/openshift/release-images"),
    ("quay.io/openshift-release-dev/ocp-v4.0-art-dev", "/openshift/release"),
    ("quay.io/openshift-release-dev/ocp-v5.0-art-dev", "/openshift/release"),
];
/// Istio's injector replaces exactly this text with the proxy's image.
const ISTIO_PLACEHOLDER: &str = "auto";

/// Who fetches the reference.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Puller {
    Node,
    /// A VM, which sees neither the node's mirror sets nor its signature policy.
    Guest,
    /// Argo CD or another client that is no container runtime.
    Client,
    /// A CatalogSource. A mirror set does not prove that a catalog was mirrored.
    Catalog,
}

#[derive(Debug, Clone, Copy)]
pub struct Pull<'a> {
    pub by: Puller,
    pub namespace: &'a str,
    pub is_never_pulled: bool,
    /// The Pod belongs to a custom resource, whose operator may compare images.
    pub has_custom_controller: bool,
}

impl<'a> Pull<'a> {
    pub fn new(by: Puller, namespace: &'a str) -> Pull<'a> {
        Pull { by, namespace, is_never_pulled: false, has_custom_controller: false }
    }
}

pub fn decide(world: &World, text: &str, pull: Pull<'_>) -> Verdict {
    let image = match ImageRef::parse(text) {
        Ok(_) if text == ISTIO_PLACEHOLDER => return Verdict::new(Code::Unresolved),
        Ok(image) => image,
        Err(_) if is_unresolved(text) => return Verdict::new(Code::Unresolved),
        Err(ReferenceError::DisputedHost) => return Verdict::new(Code::ImageAmbiguous),
        Err(cause) => return Verdict::new(Code::ImageInvalid).saying(format!("not an image reference: {cause}")),
    };
    if let Some(verdict) = searched_by_node(world, &image) {
        return verdict;
    }
    let redirect = world.facts.mirror_sets.redirect(&image);
    let (code, mirror, rest) = match target(world, &image, redirect, pull) {
        Ok(target) => target,
        Err(code) => return Verdict::new(code),
    };
    let name = [mirror, rest].concat();
    // A rule or a mirror set may still name an earlier root.
    let moved = world.config.moved(&name).filter(|_| matches!(code, Code::ImageRule | Code::ImageMirrorSet));
    let to = moved.map(|(root, rest)| [root, rest].concat()).unwrap_or(name) + image.suffix;
    let mirrored = match ImageRef::parse(&to) {
        // A mirror that is a bare host, with no path left to follow it, would read as a Docker Hub name.
        Ok(mirrored) if mirrored.names_host => mirrored,
        Err(ReferenceError::TooLong) => return Verdict::new(Code::ImageTooLong),
        _ => {
            return Verdict::new(Code::ImageNoMirror)
                .saying(format!("its mirror {mirror} gives no valid name; add a path to that mirror"));
        }
    };
    if let Some(redirect) = redirect
        && let Some(reason) = risk_of_rewriting(redirect, code, &mirrored, pull)
    {
        let verdict = Verdict { node_pulls: redirect.images(image.suffix), ..Verdict::new(Code::NodeRedirects) };
        return verdict.saying(format!("{}, and {reason}", Code::NodeRedirects.text()));
    }
    if mirrored.name == image.name {
        return Verdict::new(Code::Reachable);
    }
    if !world.is_on_mirror(&mirrored.name) {
        return Verdict::new(Code::ImageNoMirror).saying(format!("{to} would not stay under its mirror {mirror}"));
    }
    let is_pullable = redirect.is_some() || code == Code::MirrorMoved;
    let objection = (pull.by != Puller::Client)
        .then(|| signatures::objection(world, pull.namespace, (&image, &mirrored), is_pullable))
        .flatten();
    let mut verdict = Verdict::to(code, to);
    match objection {
        Some(objection) if pull.by == Puller::Guest => verdict.notes.push(Note::Other(objection)),
        Some(objection) => return left_to_node(world, text, verdict, Code::ImageSigned).saying(objection),
        None => {}
    }
    verdict
}

/// The verdict for an image that must keep its name: all is well if the node redirects it.
pub fn left_to_node(world: &World, text: &str, verdict: Verdict, code: Code) -> Verdict {
    match world.facts.mirror_sets.node_pulls(text) {
        Some(node_pulls) if verdict.outcome != Outcome::Unchanged => {
            Verdict { outcome: Outcome::Unchanged, node_pulls, ..Verdict::new(code) }
        }
        _ => verdict.left(code),
    }
}

/// The mirror and the rest of the name, or the reason to leave the image. The first step that applies decides.
fn target<'r>(
    world: &'r World,
    image: &'r ImageRef<'_>,
    redirect: Option<Redirect<'r>>,
    pull: Pull<'_>,
) -> Result<(Code, &'r str, &'r str), Code> {
    let config = &world.config;
    if let Some((root, rest)) = config.moved(&image.name) {
        return if pull.is_never_pulled { Err(Code::NeverPulled) } else { Ok((Code::MirrorMoved, root, rest)) };
    }
    if world.is_on_mirror(&image.name) {
        return Err(Code::Mirrored);
    }
    if let Some((mirror, rest)) = rule_for(world, image) {
        return Ok((Code::ImageRule, mirror, rest));
    }
    if world.is_reachable(&canonical(image.host())) {
        return Err(Code::Reachable);
    }
    if pull.is_never_pulled {
        return Err(Code::NeverPulled);
    }
    let payload = RELEASE_PAYLOAD.iter().find(|(source, _)| *source == image.name);
    let redirect = redirect.filter(|_| pull.by != Puller::Catalog);
    if pull.by == Puller::Node {
        if payload.is_some() {
            return Err(Code::ReleasePayload);
        }
        if redirect.is_some()
            && (pull.namespace.starts_with("openshift-") || config.file.images.scope == Scope::Uncovered)
        {
            return Err(Code::NodeRedirects);
        }
    }
    let below_root = payload.map_or(&image.name[image.host().len()..], |(_, path)| path);
    if let Some(redirect) = redirect {
        let by_layout = config.root().and_then(|root| redirect.mirror_that_gives(&[root, below_root].concat()));
        return Ok((Code::ImageMirrorSet, by_layout.unwrap_or(&redirect.mirrors.first), redirect.rest));
    }
    Ok((Code::ImageRoot, config.root().ok_or(Code::ImageNoMirror)?, below_root))
}

fn rule_for<'r>(world: &'r World, image: &'r ImageRef<'_>) -> Option<(&'r String, &'r str)> {
    let rules = &world.config.image_rules;
    let as_written = || (image.written != image.name).then(|| rules.longest(image.written)).flatten();
    rules.longest(&image.name).or_else(as_written)
}

/// A pull that the node redirects works already, so any doubt is a reason to leave its name.
fn risk_of_rewriting(redirect: Redirect<'_>, code: Code, to: &ImageRef<'_>, pull: Pull<'_>) -> Option<&'static str> {
    // A rule is the administrator's choice among the mirrors, or against them.
    let is_by_rule = code == Code::ImageRule;
    if pull.by != Puller::Node {
        None
    } else if redirect.mirrors.are_several() && !is_by_rule {
        Some("a rewrite would keep only one of the mirrors that it tries")
    } else if pull.has_custom_controller && (!is_by_rule || redirect.mirror_that_gives(&to.name).is_some()) {
        Some("the Pod's controller is a custom resource, which may compare images")
    } else {
        None
    }
}

/// With `containerRuntimeSearchRegistries`, only the node can tell which registry a short name means.
fn searched_by_node(world: &World, image: &ImageRef<'_>) -> Option<Verdict> {
    let registries = &world.facts.image_config.search_registries;
    let has_own_rule = || rule_for(world, image).is_some_and(|(_, rest)| rest.is_empty());
    if image.names_host || registries.iter().all(|registry| registry == DOCKER_HUB) || has_own_rule() {
        return None;
    }
    let is_inside = |registry: &String| {
        let name = format!("{registry}/{}{}", image.written, image.suffix);
        world.is_reachable(&canonical(host_of(registry)))
            || ImageRef::parse(&name)
                .is_ok_and(|full| world.is_on_mirror(&full.name) || world.facts.mirror_sets.redirect(&full).is_some())
    };
    let verdict = Verdict::new(Code::ImageShortName);
    Some(match registries.iter().find(|registry| is_inside(registry)) {
        Some(registry) => Verdict { outcome: Outcome::Unchanged, ..verdict }
            .saying(format!("the node looks this short name up in its search registries, among them {registry}")),
        None => verdict,
    })
}
