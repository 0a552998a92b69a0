//! The entries that a configuration needs so that the webhook looks where the plan puts things.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::engine::config::Rule;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::imageset::demand::{Demand, ImageDemand};
use crate::scan::imageset::{ImageSet, TARGET_REPO_SINCE};
use crate::scan::report::Row;
use crate::syntax::reference::image::is_unresolved;
use crate::syntax::reference::location::{canonical, host_of, is_private_address, is_under, without_port};
use crate::syntax::reference::public_registries::same_host;
use crate::syntax::reference::repo_url::{Form, RepoUrl, Transport};

/// Of two hosts with one path, the earlier of these keeps it. Operators bring images from them that no manifest shows.
const KEEPS_ITS_PATH: [&str; 3] = ["registry.redhat.io", "quay.io", "docker.io"];

/// The comments by which a later plan knows its own rules.
pub const FOR_TARGET_REPO: &str = "the image set puts these here with targetRepo";
pub const FOR_CHARTS: &str = "extras.sh pushes this repository's charts here";

/// A rule, and the comment that says why it is there.
pub struct ExplainedRule {
    pub rule: Rule,
    pub reason: &'static str,
}

fn namespace_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(namespace, _)| namespace)
}

fn path_of(name: &str) -> &str {
    name[host_of(name).len()..].trim_start_matches('/')
}

fn below(root: &str, path: &str) -> String {
    format!("{root}/{path}").trim_end_matches('/').into()
}

/// As a path in a registry.
pub fn as_path(text: &str) -> String {
    let words = |segment: &str| {
        let words = segment.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_ascii_lowercase).collect::<Vec<_>>().join("-")
    };
    text.split('/').map(words).filter(|segment| !segment.is_empty()).collect::<Vec<_>>().join("/")
}

/// For each `targetRepo` of the set that the configuration does not know of.
pub fn for_target_repos(snapshot: &Snapshot, root: &str, set: &ImageSet) -> Vec<ExplainedRule> {
    let mut rules = Vec::new();
    let mut by_namespace = BTreeMap::<&str, BTreeSet<(&str, &str)>>::new();
    for mirrored in set.mirrored_images().filter(|mirrored| mirrored.is_additional) {
        by_namespace.entry(namespace_of(&mirrored.name)).or_default().insert((&mirrored.name, &mirrored.path));
    }
    let goes_to_root = |name: &str| {
        let code = images::decide(snapshot, name, Pull::new(Puller::Client, "")).code();
        matches!(code, Code::ImageRoot | Code::HostUnknown | Code::PathTaken)
    };
    for (namespace, all) in by_namespace {
        // A short name lands without `library/`, which is a mistake and no choice.
        let is_moved = |(name, path): &&(&str, &str)| {
            !is_under(name, "docker.io/library") || name.rsplit('/').next() != Some(path)
        };
        let moved =
            all.iter().filter(is_moved).filter(|(name, _)| !all.contains(&(name, path_of(name))) && goes_to_root(name));
        let Some((_, first_path)) = moved.clone().next() else { continue };
        let new_namespace = namespace_of(first_path);
        let moves_as_one = all
            .iter()
            .all(|(name, path)| below(new_namespace, &name[namespace.len() + 1..]).trim_start_matches('/') == *path);
        let pairs: BTreeMap<&str, &str> =
            if moves_as_one { [(namespace, new_namespace)].into() } else { moved.copied().collect() };
        rules.extend(pairs.into_iter().map(|(source, path)| moving(source, below(root, path))));
    }
    rules
}

fn moving(source: &str, mirror: String) -> ExplainedRule {
    ExplainedRule { rule: Rule { source: source.into(), mirror }, reason: FOR_TARGET_REPO }
}

/// oc-mirror drops the host, so two images can land on one name. One of them moves, with its whole namespace, since
/// oc-mirror writes its mirror sets for namespaces.
pub fn for_collisions(root: &str, version: Version, set: &ImageSet, demands: &[Option<Demand>]) -> Vec<ExplainedRule> {
    let images = demands.iter().flatten().filter_map(|demand| match demand {
        Demand::Image(image @ ImageDemand { source: Some(source), is_source_inferred: false, .. }) => {
            Some((source.as_str(), image))
        }
        _ => None,
    });
    let listed = set.mirrored_images().map(|mirrored| (&*mirrored.name, &*mirrored.path, mirrored.tag.is_some(), true));
    let wanted = images.map(|(name, image)| {
        (name, image.path.as_str(), !image.suffix.starts_with('@'), image.follows_set || image.path != path_of(name))
    });
    let mut fixed = HashSet::new();
    let mut by_path = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (name, path, is_tagged, is_fixed) in listed.chain(wanted) {
        // A rule for a namespace also takes those below it.
        fixed.extend(name.match_indices('/').map(|(end, _)| &name[..end]).filter(|_| is_fixed));
        by_path.entry(path).or_default().extend(is_tagged.then_some(name));
    }
    let mut to_move = BTreeSet::new();
    for names in by_path.values().filter(|_| version >= TARGET_REPO_SINCE) {
        let rank = |name: &&&str| {
            let usual = same_host(name);
            let place = KEEPS_ITS_PATH.iter().position(|host| is_under(&usual, host));
            (!fixed.contains(namespace_of(name)), place.unwrap_or(KEEPS_ITS_PATH.len()))
        };
        let Some(keeper) = names.iter().min_by_key(rank).map(|name| same_host(name)) else { continue };
        let others = names.iter().filter(|name| same_host(name) != keeper).map(|name| namespace_of(name));
        to_move
            .extend(others.filter(|namespace| !fixed.contains(namespace) && !is_under(namespace, KEEPS_ITS_PATH[0])));
    }
    let hosts: BTreeSet<&str> = to_move.iter().map(|namespace| host_of(namespace)).collect();
    let short = |host: &str| as_path(without_port(host).rsplit_once('.').map_or(host, |(name, _)| name));
    let mut hosts_by_short_name = BTreeMap::<String, usize>::new();
    for host in hosts {
        *hosts_by_short_name.entry(short(host)).or_default() += 1;
    }
    let prefix = |host: &str| if hosts_by_short_name[&short(host)] > 1 { as_path(host) } else { short(host) };
    let rule =
        |namespace: &&str| moving(namespace, below(&below(root, &prefix(host_of(namespace))), path_of(namespace)));
    to_move.iter().map(rule).collect()
}

/// The hosts that the plan carries something from, and that the webhook would not take to the root unless told.
pub fn for_outside(snapshot: &Snapshot, set: &ImageSet, rows: &[Row]) -> BTreeSet<String> {
    let is_unknown = |host: &String| !snapshot.is_outside(host) && !snapshot.is_reachable(host);
    let of_set =
        set.mirrored_images().map(|mirrored| canonical(host_of(&mirrored.name)).into_owned()).filter(is_unknown);
    let of_rows = rows
        .iter()
        .filter(|row| !row.holds_secret)
        .filter_map(|row| row.finding.verdict.unknown_host.as_deref().map(str::to_owned));
    of_set.chain(of_rows).filter(|host| !is_private_address(host)).collect()
}

/// For each HTTP chart repository that has no mirror yet, of these results or of an earlier plan: a place of its own
/// in the registry.
pub fn for_chart_repositories(snapshot: &Snapshot, root: &str, rows: &[Row], earlier: &[String]) -> Vec<ExplainedRule> {
    let is_carried = |row: &&Row| {
        let verdict = &row.finding.verdict;
        row.finding.kind == RefType::Chart
            && !row.holds_secret
            && !verdict.is_at_private_address
            && !matches!(verdict.code(), Code::NotRendered | Code::Exempt)
    };
    let in_use = rows.iter().filter(is_carried).map(|row| row.finding.without_credentials());
    let mut urls = BTreeMap::new();
    for text in earlier.iter().map(String::as_str).chain(in_use) {
        let text = text.trim().trim_end_matches('/');
        let url = RepoUrl::parse(text)
            .filter(|url| url.form == Form::Remote && Transport::of(text) == Transport::Http && !is_unresolved(text));
        if let Some(url) =
            url.filter(|_| repositories::decide(snapshot, text, Content::AnyChart).code() == Code::RepositoryUnmapped)
        {
            urls.entry(url.key()).or_insert(text);
        }
    }
    let mut taken: HashSet<String> = snapshot.config.file.repositories.iter().map(|rule| rule.mirror.clone()).collect();
    let rule = |(key, url): (String, &str)| {
        let mut mirror = format!("{root}/charts/{}", as_path(&key));
        // `a_b` and `a-b` give one path.
        while !taken.insert(mirror.clone()) {
            mirror.push_str("-2");
        }
        ExplainedRule { rule: Rule { source: url.into(), mirror }, reason: FOR_CHARTS }
    };
    urls.into_iter().map(rule).collect()
}
