//! `mirrorgate plan`: from a render to all that has to be carried across the gap. `make` has the steps in their order,
//! and docs/plan.md describes its files.

mod brought;
mod catalog;
mod catalogs;
mod changes;
mod checkout;
mod command;
mod configuration;
mod dependencies;
mod extensions;
mod extra_charts;
mod extra_repositories;
mod extras;
mod folder;
mod leftovers;
mod losses;
mod make;
mod notes;
mod operators;
mod pruning;
mod rules;
mod start;
mod steps;
mod summary;
#[cfg(test)]
mod tests;
mod work;

pub use command::PlanCommand;
