//! The page of `-o html`. It needs nothing from outside, and without scripts it lacks only the filter.

mod chart;
mod line;
mod table;

use std::io::{self, Write};

use line::filter_link;
pub use line::{Line, OutcomeLabel};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::now;
use super::tasks::{Assessment, Readiness, Task};
use crate::syntax::document::text::{counted, printable};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const MAX_LISTED: usize = 12;

/// All that a page shows. Every text in it is users' text.
pub struct Page {
    /// The command that made it.
    pub command: &'static str,
    pub assessment: Assessment,
    /// What was looked at.
    pub scope: Vec<String>,
    pub notes: Vec<String>,
    pub pastes: Vec<Paste>,
    /// The worst first.
    pub outcomes: Vec<OutcomeLabel>,
    pub lines: Vec<Line>,
}

/// Text to copy, with what that cannot add.
#[derive(Default)]
pub struct Paste {
    pub heading: String,
    pub text: String,
    pub by_hand: Vec<String>,
}

impl Page {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}<html lang=\"en\">{}<body>{}", DOCTYPE.0, self.head().0, self.summary().0)?;
        table::write(&self.assessment.tasks, &self.outcomes, &self.lines, out)?;
        writeln!(out, "<script>{SCRIPT}</script></body></html>")
    }

    fn head(&self) -> Markup {
        html! {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "mirrorgate " (self.command) ": " (self.assessment.readiness.words()) }
                style { (PreEscaped(STYLE)) }
            }
        }
    }

    fn summary(&self) -> Markup {
        html! {
            p #filtered {}
            (self.verdict())
            @for paste in &self.pastes { (folded(paste)) }
            @if !self.notes.is_empty() {
                details.overview open[self.notes.len() <= MAX_LISTED] {
                    summary { "Notes (" (self.notes.len()) ")" }
                    ul { (items(&self.notes)) }
                }
            }
            (chart::chart(&self.outcomes, &self.lines))
        }
    }

    fn verdict(&self) -> Markup {
        let assessment = &self.assessment;
        let tone = match assessment.readiness {
            Readiness::Ready => "good",
            Readiness::ReadyToEnforce => "later",
            Readiness::NotFullyChecked => "caution",
            Readiness::NotReady => "bad",
        };
        let blockers = Vec::from_iter(assessment.blockers());
        let (first, others) = blockers.split_at(blockers.len().min(MAX_LISTED));
        html! {
            header.(tone) {
                p.small { "mirrorgate " (self.command) ", version " (env!("CARGO_PKG_VERSION")) ", " (now()) }
                h1 { (assessment.readiness.words()) }
                div.overview {
                    @if !blockers.is_empty() { p { a href=(filter_link(&[("show", "blocking")])) { (assessment.extent()) } } }
                    ul #blockers { (items(&assessment.gaps)) @for task in first { (blocker(task)) } }
                    @if !others.is_empty() {
                        details { summary { (others.len()) " more" } ul { @for task in others { (blocker(task)) } } }
                    }
                    @if let Some((words, command)) = assessment.next() { p { (words) " " (table::copyable(command)) } }
                }
                @for text in assessment.caveats.iter().chain(&self.scope) { p.small { (printable(text)) } }
            }
        }
    }
}

fn blocker(task: &Task) -> Markup {
    let link = filter_link(&[("show", &task.id.to_string())]);
    // A check has no words for its cause but its message.
    let example =
        task.subjects.first().and_then(|subject| subject.lines.first()).filter(|_| task.cause.text.is_empty());
    html! {
        li {
            a href=(link) { (task.count) " " (task.cause.label) } ": "
            @if let Some(message) = example { (printable(message)) }
            (table::explained(&task.cause))
        }
    }
}

/// However long it is, it takes one line until it is opened.
fn folded(paste: &Paste) -> Markup {
    let by_hand = Some(paste.by_hand.len()).filter(|count| *count > 0).map(|count| format!(", and {count} by hand"));
    html! {
        details.paste.overview {
            summary { b { (printable(&paste.heading)) } ": " (counted(paste.text.lines().count(), "line")) (by_hand.unwrap_or_default()) }
            @if !paste.by_hand.is_empty() { p { "By hand:" } ul { (items(&paste.by_hand)) } }
            @if !paste.text.is_empty() { button.copy type="button" data-copies-next { "Copy" } pre { (paste.text) } }
        }
    }
}

fn items(texts: &[String]) -> Markup {
    html! { @for text in texts { li { (printable(text)) } } }
}
