//! Where one image is pulled from.

use super::{Snapshot, evidence, signatures, verifiers};
use crate::engine::config::Scope;
use crate::engine::facts::Redirect;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::steps::{Question, Steps};
use crate::engine::model::verdict::Verdict;
use crate::syntax::reference::image::{
    DOCKER_HUB, ImageRef, ReferenceError, is_unresolved, looks_like_host, split_image,
};
use crate::syntax::reference::location::{canonical, host_of};

/// The release repositories, and where oc-mirror puts them below the root.
pub const RELEASE_PAYLOAD: [(&str, &str); 3] = [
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
    /// A controller that sees no mirror sets, and after it the node, with its signature policy.
    ControllerThenNode,
    /// A CatalogSource. A mirror set does not prove that a catalog was mirrored.
    Catalog,
}

/// The circumstances in which an image is fetched.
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

/// Reads a name: `ImageRef::parse` or `ImageRef::parse_repository`.
type Parse = for<'t> fn(&'t str) -> Result<ImageRef<'t>, ReferenceError>;

/// Where an image is to be pulled from.
enum PullTarget<'r> {
    /// From `mirror`, with `rest` after it. The code says who named that mirror.
    Mirror { code: Code, mirror: &'r str, rest: &'r str },
    /// From where it says, for this reason.
    AsWritten(Code),
}

pub fn decide(snapshot: &Snapshot, text: &str, pull: Pull<'_>) -> Verdict {
    Verdict::reached_by(|steps| decide_name(snapshot, text, |text| ImageRef::parse(text), pull, steps))
}

/// For a client that follows the cluster's mirror sets, as OpenShift's builds and imports do.
pub fn decide_with_mirror_sets(snapshot: &Snapshot, text: &str) -> Verdict {
    let verdict = decide(snapshot, text, Pull::new(Puller::Client, ""));
    match snapshot.facts.mirror_sets.node_pulls(text) {
        Some(pulls) if verdict.outcome() != Outcome::Unchanged => {
            let redirected = Verdict::new(Code::NodeRedirects).found_by_node(pulls);
            verdict.followed_by(redirected).with_message("its client follows the mirror set that redirects it".into())
        }
        _ => verdict,
    }
}

/// For an OCI repository of charts, when it is not known which of them is fetched.
pub fn decide_repository(snapshot: &Snapshot, text: &str) -> Verdict {
    let pull = Pull::new(Puller::Client, "");
    Verdict::reached_by(|steps| decide_name(snapshot, text, |text| ImageRef::parse_repository(text), pull, steps))
}

/// For a name with a placeholder that is filled in where no rewrite follows. `None` unless what stands before the
/// placeholder is known to be outside.
pub fn decide_unfinished(snapshot: &Snapshot, text: &str) -> Option<Verdict> {
    let literal = &text[..text.find(['$', '{', '<']).filter(|_| is_unresolved(text))?];
    let (name, version) = split_image(literal);
    let (known, verdict) = if version.is_empty() {
        let (folder, _) = literal.rsplit_once('/')?;
        (folder, decide_folder(snapshot, folder))
    } else if !literal.contains('/') && text.contains('/') {
        // The placeholder is a port.
        return None;
    } else {
        (name, decide(snapshot, name, Pull::new(Puller::Client, "")))
    };
    let verdict = verdict.spelled(|to| to + &text[known.len()..]).left_alone(Code::OutsideImage);
    (verdict.outcome() != Outcome::Unchanged).then_some(verdict)
}

/// For the start of an image's name, up to a slash.
fn decide_folder(snapshot: &Snapshot, folder: &str) -> Verdict {
    let named = if looks_like_host(host_of(folder)) { folder.into() } else { format!("{DOCKER_HUB}/{folder}") };
    let mut verdict = decide_repository(snapshot, &named);
    // What follows may be an official image or not, and those land at different depths of the mirror.
    if matches!(folder, DOCKER_HUB | "index.docker.io") {
        verdict.to = None;
    }
    verdict
}

fn decide_name(snapshot: &Snapshot, text: &str, parse: Parse, pull: Pull<'_>, steps: &mut Steps) -> Verdict {
    let parsed = parse(text);
    steps.ask(Question::Unparsable, parsed.is_err() || text == ISTIO_PLACEHOLDER);
    let image = match parsed {
        Ok(_) if text == ISTIO_PLACEHOLDER => return Verdict::new(Code::Unresolved),
        Ok(image) => image,
        Err(_) if is_unresolved(text) => return Verdict::new(Code::Unresolved),
        Err(ReferenceError::DisputedHost) => return Verdict::new(Code::ImageAmbiguous),
        Err(cause) => return Verdict::new(Code::ImageInvalid).with_message(format!("not an image reference: {cause}")),
    };
    if let Some(verdict) = steps.find(Question::ShortName, searched_by_node(snapshot, &image)) {
        return verdict;
    }
    let redirect = snapshot.facts.mirror_sets.redirect(&image);
    let (code, mirror, rest) = match target(snapshot, &image, redirect, pull, steps) {
        PullTarget::Mirror { code, mirror, rest } => (code, mirror, rest),
        PullTarget::AsWritten(code) => return Verdict::new(code),
    };
    let mut to = [mirror, rest, image.suffix].concat();
    if code == Code::ImageRoot
        && let Some(left) = evidence::objection(snapshot, &image, &to[..mirror.len() + rest.len()], steps)
    {
        return left;
    }
    // A rule or a mirror set may still name an earlier root.
    if matches!(code, Code::ImageRule | Code::ImageMirrorSet)
        && let Some((root, rest)) = snapshot.config.moved(&to[..mirror.len() + rest.len()])
    {
        to = [root, rest, image.suffix].concat();
    }
    let mirrored = parse(&to);
    // A mirror that is a bare host, with no path left to follow it, would read as a Docker Hub name.
    steps.ask_exception(Question::NewNameUnusable, !mirrored.as_ref().is_ok_and(|mirrored| mirrored.names_host));
    let mirrored = match mirrored {
        Ok(mirrored) if mirrored.names_host => mirrored,
        Err(ReferenceError::TooLong) => return Verdict::new(Code::ImageTooLong),
        _ => {
            let message = format!("its mirror {mirror} gives no valid name; add a path to that mirror");
            return Verdict::new(Code::ImageNoMirror).with_message(message);
        }
    };
    if let Some(redirect) = redirect
        && let Some(risk) = risk_of_rewriting(redirect, code, &mirrored, pull)
    {
        steps.ask(Question::RewriteIsRisky, true);
        let verdict = Verdict::new(Code::NodeRedirects).found_by_node(redirect.images(image.suffix));
        return verdict.with_message(format!("{}, and {risk}", Code::NodeRedirects.text()));
    }
    if steps.ask_exception(Question::InsideGap, mirrored.name == image.name) {
        return Verdict::new(Code::Reachable);
    }
    if steps.ask_exception(Question::NewNameUnusable, !snapshot.is_on_mirror(&mirrored.name)) {
        return Verdict::new(Code::ImageNoMirror)
            .with_message(format!("{to} would not stay under its mirror {mirror}"));
    }
    let is_pullable = redirect.is_some() || code == Code::MirrorMoved;
    let objection = (pull.by != Puller::Client)
        .then(|| signatures::objection(snapshot, pull.namespace, (&image, &mirrored), is_pullable))
        .flatten();
    let mut verdict = Verdict::with_target(code, to);
    verdict.extra_cost = verifiers::cost(&snapshot.facts, pull.namespace);
    match objection {
        Some(objection) if pull.by == Puller::Guest && objection.is_of_node => verdict.with_note(objection.message),
        Some(objection) if matches!(pull.by, Puller::Guest | Puller::ControllerThenNode) => {
            verdict.left_alone(Code::ImageSigned).with_message(objection.message)
        }
        Some(objection) => left_to_node(snapshot, text, verdict, Code::ImageSigned).with_message(objection.message),
        None => verdict,
    }
}

/// The verdict for an image that must keep its name: all is well if the node redirects it.
pub fn left_to_node(snapshot: &Snapshot, text: &str, verdict: Verdict, code: Code) -> Verdict {
    match snapshot.facts.mirror_sets.node_pulls(text) {
        Some(node_pulls) if verdict.outcome() != Outcome::Unchanged => {
            verdict.left_alone(code).found_by_node(node_pulls)
        }
        _ => verdict.left_alone(code),
    }
}

/// The first step that applies decides.
fn target<'r>(
    snapshot: &'r Snapshot,
    image: &'r ImageRef<'_>,
    redirect: Option<Redirect<'r>>,
    pull: Pull<'_>,
    steps: &mut Steps,
) -> PullTarget<'r> {
    let config = &snapshot.config;
    if let Some((root, rest)) = steps.find(Question::UnderPreviousMirror, config.moved(&image.name)) {
        if steps.ask_exception(Question::NeverPulled, pull.is_never_pulled) {
            return PullTarget::AsWritten(Code::NeverPulled);
        }
        return PullTarget::Mirror { code: Code::MirrorMoved, mirror: root, rest };
    }
    if steps.ask(Question::UnderMirror, snapshot.is_on_mirror(&image.name)) {
        return PullTarget::AsWritten(Code::Mirrored);
    }
    if let Some((mirror, rest)) = steps.find(Question::ImageRule, rule_for(snapshot, image)) {
        return PullTarget::Mirror { code: Code::ImageRule, mirror, rest };
    }
    if steps.ask(Question::InsideGap, snapshot.is_reachable(&canonical(image.host()))) {
        return PullTarget::AsWritten(Code::Reachable);
    }
    if steps.ask_exception(Question::NeverPulled, pull.is_never_pulled) {
        return PullTarget::AsWritten(Code::NeverPulled);
    }
    let payload = RELEASE_PAYLOAD.iter().find(|(source, _)| *source == image.name);
    let redirect = redirect.filter(|_| pull.by != Puller::Catalog);
    if pull.by == Puller::Node {
        let is_out_of_scope = pull.namespace.starts_with("openshift-") || config.file.images.scope == Scope::Uncovered;
        if steps.ask(Question::LeftToNode, payload.is_some() || (redirect.is_some() && is_out_of_scope)) {
            return PullTarget::AsWritten(if payload.is_some() { Code::ReleasePayload } else { Code::NodeRedirects });
        }
    }
    let below_root = payload.map_or(&image.name[image.host().len()..], |(_, path)| path);
    if let Some(redirect) = steps.find(Question::MirrorSet, redirect) {
        let by_layout = config.root().and_then(|root| redirect.mirror_that_gives(&[root, below_root].concat()));
        let mirror = by_layout.unwrap_or(&redirect.mirrors.first);
        return PullTarget::Mirror { code: Code::ImageMirrorSet, mirror, rest: redirect.rest };
    }
    match steps.find(Question::MirrorRoot, config.root()) {
        Some(root) => PullTarget::Mirror { code: Code::ImageRoot, mirror: root, rest: below_root },
        None => PullTarget::AsWritten(Code::ImageNoMirror),
    }
}

fn rule_for<'r>(snapshot: &'r Snapshot, image: &'r ImageRef<'_>) -> Option<(&'r String, &'r str)> {
    let rules = &snapshot.config.image_rules;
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
fn searched_by_node(snapshot: &Snapshot, image: &ImageRef<'_>) -> Option<Verdict> {
    let registries = &snapshot.facts.image_config.search_registries;
    let has_own_rule = || rule_for(snapshot, image).is_some_and(|(_, rest)| rest.is_empty());
    if image.names_host || registries.iter().all(|registry| registry == DOCKER_HUB) || has_own_rule() {
        return None;
    }
    let is_inside = |registry: &String| {
        let name = format!("{registry}/{}{}", image.written, image.suffix);
        snapshot.is_reachable(&canonical(host_of(registry)))
            || ImageRef::parse(&name).is_ok_and(|full| {
                snapshot.is_on_mirror(&full.name) || snapshot.facts.mirror_sets.redirect(&full).is_some()
            })
    };
    let verdict = Verdict::new(Code::ImageShortName);
    Some(match registries.iter().find(|registry| is_inside(registry)) {
        Some(registry) => verdict
            .found_by_node(Vec::new())
            .with_message(format!("the node looks this short name up in its search registries, among them {registry}")),
        None => verdict,
    })
}
