//! Kustomizations, through the real `kustomize build`.

mod build;
mod charts;
mod copies;
mod current;
mod replacements;
mod stage;

pub use build::Kustomize;
pub use stage::{Base, kustomization_in};
