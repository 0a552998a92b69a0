//! Which repositories an Argo CD AppProject permits.

use crate::engine::model::object::MAX_NAMESPACE_BYTES;
use crate::syntax::document::Node;
use crate::syntax::reference::glob::Globs;
use crate::syntax::reference::location::host_of;

/// What is kept of an AppProject.
#[derive(Debug, Clone, PartialEq)]
pub struct Project {
    pub namespace: String,
    pub name: String,
    /// `sourceRepos` in normal form: the entries without a `!`, and those with one.
    permitted: Globs,
    denied: Globs,
    /// The entries whose braces Argo CD encodes, as they were meant.
    with_encoded_braces: Globs,
    /// The other namespaces whose Applications may use it.
    pub source_namespaces: Globs,
}

/// Argo CD's own normal form, which keeps the scheme and a trailing slash.
pub fn normalised(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let is_scp = !url.contains("://") && url.contains('@');
    let url = if is_scp { url.replacen(':', "/", 1) } else { url };
    let url = url.strip_prefix("ssh://").unwrap_or(&url);
    url.strip_suffix(".git").unwrap_or(url).into()
}

/// Argo CD passes a pattern through Go's URL parser, which keeps braces only after a `host:port` with no scheme.
fn has_encoded_braces(pattern: &str) -> bool {
    let host = host_of(pattern);
    pattern.contains('{') && (pattern.contains("://") || !host.contains(':') || host.contains(['{', '@']))
}

impl Project {
    pub fn read(namespace: &str, name: &str, spec: &Node<'_>) -> Project {
        let glob = |entry: &str| match entry {
            "*" => "**".into(),
            _ if has_encoded_braces(entry) => normalised(entry).replace('{', "%7B"),
            _ => normalised(entry),
        };
        let entries = || spec["sourceRepos"].strings();
        let namespaces = spec["sourceNamespaces"].strings().filter(|pattern| pattern.len() <= MAX_NAMESPACE_BYTES);
        Project {
            namespace: namespace.into(),
            name: name.into(),
            permitted: entries().filter(|entry| !entry.starts_with('!')).map(glob).collect(),
            denied: entries().filter_map(|entry| entry.strip_prefix('!')).map(glob).collect(),
            with_encoded_braces: entries().filter(|entry| has_encoded_braces(entry)).map(normalised).collect(),
            source_namespaces: namespaces.map(str::to_owned).collect(),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.permitted, &self.denied, &self.with_encoded_braces, &self.source_namespaces];
        lists.into_iter().flat_map(Globs::patterns).chain([&self.namespace, &self.name])
    }

    /// As in Argo CD, a `!` entry that does not match permits the URL.
    pub fn permits(&self, url: &str) -> bool {
        !self.denies(url) && (!self.denied.patterns().is_empty() || self.permitted.match_any(&normalised(url)))
    }

    pub fn denies(&self, url: &str) -> bool {
        self.denied.match_any(&normalised(url))
    }

    /// Whether an entry would permit the URL, if Argo CD did not encode its braces.
    pub fn means_to_permit(&self, url: &str) -> bool {
        self.with_encoded_braces.match_any(&normalised(url))
    }

    /// The most that `permits` can take, in units of a budget.
    pub fn cost_of_asking(&self, url: &str) -> usize {
        self.permitted.cost(url) + self.denied.cost(url)
    }
}
