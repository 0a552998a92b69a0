//! Registry locations (`host[:port][/path]`): checking them, comparing them, and finding the longest match.

use std::borrow::Cow;
use std::net::IpAddr;

use foldhash::HashMap;

use super::image::{is_host, is_path_component, is_unresolved, looks_like_host, without_transport};

/// Checks a root, or one side of a rule, and returns it without scheme, spaces or trailing slash.
pub fn parse_location(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let text = text.strip_prefix("https://").unwrap_or(without_transport(text));
    let text = text.trim_end_matches('/');
    let (host, path) = text.split_once('/').map_or((text, None), |(host, path)| (host, Some(path)));
    if text.is_empty() {
        Err("is empty; write the registry and its path, such as quay.example:443/mirror")
    } else if is_placeholder(text) {
        Err("is a placeholder; write the real registry, such as quay.example:443/mirror")
    } else if text.contains("://") {
        Err("has a scheme that a registry cannot have; remove it")
    } else if host.contains('@') {
        Err("holds credentials; put them in a pull secret")
    } else if path.is_some_and(|path| path.contains([':', '@'])) {
        Err("carries a tag or digest; remove it")
    } else if !is_host(host) || !looks_like_host(host) {
        Err("does not start with a registry host; write one with a dot or a numeric port, and no tag")
    } else if path.is_some_and(|path| !path.split('/').all(is_path_component)) {
        Err("has an invalid path; use lower-case letters and digits, joined by . _ - or /")
    } else {
        Ok(text.to_owned())
    }
}

/// As `parse_location`, but `*.domain` is allowed too.
pub fn parse_source(text: &str) -> Result<String, &'static str> {
    match text.trim().strip_prefix("*.") {
        Some(domain) if is_host(domain) && !domain.contains(':') => Ok(format!("*.{domain}")),
        _ => parse_location(text),
    }
}

pub fn is_placeholder(text: &str) -> bool {
    let first = text.rsplit("://").next().unwrap_or(text).split(['/', ':']).next().unwrap_or_default();
    let is_shouted = |word: &str| word.contains('_') && !word.bytes().any(|byte| byte.is_ascii_lowercase());
    is_unresolved(text) || is_shouted(first) || text.split('/').any(|part| part.starts_with("__"))
}

pub fn host_of(location: &str) -> &str {
    &location[..location.bytes().position(|byte| byte == b'/').unwrap_or(location.len())]
}

pub fn without_port(host: &str) -> &str {
    match host.rsplit_once([':']) {
        Some((name, port)) if !port.contains(']') => name,
        _ => host,
    }
}

/// The spelling in which two names of one endpoint are equal: the host in lower case, and no `:443`.
pub fn canonical(location: &str) -> Cow<'_, str> {
    let (host, path) = location.split_at(host_of(location).len());
    let short = host.strip_suffix(":443").unwrap_or(host);
    if short.len() == host.len() && !host.bytes().any(|byte| byte.is_ascii_uppercase()) {
        location.into()
    } else {
        let mut canonical = [short, path].concat();
        canonical[..short.len()].make_ascii_lowercase();
        canonical.into()
    }
}

/// Whether `name` is `prefix`, or lies below it.
pub fn is_under(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// An address that is not routed on the internet, or a name that is not resolved there. For a host in canonical form.
pub fn is_private_address(host: &str) -> bool {
    let name = without_port(host);
    match name.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(IpAddr::V4(address)) => {
            let is_carrier_grade = matches!(address.octets(), [100, 64..128, ..]);
            address.is_private() || address.is_link_local() || is_carrier_grade
        }
        Ok(IpAddr::V6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
        Err(_) => {
            !name.contains('.') || [".internal", ".local", ".lan", ".home.arpa"].iter().any(|end| name.ends_with(end))
        }
    }
}

/// Services and the node itself. For a host in canonical form.
pub fn is_cluster_local(host: &str) -> bool {
    let name = without_port(host);
    // Each image's host is tested, and most are names.
    let may_be_address = name.ends_with(|last: char| !last.is_ascii_alphabetic());
    name == "localhost"
        || [".svc", ".svc.cluster.local", ".localhost"].iter().any(|suffix| name.ends_with(suffix))
        || (may_be_address && name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|it| it.is_loopback()))
}

/// Values by location. A look-up costs at most one hash per path segment, however many entries there are.
#[derive(Debug, Clone)]
pub struct PrefixMap<T> {
    exact: HashMap<String, T>,
    /// `*.example.com`, keyed by `.example.com`.
    wildcards: HashMap<String, T>,
    /// The sources' lengths, each once and in ascending order. No other part of a name is hashed, so a long name costs no
    /// more than a short one.
    lengths: Vec<usize>,
}

impl<T> Default for PrefixMap<T> {
    fn default() -> Self {
        PrefixMap { exact: HashMap::default(), wildcards: HashMap::default(), lengths: Vec::new() }
    }
}

impl<T> PrefixMap<T> {
    pub fn insert(&mut self, source: &str, value: T) {
        if let Err(position) = self.lengths.binary_search(&source.len()) {
            self.lengths.insert(position, source.len());
        }
        match source.strip_prefix('*') {
            Some(domain) => self.wildcards.insert(domain.to_owned(), value),
            None => self.exact.insert(source.to_owned(), value),
        };
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.wildcards.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.exact.values().chain(self.wildcards.values())
    }

    /// The value of the longest source that covers `name`, and the rest of `name`. As on a node, a wildcard
    /// ranks by the length of its own text, wins a tie, and stands for the whole host.
    pub fn longest<'n>(&self, name: &'n str) -> Option<(&T, &'n str)> {
        let fitting = &self.lengths[..self.lengths.partition_point(|&length| length <= name.len())];
        let mut ends =
            fitting.iter().copied().rev().filter(|&end| matches!(name.as_bytes().get(end), None | Some(b'/')));
        let exact = ends.find_map(|end| Some((self.exact.get(&name[..end])?, end)));
        let wildcard = self.longest_wildcard(name, exact.map_or(0, |(_, end)| end));
        wildcard.or(exact).map(|(value, end)| (value, &name[end..]))
    }

    /// If its text has at least `min_length` bytes. The number is the length of the host.
    fn longest_wildcard(&self, name: &str, min_length: usize) -> Option<(&T, usize)> {
        if self.wildcards.is_empty() {
            return None;
        }
        let host = host_of(name);
        let longest = *self.lengths.last()?;
        let mut dots = host.match_indices('.').filter(|(dot, _)| host.len() - dot <= longest);
        let (value, dot) = dots.find_map(|(dot, _)| Some((self.wildcards.get(&host[dot..])?, dot)))?;
        (host.len() - dot + 1 >= min_length).then_some((value, host.len()))
    }

    pub fn covers(&self, name: &str) -> bool {
        self.longest(name).is_some()
    }
}
