//! Where a Git repository or a chart is fetched from.

use super::World;
use super::images::{self, Pull, Puller};
use crate::config::Repository;
use crate::model::codes::Code;
use crate::model::finding::{Note, Verdict};
use crate::model::outcome::Outcome;
use crate::reference::image::is_unresolved;
use crate::reference::location::without_port;
use crate::reference::repo_url::{Form, RepoUrl};

/// Stands in for a chart whose name is not known, so that its repository can be mapped like an image.
pub const ANY_CHART: &str = "chart";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Content<'a> {
    Git,
    Chart(&'a str),
    /// A URL in a Helm value, which only `repositories` can map.
    Unknown,
}

/// The most that `decide` can take, in units of a budget.
pub fn cost(world: &World, text: &str) -> usize {
    768 + 16 * (text.len() + world.config.file.reachable.len())
}

/// The verdict on the URL, and the chart's new name if a rule renames it.
pub fn decide(world: &World, text: &str, content: Content<'_>) -> (Verdict, Option<String>) {
    let Some(url) = RepoUrl::parse(text) else {
        let code = if is_unresolved(text) { Code::Unresolved } else { Code::RepositoryInvalid };
        return (Verdict::new(code), None);
    };
    let (mut verdict, renamed) = decide_url(world, text, &url, content);
    if url.has_secret && verdict.rewrite().is_some() {
        let note = "its credentials are not passed to the mirror; if that needs any, add a repository Secret";
        verdict.notes.push(Note::Other(note.into()));
    }
    (verdict, renamed)
}

fn decide_url(world: &World, text: &str, url: &RepoUrl<'_>, content: Content<'_>) -> (Verdict, Option<String>) {
    let key = url.key();
    let config = &world.config;
    let is_artifact = url.form != Form::Remote && content != Content::Git || url.form == Form::Oci;
    if let Some(to) = moved(world, url).filter(|_| is_artifact) {
        return (Verdict::to(Code::MirrorMoved, to), None);
    }
    if config.repository_mirrors.covers(&key) || (is_artifact && world.is_on_mirror(&key)) {
        return (Verdict::new(Code::Mirrored), None);
    }
    if let Some((rule, rest)) = config.repositories.longest(&key)
        && let Some(to) = by_rule(rule, url, rest, content)
    {
        // The rule may still name an earlier root.
        let to = RepoUrl::parse(&to).and_then(|mirror| moved(world, &mirror)).unwrap_or(to);
        return (Verdict::to(Code::RepositoryMapped, to), None);
    }
    let text = text.trim().trim_end_matches('/');
    match (url.form, content) {
        // Read as an image, `harbor/charts` would be Docker Hub's.
        _ if is_service(&url.host) && !is_redirected(world, &key) => (Verdict::new(Code::Reachable), None),
        (Form::Oci, Content::Git | Content::Chart(_)) => {
            // Credentials are for the source; the mirror must not be sent them.
            let name = text.split_once("://").map_or(text, |(_, name)| name);
            let name = if url.has_secret { name.split_once('@').map_or(name, |(_, name)| name) } else { name };
            let (mut verdict, renamed) = match content {
                Content::Chart(chart) => oci_chart(world, name, chart),
                _ => (images::decide(world, name, Pull::new(Puller::Client, "")), None),
            };
            verdict.to = verdict.to.map(|to| format!("oci://{to}"));
            (verdict, renamed)
        }
        (Form::Bare, Content::Chart(chart)) => oci_chart(world, text, chart),
        _ if is_service(&url.host) || world.is_reachable(&url.host) => (Verdict::new(Code::Reachable), None),
        _ if is_unresolved(text) => (Verdict::new(Code::Unresolved), None),
        _ => (Verdict::new(Code::RepositoryUnmapped), None),
    }
}

/// For a registry's URL under one of `previousMirrors`: the same under the root.
fn moved(world: &World, url: &RepoUrl<'_>) -> Option<String> {
    let location = format!("{}/{}", url.host, url.path);
    let (root, rest) = world.config.moved(location.trim_end_matches('/')).filter(|_| url.form != Form::Remote)?;
    let to = [root, rest].concat();
    let scheme = if url.form == Form::Oci { "oci://" } else { "" };
    // With one root inside the other, the result could be under the earlier one again.
    world.config.moved(&to).is_none().then(|| [scheme, &to].concat())
}

/// A name without a dot is a Service of the cluster.
fn is_service(host: &str) -> bool {
    !without_port(host).contains(['.', ':'])
}

/// Whether the administrator has sent this registry elsewhere by name.
fn is_redirected(world: &World, location: &str) -> bool {
    world.config.image_rules.covers(location) || world.facts.mirror_sets.sources.covers(location)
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
fn oci_chart(world: &World, repository: &str, chart: &str) -> (Verdict, Option<String>) {
    let chart = if is_unresolved(chart) { ANY_CHART } else { chart };
    let mut verdict = images::decide(world, &format!("{repository}/{chart}"), Pull::new(Puller::Client, ""));
    let Some(to) = verdict.to.take().filter(|_| verdict.outcome == Outcome::Rewritten) else { return (verdict, None) };
    let (repository, renamed) = match to.strip_suffix(chart).and_then(|rest| rest.strip_suffix('/')) {
        Some(repository) => (repository, None),
        None => to.rsplit_once('/').map_or((to.as_str(), None), |(repository, chart)| (repository, Some(chart.into()))),
    };
    verdict.to = Some(repository.into());
    (verdict, renamed)
}
