//! `mirrorgate plan`: from a render to all that has to be carried across the gap. `make` has the steps in their order,
//! and docs/plan.md describes the three files.

mod catalog;
mod catalogs;
mod command;
mod configuration;
mod dependencies;
mod extras;
mod folder;
mod leftovers;
mod losses;
mod make;
mod notes;
mod operators;
mod rules;
mod summary;
#[cfg(test)]
mod tests;

pub use command::PlanCommand;
