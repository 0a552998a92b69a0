//! The values of `-o` that each command takes. The first is its default.

use clap::ValueEnum;

use crate::scan::report::Format;

pub const OF_REPORTS: &[Format] = &[Format::Text, Format::Json, Format::Sarif, Format::Junit, Format::Html];
pub const OF_DOCTOR: &[Format] = &[Format::Text, Format::Json, Format::Html];
pub const OF_MANIFESTS: &[Format] = &[Format::Yaml, Format::Json];
pub const TEXT_OR_JSON: &[Format] = &[Format::Text, Format::Json];

pub fn listed(formats: &[Format]) -> String {
    Vec::from_iter(formats.iter().filter_map(Format::to_possible_value).map(|value| value.get_name().to_owned()))
        .join(", ")
}
