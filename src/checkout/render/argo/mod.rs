//! Argo CD's Applications and ApplicationSets.

pub mod application;
pub mod application_set;
pub mod directory;
mod generators;
mod git_generator;
mod placeholders;
mod release;
mod variables;
