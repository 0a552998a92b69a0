//! The order in which rules are tried, as questions. A finding's code says which one decided.

use crate::model::codes::Code::{self, *};
use crate::model::finding::{Finding, RefType};

type Table = &'static [(&'static str, &'static [Code])];

#[derive(Debug)]
pub struct Step {
    pub question: &'static str,
    pub has_decided: bool,
}

const IMAGE: Table = &[
    ("Is it unparsable, now or once rewritten?", &[ImageInvalid, ImageAmbiguous, ImageTooLong, Unresolved]),
    ("Is it a short name that the node looks up in its search registries?", &[ImageShortName]),
    ("Would a rewrite lift or fail a signature policy?", &[ImageSigned]),
    ("Is it under one of previousMirrors?", &[MirrorMoved]),
    ("Is it already under the root or another mirror?", &[Mirrored]),
    ("Does an entry of images.rules match?", &[ImageRule]),
    ("Is its host inside the air gap?", &[Reachable, NeverPulled]),
    ("Is it left to the node?", &[ReleasePayload, NodeRedirects]),
    ("Does a mirror set redirect it?", &[ImageMirrorSet]),
    ("Is a mirror root set?", &[ImageRoot]),
];

const CATALOG: Table = &[
    ("Is it in catalogs.map?", &[CatalogMapped, CatalogTargetMissing, CatalogLoop]),
    ("Is it anything but a default catalog?", &[CatalogOther, CatalogMissing]),
    ("Is it the administrator's own catalog, under a default's name?", &[CatalogOwn]),
    ("Is it known to be enabled, with no root or no counterpart?", &[CatalogEnabled, CatalogNotMirrored]),
    ("Is a mirrored counterpart known?", &[CatalogMirrored, CatalogOtherVersion]),
    ("Is it known to be disabled or absent?", &[CatalogDisabled]),
];

const REPOSITORY: Table = &[
    ("Is it unparsable?", &[RepositoryInvalid, Unresolved, ImageInvalid, ImageAmbiguous, ImageTooLong]),
    ("Is it an OCI repository under one of previousMirrors?", &[MirrorMoved]),
    ("Is it already on a mirror?", &[Mirrored]),
    ("Does an entry of repositories match?", &[RepositoryMapped]),
    ("Is it an OCI repository that an entry of images.rules matches?", &[ImageRule]),
    ("Is its host inside the air gap?", &[Reachable]),
    ("Is it an OCI repository that a mirror set redirects?", &[ImageMirrorSet]),
    ("Is it an OCI repository, with a mirror root set?", &[ImageRoot]),
];

/// Up to the step that decided, or all of them if none applied.
pub fn tried(finding: &Finding) -> Vec<Step> {
    let table = match finding.kind {
        RefType::Image => IMAGE,
        RefType::Catalog => CATALOG,
        _ => REPOSITORY,
    };
    let decider = table.iter().position(|(_, codes)| codes.contains(&finding.verdict.code));
    let steps = table.iter().enumerate().take(decider.map_or(table.len(), |index| index + 1));
    steps.map(|(index, (question, _))| Step { question, has_decided: Some(index) == decider }).collect()
}
