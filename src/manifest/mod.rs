//! Manifests on disk: finding the files, the objects in them, and the facts among those.

mod batch;
mod facts;
mod files;
mod objects;

pub use batch::Batch;
pub use facts::read_facts;
pub use files::{Input, Text, find, replace_file};
pub use objects::{Manifest, Object, Unusable};
