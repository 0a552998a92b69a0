//! `mirrorgate plan`

mod again;
mod commits;
mod extras;
mod files;
mod images;
mod operators;
mod property;
pub mod spellings;
mod workspace;
