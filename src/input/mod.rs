//! Manifests on disk: finding the files, the objects in them, and the facts among those.

mod batch;
mod facts;
mod files;
mod lines;
mod manifest;
mod object;
mod replace;

pub use batch::Batch;
pub use facts::read_facts;
pub use files::{Input, Text, find};
pub use lines::Lines;
pub use manifest::{Documents, Manifest, Unusable, objects_in};
pub use object::Object;
pub use replace::{Bounds, is_special};
