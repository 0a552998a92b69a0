//! Code for the kinds whose references a list of fields cannot describe.

pub mod application;
pub mod application_set;
mod guest;
pub(super) mod helm_release;
pub(super) mod k3s_chart;
pub mod pattern;
pub mod pod;
pub(super) mod project;
pub mod tekton;
