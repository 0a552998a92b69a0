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
    /// For a version such as `4.22.3`, or a tag such as `4.22.3-aarch64`.
    pub fn parse(text: &str) -> Result<ReleaseDemand, &'static str> {
        let text = text.trim().trim_start_matches('v');
        let has_architecture = ARCHITECTURES.iter().any(|(ending, _)| text.ends_with(ending));
        let tag = [text, if has_architecture { "" } else { ARCHITECTURES[0].0 }].concat();
        let is_release = |(version, _): &(Version, &str)| {
            version.pre.is_empty() || ["rc.", "ec."].iter().any(|start| version.pre.starts_with(start))
        };
        let version = version_in(&tag)
            .filter(is_release)
            .ok_or("write a release such as 4.22.3, 4.22.3-aarch64 or 4.22.3-multi")?;
        Ok(ReleaseDemand { image: format!("{}:{tag}", RELEASE_PAYLOAD[0].0), version: Some(version) })
    }

    /// `None` for any other image.
    pub fn of(snapshot: &Snapshot, artifact: &Artifact) -> Option<ReleaseDemand> {
        let (repository, below_root) = RELEASE_PAYLOAD[0];
        let image = ImageRef::parse(artifact.source.as_ref().or(artifact.target.as_ref())?).ok()?;
        let is_on_mirror = image.name.ends_with(below_root) && snapshot.is_on_mirror(&image.name);
        (image.name == repository || is_on_mirror).then(|| ReleaseDemand {
            image: [repository, image.suffix].concat(),
            version: image.tag.and_then(version_in),
        })
    }
}

fn version_in(tag: &str) -> Option<(Version, &'static str)> {
    ARCHITECTURES
        .into_iter()
        .find_map(|(ending, architecture)| Some((Version::parse(tag.strip_suffix(ending)?).ok()?, architecture)))
}
