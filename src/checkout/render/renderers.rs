//! What following a deployer takes.

use super::argo::directory::Listings;
use super::helm::Helm;
use super::kustomize::Kustomize;
use super::sources::Sources;
use super::target::TargetCluster;

/// The renderers of one run, with the sources and the cluster that they render for.
#[derive(Clone, Copy)]
pub struct Renderers<'r> {
    pub helm: &'r Helm<'r>,
    pub kustomize: &'r Kustomize<'r>,
    pub sources: &'r Sources<'r>,
    pub listings: &'r Listings,
    pub target: &'r TargetCluster,
    pub plain_plugins: &'r [String],
}
