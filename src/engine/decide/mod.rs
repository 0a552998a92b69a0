//! One object in, a decision out. This is what the webhook does. No clock, network or file is touched.

mod annotation;
mod duplicates;
pub mod embedded;
pub mod fields;
pub mod healing;
mod immutable;
pub mod keys;
mod object;
pub mod outdated;
pub mod owners;
pub mod references;
pub mod rules;
pub mod subject;
mod unconfigured;
pub mod values;

pub use object::{apply_rules, decide, decide_image, decide_values, exempt, over_budget, try_decide};
