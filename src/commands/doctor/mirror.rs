//! Whether a node can pull from the mirror root.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::check::{Check, CheckName, decoded, named};
use crate::cluster::{Api, Failure};
use crate::engine::facts::{FactSource, MirrorTable};
use crate::engine::model::resource::SECRETS;
use crate::engine::resolve::Snapshot;
use crate::syntax::reference::location::{PrefixMap, canonical, host_of, is_under, without_port};

const ROOT: CheckName = CheckName("mirror-root");
const HIDDEN: CheckName = CheckName("tag-mirrors");
const CONFLICTS: CheckName = CheckName("mirror-set-conflicts");
const PULL_SECRET: CheckName = CheckName("pull-secret");
const ALLOWED: CheckName = CheckName("allowed-registries");

pub async fn examine(api: &Api, snapshot: &Snapshot, unread: &BTreeMap<FactSource, Failure>) -> Vec<Check> {
    let table = &snapshot.facts.mirror_sets;
    let root = snapshot.config.root();
    let mut checks = match FactSource::MIRROR_SETS.iter().find_map(|source| unread.get(source)) {
        Some(failure) => vec![ROOT.unchecked(failure), HIDDEN.unchecked(failure), CONFLICTS.unchecked(failure)],
        None => vec![root_against_sets(root, table), hidden_tag_mirrors(table), conflicts(table)],
    };
    if let Some(root) = root {
        let secret = api.get(SECRETS, "openshift-config", "pull-secret").await;
        checks.push(secret.map_or_else(
            |failure| PULL_SECRET.unchecked(&failure),
            |found| pull_secret(root, &found.unwrap_or_default()),
        ));
        let config = api.get(FactSource::ImageConfig.resource(), "", "cluster").await;
        checks.push(
            config
                .map_or_else(|failure| ALLOWED.unchecked(&failure), |found| allowed(root, &found.unwrap_or_default())),
        );
    }
    checks
}

/// oc-mirror keeps a source's path, so what stands before that path is its root.
pub fn implied_roots(table: &MirrorTable) -> BTreeSet<&str> {
    let implied = table.sources.values().flat_map(|entry| {
        let path = match &entry.source[host_of(&entry.source).len()..] {
            "/openshift-release-dev/ocp-release" => "/openshift/release-images",
            path if path.ends_with("-art-dev") => "/openshift/release",
            path => path,
        };
        let mirrors = entry.by_digest.iter().chain(&entry.by_tag).flat_map(|mirrors| &mirrors.all);
        mirrors.filter_map(move |mirror| mirror.strip_suffix(path))
    });
    implied.collect()
}

fn root_against_sets(root: Option<&str>, table: &MirrorTable) -> Check {
    let implied = implied_roots(table);
    let (Some(root), Some(listed)) = (root, named(implied.iter().map(|root| (*root).to_owned()))) else {
        return match root {
            Some(root) => ROOT.warn(format!("no mirror set confirms {root}"), "apply oc-mirror's cluster-resources"),
            None => ROOT
                .warn("no mirror root is set", format!("set mirror to {}", implied.first().unwrap_or(&"the mirror"))),
        };
    };
    let is_same_host = |other: &&str| without_port(host_of(other)).eq_ignore_ascii_case(without_port(host_of(root)));
    let message = format!("the root is {root}, but the mirror sets point below {listed}");
    match implied.iter().copied().find(is_same_host) {
        _ if implied.iter().any(|other| canonical(other) == canonical(root)) => {
            ROOT.pass(format!("the mirror sets agree with {root}"))
        }
        Some(other) => ROOT.fail(message, format!("set mirror to {other}, or pulls end in 404")).about(&listed),
        None => ROOT.warn(message, "check that the root is the destination that oc-mirror was given").about(&listed),
    }
}

fn hidden_tag_mirrors(table: &MirrorTable) -> Check {
    let mut by_tag = PrefixMap::default();
    for entry in table.sources.values().filter(|entry| entry.by_tag.is_some()) {
        by_tag.insert(&entry.source, &entry.source);
    }
    let digest_only = table.sources.values().filter(|entry| entry.by_tag.is_none());
    match named(
        digest_only.filter_map(|entry| Some(format!("{} hides {}", entry.source, by_tag.longest(&entry.source)?.0))),
    ) {
        None => HIDDEN.pass("no digest mirror hides a tag mirror"),
        Some(names) => HIDDEN
            .warn(
                format!("a node picks the longest source before it looks at tags: {names}"),
                "add the longer source to an ImageTagMirrorSet too",
            )
            .about(&names),
    }
}

fn conflicts(table: &MirrorTable) -> Check {
    match named(table.conflicts.iter().cloned()) {
        None => CONFLICTS.pass("no source has two policies"),
        Some(names) => CONFLICTS.fail(
            format!("no change of a mirror set reaches the nodes, since the sets both allow and forbid {names}"),
            "give each entry for such a source the same mirrorSourcePolicy; none, or a source among its own mirrors, \
             means AllowContactingSource",
        ).about(&names),
    }
}

/// Nodes compare the host and port as text.
fn spelled_otherwise<'k>(root: &str, keys: &[&'k str]) -> Option<&'k str> {
    let is_near = |key: &&str| without_port(host_of(key)).eq_ignore_ascii_case(without_port(host_of(root)));
    keys.iter().copied().find(is_near)
}

fn covers(keys: &[&str], root: &str) -> bool {
    let is_wildcard =
        |key: &str| key.strip_prefix('*').is_some_and(|domain| without_port(host_of(root)).ends_with(domain));
    keys.iter().any(|key| is_under(root, key) || is_wildcard(key))
}

fn pull_secret(root: &str, secret: &Value) -> Check {
    let file = decoded(secret["data"][".dockerconfigjson"].as_str().unwrap_or_default());
    let file: Value = serde_json::from_slice(&file).unwrap_or_default();
    let keys = file["auths"].as_object().into_iter().flat_map(|auths| auths.keys());
    let keys: Vec<&str> = keys.map(|key| key.trim_start_matches("https://").trim_end_matches('/')).collect();
    let remedy = format!("add {} to the Secret openshift-config/pull-secret", host_of(root));
    match spelled_otherwise(root, &keys) {
        _ if covers(&keys, root) => PULL_SECRET.pass(format!("the cluster's pull secret serves {root}")),
        Some(key) => PULL_SECRET.fail(format!("the pull secret has {key}, which does not serve {root}"), remedy),
        None => {
            PULL_SECRET.warn(format!("the pull secret has no entry for {root}"), remedy + ", unless the mirror is open")
        }
    }
}

fn allowed(root: &str, config: &Value) -> Check {
    let list = |name: &str| -> Vec<&str> {
        config["spec"]["registrySources"][name].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    };
    let allowed = list("allowedRegistries");
    if covers(&list("blockedRegistries"), root) {
        ALLOWED.fail(format!("blockedRegistries covers {root}"), "remove it in image.config.openshift.io/cluster")
    } else if allowed.is_empty() || covers(&allowed, root) {
        ALLOWED.pass(format!("nodes may pull from {root}"))
    } else {
        let near =
            spelled_otherwise(root, &allowed).map(|near| format!("; {near} is not the same")).unwrap_or_default();
        let remedy = format!("add {} in image.config.openshift.io/cluster", host_of(root));
        ALLOWED.fail(format!("allowedRegistries does not cover {root}{near}"), remedy)
    }
}
