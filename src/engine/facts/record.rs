//! The little that is kept of each object that carries a fact.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalog::Catalog;
use super::mirror_sets::MirrorEntry;
use super::project::Project;
use super::signatures::SignaturePolicy;
use super::source::FactSource;
use super::verifiers::Verification;
use crate::engine::model::mode::Mode;
use crate::engine::model::version::Version;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::location::{canonical, is_under, without_port};

/// What one object says.
#[derive(Debug, Clone, PartialEq)]
pub enum Record {
    Catalog(Catalog),
    Hub(Hub),
    Version(Version),
    MirrorSet(Vec<MirrorEntry>),
    Namespace(String, NamespaceLabels),
    Project(Arc<Project>),
    SignaturePolicy {
        namespace: String,
        scopes: Vec<String>,
        policy: Arc<SignaturePolicy>,
    },
    Verifications {
        source: FactSource,
        /// Empty for the whole cluster.
        namespace: String,
        all: Vec<Arc<Verification>>,
    },
    ImageConfig(ImageConfig),
    Package(Arc<Package>),
    Pattern {
        name: String,
        cluster_group: String,
    },
    /// Stands for an object that is too large to keep.
    LeftOut {
        source: FactSource,
        namespace: String,
    },
}

/// From `images.config.openshift.io/cluster`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ImageConfig {
    /// Where a node looks for a short name. Empty means OpenShift's default.
    pub search_registries: Vec<String>,
    /// The internal registry's Service and routes, in canonical form.
    pub internal_hosts: Vec<String>,
    /// The entries of `blockedRegistries`, in canonical form.
    pub blocked: Vec<String>,
}

impl ImageConfig {
    /// An entry is a host, a repository, one image, or `*.domain`.
    pub fn blocks(&self, image: &ImageRef<'_>) -> bool {
        self.blocked.iter().any(|entry| match entry.strip_prefix('*') {
            Some(domain) => without_port(&canonical(image.host())).ends_with(domain),
            None => is_under(&canonical(&image.name), entry) || canonical(&image.versioned_name()) == **entry,
        })
    }
}

/// Which default catalogs the OperatorHub disables.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hub {
    pub(super) disable_all: bool,
    pub(super) disabled: BTreeMap<String, bool>,
}

impl Hub {
    pub fn disables(&self, catalog: &str) -> bool {
        self.disabled.get(catalog).copied().unwrap_or(self.disable_all)
    }
}

/// The labels of a namespace that bear on a decision.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct NamespaceLabels {
    pub mode: Option<Mode>,
    pub is_off: bool,
    pub is_early_run_level: bool,
}

/// What a catalog offers of one operator.
#[derive(Debug, Clone, PartialEq)]
pub struct Package {
    /// Namespace and name.
    pub catalog: (String, String),
    pub name: String,
    pub default_channel: String,
    pub channels: Vec<Channel>,
}

/// One line of upgrades of a package.
#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    pub name: String,
    /// The names of its ClusterServiceVersions, the head among them.
    pub versions: Vec<String>,
    pub head: String,
    /// The versions that the head can replace directly; empty if it names none.
    pub skip_range: String,
}
