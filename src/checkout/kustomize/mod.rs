//! What is known of kustomize's files. `check`, the render and `rewrite` all read a kustomization through this.
//!
//! A *pin* is an entry of `images`. An *overlay* is what Argo CD or Flux writes into a kustomization before a build.

mod chart;
mod files;
mod kustomization;
mod located;
mod named_files;
mod overlay;
mod patch;
mod pin;
mod remote;
#[cfg(test)]
mod tests;

pub use chart::HelmChart;
pub use files::{KUSTOMIZATION_FILES, is_kustomization_file, kustomization_in};
pub use kustomization::{Kustomization, Plugin, PluginList};
pub use located::{Located, WrittenAt};
pub use named_files::{FileContent, NamedFile, files_in_field, files_in_plugin, is_built_in_plugin, is_inline};
pub use overlay::{FluxVersion, Overlay};
pub use patch::{Patch, PatchTarget};
pub use pin::Pin;
pub use remote::Remote;
