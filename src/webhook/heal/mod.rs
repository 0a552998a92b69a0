//! Heals Pods that cannot pull. The replicas and `repoint --pods` make the same writes.

mod waiting;
mod watch;
mod write;

pub use watch::keep_healing;
pub use write::{Healed, heal};
