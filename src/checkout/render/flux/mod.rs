//! Flux's Kustomizations and HelmReleases.

mod artifacts;
pub mod helm_release;
mod ignored;
pub mod kustomization;
mod objects;
mod sources;
pub mod substitution;
mod values;

pub use objects::{FluxObjects, FollowReadiness, ObjectLookup, ObjectRef, content_of, inputs_of, readiness_of};
pub use sources::FluxSources;
