//! The page of `-o html`. It needs nothing from outside, and without scripts it lacks only the filter.

mod chart;
mod line;

use std::collections::BTreeSet;
use std::io::{self, Write};

pub use line::{Line, OutcomeLabel};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::now;
use crate::syntax::document::text::printable;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// The others start hidden, which spares the browser their layout.
const LINES_AT_FIRST: usize = 200;
const MAX_BLOCKERS: usize = 12;

/// All that a page shows. Every text in it is users' text.
pub struct Page {
    /// The command that made it.
    pub command: &'static str,
    pub readiness: Readiness,
    /// What was looked at.
    pub scope: Vec<String>,
    pub blockers: Vec<String>,
    pub notes: Vec<String>,
    /// Text to copy, with its heading.
    pub pastes: Vec<(String, String)>,
    /// The worst first.
    pub outcomes: Vec<OutcomeLabel>,
    /// Those that need attention first.
    pub lines: Vec<Line>,
}

/// The verdict at the top of a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    Ready,
    /// All would be well, if the webhook were enforcing.
    ReadyToEnforce,
    /// Nothing that was looked at is in the way, but not all was.
    NotFullyChecked,
    NotReady,
}

impl Readiness {
    pub fn of(is_blocked: bool, is_whole: bool) -> Readiness {
        match (is_blocked, is_whole) {
            (true, _) => Readiness::NotReady,
            (false, false) => Readiness::NotFullyChecked,
            (false, true) => Readiness::Ready,
        }
    }
}

impl Page {
    /// The table is written line by line, so that it is never held twice.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}<html lang=\"en\">{}<body>{}", DOCTYPE.0, self.head().0, self.summary().0)?;
        write!(out, "<section id=\"results\">{}<table>{}<tbody>", self.filter().0, table_head().0)?;
        for (index, line) in self.lines.iter().enumerate() {
            writeln!(out, "{}", table_line(line, index >= LINES_AT_FIRST).0)?;
        }
        let more = html! { button #more type="button" hidden { "Show more" } };
        writeln!(out, "</tbody></table>{}</section><script>{SCRIPT}</script></body></html>", more.0)
    }

    fn verdict(&self) -> (&'static str, &'static str) {
        match self.readiness {
            Readiness::Ready => ("Ready", "good"),
            Readiness::ReadyToEnforce => ("Ready to enforce", "later"),
            Readiness::NotFullyChecked => ("Not fully checked", "caution"),
            Readiness::NotReady => ("Not ready", "bad"),
        }
    }

    fn head(&self) -> Markup {
        html! {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "mirrorgate " (self.command) ": " (self.verdict().0) }
                style { (PreEscaped(STYLE)) }
            }
        }
    }

    fn summary(&self) -> Markup {
        let (verdict, tone) = self.verdict();
        let (first, others) = self.blockers.split_at(self.blockers.len().min(MAX_BLOCKERS));
        html! {
            header.(tone) {
                p.small { "mirrorgate " (self.command) ", version " (env!("CARGO_PKG_VERSION")) ", " (now()) }
                h1 { (verdict) }
                ul #blockers { (items(first)) }
                @if !others.is_empty() {
                    details { summary { (others.len()) " more" } ul { (items(others)) } }
                }
                @for text in &self.scope { p.small { (printable(text)) } }
            }
            @if !self.notes.is_empty() {
                details open[self.notes.len() <= MAX_BLOCKERS] {
                    summary { "Notes (" (self.notes.len()) ")" }
                    ul { (items(&self.notes)) }
                }
            }
            (chart::chart(&self.outcomes, &self.lines))
            @for (heading, text) in &self.pastes {
                h2 { (printable(heading)) }
                pre { (text) }
            }
        }
    }

    fn filter(&self) -> Markup {
        let clusters = BTreeSet::from_iter(self.lines.iter().map(|line| &line.cluster));
        html! {
            h2 { "Results" }
            div #filter hidden {
                input #words type="search" placeholder="Filter by any words" aria-label="Filter by any words";
                select #outcome aria-label="Outcome" {
                    option value="" { "every outcome" }
                    @for outcome in &self.outcomes { option { (outcome.name) } }
                }
                select #cluster aria-label="Cluster" hidden[clusters.len() < 2] {
                    option value="" { "every cluster" }
                    @for cluster in &clusters { option value=(printable(cluster)) { (printable(cluster)) } }
                }
            }
            p #count .small role="status" data-step=(LINES_AT_FIRST) {
                @if self.lines.len() > LINES_AT_FIRST {
                    "The first " (LINES_AT_FIRST) " of " (self.lines.len()) " lines. Allow scripts to see the others."
                }
            }
        }
    }
}

fn items(texts: &[String]) -> Markup {
    html! { @for text in texts { li { (printable(text)) } } }
}

fn table_head() -> Markup {
    html! { thead { tr { th { "Outcome" } th { "Where" } th { "What" } th { "Found" } th { "Remedy" } } } }
}

fn table_line(line: &Line, is_hidden: bool) -> Markup {
    html! {
        tr hidden[is_hidden] {
            td { span.(line.outcome.tone) { (line.outcome.name) } }
            td { (printable(&line.namespace)) " " small { (printable(&line.cluster)) } }
            td { (printable(&line.subject)) " " small { (printable(&line.place)) } }
            td { (printable(&line.detail)) }
            td { (printable(&line.remedy)) }
        }
    }
}
