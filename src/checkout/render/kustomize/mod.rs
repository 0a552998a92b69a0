//! Kustomizations, through the real `kustomize build`.

mod build;
mod charts;
mod copies;
mod replacements;
mod stage;
mod staged;

pub use build::Kustomize;
pub use stage::{Base, locate_kustomization};
