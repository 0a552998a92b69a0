//! The entries of an ImageSetConfiguration, as far as mirrorgate reads or adds them. An empty text is an unset key.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::named_list::{HasName, NamedList};
use crate::syntax::document::Lenient;
use crate::syntax::document::commented::Commented;

/// The whole file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SetFile {
    pub api_version: String,
    pub kind: String,
    pub mirror: Commented<Mirror>,
}

/// What is mirrored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Mirror {
    /// The OpenShift releases.
    pub platform: Value,
    pub operators: Vec<Commented<CatalogEntry>>,
    pub additional_images: Vec<Commented<ImageEntry>>,
    pub helm: Commented<HelmEntries>,
    pub blocked_images: Vec<Commented<BlockedImage>>,
}

/// An operator index, and what is taken from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CatalogEntry {
    pub catalog: String,
    pub packages: NamedList<Commented<PackageEntry>>,
    pub target_catalog: String,
    pub target_tag: String,
    /// Every version is taken, and not only the head of each channel.
    pub full: bool,
    /// It has just been added, and its first package is still to come.
    #[serde(skip)]
    pub awaits_package: bool,
}

/// One operator of a catalog.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PackageEntry {
    pub name: String,
    pub default_channel: String,
    #[serde(flatten)]
    pub bounds: VersionBounds,
    /// Empty for all.
    pub channels: NamedList<Commented<ChannelEntry>>,
}

/// One channel of a package.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChannelEntry {
    pub name: String,
    #[serde(flatten)]
    pub bounds: VersionBounds,
}

/// The versions that a package or a channel keeps.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct VersionBounds {
    pub min_version: String,
    pub max_version: String,
}

/// An entry of `additionalImages`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ImageEntry {
    pub name: String,
    pub target_repo: String,
    pub target_tag: String,
    pub platforms: Option<Box<Value>>,
}

/// An entry of `blockedImages`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BlockedImage {
    pub name: String,
}

/// The section `helm`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HelmEntries {
    pub repositories: Vec<Commented<RepositoryEntry>>,
}

/// A chart repository, and what is taken from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RepositoryEntry {
    pub name: String,
    pub url: String,
    /// `None` for all.
    pub charts: Option<Vec<Commented<ChartEntry>>>,
}

/// One version of one chart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChartEntry {
    pub name: String,
    pub version: String,
}

/// One entry of a set, by its positions. Entries are only ever appended, so these hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryId {
    Catalog(usize),
    Package(usize, usize),
    Channel(usize, usize, usize),
    Image(usize),
    Repository(usize),
    Chart(usize, usize),
    /// One of the `channels` of `platform`.
    Release(usize),
}

impl EntryId {
    /// Such as the catalog around a package.
    pub fn outer(self) -> Option<EntryId> {
        match self {
            EntryId::Package(catalog, _) => Some(EntryId::Catalog(catalog)),
            EntryId::Channel(catalog, package, _) => Some(EntryId::Package(catalog, package)),
            EntryId::Chart(repository, _) => Some(EntryId::Repository(repository)),
            EntryId::Catalog(_) | EntryId::Image(_) | EntryId::Repository(_) | EntryId::Release(_) => None,
        }
    }
}

impl CatalogEntry {
    /// A catalog that lists no package has them all.
    pub fn takes_all(&self) -> bool {
        self.packages.is_empty() && !self.awaits_package
    }

    pub fn is_renamed(&self) -> bool {
        !self.target_catalog.is_empty() || !self.target_tag.is_empty()
    }

    pub fn position_of(&self, package: &str) -> Option<usize> {
        self.packages.position_of(package)
    }

    pub fn package(&self, name: &str) -> Option<&PackageEntry> {
        Some(&self.packages[self.position_of(name)?])
    }
}

impl ImageEntry {
    /// Such as `linux/amd64`. Empty if all are mirrored.
    pub fn platform_names(&self) -> Vec<String> {
        let name = |platform: &Value| {
            let parts = [platform["os"].text_or("linux"), platform["architecture"].text(), platform["variant"].text()];
            parts.join("/").trim_end_matches('/').to_owned()
        };
        self.platforms.iter().flat_map(|platforms| platforms.items()).map(name).collect()
    }
}

impl HasName for Commented<PackageEntry> {
    fn name(&self) -> &str {
        &self.name
    }
}

impl HasName for Commented<ChannelEntry> {
    fn name(&self) -> &str {
        &self.name
    }
}

impl PackageEntry {
    pub fn channel(&self, name: &str) -> Option<&ChannelEntry> {
        Some(&self.channels[self.channels.position_of(name)?])
    }
}

impl RepositoryEntry {
    pub fn listed_charts(&self) -> &[Commented<ChartEntry>] {
        self.charts.as_deref().unwrap_or_default()
    }
}
