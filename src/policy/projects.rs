//! Which repositories an Argo CD AppProject permits.

use super::facts::Facts;
use super::glob::Globs;
use super::resource::MAX_NAMESPACE_BYTES;
use crate::document::Node;

/// What is kept of an AppProject.
#[derive(Debug, Clone, PartialEq)]
pub struct Project {
    pub namespace: String,
    pub name: String,
    /// `sourceRepos` in normal form: the entries without a `!`, and those with one.
    permitted: Globs,
    denied: Globs,
    /// The other namespaces whose Applications may use it.
    source_namespaces: Globs,
}

/// Argo CD's own normal form, which keeps the scheme and a trailing slash.
pub fn normalised(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let is_scp = !url.contains("://") && url.contains('@');
    let url = if is_scp { url.replacen(':', "/", 1) } else { url };
    let url = url.strip_prefix("ssh://").unwrap_or(&url);
    url.strip_suffix(".git").unwrap_or(url).into()
}

impl Project {
    pub fn read(namespace: &str, name: &str, spec: &Node<'_>) -> Project {
        let glob = |entry: &str| if entry == "*" { "**".into() } else { normalised(entry) };
        let entries = || spec["sourceRepos"].strings();
        let namespaces = spec["sourceNamespaces"].strings().filter(|pattern| pattern.len() <= MAX_NAMESPACE_BYTES);
        Project {
            namespace: namespace.into(),
            name: name.into(),
            permitted: entries().filter(|entry| !entry.starts_with('!')).map(glob).collect(),
            denied: entries().filter_map(|entry| entry.strip_prefix('!')).map(glob).collect(),
            source_namespaces: namespaces.map(str::to_owned).collect(),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.permitted, &self.denied, &self.source_namespaces];
        lists.into_iter().flat_map(Globs::patterns).chain([&self.namespace, &self.name])
    }

    /// As in Argo CD, a `!` entry that does not match permits the URL.
    pub fn permits(&self, url: &str) -> bool {
        let url = normalised(url);
        !self.denied.match_any(&url) && (!self.denied.patterns().is_empty() || self.permitted.match_any(&url))
    }

    /// The most that `permits` can take, in units of a budget.
    pub fn cost_of_asking(&self, url: &str) -> usize {
        self.permitted.cost(url) + self.denied.cost(url)
    }
}

fn all_named<'f>(facts: &'f Facts, name: &str) -> impl Iterator<Item = &'f Project> + use<'f> {
    facts.projects.get(name).into_iter().flat_map(|by_namespace| by_namespace.values()).map(|project| &**project)
}

/// The one beside the Application, or in Argo CD's usual namespaces, which no tenant's project can then displace.
fn obvious<'f>(facts: &'f Facts, namespace: &str, name: &str) -> Option<&'f Project> {
    let by_namespace = facts.projects.get(name)?;
    let mut central = ["openshift-gitops", "argocd"].into_iter().filter_map(|own| by_namespace.get(own));
    let found = by_namespace.get(namespace).or_else(|| central.find(|own| own.source_namespaces.match_any(namespace)));
    found.map(|project| &**project)
}

/// The project that serves an Application: the obvious one, or else the only one that names its namespace.
pub fn find<'f>(facts: &'f Facts, namespace: &str, name: &str) -> Option<&'f Project> {
    obvious(facts, namespace, name).or_else(|| {
        let mut serving = all_named(facts, name).filter(|project| project.source_namespaces.match_any(namespace));
        serving.next().filter(|_| serving.next().is_none())
    })
}

/// The most that `find` can take among tenants' projects, in units of a budget.
pub fn cost_of_finding(facts: &Facts, namespace: &str, name: &str) -> usize {
    match obvious(facts, namespace, name) {
        Some(_) => 0,
        None => all_named(facts, name).map(|project| project.source_namespaces.cost(namespace)).sum(),
    }
}

/// Argo CD cannot tell that `10.0.0.1:5000/charts` is an OCI repository.
pub fn needs_oci_secret(url: &str) -> bool {
    !url.contains("://") && url.starts_with(|c: char| c.is_ascii_digit()) && super::location::host_of(url).contains(':')
}
