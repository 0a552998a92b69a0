//! The kinds that facts are read from.

use crate::model::resource::{self, Resource};

/// A kind of object from which facts are read. Each is known, or not, as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    CatalogSources,
    OperatorHub,
    ClusterVersion,
    DigestMirrorSets,
    TagMirrorSets,
    ContentSourcePolicies,
    Namespaces,
    ClusterCatalogs,
    ClusterImagePolicies,
    ImagePolicies,
    ImageConfig,
    AppProjects,
    Patterns,
    PackageManifests,
}

impl Source {
    pub const ALL: [Source; 14] = [
        Source::CatalogSources,
        Source::OperatorHub,
        Source::ClusterVersion,
        Source::DigestMirrorSets,
        Source::TagMirrorSets,
        Source::ContentSourcePolicies,
        Source::Namespaces,
        Source::ClusterCatalogs,
        Source::ClusterImagePolicies,
        Source::ImagePolicies,
        Source::ImageConfig,
        Source::AppProjects,
        Source::Patterns,
        Source::PackageManifests,
    ];
    pub const MIRROR_SETS: [Source; 3] =
        [Source::DigestMirrorSets, Source::TagMirrorSets, Source::ContentSourcePolicies];

    pub fn resource(self) -> Resource<'static> {
        let config = |kind, plural| Resource::new("config.openshift.io", "v1", kind, plural);
        match self {
            Source::CatalogSources => resource::CATALOG_SOURCES,
            Source::OperatorHub => config("OperatorHub", "operatorhubs"),
            Source::ClusterVersion => config("ClusterVersion", "clusterversions"),
            Source::DigestMirrorSets => config("ImageDigestMirrorSet", "imagedigestmirrorsets"),
            Source::TagMirrorSets => config("ImageTagMirrorSet", "imagetagmirrorsets"),
            Source::ContentSourcePolicies => Resource::new(
                "operator.openshift.io",
                "v1alpha1",
                "ImageContentSourcePolicy",
                "imagecontentsourcepolicies",
            ),
            Source::Namespaces => Resource::new("", "v1", "Namespace", "namespaces"),
            Source::ClusterCatalogs => {
                Resource::new("olm.operatorframework.io", "v1", "ClusterCatalog", "clustercatalogs")
            }
            Source::ClusterImagePolicies => config("ClusterImagePolicy", "clusterimagepolicies"),
            Source::ImagePolicies => config("ImagePolicy", "imagepolicies"),
            Source::ImageConfig => config("Image", "images"),
            Source::AppProjects => resource::APP_PROJECTS,
            Source::Patterns => resource::PATTERNS,
            Source::PackageManifests => {
                Resource::new("packages.operators.coreos.com", "v1", "PackageManifest", "packagemanifests")
            }
        }
    }

    pub fn is_namespaced(self) -> bool {
        use Source::*;
        matches!(self, CatalogSources | ImagePolicies | AppProjects | Patterns | PackageManifests)
    }

    pub fn find(group: &str, kind: &str) -> Option<Source> {
        Source::ALL.into_iter().find(|source| source.resource().is(group, kind))
    }

    /// Whether decisions would be wrong without it, so that readiness waits for it.
    pub fn is_awaited(self) -> bool {
        !matches!(self, Source::AppProjects | Source::Patterns | Source::PackageManifests)
    }

    /// As `is_awaited`, but even if reading it is forbidden. Roles that were written for the first release do not
    /// grant the image configuration, and have to keep working.
    pub fn is_required(self) -> bool {
        self.is_awaited() && self != Source::ImageConfig
    }
}
