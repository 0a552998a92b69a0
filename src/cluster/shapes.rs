//! What is read of a listed or watched object.

use crate::document::Shape::{self, All};
use crate::facts::{FactSource, MANAGED_BY};
use crate::model::mode::{MODE_LABEL, RUN_LEVEL_LABEL};

/// More than any record that may be kept is made of.
const MAX_TENANT_VALUES: usize = 20_000;
const MAX_SHARED_VALUES: usize = 200_000;

/// Which fields of an object are kept, and how many values at most.
#[derive(Debug, Clone)]
pub struct Parts {
    pub(super) item: Shape,
    pub(super) max_values: usize,
}

impl Parts {
    /// These fields, however large, and the name by which a list tells its objects apart.
    pub fn unbounded(item: Shape) -> Parts {
        let item = item.with(&["metadata", "name"], All).with(&["metadata", "namespace"], All);
        Parts { item, max_values: usize::MAX }
    }

    /// Everything but managed fields and most of the status.
    pub fn whole_objects() -> Parts {
        let metadata = Shape::keys([
            "name",
            "namespace",
            "uid",
            "resourceVersion",
            "labels",
            "annotations",
            "ownerReferences",
            "deletionTimestamp",
        ]);
        let status = Shape::keys(["installedCSV", "install"]);
        Parts::unbounded(Shape::only([
            ("metadata", metadata),
            ("spec", All),
            ("data", All),
            ("operation", All),
            ("status", status),
        ]))
    }

    /// Only what `Record::read` looks at, so that nothing else of a tenant's object takes memory.
    pub fn for_fact(source: FactSource) -> Parts {
        let metadata = Shape::keys(["name", "namespace", "resourceVersion"])
            .with(&["labels"], Shape::keys([MODE_LABEL, RUN_LEVEL_LABEL, "catalog", "catalog-namespace"]))
            .with(&["annotations", MANAGED_BY], All);
        let named = Shape::only([("metadata", metadata)]);
        let item = match source {
            FactSource::Namespaces => named,
            FactSource::CatalogSources => named
                .with(&["spec"], Shape::keys(["image", "address", "priority"]))
                .with(&["status", "connectionState", "lastObservedState"], All),
            FactSource::ClusterImagePolicies | FactSource::ImagePolicies => {
                named.with(&["spec", "scopes"], All).with(&["spec", "policy", "signedIdentity"], All)
            }
            FactSource::AppProjects => named.with(&["spec"], Shape::keys(["sourceRepos", "sourceNamespaces"])),
            FactSource::Patterns => named.with(&["spec"], Shape::keys(["clusterGroupName", "variant"])),
            FactSource::PackageManifests => {
                let channel = Shape::keys(["name", "currentCSV"])
                    .with(&["currentCSVDesc", "annotations", "olm.skipRange"], All)
                    .with(&["entries", "name"], All);
                let package = Shape::keys(["catalogSource", "catalogSourceNamespace", "packageName", "defaultChannel"]);
                named.with(&["status"], package.with(&["channels"], channel))
            }
            _ => {
                let status =
                    ["conditions", "history", "desired", "externalRegistryHostnames", "internalRegistryHostname"];
                named.with(&["spec"], All).with(&["status"], Shape::keys(status))
            }
        };
        Parts { item, max_values: if source.is_namespaced() { MAX_TENANT_VALUES } else { MAX_SHARED_VALUES } }
    }

    /// The same object in a watch event.
    pub(super) fn event(&self) -> Shape {
        Shape::only([("type", All), ("object", self.item.clone())])
    }
}
