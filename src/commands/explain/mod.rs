//! `mirrorgate explain`: the steps that lead to the verdict on one reference.

mod command;
mod explanation;

pub use command::ExplainCommand;
