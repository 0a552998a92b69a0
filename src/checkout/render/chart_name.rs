//! What a chart is known by.

use crate::syntax::reference::wanted_version::WantedVersion;

/// A chart or an OCI artifact, as a manifest asks for it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChartName {
    /// Without credentials.
    pub repository: String,
    /// Empty if the URL names the artifact.
    pub name: String,
    pub version: WantedVersion,
}
