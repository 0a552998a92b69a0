//! The kinds that facts are read from.

use crate::engine::model::resource::{self, Resource};

/// A kind of object from which facts are read. Each is known, or not, as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FactSource {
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
    KyvernoClusterPolicies,
    KyvernoPolicies,
    ImageValidatingPolicies,
    SigstorePolicies,
    VerificationPolicies,
    ImageConfig,
    AppProjects,
    Patterns,
    PackageManifests,
}

impl FactSource {
    pub const ALL: [FactSource; 19] = [
        FactSource::CatalogSources,
        FactSource::OperatorHub,
        FactSource::ClusterVersion,
        FactSource::DigestMirrorSets,
        FactSource::TagMirrorSets,
        FactSource::ContentSourcePolicies,
        FactSource::Namespaces,
        FactSource::ClusterCatalogs,
        FactSource::ClusterImagePolicies,
        FactSource::ImagePolicies,
        FactSource::KyvernoClusterPolicies,
        FactSource::KyvernoPolicies,
        FactSource::ImageValidatingPolicies,
        FactSource::SigstorePolicies,
        FactSource::VerificationPolicies,
        FactSource::ImageConfig,
        FactSource::AppProjects,
        FactSource::Patterns,
        FactSource::PackageManifests,
    ];
    pub const MIRROR_SETS: [FactSource; 3] =
        [FactSource::DigestMirrorSets, FactSource::TagMirrorSets, FactSource::ContentSourcePolicies];
    /// The policies of the webhooks that verify a Pod's images.
    pub const IMAGE_VERIFIERS: [FactSource; 4] = [
        FactSource::KyvernoClusterPolicies,
        FactSource::KyvernoPolicies,
        FactSource::ImageValidatingPolicies,
        FactSource::SigstorePolicies,
    ];

    pub fn resource(self) -> Resource<'static> {
        let config = |kind, plural| Resource::new("config.openshift.io", "v1", kind, plural);
        match self {
            FactSource::CatalogSources => resource::CATALOG_SOURCES,
            FactSource::OperatorHub => config("OperatorHub", "operatorhubs"),
            FactSource::ClusterVersion => config("ClusterVersion", "clusterversions"),
            FactSource::DigestMirrorSets => config("ImageDigestMirrorSet", "imagedigestmirrorsets"),
            FactSource::TagMirrorSets => config("ImageTagMirrorSet", "imagetagmirrorsets"),
            FactSource::ContentSourcePolicies => Resource::new(
                "operator.openshift.io",
                "v1alpha1",
                "ImageContentSourcePolicy",
                "imagecontentsourcepolicies",
            ),
            FactSource::Namespaces => Resource::new("", "v1", "Namespace", "namespaces"),
            FactSource::ClusterCatalogs => {
                Resource::new("olm.operatorframework.io", "v1", "ClusterCatalog", "clustercatalogs")
            }
            FactSource::ClusterImagePolicies => config("ClusterImagePolicy", "clusterimagepolicies"),
            FactSource::ImagePolicies => config("ImagePolicy", "imagepolicies"),
            FactSource::KyvernoClusterPolicies => Resource::new("kyverno.io", "v1", "ClusterPolicy", "clusterpolicies"),
            FactSource::KyvernoPolicies => Resource::new("kyverno.io", "v1", "Policy", "policies"),
            FactSource::ImageValidatingPolicies => {
                Resource::new("policies.kyverno.io", "v1", "ImageValidatingPolicy", "imagevalidatingpolicies")
            }
            FactSource::SigstorePolicies => {
                Resource::new("policy.sigstore.dev", "v1beta1", "ClusterImagePolicy", "clusterimagepolicies")
            }
            FactSource::VerificationPolicies => {
                Resource::new("tekton.dev", "v1alpha1", "VerificationPolicy", "verificationpolicies")
            }
            FactSource::ImageConfig => config("Image", "images"),
            FactSource::AppProjects => resource::APP_PROJECTS,
            FactSource::Patterns => resource::PATTERNS,
            FactSource::PackageManifests => {
                Resource::new("packages.operators.coreos.com", "v1", "PackageManifest", "packagemanifests")
            }
        }
    }

    /// For metrics and logs. Two groups have a `clusterimagepolicies`, and many have `policies`.
    pub fn name(self) -> &'static str {
        match self {
            FactSource::KyvernoClusterPolicies => "clusterpolicies.kyverno.io",
            FactSource::KyvernoPolicies => "policies.kyverno.io",
            FactSource::SigstorePolicies => "clusterimagepolicies.policy.sigstore.dev",
            _ => self.resource().plural,
        }
    }

    /// Whether it is a policy of a program that checks signatures beside the node.
    pub fn is_of_verifier(self) -> bool {
        FactSource::IMAGE_VERIFIERS.contains(&self) || self == FactSource::VerificationPolicies
    }

    pub fn is_namespaced(self) -> bool {
        use FactSource::*;
        matches!(
            self,
            CatalogSources
                | ImagePolicies
                | KyvernoPolicies
                | VerificationPolicies
                | AppProjects
                | Patterns
                | PackageManifests
        )
    }

    pub fn find(group: &str, kind: &str) -> Option<FactSource> {
        FactSource::ALL.into_iter().find(|source| source.resource().is(group, kind))
    }

    /// Whether decisions would be wrong without it, so that readiness waits for it.
    pub fn is_awaited(self) -> bool {
        !matches!(self, FactSource::AppProjects | FactSource::Patterns | FactSource::PackageManifests)
    }
}
