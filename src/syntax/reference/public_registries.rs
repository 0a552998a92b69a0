//! What is known of hosts on the internet. The table is public_registries.yaml; every host here is in canonical form.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::glob;
use super::location::{canonical, host_of, without_port};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RegistryTable {
    shared: Vec<String>,
    patterns: Vec<String>,
    hosts: HashSet<String>,
    aliases: HashMap<String, String>,
}

static TABLE: LazyLock<RegistryTable> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("public_registries.yaml")).expect("a test reads public_registries.yaml")
});

/// Whether the host serves many publishers, as quay.io does.
pub fn is_shared(host: &str) -> bool {
    let is_within = |domain: &String| host.strip_suffix(domain).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'));
    TABLE.shared.iter().any(is_within)
}

pub fn is_public(host: &str) -> bool {
    let name = without_port(host);
    is_shared(name)
        || TABLE.hosts.contains(name)
        || TABLE.aliases.contains_key(name)
        || TABLE.patterns.iter().any(|pattern| glob::matches(pattern, name))
}

/// The name, with the one spelling of its host that all of that host's aliases share.
pub fn same_host(name: &str) -> String {
    let name = canonical(name);
    let (host, path) = name.split_at(host_of(&name).len());
    [TABLE.aliases.get(host).map_or(host, String::as_str), path].concat()
}

#[test]
fn every_entry_is_a_host_and_takes_no_lookalike() {
    let hosts = TABLE.shared.iter().chain(&TABLE.patterns).chain(&TABLE.hosts).chain(TABLE.aliases.keys());
    for host in hosts.map(|pattern| pattern.replace('*', "x")) {
        assert!(super::image::is_host(&host) && canonical(&host) == host && is_public(&host), "{host}");
        assert!(!is_public(&format!("{host}.corp.example")), "{host}");
    }
    assert!(TABLE.aliases.values().all(|usual| is_public(usual) && !TABLE.aliases.contains_key(usual)));
    assert!(!is_public("myquay.io") && !is_public("ip-10-0-0-1.ec2.amazonaws.com"));
}
