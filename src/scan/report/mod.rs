//! What `check` and `audit` found, and the forms in which it is printed.

mod accept;
mod accept_index;
mod assessing;
mod html;
mod json;
mod junit;
pub mod page;
pub mod paint;
pub mod policy;
mod remedy;
mod replicas;
mod row;
mod sarif;
mod streaming;
mod summary;
pub mod tasks;
pub mod terminal;
mod text;

use std::io::{self, Write};

pub use accept::Accepted;
pub use remedy::{REPOINT, Remedy, RepeatedFlags};
pub use row::{Acceptance, Lookup, LookupSource, Origin, Row};
pub use streaming::write_json;
use summary::Entries;
pub use summary::{AuditedCluster, Coverage, Entry, ImageSetGaps, Report, SettingsInUse, ending_with};

/// The values of `-o`.
#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    Html,
    Yaml,
}

impl Report {
    pub fn write(&mut self, format: Format, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => json::write(self, entries, out),
            Format::Sarif => sarif::write(self, entries, out),
            Format::Junit => junit::write(self, entries, out),
            Format::Html => html::write(self, entries, out),
            Format::Text | Format::Yaml => text::write(self, entries, out),
        }
    }
}
