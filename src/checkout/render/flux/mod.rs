//! Flux's Kustomizations and HelmReleases.

mod artifacts;
pub mod helm_release;
pub mod kustomization;
mod sources;
mod substitution;
mod surroundings;

pub use sources::FluxSources;
pub use surroundings::{Lookup, Readiness, Reference, Surroundings, content_of, inputs_of, readiness_of};
