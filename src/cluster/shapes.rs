//! What is read of a listed or watched object.

use crate::document::Shape::{self, All, Only};
use crate::policy::facts::{MANAGED_BY, MODE_LABEL, RUN_LEVEL_LABEL, Source};
use crate::policy::upgrades::INSTALLED_STATUS;

/// More than any record that may be kept is made of.
const MAX_TENANT_VALUES: usize = 20_000;
const MAX_SHARED_VALUES: usize = 200_000;

#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub(super) item: Shape,
    /// The same object in a watch event, or the Status that ends the watch.
    pub(super) event: Shape,
    pub(super) max_values: usize,
}

macro_rules! parts {
    ($($field:expr),*) => {
        Parts {
            item: Only(&[$($field),*]),
            event: Only(&[("type", All), ("object", Only(&[("code", All), ("message", All), $($field),*]))]),
            max_values: usize::MAX,
        }
    };
}

const METADATA: Shape = Only(&[
    ("name", All),
    ("namespace", All),
    ("uid", All),
    ("resourceVersion", All),
    ("labels", All),
    ("annotations", All),
    ("ownerReferences", All),
    ("deletionTimestamp", All),
]);

/// Everything but managed fields and most of the status.
pub const WHOLE_OBJECTS: Parts =
    parts!(("metadata", METADATA), ("spec", All), ("data", All), ("operation", All), ("status", INSTALLED_STATUS));

/// Only what `Record::read` looks at, so that nothing else of a tenant's object takes memory.
pub fn of(source: Source) -> Parts {
    const LABELS: Shape =
        Only(&[(MODE_LABEL, All), (RUN_LEVEL_LABEL, All), ("catalog", All), ("catalog-namespace", All)]);
    const NAMES: (&str, Shape) = (
        "metadata",
        Only(&[
            ("name", All),
            ("namespace", All),
            ("resourceVersion", All),
            ("labels", LABELS),
            ("annotations", Only(&[(MANAGED_BY, All)])),
        ]),
    );
    const CATALOG: Shape = Only(&[("image", All), ("address", All), ("priority", All)]);
    const CONNECTION: Shape = Only(&[("connectionState", Only(&[("lastObservedState", All)]))]);
    const POLICY: Shape = Only(&[("scopes", All), ("policy", Only(&[("signedIdentity", All)]))]);
    const PROJECT: Shape = Only(&[("sourceRepos", All), ("sourceNamespaces", All)]);
    const HEAD: Shape = Only(&[("annotations", Only(&[("olm.skipRange", All)]))]);
    const CHANNEL: Shape =
        Only(&[("name", All), ("currentCSV", All), ("currentCSVDesc", HEAD), ("entries", Only(&[("name", All)]))]);
    const PACKAGE: Shape = Only(&[
        ("catalogSource", All),
        ("catalogSourceNamespace", All),
        ("packageName", All),
        ("defaultChannel", All),
        ("channels", CHANNEL),
    ]);
    const STATUS: Shape = Only(&[
        ("conditions", All),
        ("history", All),
        ("desired", All),
        ("externalRegistryHostnames", All),
        ("internalRegistryHostname", All),
    ]);
    let parts = match source {
        Source::Namespaces => parts!(NAMES),
        Source::CatalogSources => parts!(NAMES, ("spec", CATALOG), ("status", CONNECTION)),
        Source::ClusterImagePolicies | Source::ImagePolicies => parts!(NAMES, ("spec", POLICY)),
        Source::AppProjects => parts!(NAMES, ("spec", PROJECT)),
        Source::Patterns => parts!(NAMES, ("spec", Only(&[("clusterGroupName", All), ("variant", All)]))),
        Source::PackageManifests => parts!(NAMES, ("status", PACKAGE)),
        _ => parts!(NAMES, ("spec", All), ("status", STATUS)),
    };
    Parts { max_values: if source.is_namespaced() { MAX_TENANT_VALUES } else { MAX_SHARED_VALUES }, ..parts }
}
