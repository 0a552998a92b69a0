//! What `check` and `audit` found, and the forms in which it is printed.

mod json;
mod junit;
pub mod paint;
mod row;
mod sarif;
mod streaming;
mod summary;
mod text;

use std::io::{self, Write};

pub use row::{Lookup, Origin, Row};
pub use streaming::write_json;
use summary::Entries;
pub use summary::{Entry, ImageSetGaps, Report};

/// The values of `-o`.
#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    Yaml,
}

impl Report {
    pub fn write(&mut self, format: Format, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => json::write(self, entries, out),
            Format::Sarif => sarif::write(self, entries, out),
            Format::Junit => junit::write(self, entries, out),
            Format::Text | Format::Yaml => text::write(self, entries, out),
        }
    }
}
