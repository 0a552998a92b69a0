//! Makes the webhook's edits in files, and those that only Git can have. Says what became of each reference.

mod chart_lock;
mod command;
mod comparison;
mod guards;
mod hand_edits;
mod patterns;
mod pins;
mod recipes;
mod result;
mod rewriter;
mod sheet;
mod trial;
mod upstream;
mod values;
mod values_files;

pub use chart_lock::locks_among;
pub use command::Rewrite;
pub use comparison::Renders;
pub use result::{File, Label, Remark, Rewritten};
pub use rewriter::{Options, rewrite};
