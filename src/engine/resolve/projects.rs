//! Which AppProject serves an Argo CD Application.

use crate::engine::facts::Facts;
use crate::engine::facts::project::Project;

fn all_named<'f>(facts: &'f Facts, name: &str) -> impl Iterator<Item = &'f Project> + use<'f> {
    facts.projects.get(name).into_iter().flat_map(|by_namespace| by_namespace.values()).map(|project| &**project)
}

/// The one beside the Application, or in Argo CD's usual namespaces, which no tenant's project can then displace.
fn obvious<'f>(facts: &'f Facts, namespace: &str, name: &str) -> Option<&'f Project> {
    let by_namespace = facts.projects.get(name)?;
    let mut central = ["openshift-gitops", "argocd"].into_iter().filter_map(|central| by_namespace.get(central));
    let found =
        by_namespace.get(namespace).or_else(|| central.find(|project| project.source_namespaces.match_any(namespace)));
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

/// Argo CD cannot tell that `10.0.0.1:5000/charts` is an OCI repository. It cannot parse such a URL at all, so only a
/// Secret of the type `repository` with that very URL serves it, and no `repo-creds`.
pub fn needs_oci_secret(url: &str) -> bool {
    !url.contains("://")
        && url.starts_with(|c: char| c.is_ascii_digit())
        && crate::syntax::reference::location::host_of(url).contains(':')
}
