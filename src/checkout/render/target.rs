//! The cluster that is rendered for.

use crate::engine::model::version::Version;
use crate::syntax::reference::location::without_port;

/// For when the user names none.
pub const MADE_UP_DOMAIN: &str = "apps.cluster.example.com";
const API_VERSIONS: &str = include_str!("api-versions.txt");

/// What a chart or a pattern may ask about the cluster.
#[derive(Debug, Clone)]
pub struct TargetCluster {
    pub version: Option<Version>,
    /// As Infrastructure's `spec.platformSpec.type` spells it.
    pub platform: String,
    /// The ingress domain, such as `apps.name.example.com`.
    pub domain: String,
}

impl TargetCluster {
    pub fn kubernetes_version(&self) -> Option<String> {
        Some(format!("1.{}.0", self.version?.kubernetes_minor()?))
    }

    /// Whether this host is a route of the cluster itself. Nothing can be mirrored from there.
    pub fn serves(&self, host: &str) -> bool {
        // Patterns also use the domain above, which is ours alone if it was made up.
        let domain = if self.domain == MADE_UP_DOMAIN { self.domain.trim_start_matches("apps.") } else { &self.domain };
        without_port(host).strip_suffix(domain).is_some_and(|start| start.is_empty() || start.ends_with('.'))
    }

    /// A chart tests for `group/version` or for `group/version/Kind`, and one does not imply the other.
    pub fn api_versions() -> Vec<String> {
        let mut all = Vec::new();
        for line in API_VERSIONS.lines().filter(|line| !line.starts_with('#')) {
            let Some((version, kinds)) = line.split_once(' ') else { continue };
            all.push(version.to_owned());
            all.extend(kinds.split(' ').map(|kind| format!("{version}/{kind}")));
        }
        all
    }
}
