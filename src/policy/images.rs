//! Where one image is pulled from.

use super::World;
use super::codes::Code;
use super::config::Scope;
use super::finding::{Note, Verdict};
use super::location::{canonical, host_of};
use super::reference::{ImageRef, ReferenceError, is_unresolved};

/// The release repositories, and where oc-mirror puts them below the root.
const RELEASE_PAYLOAD: [(&str, &str); 3] = [
    ("quay.io/openshift-release-dev/ocp-release", "/openshift/release-images"),
    ("quay.io/openshift-release-dev/ocp-v4.0-art-dev", "/openshift/release"),
    ("quay.io/openshift-release-dev/ocp-v5.0-art-dev", "/openshift/release"),
];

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
}

impl<'a> Pull<'a> {
    pub fn new(by: Puller, namespace: &'a str) -> Pull<'a> {
        Pull { by, namespace, is_never_pulled: false }
    }
}

pub fn decide(world: &World, text: &str, pull: Pull<'_>) -> Verdict {
    let image = match ImageRef::parse(text) {
        Ok(image) => image,
        Err(_) if is_unresolved(text) => return Verdict::new(Code::Unresolved),
        Err(ReferenceError::DisputedHost) => return Verdict::new(Code::ImageAmbiguous),
        Err(cause) => return Verdict::new(Code::ImageInvalid).saying(format!("not an image reference: {cause}")),
    };
    let (code, mirror, rest) = match target(world, &image, pull) {
        Ok(target) => target,
        Err(code) => return Verdict::new(code),
    };
    let to = [mirror, rest, image.suffix].concat();
    let mirrored = match ImageRef::parse(&to) {
        // A mirror that is a bare host, with no path left to follow it, would read as a Docker Hub name.
        Ok(mirrored) if mirrored.names_host => mirrored,
        Err(ReferenceError::TooLong) => return Verdict::new(Code::ImageTooLong),
        _ => {
            return Verdict::new(Code::ImageNoMirror)
                .saying(format!("its mirror {mirror} gives no valid name; add a path to that mirror"));
        }
    };
    if mirrored.name == image.name {
        return Verdict::new(Code::Reachable);
    }
    if !is_mirrored(world, &canonical(&mirrored.name)) {
        return Verdict::new(Code::ImageNoMirror).saying(format!("{to} would not stay under its mirror {mirror}"));
    }
    let warning = lifted_signature_policy(world, &image, &mirrored, pull);
    let mut verdict = Verdict::to(code, to);
    match warning {
        Some(warning) if pull.by == Puller::Guest => verdict.notes.push(Note::Other(warning)),
        Some(warning) => return left_to_node(world, text, verdict, Code::ImageSigned).saying(warning),
        None => {}
    }
    verdict
}

/// The verdict for an image that must keep its name: all is well if the node redirects it.
pub fn left_to_node(world: &World, text: &str, verdict: Verdict, code: Code) -> Verdict {
    let is_redirected = ImageRef::parse(text).is_ok_and(|image| world.facts.mirror_sets.redirect(&image).is_some());
    let mut verdict = verdict.left(code);
    if is_redirected {
        (verdict.outcome, verdict.to) = (Code::NodeRedirects.outcome(), None);
    }
    verdict
}

fn is_mirrored(world: &World, canonical_name: &str) -> bool {
    world.config.image_mirrors.covers(canonical_name) || world.facts.mirror_sets.mirrors.covers(canonical_name)
}

/// The mirror and the rest of the name, or the reason to leave the image. The first step that applies decides.
fn target<'r>(world: &'r World, image: &'r ImageRef<'_>, pull: Pull<'_>) -> Result<(Code, &'r str, &'r str), Code> {
    let config = &world.config;
    let canonical_name = canonical(&image.name);
    if is_mirrored(world, &canonical_name) {
        return Err(Code::Mirrored);
    }
    let as_written = || (image.written != image.name).then(|| config.image_rules.longest(image.written)).flatten();
    if let Some((mirror, rest)) = config.image_rules.longest(&image.name).or_else(as_written) {
        return Ok((Code::ImageRule, mirror, rest));
    }
    if config.is_reachable(host_of(&canonical_name)) {
        return Err(Code::Reachable);
    }
    if pull.is_never_pulled {
        return Err(Code::NeverPulled);
    }
    let payload = RELEASE_PAYLOAD.iter().find(|(source, _)| *source == image.name);
    let redirect = world.facts.mirror_sets.redirect(image).filter(|_| pull.by != Puller::Catalog);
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
    if let Some((mirror, rest)) = redirect {
        return Ok((Code::ImageMirrorSet, mirror, rest));
    }
    let root = config.root().ok_or(Code::ImageNoMirror)?;
    Ok((Code::ImageRoot, root, payload.map_or(&image.name[image.host().len()..], |(_, path)| path)))
}

/// A node checks signatures by image name, so a new name escapes a policy that covers only the old one.
fn lifted_signature_policy(world: &World, from: &ImageRef<'_>, to: &ImageRef<'_>, pull: Pull<'_>) -> Option<String> {
    if pull.by == Puller::Client || world.config.file.images.ignore_signature_policies {
        return None;
    }
    let policy = world.facts.signature_policy(pull.namespace, &from.name, from.suffix)?;
    world.facts.signature_policy(pull.namespace, &to.name, to.suffix).is_none().then(|| {
        format!(
            "{policy} does not cover {to}; add a policy for that scope with matchPolicy RemapIdentity \
             (prefix {to}, signedPrefix {from}), or set images.ignoreSignaturePolicies",
            to = to.name,
            from = from.name,
        )
    })
}
