//! Keeps `mirrorgate.io/original` true: it records each value that differs from what its writer sent, and no other.

mod carried;
pub mod grants;
pub mod manifest;
mod write;

pub use write::annotate;
