//! What is kept of a list's page, or of a watch event.

use crate::document::Shape::{self, All, Only};
use crate::policy::facts::Source;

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

/// Everything but status and managed fields.
pub const WHOLE_OBJECTS: Shape = listed!(("spec", All), ("data", All), ("operation", All));

pub fn of(source: Source) -> Shape {
    const CHANNEL: Shape = Only(&[("name", All), ("currentCSV", All), ("entries", Only(&[("name", All)]))]);
    const PACKAGE: Shape = Only(&[
        ("catalogSource", All),
        ("catalogSourceNamespace", All),
        ("packageName", All),
        ("defaultChannel", All),
        ("channels", CHANNEL),
    ]);
    const STATUS: Shape = Only(&[("connectionState", All), ("conditions", All), ("history", All)]);
    match source {
        Source::Namespaces | Source::Patterns => listed!(),
        Source::PackageManifests => listed!(("status", PACKAGE)),
        _ => listed!(("spec", All), ("status", STATUS)),
    }
}
