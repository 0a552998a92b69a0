//! References in fields that no kind declares. They are only reported, and recognised by their shape.

mod by_name;
mod dockerfile;
mod field_context;
mod free_text;
mod key_meaning;
mod repository_secret;
mod split_image;
mod walk;
mod word;

pub use walk::{search, search_values};
