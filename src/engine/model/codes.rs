//! Finding codes. They are public and stable; docs/findings.md lists them.

use serde::{Serialize, Serializer};

use super::outcome::Outcome;

/// When the webhook repeats a finding as an admission warning.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Warn {
    Never,
    Always,
    /// Only once a mirror is known: a connected cluster stays quiet.
    InAirGap,
}

macro_rules! codes {
    ($($variant:ident $name:literal $outcome:ident $warn:ident $text:literal,)*) => {
        /// Why a reference has its outcome.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name),* }
            }

            /// The usual outcome. A template defers it, and `requireMirror` can turn it into a denial.
            pub fn outcome(self) -> Outcome {
                match self { $(Code::$variant => Outcome::$outcome),* }
            }

            pub fn warn(self) -> Warn {
                match self { $(Code::$variant => Warn::$warn),* }
            }

            pub fn text(self) -> &'static str {
                match self { $(Code::$variant => $text),* }
            }
        }
    };
}

codes! {
    ImageRule "image-rule" Rewritten Never "mapped by images.rules",
    ImageMirrorSet "image-mirror-set" Rewritten Never "mapped to a mirror that a mirror set names",
    ImageRoot "image-root" Rewritten Never "mapped to the mirror root",
    MirrorMoved "mirror-moved" Rewritten Never "moved from one of previousMirrors to the mirror root",
    ImageKept "image-kept" Rewritten Never "the original was sent again, so the stored image stays",
    RewriteKept "rewrite-kept" Rewritten Never "the original was sent again, so the stored rewrite stays",
    TakenBack "rewrite-taken-back" Rewritten Never "its original is not to be rewritten any more, so it is put back",
    Mirrored "already-mirrored" Unchanged Never "already on a mirror",
    Reachable "reachable" Unchanged Never "its host is inside the air gap",
    NeverPulled "image-never-pulled" Unchanged Never "imagePullPolicy is Never",
    ReleasePayload "image-release-payload" Unchanged Never "part of the OpenShift release, which the node redirects",
    NodeRedirects "image-node-redirects" Unchanged Never "a mirror set redirects this pull on the node",
    ImageInvalid "image-invalid" Unchanged InAirGap "not an image reference; correct it",
    ImageAmbiguous "image-ambiguous" Unchanged InAirGap "runtimes disagree on its host; use a lower-case host name",
    ImageTooLong "image-too-long" Uncovered Always
        "the name would pass 255 characters on the mirror; add a shorter mirror to images.rules",
    ImageNoMirror "image-no-mirror" Uncovered InAirGap "no mirror is known; set mirror, images.rules or reachable",
    HostUnknown "host-unknown" Uncovered InAirGap
        "it is not known whether its host is inside the air gap; add it to reachable or to outside",
    PathTaken "image-path-taken" Uncovered Always
        "a mirror set gives its path on the mirror to another host; name its mirror in images.rules",
    RegistryBlocked "image-registry-blocked" Uncovered Always
        "blockedRegistries forbids it, so it is not sent to the root; to allow it, name its mirror in images.rules",
    ImageRestored "image-restored" Uncovered Never
        "its mirrored name could not be pulled, so it has its original back; mirror it, or add its host to reachable",
    ImageShortName "image-short-name" Uncovered InAirGap
        "the node looks short names up in containerRuntimeSearchRegistries, of which none is known to be inside the gap; \
         write the full name, or add one to reachable",
    ImageSigned "image-signature-policy" Uncovered Always "a rewrite would lift its signature policy, or fail it",
    ImageRequired "image-mirror-required" Denied Always "images.requireMirror allows only mirrored or reachable images",
    StaticPod "pod-static" Uncovered Never "a static Pod runs from the node's file; edit that, or add a mirror set",
    ComparedPod "pod-controller-compares" Uncovered InAirGap
        "its controller compares images, so it is left alone; set the image in the Pod's owner (images.skipPodLabels)",
    SystemPod "pod-system-namespace" Uncovered Never
        "the webhook is never called for Pods of this namespace; edit the image, or add a mirror set",
    ImageStreamLookup "image-stream-lookup" Unchanged Never "an ImageStream lookup or trigger resolves this image",
    KustomizeTagOnly "kustomize-tag-only" Deferred Never
        "sets only a tag, and the kustomization gives the name; the image is decided in its Pod",
    KustomizeChained "kustomize-chained" Deferred Never
        "another entry of kustomize.images matches on its result; the image is decided in its Pod",
    TemplateNamed "template-named" Deferred Never
        "a template with a name cannot be applied after an edit, so it is left to its Pod",
    SignedObject "object-signed" Deferred Never
        "an edit would break the object's signature, so it is left to its Pod or ResolutionRequest",
    CatalogMapped "catalog-mapped" Rewritten Never "mapped by catalogs.map",
    CatalogMirrored "catalog-mirrored" Rewritten Never "replaced by its mirrored counterpart",
    CatalogOtherVersion "catalog-other-version" Rewritten Always
        "replaced by a counterpart of another OpenShift version",
    CatalogUpgraded "catalog-upgraded" Rewritten Never "moved to the newer mirrored catalog",
    CatalogOwn "catalog-own" Unchanged Never "the administrator's own catalog",
    CatalogEnabled "catalog-enabled" Unchanged Never "this default catalog is enabled",
    CatalogNotMirrored "catalog-not-mirrored" Unchanged Always
        "this default catalog is enabled but not mirrored; mirror it, or set catalogs.map",
    CatalogInstalled "catalog-installed" Uncovered Always
        "this write does not change the catalog, and a move could upgrade an installed operator; run mirrorgate repoint --apply",
    CatalogLacksPackage "catalog-lacks-package" Uncovered Always
        "it stays on this catalog, since the mirrored one cannot serve it",
    CatalogOther "catalog-other" Unchanged Never "not a default catalog",
    CatalogMissing "catalog-missing" Unchanged Always "no such catalog exists",
    CatalogElsewhere "catalog-other-cluster" Unchanged Never "meant for another cluster, whose catalogs are not known",
    CatalogUnknown "catalog-unknown" Uncovered Never
        "the cluster's catalogs are not known; give --from, --cluster or --cluster-version, or set catalogs.map",
    CatalogLoop "catalog-map-loop" Uncovered Always "catalogs.map leads back to this catalog; remove that entry",
    CatalogNoUpgrade "catalog-no-upgrade" Uncovered Never "no mirrored catalog of the new version exists; mirror one",
    CatalogNamespace "catalog-namespace" Deferred Never
        "its new catalog is in another namespace, which this value cannot say; set both by hand, or leave it to its Subscription",
    GeneratedSubscription "subscription-generated" Uncovered Never
        "the webhook is not called when a Subscription with the annotation olm.generated-by is created; \
         write the mirrored catalog here, or run repoint",
    CatalogDisabled "catalog-disabled" Denied Always "a disabled or absent default catalog with no mirrored counterpart",
    CatalogTargetMissing "catalog-target-missing" Denied Always "catalogs.map names a catalog that does not exist",
    RepositoryMapped "repository-mapped" Rewritten Never "mapped by repositories",
    RepositoryPermitted "repository-permitted" Rewritten Never "the mirrored form is appended to sourceRepos",
    RepositoryRevoked "repository-revoked" Rewritten Always
        "the source that this entry of sourceRepos stood for is gone, so it is removed",
    RepositoryUnmapped "repository-unmapped" Uncovered InAirGap
        "no mirror is known; add it to repositories, or its host to reachable",
    GeneratorParameter "generator-parameter" Uncovered Never
        "a generator fills this URL in, and no rewrite follows; make it point inside the gap, or accept this if it does",
    RepositoryInvalid "repository-invalid" Unchanged InAirGap "not a repository URL; correct it",
    RepositoryPattern "repository-pattern" Unchanged Never "a permission, which fetches nothing",
    OwnerCompares "owner-compares" Uncovered InAirGap
        "patterns-operator compares this field, so it is left alone; fix the Pattern or patterns-operator-config",
    Unresolved "unresolved" Unchanged Never "holds a placeholder that something else fills in",
    Exempt "exempt" Unchanged Never "turned off by the mirrorgate.io/mode label or by modes",
    NotEditable "not-editable" Uncovered Always "written in a way that cannot be edited safely; edit it by hand",
    ValuesTooLarge "values-too-large" Unchanged InAirGap
        "Helm values over 256 KiB are left as they are; move them to a file in Git",
    ValuesUnreadable "values-unreadable" Uncovered InAirGap
        "these Helm values cannot be read as YAML, so nothing in them is rewritten; correct them",
    OverBudget "over-budget" Uncovered Always
        "the object is too large or too complex for one review, so it is admitted as it is; \
         split or flatten it, or correct its source with mirrorgate rewrite",
    NotRendered "not-rendered" Uncovered Never
        "what it deploys was not looked at; render it, and check the output",
    MergeAmbiguous "merge-ambiguous" Uncovered Never
        "a merge key after this field sets it too, and programs disagree on which wins; put << first, or keep one value",
    Download "download" Uncovered Never
        "a download that no mirror serves; copy it to storage inside the gap, and write that address here",
    NotAsDeclared "not-as-declared" Uncovered InAirGap
        "not what its field is declared to hold, so it is not changed; check holds and prefix under kinds",
    RepositoryLeft "repository-left" Uncovered InAirGap
        "a mirror is known, but this field may not work with its URL; write that by hand",
    CredentialsLeft "credentials-left" Uncovered Always
        "it has credentials for the old host, which must not go to the mirror; remove them, or set mirrorSecrets",
    CrossplanePackage "crossplane-package" Uncovered Never
        "Crossplane matches dependencies by this name, so keep it; create an ImageConfig that rewrites the prefix",
    HostedRelease "hosted-release" Uncovered Never
        "a new name starts a rollout, so keep it; redirect it in the HostedCluster's imageContentSources and in a mirror set",
    RepositorySecret "repository-secret" Uncovered Never
        "Argo CD will not use this Secret for the mirror; add a repo-creds Secret for that, \
         and do not change this URL, which would send these credentials there",
    OutsideImage "outside-image" Uncovered Never "the webhook does not change this field; write the mirrored name here",
    OutsideUrl "outside-url" Uncovered Never
        "the webhook does not change this URL; point it inside the gap, or add its host to reachable",
    OutsideCatalog "outside-catalog" Uncovered Never
        "the webhook does not change this field; write the mirrored catalog here",
}

impl Code {
    /// Whether the root was refused for want of evidence. Nothing may then write the root's name, here or in Git.
    pub fn lacks_evidence(self) -> bool {
        matches!(self, Code::HostUnknown | Code::PathTaken | Code::RegistryBlocked)
    }

    /// Whether its text says that the reference has been changed, as in "mapped by repositories".
    pub fn tells_of_change(self) -> bool {
        matches!(
            self,
            Code::ImageRule
                | Code::ImageMirrorSet
                | Code::ImageRoot
                | Code::MirrorMoved
                | Code::CatalogMapped
                | Code::CatalogMirrored
                | Code::CatalogUpgraded
                | Code::RepositoryMapped
        )
    }

    /// Whether the reference does not say which image is pulled in the end.
    pub fn hides_the_name(self) -> bool {
        matches!(self, Code::ImageShortName | Code::KustomizeTagOnly | Code::KustomizeChained)
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
