//! Why one image of one Pod cannot be pulled, and what to do about it.

use super::check::quoted;
use super::evidence::{Evidence, pull_secrets};
use super::pull_errors::{self, PullRefusal};
use crate::engine::decide::healing::born;
use crate::engine::decide::healing::prognosis::{Healer, Prognosis, prognosis};
use crate::engine::decide::healing::rename::HealingStep;
use crate::engine::decide::rules::pod::field_name;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::mode::Mode;
use crate::engine::model::object::namespace_of;
use crate::engine::model::original::Originals;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::pulls::FailedPull;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::scan::report::Remedy;
use crate::syntax::document::Node;
use crate::syntax::document::text::{redact, some_of};
use crate::syntax::reference::image::ImageRef;

pub const HEAL: &str = "mirrorgate repoint --pods --apply";
const NEEDS_EVENTS: &str = "run doctor as a user who may list Events, after the node's next try within five minutes";

/// A cause, and its remedy.
type CauseAndRemedy = (String, Remedy);

/// For `audit`, which reads no Events and no Secrets.
pub fn diagnose_from_status(snapshot: &Snapshot, pod: &Node<'_>, pull: &FailedPull<'_>) -> CauseAndRemedy {
    let (cause, remedy) = diagnose(snapshot, &Evidence::default(), (pod, &born::as_if_created(snapshot, pod)), pull);
    if remedy == NEEDS_EVENTS.into() {
        return (format!("it says {}, and only its Events say why", pull.reason), Remedy::run("mirrorgate doctor"));
    }
    (cause, remedy)
}

/// The decision is that of `born::as_if_created`.
pub fn diagnose(
    snapshot: &Snapshot,
    evidence: &Evidence,
    (pod, decision): (&Node<'_>, &Decision),
    pull: &FailedPull<'_>,
) -> CauseAndRemedy {
    if let Some(diagnosis) = by_outdated_rewrite(snapshot, pod, pull) {
        return diagnosis;
    }
    let error = evidence.error_of(pod, pull);
    let refusal = error.and_then(|error| pull_errors::classify(pull.reason, error));
    let node_pulls = snapshot.facts.mirror_sets.node_pulls(pull.image).filter(|_| !pull.is_by_guest());
    let redirected = node_pulls.and_then(|all| all.into_iter().next());
    let has_answer = refusal.is_some_and(|refusal| refusal != PullRefusal::Unreachable);
    // If the node has asked the mirror already, a new name would not help.
    let has_tried_mirror = error.and_then(pull_errors::of_mirrors).is_some() || (redirected.is_some() && has_answer);
    let finding = decision.findings.iter().find(|finding| finding.path == pull.pointer && !has_tried_mirror);
    // An unknown host that answers is inside the gap.
    let finding = finding.filter(|finding| !has_answer || finding.verdict.code() != Code::HostUnknown);
    if let Some((cause, remedy)) = finding.and_then(|finding| by_name(snapshot, (pod, decision), finding)) {
        return match error.filter(|_| has_answer) {
            Some(error) => (
                format!("{cause}. Yet its host answers: {}", quoted(error)),
                remedy.preceded_by("if that host is inside the gap, add it to reachable; otherwise "),
            ),
            None => (cause, remedy),
        };
    }
    let asked = redirected.as_deref().unwrap_or(pull.image);
    let failure = UnexplainedPull { snapshot, pod, pull, asked, error: error.unwrap_or_default() };
    let missing_secrets = evidence.missing_secrets(pod);
    let lacks_secret = missing_secrets.as_ref().is_some_and(|names| !names.is_empty());
    match (refusal, error) {
        (Some(PullRefusal::Unauthorized), _) => failure.unauthorized(missing_secrets),
        (None, None) if lacks_secret => failure.unauthorized(missing_secrets),
        (_, Some(error)) if pull.is_by_guest() => (
            format!("its guest says: {}", quoted(error)),
            "see guest-images; a guest has none of the node's mirror sets, CAs and pull secret".into(),
        ),
        (Some(refusal), _) => failure.refused(refusal),
        (None, Some(error)) => {
            (format!("the node says {}: {}", pull.reason, quoted(error)), "read the Pod's events".into())
        }
        (None, None) => {
            (format!("the node says {}, and no Event that could be read says why", pull.reason), NEEDS_EVENTS.into())
        }
    }
}

/// For an image that was rewritten under another configuration, such as one with a misspelt root.
fn by_outdated_rewrite(snapshot: &Snapshot, pod: &Node<'_>, pull: &FailedPull<'_>) -> Option<CauseAndRemedy> {
    let Prognosis { renames, cure, reason } = prognosis(snapshot, pod, Healer::Person)?;
    let rename = renames.iter().find(|rename| rename.change.path == pull.pointer)?;
    let remedy = if cure.is_some() { Remedy::run(HEAL) } else { reason.into() };
    matches!(rename.step, HealingStep::Correct | HealingStep::TakeBack | HealingStep::Replace)
        .then(|| (format!("today's configuration would name it {}", redact(rename.to())), remedy))
}

/// For an image whose name is the trouble.
fn by_name(snapshot: &Snapshot, (pod, decision): (&Node<'_>, &Decision), finding: &Finding) -> Option<CauseAndRemedy> {
    let verdict = &finding.verdict;
    let to = verdict.to.as_deref().map(|to| format!("; the mirrored name is {}", redact(to))).unwrap_or_default();
    let cure = || match prognosis(snapshot, pod, Healer::Person) {
        Some(Prognosis { cure: None, reason, .. }) => Remedy::from(reason + &to),
        _ => Remedy::run(HEAL),
    };
    let (cause, remedy) = match (verdict.outcome(), verdict.code()) {
        (Outcome::Rewritten, _) if decision.mode == Some(Mode::Audit) => {
            ("it points outside, and mirrorgate only audits here", cure().preceded_by("switch to enforce, and "))
        }
        (Outcome::Rewritten, Code::MirrorMoved) => ("it names an earlier mirror root", cure()),
        (Outcome::Rewritten, _) => {
            ("it was born while mirrorgate was away or not yet enforcing, and points outside", cure())
        }
        (_, Code::HostUnknown) => ("its host may be outside", finding.message().into()),
        (Outcome::Uncovered | Outcome::Denied, _) => {
            ("it points outside, and mirrorgate leaves it so", (finding.message() + &to).into())
        }
        (_, Code::Exempt) => {
            let unexempted = images::decide(snapshot, finding.without_credentials(), Pull::new(Puller::Client, ""));
            let to = redact(unexempted.rewrite()?).into_owned();
            (
                "it points outside, and mirrorgate is turned off for it",
                format!("write {to}, or turn mirrorgate on").into(),
            )
        }
        (_, Code::ImageInvalid | Code::Unresolved) => ("that is no image's name", "correct it".into()),
        (_, Code::NeverPulled) => (
            "the node does not have it, and imagePullPolicy is Never",
            "load it onto the node, or change the policy".into(),
        ),
        _ => return None,
    };
    Some((cause.into(), remedy))
}

/// A pull whose name is right.
struct UnexplainedPull<'f> {
    snapshot: &'f Snapshot,
    pod: &'f Node<'f>,
    pull: &'f FailedPull<'f>,
    /// The image that the node asks for first, which a mirror set may have chosen.
    asked: &'f str,
    error: &'f str,
}

impl UnexplainedPull<'_> {
    fn host(&self) -> String {
        ImageRef::parse(self.asked).map_or("its registry".into(), |image| image.host().into())
    }

    fn refused(&self, refusal: PullRefusal) -> CauseAndRemedy {
        // A registry may send the node on to a host that stores its blobs.
        let host = pull_errors::host_in(self.error).map_or_else(|| self.host(), str::to_owned);
        let (cause, remedy) = match refusal {
            PullRefusal::Missing => return self.missing(),
            PullRefusal::Unauthorized => return self.unauthorized(None),
            PullRefusal::UntrustedCa => (
                format!("the node does not trust the CA of {host}"),
                &*format!(
                    "add that CA, under the key {}, to the ConfigMap that additionalTrustedCA names in \
                     image.config.openshift.io/cluster",
                    host.replace(':', "..")
                ),
            ),
            PullRefusal::BadCertificate => (
                format!("the certificate of {host} has expired, or is for another name"),
                "renew it, and check the node's clock",
            ),
            PullRefusal::NoTls => {
                (format!("{host} has no TLS"), "give it a certificate, or add it to insecureRegistries")
            }
            PullRefusal::Signature => (
                "the node's signature policy or allowedRegistries refuses it".into(),
                "mirror its signatures, or correct that policy",
            ),
            PullRefusal::Unreachable => {
                (format!("the node cannot reach {host}"), "check that registry, and the node's DNS, proxy and route")
            }
            PullRefusal::OtherPlatform => {
                (format!("{host} has it only for other architectures"), "mirror it with all its architectures")
            }
        };
        (cause, remedy.into())
    }

    fn missing(&self) -> CauseAndRemedy {
        if !ImageRef::parse(self.asked).is_ok_and(|image| self.snapshot.is_on_mirror(&image.name)) {
            return (format!("{} does not have it", self.host()), "push it there, or correct its name".into());
        }
        let is_own = namespace_of(self.pod) == self.snapshot.config.own_namespace;
        let remedy: String = match self.upstream_name() {
            None if is_own => {
                "check the mirror root's spelling, and that you have pushed mirrorgate's image under this name".into()
            }
            Some(upstream) => format!("add {upstream} to the image set's additionalImages, and run oc-mirror again"),
            None => {
                "the Pod names the mirror itself, so add the image that this name stands for to the image set".into()
            }
        };
        ("it is not on the mirror".into(), remedy.into())
    }

    /// In full, as oc-mirror needs it.
    fn upstream_name(&self) -> Option<String> {
        let originals = Originals::recorded_in(self.pod);
        let recorded = originals.get(&field_name(self.pod, &self.pull.pointer));
        // Anyone can write the annotation, so a name counts only if it is mapped to this one.
        let leads_here = |source: &&str| {
            images::decide(self.snapshot, source, Pull::new(Puller::Client, "")).rewrite() == Some(self.pull.image)
        };
        let redirected = (self.asked != self.pull.image).then_some(self.pull.image);
        let source = redirected.or(recorded.map(|change| &*change.from).filter(leads_here))?;
        Some(ImageRef::parse(source).ok()?.versioned_name())
    }

    fn unauthorized(&self, missing_secrets: Option<Vec<&str>>) -> CauseAndRemedy {
        let host = self.host();
        let namespace = namespace_of(self.pod);
        if let Some(names) = missing_secrets.as_ref().filter(|names| !names.is_empty()) {
            let remedy = format!("create it in {namespace}, with credentials for {host}; the node then tries again");
            return (format!("its namespace lacks the pull secret {}", some_of(names)), remedy.into());
        }
        let configured = self.snapshot.config.file.images.pull_secret.as_deref();
        let is_on_mirror = ImageRef::parse(self.pull.image).is_ok_and(|image| self.snapshot.is_on_mirror(&image.name));
        if let Some(secret) =
            configured.filter(|secret| is_on_mirror && pull_secrets(self.pod).all(|own| own != *secret))
        {
            let remedy = format!("see that {namespace} has that Secret, and delete the Pod; a new one gets it");
            return (format!("it was born without the pull secret {secret}"), remedy.into());
        }
        let unknown =
            if missing_secrets.is_none() { ", and whether its pull secrets exist was not checked" } else { "" };
        let or_missing = self.upstream_name().map(|upstream| format!("; if it is right, mirror {upstream}"));
        (
            format!("{host} refuses access, as some registries also do for an image that they lack{unknown}"),
            format!(
                "check that a pull secret of the Pod or the cluster serves {host}{}",
                or_missing.unwrap_or_default()
            )
            .into(),
        )
    }
}
