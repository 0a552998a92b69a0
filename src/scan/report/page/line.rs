//! What the table and the chart are made of.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::syntax::document::text::printable;

/// An outcome, and the class that gives it its colour in page.css.
#[derive(Clone, Copy, PartialEq)]
pub struct OutcomeLabel {
    pub name: &'static str,
    pub tone: &'static str,
    pub meaning: &'static str,
}

/// One line of the table.
pub struct Line {
    pub outcome: OutcomeLabel,
    /// The id of its task.
    pub task: usize,
    /// How many results it stands for.
    pub count: usize,
    /// Empty for files.
    pub cluster: String,
    pub namespace: String,
    pub subject: String,
    /// Where in the subject, in small print.
    pub place: String,
    pub found: String,
    pub new_value: Option<String>,
    /// What its task does not say.
    pub notes: Vec<String>,
    /// All the objects, where `found` names only the first.
    pub affected: Vec<String>,
}

/// The address of the table with these choices of its filter.
pub fn filter_link(choices: &[(&str, &str)]) -> String {
    let encoded =
        |(key, value): &(&str, &str)| format!("{key}={}", utf8_percent_encode(&printable(value), NON_ALPHANUMERIC));
    format!("#{}", Vec::from_iter(choices.iter().filter(|(_, value)| !value.is_empty()).map(encoded)).join("&"))
}
