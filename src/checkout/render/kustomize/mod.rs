//! Kustomizations, through the real `kustomize build`.

mod build;
mod charts;
mod copies;
mod current;
mod fields;
mod overlay;
mod replacements;
mod stage;

pub use build::Kustomize;
pub use overlay::Overlay;
pub use stage::{Base, kustomization_in};
