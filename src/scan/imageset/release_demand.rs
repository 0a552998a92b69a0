//! Which OpenShift release an image is.

use semver::Version;

use crate::engine::model::artifact::Artifact;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::RELEASE_PAYLOAD;
use crate::syntax::reference::image::ImageRef;

/// As a release's tag ends, and as an image set spells that.
const ARCHITECTURES: [(&str, &str); 5] =
    [("-x86_64", "amd64"), ("-aarch64", "arm64"), ("-ppc64le", "ppc64le"), ("-s390x", "s390x"), ("-multi", "multi")];

/// An OpenShift release.
#[derive(Debug, Clone)]
pub struct ReleaseDemand {
    /// Its whole name outside.
    pub image: String,
    /// With the architecture. `None` if its name does not tell, as with a digest.
    pub version: Option<(Version, &'static str)>,
}

impl ReleaseDemand {
    /// `None` for any other image.
    pub fn of(snapshot: &Snapshot, artifact: &Artifact) -> Option<ReleaseDemand> {
        let (repository, below_root) = RELEASE_PAYLOAD[0];
        let image = ImageRef::parse(artifact.source.as_ref().or(artifact.target.as_ref())?).ok()?;
        let is_on_mirror = image.name.ends_with(below_root) && snapshot.is_on_mirror(&image.name);
        let in_tag = |(ending, architecture): (&str, &'static str)| {
            Some((Version::parse(image.tag?.strip_suffix(ending)?).ok()?, architecture))
        };
        (image.name == repository || is_on_mirror).then(|| ReleaseDemand {
            image: [repository, image.suffix].concat(),
            version: ARCHITECTURES.into_iter().find_map(in_tag),
        })
    }
}
