//! `mirrorgate plan`

mod again;
mod extras;
mod files;
mod images;
mod operators;
mod property;
mod workspace;
