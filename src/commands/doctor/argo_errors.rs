//! The errors in the conditions of Applications and ApplicationSets, and the remedy for each failed fetch.

use std::collections::BTreeMap;

use super::check::{Check, CheckName, named, quoted};
use super::pull_errors::{self, PullRefusal};
use crate::cluster::argocd::applications::{errors_of, failed_sync};
use crate::engine::decide::decide;
use crate::engine::decide::subject::Subject;
use crate::engine::model::finding::Finding;
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::scan::report::{REPOINT, Remedy};
use crate::syntax::document::{Field, Node};

pub const ERRORS: CheckName = CheckName("argocd-applications");

/// What a condition's message comes to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Diagnosis {
    cause: String,
    remedy: Remedy,
}

/// What Argo CD was fetching.
#[derive(Clone, Copy, PartialEq)]
enum FetchedThing {
    Source,
    ChartDependency,
    RemoteBase,
}

/// Objects of one kind and namespace that have the same error share a result.
pub fn examine(snapshot: &Snapshot, applications: &[Node<'static>], sets: &[Node<'static>]) -> Vec<Check> {
    let mut errors = Vec::new();
    for application in applications {
        let mut messages = Vec::from_iter(errors_of(application).map(|condition| condition["message"].text()));
        if messages.is_empty() {
            messages.extend(failed_sync(application));
        }
        errors.extend(messages.into_iter().map(|message| (application, message)));
    }
    for set in sets {
        let is_error = |it: &&Node<'_>| it["type"].text() == "ErrorOccurred" && it["status"].text() == "True";
        errors
            .extend(set["status"]["conditions"].items().iter().filter(is_error).map(|it| (set, it["message"].text())));
    }
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for (object, message) in errors {
        // The start only says through which of Argo CD's programs the error has come.
        let said = quoted(
            message.split_once("desc = ").map_or(message, |(_, own_words)| own_words).trim_end_matches([':', ' ']),
        );
        let key = (namespace_of(object), object["kind"].text(), diagnose(snapshot, object, message), said);
        groups.entry(key).or_default().push(name_of(object).into());
    }
    let checks = groups.into_iter().map(|((namespace, kind, diagnosis, said), names)| {
        let names = named(names).unwrap_or_default();
        let subject = format!("in {namespace}, {kind} {names}");
        let check = match diagnosis {
            Some(Diagnosis { cause, remedy }) => {
                ERRORS.fail(format!("{subject}: {cause}; Argo CD says: {said}"), remedy)
            }
            None => ERRORS.warn(format!("{subject}: Argo CD says: {said}"), "correct what that message names"),
        };
        check.about(&names).in_namespace(namespace)
    });
    ERRORS.or_pass(checks, "no Application or ApplicationSet has an error")
}

fn because(cause: impl Into<String>, remedy: impl Into<Remedy>) -> Option<Diagnosis> {
    Some(Diagnosis { cause: cause.into(), remedy: remedy.into() })
}

/// `None` for an error that has nothing to do with a fetch or with the webhook.
fn diagnose(snapshot: &Snapshot, object: &Node<'_>, message: &str) -> Option<Diagnosis> {
    let lower = message.to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    if has(&["mirrorgate.io\" denied the request"]) {
        return because("mirrorgate rejects one of its objects", "do as that message says, and sync again");
    } else if has(&["failed calling webhook"]) {
        let remedy = "see the checks replicas and webhook-answers, and sync again";
        return because("mirrorgate did not answer", remedy).filter(|_| has(&["mirrorgate.io"]));
    } else if has(&["application repo", "helm repos"]) && has(&["not permitted"]) {
        return because(
            "its AppProject does not permit a repository",
            Remedy::run(REPOINT).followed_by(", or add the URL to sourceRepos"),
        );
    } else if has(&["invalid chart url format"]) {
        return because(
            "Argo CD does not take the mirror for a registry",
            "apply the Secret that argocd-credentials prints",
        );
    } else if has(&["one or more objects failed to apply", "one or more synchronization tasks"]) {
        return None;
    }
    let fetched = if has(&["helm dependency", "helm chart dependencies", "helm repo add", "helm repository"]) {
        FetchedThing::ChartDependency
    } else if has(&["kustomize build"]) {
        FetchedThing::RemoteBase
    } else {
        FetchedThing::Source
    };
    match refusal_in(&lower, fetched)? {
        PullRefusal::Unreachable => unreachable(snapshot, object, fetched),
        PullRefusal::UntrustedCa => because(
            "Argo CD does not trust the server's CA",
            "add the CA to the ConfigMap argocd-tls-certs-cm, under the server's host name without a port",
        ),
        PullRefusal::BadCertificate => {
            because("the server's certificate has expired, or is for another name", "renew it for that name")
        }
        PullRefusal::NoTls => {
            because("the server does not speak TLS", "give it a certificate, or correct the mirror's port")
        }
        PullRefusal::Unauthorized => because(
            "the server refuses access",
            "apply the Secret that argocd-credentials prints, or correct the credentials in the one that Argo CD has",
        ),
        PullRefusal::Missing => because(
            "the server lacks the repository, the chart or the revision",
            "mirror it; in a registry, a chart's version has to be spelled exactly as its tag",
        ),
        PullRefusal::Signature | PullRefusal::OtherPlatform => None,
    }
}

/// Git has words of its own, and "not found" alone may be said of a file or a value.
fn refusal_in(message: &str, fetched: FetchedThing) -> Option<PullRefusal> {
    const PHRASES: [(PullRefusal, &[&str]); 4] = [
        (PullRefusal::UntrustedCa, &["server certificate verification failed", "ssl certificate problem"]),
        (
            PullRefusal::Unreachable,
            &["could not resolve host", "failed to connect to", "unable to look up", "unable to connect"],
        ),
        (
            PullRefusal::Unauthorized,
            &[
                "could not read username",
                "authentication failed",
                "basic credential not found",
                "unable to authenticate",
            ],
        ),
        (
            PullRefusal::Missing,
            &["repository not found", "to a commit sha", "not exported", "matching constraint", "not found in"],
        ),
    ];
    let by_git = PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| message.contains(phrase)));
    let is_download = fetched != FetchedThing::Source
        || ["helm pull", "oci://", " oci ", "get tags", "get index"].iter().any(|it| message.contains(it));
    let by_client =
        || pull_errors::classify("", message).filter(|refusal| *refusal != PullRefusal::Missing || is_download);
    by_git.map(|(refusal, _)| *refusal).or_else(by_client)
}

fn unreachable(snapshot: &Snapshot, object: &Node<'_>, fetched: FetchedThing) -> Option<Diagnosis> {
    const IN_GIT: &str = "mirror it, add it to repositories, and run `mirrorgate rewrite --in-place .` in the checkout";
    match (fetched, outside_url(snapshot, object)) {
        (FetchedThing::ChartDependency, _) => {
            because("a dependency in its Chart.yaml cannot be reached, and no webhook sees that", IN_GIT)
        }
        (FetchedThing::RemoteBase, _) => {
            because("its kustomization fetches from a host that cannot be reached, and no webhook sees that", IN_GIT)
        }
        (_, Some(url)) if url.verdict.rewrite().is_some() => because(
            format!("it was stored while mirrorgate was away or not yet enforcing, and {} points outside", url.from),
            Remedy::run(REPOINT),
        ),
        (_, Some(url)) => because(format!("{} points outside", url.from), url.message()),
        (_, None) => {
            because("a server inside the gap cannot be reached", "check the name, the port and the route to it")
        }
    }
}

/// The first source or generator that the object fetches from outside.
fn outside_url(snapshot: &Snapshot, object: &Node<'_>) -> Option<Finding> {
    let kind = snapshot.config.kinds.kind_of(object)?;
    let findings = decide(snapshot, &Subject::created(&kind, namespace_of(object), Field::root(object))).findings;
    let is_fetched = |path: &str| path.ends_with("/repoURL") || path.starts_with("/spec/generators/");
    findings.into_iter().find(|finding| is_fetched(&finding.path) && finding.verdict.outcome() != Outcome::Unchanged)
}
