//! The cluster that is rendered for.

use crate::engine::model::version::Version;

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
    /// Every OpenShift 4 has the Kubernetes that is 13 minor versions ahead.
    pub fn kubernetes_version(&self) -> Option<String> {
        self.version
            .filter(|version| version.major == 4)
            .map(|version| format!("1.{}.0", u32::from(version.minor) + 13))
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
