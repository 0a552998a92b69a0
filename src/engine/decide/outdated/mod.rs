//! The rewrites of a stored object that today's configuration would not make. Pods have `healing`.

mod fate;
mod permissions;
mod redo;
mod undo;

pub use redo::{Redone, decide_again, revoke_outdated};
