//! Where a Git repository or a chart is fetched from.

use super::Snapshot;
use super::images::{self, Pull, Puller};
use crate::engine::config::Repository;
use crate::engine::model::codes::Code;
use crate::engine::model::steps::{Question, Steps};
use crate::engine::model::verdict::{Companion, Verdict};
use crate::syntax::reference::image::is_unresolved;
use crate::syntax::reference::location::{is_private_address, without_port};
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// What is fetched from a repository.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Content<'a> {
    /// A Git repository, or the one artifact that an `oci://` URL names.
    Git,
    Chart(&'a str),
    /// Charts whose names are not known.
    AnyChart,
    /// A URL in a Helm value, which only `repositories` can map.
    Unknown,
}

/// The most that `decide` can take, in units of a budget.
pub fn cost(snapshot: &Snapshot, text: &str) -> usize {
    768 + 16 * (text.len() + snapshot.config.file.reachable.len() + snapshot.config.file.outside.len())
}

pub fn decide(snapshot: &Snapshot, text: &str, content: Content<'_>) -> Verdict {
    Verdict::reached_by(|steps| {
        let url = RepoUrl::parse(text);
        steps.ask(Question::Unparsable, url.is_none());
        let Some(url) = url else {
            return Verdict::new(if is_unresolved(text) { Code::Unresolved } else { Code::RepositoryInvalid });
        };
        let verdict = decide_url(snapshot, text, &url, content, steps);
        if url.has_secret && verdict.rewrite().is_some() {
            let note = "its credentials are not passed to the mirror; if that needs any, add a repository Secret";
            return verdict.with_note(note.into());
        }
        verdict
    })
}

/// Whether the value of the URL's placeholder decides which rule maps it.
pub fn has_rule_below_placeholder(snapshot: &Snapshot, url: &str) -> bool {
    let Some(key) = RepoUrl::parse(url).map(|url| url.key()) else { return false };
    let fixed = key.split("{{").next().unwrap_or_default();
    snapshot.config.repositories.values().any(|rule| rule.source.starts_with(fixed))
}

fn decide_url(snapshot: &Snapshot, text: &str, url: &RepoUrl<'_>, content: Content<'_>, steps: &mut Steps) -> Verdict {
    let key = url.key();
    let config = &snapshot.config;
    let is_artifact = url.form != Form::Remote && content != Content::Git || url.form == Form::Oci;
    if is_artifact && let Some(to) = steps.find(Question::UnderPreviousMirror, moved(snapshot, url)) {
        return Verdict::with_target(Code::MirrorMoved, to);
    }
    let is_on_mirror = config.repository_mirrors.covers(&key) || (is_artifact && snapshot.is_on_mirror(&key));
    if steps.ask(Question::OnRepositoryMirror, is_on_mirror) {
        return Verdict::new(Code::Mirrored);
    }
    let mapped = config.repositories.longest(&key).and_then(|(rule, rest)| by_rule(rule, url, rest, content));
    if let Some(to) = steps.find(Question::RepositoryRule, mapped) {
        // The rule may still name an earlier root.
        let to = RepoUrl::parse(&to).and_then(|mirror| moved(snapshot, &mirror)).unwrap_or(to);
        return Verdict::with_target(Code::RepositoryMapped, to);
    }
    // Read as an image, `harbor/charts` would be Docker Hub's.
    let is_own_service = is_service(&url.host) && !is_redirected(snapshot, &key);
    let is_oci = is_artifact && content != Content::Unknown && !is_own_service;
    if steps.ask(Question::OciRepository, is_oci) {
        return decide_oci(snapshot, text, url, content);
    }
    if steps.ask(Question::InsideGap, is_service(&url.host) || snapshot.is_reachable(&url.host)) {
        return Verdict::new(Code::Reachable);
    }
    let mut unmapped = Verdict::new(Code::RepositoryUnmapped);
    unmapped.is_at_private_address = is_private_address(&url.host) && !snapshot.is_outside(&url.host);
    unmapped
}

fn decide_oci(snapshot: &Snapshot, text: &str, url: &RepoUrl<'_>, content: Content<'_>) -> Verdict {
    let text = text.trim().trim_end_matches('/');
    let name = text.split_once("://").map_or(text, |(_, name)| name);
    // Credentials are for the source; the mirror must not be sent them.
    let name = if url.has_secret { name.split_once('@').map_or(name, |(_, name)| name) } else { name };
    let verdict = match content {
        Content::Chart(chart) if !is_unresolved(chart) => decide_oci_chart(snapshot, name, chart),
        Content::Chart(_) | Content::AnyChart => images::decide_repository(snapshot, name),
        Content::Git | Content::Unknown => images::decide(snapshot, name, Pull::new(Puller::Client, "")),
    };
    if url.form == Form::Oci { verdict.spelled(|to| format!("oci://{to}")) } else { verdict }
}

/// For a registry's URL under one of `previousMirrors`: the same under the root.
fn moved(snapshot: &Snapshot, url: &RepoUrl<'_>) -> Option<String> {
    let location = format!("{}/{}", url.host, url.path);
    let (root, rest) = snapshot.config.moved(location.trim_end_matches('/')).filter(|_| url.form != Form::Remote)?;
    let to = [root, rest].concat();
    let scheme = if url.form == Form::Oci { "oci://" } else { "" };
    // With one root inside the other, the result could be under the earlier one again.
    snapshot.config.moved(&to).is_none().then(|| [scheme, &to].concat())
}

/// A name without a dot is a Service of the cluster.
fn is_service(host: &str) -> bool {
    !without_port(host).contains(['.', ':'])
}

/// Whether the administrator has sent this registry elsewhere by name.
fn is_redirected(snapshot: &Snapshot, location: &str) -> bool {
    snapshot.config.image_rules.covers(location) || snapshot.facts.mirror_sets.sources.covers(location)
}

fn by_rule(rule: &Repository, url: &RepoUrl<'_>, key_rest: &str, content: Content<'_>) -> Option<String> {
    let path = format!("/{}", url.path);
    let rest = if key_rest.is_empty() { "" } else { path.get(1 + url.stem().len() - key_rest.len()..)? };
    if rule.form == Form::Remote {
        // An OCI source has to stay one.
        return (url.form != Form::Oci).then(|| [&rule.mirror, rest].concat());
    }
    let registry = rule.mirror.split_once("://").map_or(rule.mirror.as_str(), |(_, registry)| registry);
    match (url.form, content) {
        (Form::Oci, _) => Some(["oci://", registry, rest].concat()),
        (_, Content::Git) => None,
        _ => Some([registry, rest].concat()),
    }
}

/// Argo CD pulls `repository/chart`, so that is the name to map.
fn decide_oci_chart(snapshot: &Snapshot, repository: &str, chart: &str) -> Verdict {
    let mut verdict = images::decide(snapshot, &format!("{repository}/{chart}"), Pull::new(Puller::Client, ""));
    let Some(to) = verdict.to.take() else { return verdict };
    let same_chart = to.strip_suffix(chart).and_then(|rest| rest.strip_suffix('/'));
    verdict.to = Some(match (same_chart, to.rsplit_once('/')) {
        (Some(repository), _) => repository.into(),
        (None, Some((repository, renamed))) => {
            verdict.companion = Some(Box::new(Companion::ChartName(renamed.into())));
            repository.into()
        }
        (None, None) => to,
    });
    verdict
}
