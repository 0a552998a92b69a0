//! Moves stored objects to where the webhook would have put them.

mod apply;
mod argo;
mod make;
mod one_move;
mod operators;
mod plan;

pub use apply::apply;
pub use make::make_plan;
pub use plan::{Move, Options, Plan, Status};
