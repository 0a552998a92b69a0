//! `plan`: from a render to all that has to be carried across the gap. docs/plan.md describes the three files.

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

pub use catalogs::Catalogs;
pub use command::Plan;
pub use folder::{Folder, Merged};
pub use make::{Inputs, make};
