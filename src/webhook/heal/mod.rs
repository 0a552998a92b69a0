//! Heals Pods that cannot pull. The replicas and `repoint --pods` make the same writes.

mod queue;
mod watch;
mod write;

pub use watch::keep_healing;
pub use write::{Healed, heal};
