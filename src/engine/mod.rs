//! The decision: a pure function of configuration, facts and one object. No clock, network or file is touched.

pub mod decide;
mod duplicates;
mod embedded;
mod held;
pub mod rules;
pub mod survey;
mod values;
