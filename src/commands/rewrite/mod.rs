//! `mirrorgate rewrite`: makes the webhook's edits in files, and those that only Git can have. Says what became of each
//! reference. `rewriter` has the steps in their order.

mod chart_lock;
mod command;
mod comparison;
mod diff;
mod edited_file;
mod finishing;
pub mod function;
mod hand_edits;
mod manifests;
mod options;
mod patterns;
mod pins;
mod reading;
mod recipes;
mod result;
mod rewriter;
mod templates;
#[cfg(test)]
mod tests;
mod trial;
mod trial_groups;
mod trial_renders;
mod upstream;
mod values;
mod values_files;

pub use command::RewriteCommand;
