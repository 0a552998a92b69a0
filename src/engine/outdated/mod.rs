//! The rewrites of a stored object that today's configuration would not make. Pods have `healing`.

mod permissions;
mod redo;
mod undo;

pub use redo::{Redone, decide_again};
