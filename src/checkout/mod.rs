//! A repository on disk: its files, and the manifests that they deploy. Decides nothing.

pub mod ending;
pub mod input;
pub mod kustomize;
pub mod parallel;
pub mod registry;
pub mod render;
