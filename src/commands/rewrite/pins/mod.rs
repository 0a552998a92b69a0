//! Keeps kustomize's builds right while images are renamed.
//!
//! A pin is an entry of `images`, in a kustomization, an Argo CD Application or a Flux Kustomization. A name that a pin
//! matches is never changed. The mirror's name goes to whatever names the image last, be that a pin or the manifest.
//!
//! What cannot be read here, such as a remote base or a chart, is called *unseen*.
//!
//! `search` finds the kustomizations and their `deployers`, `routes` lists the `layer`s that each file passes, `edits`
//! follows each image through those, and `objections` applies the result to a file.

mod deployers;
mod edits;
mod files;
mod image_trace;
mod layer;
mod objections;
mod pin_list;
mod routes;
mod search;
mod tested_values;
mod traced_pin;
mod workloads;

pub use edits::PinEdits;
pub use objections::PinGuard;
