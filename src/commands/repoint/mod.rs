//! `mirrorgate repoint`: moves stored objects to where the webhook would have put them.

mod apply;
mod argo;
mod command;
mod drift;
mod make;
mod moves;
mod one_move;
mod operators;
mod output;
mod pods;
mod successors;

pub use command::RepointCommand;
