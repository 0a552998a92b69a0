//! The decision: a pure function of configuration, facts and one object. No clock, network or file is touched.
//!
//! `decide` is what the webhook does. `survey` adds what only a report can: templates, and fields that no kind declares.

mod annotation;
pub mod decide;
mod duplicates;
mod embedded;
mod fields;
pub mod healing;
mod immutable;
pub mod keys;
pub mod outdated;
pub mod owners;
mod references;
pub mod rules;
pub mod subject;
pub mod survey;
mod unconfigured;
pub mod values;
