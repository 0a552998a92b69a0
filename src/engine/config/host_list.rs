//! The hosts of `reachable` or `outside`, ready for look-ups.

use foldhash::HashSet;

use crate::syntax::reference::glob;
use crate::syntax::reference::location::without_port;

/// A pattern without a port covers every port.
#[derive(Debug, Clone, Default)]
pub(super) struct HostList {
    on_one_port: HostPatterns,
    on_any_port: HostPatterns,
}

#[derive(Debug, Clone, Default)]
struct HostPatterns {
    plain: HashSet<String>,
    with_wildcard: Vec<String>,
}

impl HostList {
    pub(super) fn of(patterns: &[String]) -> HostList {
        let mut list = HostList::default();
        for pattern in patterns {
            match pattern.split_once(':') {
                // A canonical host leaves this port out.
                Some((name, "443")) => list.on_one_port.add(name),
                Some(_) => list.on_one_port.add(pattern),
                None => list.on_any_port.add(pattern),
            }
        }
        list
    }

    /// For a host in canonical form.
    pub(super) fn covers(&self, host: &str) -> bool {
        self.on_one_port.covers(host) || self.on_any_port.covers(without_port(host))
    }
}

impl HostPatterns {
    fn add(&mut self, pattern: &str) {
        if pattern.contains('*') {
            self.with_wildcard.push(pattern.into());
        } else {
            self.plain.insert(pattern.into());
        }
    }

    fn covers(&self, host: &str) -> bool {
        self.plain.contains(host) || self.with_wildcard.iter().any(|pattern| glob::matches(pattern, host))
    }
}

#[test]
fn a_port_in_a_pattern_is_the_only_one_that_it_covers() {
    let list = HostList::of(&["any.example", "tls.example:443", "own.example:5000", "*.corp:5000"].map(String::from));
    for host in ["any.example", "any.example:5000", "tls.example", "own.example:5000", "git.corp:5000"] {
        assert!(list.covers(host), "{host}");
    }
    for host in ["a.any.example", "tls.example:5000", "own.example", "git.corp"] {
        assert!(!list.covers(host), "{host}");
    }
}
