//! What is kept of a list's page, or of a watch event.

use crate::document::Shape::{self, All, Only};
use crate::policy::facts::Source;
use crate::policy::upgrades::INSTALLED_STATUS;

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

macro_rules! listed {
    ($($field:expr),*) => {
        Only(&[
            ("metadata", All),
            ("type", All),
            ("items", Only(&[("metadata", METADATA), $($field),*])),
            ("object", Only(&[("metadata", METADATA), $($field),*])),
        ])
    };
}

/// Everything but managed fields and most of the status.
pub const WHOLE_OBJECTS: Shape =
    listed!(("spec", All), ("data", All), ("operation", All), ("status", INSTALLED_STATUS));

pub fn of(source: Source) -> Shape {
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
        ("connectionState", All),
        ("conditions", All),
        ("history", All),
        ("desired", All),
        ("externalRegistryHostnames", All),
        ("internalRegistryHostname", All),
    ]);
    match source {
        Source::Namespaces => listed!(),
        Source::Patterns => listed!(("spec", Only(&[("clusterGroupName", All), ("variant", All)]))),
        Source::PackageManifests => listed!(("status", PACKAGE)),
        _ => listed!(("spec", All), ("status", STATUS)),
    }
}
