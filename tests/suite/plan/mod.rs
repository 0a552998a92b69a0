//! `mirrorgate plan`

mod again;
mod both_sides;
mod commits;
mod extras;
mod files;
mod images;
mod operators;
mod property;
pub mod spellings;
mod steps;
mod trips;
mod workspace;
