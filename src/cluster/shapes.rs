//! What is read of a listed or watched object.

use crate::engine::facts::{FactSource, MANAGED_BY};
use crate::engine::kinds;
use crate::engine::model::mode::{MODE_LABEL, RUN_LEVEL_LABEL};
use crate::engine::model::pulls::CONTAINER_LISTS;
use crate::syntax::document::Shape::{self, All};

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

    /// As `whole_objects`, with these keys of the status too.
    pub fn with_status<'k>(keys: impl IntoIterator<Item = &'k str>) -> Parts {
        Parts::unbounded(
            keys.into_iter().fold(Parts::whole_objects().item, |item, key| item.with(&["status", key], All)),
        )
    }

    /// These fields, and the one at the end of `keys`.
    pub fn and(self, keys: &[&str], shape: Shape) -> Parts {
        Parts::unbounded(self.item.with(keys, shape))
    }

    /// These fields, and who has written each field of the object.
    pub fn with_managed_fields(self) -> Parts {
        self.and(&["metadata", "managedFields"], All)
    }

    /// These fields of a Pod, and what its status tells of pulls.
    pub fn with_pulls(self) -> Parts {
        let container = Shape::keys(["name", "image", "state", "lastState", "restartCount"]);
        let statuses = CONTAINER_LISTS.map(|(_, statuses)| (statuses, container.clone()));
        let status = Shape::only(statuses.into_iter().chain([("phase", All)]));
        Parts::unbounded(self.item.with(&["status"], status))
    }

    /// Of a Pod, only what it takes to decide it and to heal it.
    pub fn for_pulls() -> Parts {
        let decided = kinds::pods().stored_shape().with(&["metadata", "resourceVersion"], All);
        Parts::unbounded(decided).with_pulls()
    }

    /// As `for_pulls`, within what a replica may hold of a tenant's object.
    pub fn for_healing() -> Parts {
        Parts { max_values: MAX_TENANT_VALUES, ..Parts::for_pulls() }
    }

    /// A PodTemplate has no spec.
    pub fn for_workload() -> Parts {
        Parts::unbounded(Parts::with_status(["conditions"]).item.with(&["template"], All))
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
            FactSource::KyvernoClusterPolicies | FactSource::KyvernoPolicies => named
                .with(&["spec", "validationFailureAction"], All)
                .with(&["spec", "rules"], Shape::keys(["verifyImages", "match", "exclude"])),
            _ if source.is_of_verifier() => named.with(&["spec"], All),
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
