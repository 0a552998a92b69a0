//! Code for the kinds whose references a list of fields cannot describe.

pub mod application;
pub mod pattern;
pub mod pod;
pub(super) mod project;
