//! Which repositories an Argo CD AppProject permits.

use super::facts::Facts;
use super::glob;

/// Argo CD's own normal form, which keeps the scheme and a trailing slash.
pub fn normalised(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let is_scp = !url.contains("://") && url.contains('@');
    let url = if is_scp { url.replacen(':', "/", 1) } else { url };
    let url = url.strip_prefix("ssh://").unwrap_or(&url);
    url.strip_suffix(".git").unwrap_or(url).into()
}

/// As in Argo CD, a `!` entry that does not match permits the URL.
pub fn permits(source_repos: &[String], url: &str) -> bool {
    let url = normalised(url);
    let mut is_permitted = false;
    for entry in source_repos {
        let (pattern, is_denial) = entry.strip_prefix('!').map_or((entry.as_str(), false), |pattern| (pattern, true));
        let matches = pattern == "*" || glob::matches(&normalised(pattern), &url);
        if is_denial && matches {
            return false;
        }
        is_permitted |= matches || is_denial;
    }
    is_permitted
}

/// A project's `sourceRepos`. It lives with the Application, or else in the one Argo CD namespace that has it.
pub fn source_repos<'f>(facts: &'f Facts, namespace: &str, project: &str) -> Option<&'f [String]> {
    let by_namespace = facts.projects.get(project)?;
    let only = || by_namespace.values().next().filter(|_| by_namespace.len() == 1);
    by_namespace.get(namespace).or_else(only).map(Vec::as_slice)
}

/// Argo CD cannot tell that `10.0.0.1:5000/charts` is an OCI repository.
pub fn needs_oci_secret(url: &str) -> bool {
    !url.contains("://") && url.starts_with(|c: char| c.is_ascii_digit()) && super::location::host_of(url).contains(':')
}
