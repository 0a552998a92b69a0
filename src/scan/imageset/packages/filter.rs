//! Which versions of a channel an entry keeps.

use semver::{BuildMetadata, Version};

use crate::engine::model::finding::WantedPackage;
use crate::scan::imageset::entries::{CatalogEntry, ChannelEntry, PackageEntry, VersionBounds};
use crate::syntax::reference::image::is_unresolved;

/// What one object needs of a package.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Need {
    /// `None` for the default one.
    pub channel: Option<String>,
    /// `None` if the head will do.
    pub version: Option<Version>,
    /// Set for a version that only the catalog could tell.
    pub unread_version: Option<String>,
    /// The catalog shows that no later version is a pre-release.
    pub has_only_releases: bool,
    /// No later version is needed.
    pub is_pinned: bool,
}

impl Need {
    /// As far as the object itself tells.
    pub fn of(wanted: &WantedPackage) -> Need {
        let channel = Some(wanted.channel.clone()).filter(|channel| !channel.is_empty() && !is_unresolved(channel));
        let (written, version) = match (wanted.starting_csv.trim(), wanted.range.trim()) {
            ("", range) => (range, exact_version(range.trim_start_matches('='))),
            (csv, _) => (csv, csv.match_indices(['.', '-']).find_map(|(at, _)| exact_version(&csv[at + 1..]))),
        };
        let unread_version = Some(written.to_owned()).filter(|written| !written.is_empty() && version.is_none());
        let is_pinned = wanted.is_pinned && version.is_some();
        Need { channel, version, unread_version, has_only_releases: false, is_pinned }
    }
}

fn exact_version(text: &str) -> Option<Version> {
    Version::parse(text.trim_start_matches('v')).ok().map(|version| Version { build: BuildMetadata::EMPTY, ..version })
}

/// Also takes `1.2`, as oc-mirror does.
pub fn parse_version(text: &str) -> Option<Version> {
    ["", ".0", ".0.0"].into_iter().find_map(|zeros| exact_version(&[text.trim(), zeros].concat()))
}

impl VersionBounds {
    pub fn min(&self) -> Option<Version> {
        parse_version(&self.min_version)
    }

    pub fn max(&self) -> Option<Version> {
        parse_version(&self.max_version)
    }

    pub fn is_set(&self) -> bool {
        self.min().is_some() || self.max().is_some()
    }
}

/// What is kept of one channel.
#[derive(Debug, Clone, PartialEq)]
pub enum Filter {
    Head,
    All,
    Between(Option<Version>, Option<Version>),
}

impl Filter {
    /// The package is `None` in a catalog that lists none, and the channel in a package that lists none.
    pub fn of(catalog: &CatalogEntry, package: Option<&PackageEntry>, channel: Option<&ChannelEntry>) -> Filter {
        let of_channel = channel.and_then(|channel| Filter::between(&channel.bounds));
        let bounded = of_channel.or_else(|| Filter::between(&package?.bounds));
        bounded.unwrap_or(if catalog.full { Filter::All } else { Filter::Head })
    }

    /// `None` if neither bound is set.
    pub fn between(bounds: &VersionBounds) -> Option<Filter> {
        bounds.is_set().then(|| Filter::Between(bounds.min(), bounds.max()))
    }

    /// `None` where that depends on the catalog.
    pub fn keeps(&self, version: &Version) -> Option<bool> {
        match self {
            Filter::Head => None,
            Filter::All => Some(true),
            Filter::Between(min, max)
                if min.as_ref().is_some_and(|min| version < min) || max.as_ref().is_some_and(|max| version > max) =>
            {
                Some(false)
            }
            // A bound without a pre-release admits none, though one stays if the way to an admitted version leads through it.
            Filter::Between(min, max) => {
                (version.pre.is_empty() || min.iter().chain(max).all(|bound| !bound.pre.is_empty())).then_some(true)
            }
        }
    }
}
