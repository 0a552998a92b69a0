//! Renders charts, kustomizations and patterns, and follows what deploys more of them. docs/check.md says what that
//! covers, and docs/development.md how to add to it.
//!
//! An error here is a `String`: the cause and the remedy of one `not-rendered` result. The rest goes on.

mod archive;
mod argo;
mod chart_name;
mod complaints;
mod data;
mod deployers;
mod flux;
mod follow;
mod globs;
mod helm;
mod hidden;
mod inspection;
mod kustomize;
mod limits;
mod location;
mod manifests;
mod named;
mod output;
mod pattern;
mod programs;
mod renderers;
mod roots;
mod run;
mod scratch;
mod secrets;
mod sources;
mod target;
mod tree;
mod user_files;
mod walk;

pub use chart_name::ChartName;
pub use complaints::brief;
pub use flux::kustomization::resources_on_disk as flux_resources;
#[cfg(feature = "unstable-harness")]
pub use flux::substitution::Substitution;
pub use inspection::{Inspection, Inspections};
pub use output::{Downloaded, Gap, Output, Part, Site};
pub use run::{Renderer, Rendering, Settings};
pub use secrets::Secrets;
pub use sources::{Access, AddressBook, GitPin, GitSource, Mapping};
pub use target::{MADE_UP_DOMAIN, TargetCluster};
pub use tree::Render;
pub use user_files::Drafts;
