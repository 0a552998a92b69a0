//! The scan of a checkout: its manifests, its renders, and what is there to render and was not.

mod charts;
mod document_sources;
mod fetches;
mod kustomization;
mod manifests;
mod other_tools;
mod patches;
mod patterns;
mod pins;
mod recipes;
mod rendered;
mod secrets;
mod unrendered;

pub use manifests::FileScan;
pub use recipes::Recipes;
