//! Colour. Standard output drops it again unless it is a terminal and NO_COLOR is unset.

use anstyle::{AnsiColor, Style};

use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::printable;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const HEADING: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

pub fn style_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Rewritten => GOOD,
        Outcome::Deferred => AnsiColor::Cyan.on_default(),
        Outcome::Unchanged => QUIET,
        Outcome::Denied => BAD,
        Outcome::Uncovered => CAUTION,
    }
}
