//! Moves stored objects to where the webhook would have put them.

mod apply;
mod argo;
pub mod drift;
mod make;
mod one_move;
mod operators;
mod plan;
mod pods;
mod successors;

pub use apply::apply;
pub use make::make_plan;
pub use plan::{Move, Options, Plan, Status};
pub use pods::plan_for_pods;
