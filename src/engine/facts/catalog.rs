//! Catalogs of both OLM generations, and which default catalog each one mirrors.

use super::FactSource;
use crate::engine::model::version::Version;
use crate::syntax::reference::image::ImageRef;

pub const MARKETPLACE: &str = "openshift-marketplace";
/// Every ClusterCatalog has its name in this label.
pub const CATALOG_NAME_LABEL: &str = "olm.operatorframework.io/metadata.name";
const RED_HAT_REGISTRY: &str = "registry.redhat.io";

/// The two generations of OLM, each with its own kind of catalog.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// OLM v0: CatalogSources, named by Subscriptions.
    CatalogSource,
    /// OLM v1: ClusterCatalogs, selected by ClusterExtensions.
    ClusterCatalog,
}

impl Family {
    pub fn source(self) -> FactSource {
        match self {
            Family::CatalogSource => FactSource::CatalogSources,
            Family::ClusterCatalog => FactSource::ClusterCatalogs,
        }
    }

    /// Where the defaults and their counterparts live.
    pub fn namespace(self) -> &'static str {
        match self {
            Family::CatalogSource => MARKETPLACE,
            Family::ClusterCatalog => "",
        }
    }
}

/// A catalog that OpenShift ships, with the name of its index image.
#[derive(Debug, PartialEq)]
pub struct DefaultCatalog {
    pub name: &'static str,
    pub index: &'static str,
}

pub static DEFAULT_CATALOGS: [DefaultCatalog; 4] = [
    DefaultCatalog { name: "redhat-operators", index: "redhat-operator-index" },
    DefaultCatalog { name: "certified-operators", index: "certified-operator-index" },
    DefaultCatalog { name: "community-operators", index: "community-operator-index" },
    DefaultCatalog { name: "redhat-marketplace", index: "redhat-marketplace-index" },
];

impl DefaultCatalog {
    pub fn named(family: Family, name: &str) -> Option<&'static DefaultCatalog> {
        let name = if family == Family::ClusterCatalog { name.strip_prefix("openshift-")? } else { name };
        DEFAULT_CATALOGS.iter().find(|default| default.name == name)
    }
}

/// What is kept of a CatalogSource or a ClusterCatalog.
#[derive(Debug, Clone, PartialEq)]
pub struct Catalog {
    pub family: Family,
    pub namespace: String,
    pub name: String,
    pub image: String,
    pub priority: i64,
    /// `READY`, another state, or `None` where none is reported.
    pub state: Option<String>,
    /// OpenShift's own: the marketplace operator's, or pulled from Red Hat.
    pub is_stock: bool,
    /// It has the annotation without which the marketplace operator deletes nothing.
    pub is_marketplace_owned: bool,
    /// Served by a Service of its own name, as the defaults of a HyperShift cluster are.
    pub is_hosted: bool,
    pub is_available: bool,
    pub mirrors: Option<&'static DefaultCatalog>,
    pub version: Option<Version>,
}

impl Catalog {
    pub fn new(family: Family, namespace: &str, name: &str, image: &str) -> Catalog {
        let is_stock = ImageRef::parse(image).is_ok_and(|image| image.host().eq_ignore_ascii_case(RED_HAT_REGISTRY));
        let (mirrors, version) = identify(name, image);
        let is_candidate = !is_stock && namespace == family.namespace();
        Catalog {
            family,
            namespace: namespace.into(),
            name: name.into(),
            image: image.into(),
            priority: 0,
            state: None,
            is_stock,
            is_marketplace_owned: false,
            is_hosted: false,
            is_available: true,
            mirrors: mirrors.filter(|default| is_candidate && DefaultCatalog::named(family, name) != Some(*default)),
            version,
        }
    }

    pub fn oc_mirror_defaults(version: Version) -> impl Iterator<Item = Catalog> {
        [(Family::CatalogSource, "cs"), (Family::ClusterCatalog, "cc")].into_iter().flat_map(move |(family, prefix)| {
            DEFAULT_CATALOGS.iter().map(move |default| {
                let name = format!("{prefix}-{}-v{}-{}", default.index, version.major, version.minor);
                Catalog::new(family, family.namespace(), &name, "")
            })
        })
    }

    pub fn is_ready(&self) -> bool {
        self.state.as_deref() == Some("READY")
    }

    /// Not the opposite of `is_ready`: a sound catalog passes through other states, and files often hold none.
    pub fn is_failing(&self) -> bool {
        self.state.as_deref() == Some("TRANSIENT_FAILURE")
    }
}

/// The default index that a catalog serves, and its version. The image is believed before the name.
pub fn identify(name: &str, image: &str) -> (Option<&'static DefaultCatalog>, Option<Version>) {
    let image = ImageRef::parse(image).ok();
    let by_image = image.as_ref().and_then(|image| {
        // --max-nested-paths joins path segments with dashes.
        let serves = |index| image.path().strip_suffix(index).is_some_and(|r| r.is_empty() || r.ends_with(['/', '-']));
        DEFAULT_CATALOGS.iter().find(|default| serves(default.index))
    });
    let by_name = DEFAULT_CATALOGS.iter().find_map(|default| {
        let (before, after) = name.split_once(default.index)?;
        let is_generated =
            before.is_empty() || ((before.starts_with("cs-") || before.starts_with("cc-")) && before.ends_with('-'));
        (is_generated && (after.is_empty() || after.starts_with('-'))).then_some((default, after))
    });
    let tag_version = image.as_ref().and_then(|image| image.tag).filter(|tag| tag.starts_with(['v', '4', '5']));
    let name_version = by_name.and_then(|(_, after)| Version::parse(&after.strip_prefix("-v")?.replacen('-', ".", 1)));
    (by_image.or(by_name.map(|(default, _)| default)), tag_version.and_then(Version::parse).or(name_version))
}
