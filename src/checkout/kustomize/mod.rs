//! What is known of kustomize. For `check`: what a kustomization reads. For `rewrite`: which image names something
//! matches on, and where to map those instead.
//!
//! A pin is an entry of `images`, in a kustomization, an Argo CD Application or a Flux Kustomization. A name that a pin
//! matches is never changed. The mirror's name goes to whatever names the image last, be that a pin or the manifest.

mod deployers;
mod files;
mod guards;
mod kustomization;
mod passage;
mod pin;
mod plan;
mod remote;
mod renders;
mod search;
mod workloads;

pub use files::{KUSTOMIZATION_FILES, Place, is_kustomization_file, kustomization_in, setting, shown};
pub use guards::Guards;
pub use plan::Plan;
pub use remote::Remote;
pub use workloads::{Workload, is_pinnable};
