//! The table of results, and the controls of its filter.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use maud::{Markup, html};

use super::line::{Line, OutcomeLabel};
use crate::scan::report::tasks::{Task, TaskCause};
use crate::syntax::document::text::{printable, shortened};

/// The others start hidden, which spares the browser their layout.
const LINES_AT_FIRST: usize = 200;
const HEADINGS: [&str; 5] = ["Outcome", "Where", "What", "Found", "Remedy"];

/// In the order of the tasks, and line by line, so that it is never held twice.
pub fn write(tasks: &[Task], outcomes: &[OutcomeLabel], lines: &[Line], out: &mut dyn Write) -> io::Result<()> {
    let ranks: HashMap<usize, usize> = tasks.iter().map(|task| task.id).zip(0..).collect();
    let mut sorted = Vec::from_iter(lines.iter().map(|line| (ranks[&line.task], line)));
    sorted.sort_by_key(|(rank, _)| *rank);
    let head = html! { thead { tr { @for heading in HEADINGS { th { (heading) } } } } };
    write!(out, "<section id=\"results\">{}<table>{}<tbody>", filter(tasks, outcomes, lines).0, head.0)?;
    for (index, (rank, line)) in sorted.into_iter().enumerate() {
        writeln!(out, "{}", row(line, &tasks[rank].cause, index >= LINES_AT_FIRST).0)?;
    }
    writeln!(out, "</tbody></table>{}</section>", html! { button #more type="button" hidden { "Show more" } }.0)
}

fn filter(tasks: &[Task], outcomes: &[OutcomeLabel], lines: &[Line]) -> Markup {
    let choice = |id: &str, values: BTreeSet<&str>| {
        html! {
            select #(id) aria-label=(id) hidden[values.len() < 2] {
                option value="" { "every " (id) }
                @for value in values.iter().filter(|value| !value.is_empty()) { option value=(printable(value)) { (printable(value)) } }
            }
        }
    };
    html! {
        h2 { "Results" }
        form #filter autocomplete="off" hidden {
            input #words type="search" placeholder="Filter by any words" aria-label="Filter by any words";
            select #show aria-label="cause" {
                option value="" { "every cause" }
                option value="blocking" { "only what blocks" }
                @for task in tasks {
                    option value=(task.id) { (task.cause.label) ": " (task.cause.code) " " (shortened(&printable(&task.cause.text), 40)) }
                }
            }
            (choice("outcome", outcomes.iter().map(|outcome| outcome.name).collect()))
            (choice("cluster", lines.iter().map(|line| &*line.cluster).collect()))
            (choice("namespace", lines.iter().map(|line| &*line.namespace).collect()))
        }
        p #count .small role="status" data-step=(LINES_AT_FIRST) {
            @if lines.len() > LINES_AT_FIRST {
                "The first " (LINES_AT_FIRST) " of " (lines.len()) " lines. Allow scripts to see the others."
            }
        }
    }
}

fn row(line: &Line, cause: &TaskCause, is_hidden: bool) -> Markup {
    let blocks = cause.weight.blocks();
    html! {
        tr.blocks[blocks] hidden[is_hidden] data-task=(line.task) data-count=[Some(line.count).filter(|count| *count > 1)] {
            td {
                span.label.(line.outcome.tone) { (line.outcome.name) } " "
                @if blocks { b { "blocks" } " " }
                @if cause.label != line.outcome.name { small { (cause.label) } }
            }
            td { span { (printable(&line.namespace)) } " " small { (printable(&line.cluster)) } }
            td { (printable(&line.subject)) " " small { (printable(&line.place)) } }
            td {
                (printable(&line.found))
                @if let Some(value) = &line.new_value { " → " (copyable(value)) }
                @if !line.affected.is_empty() {
                    details { summary { "All " (line.affected.len()) } ul { @for name in &line.affected { li { (printable(name)) " " } } } }
                }
            }
            td { @for note in &line.notes { p { (printable(note)) } " " } (explained(cause)) }
        }
    }
}

/// With its remedy.
pub fn explained(cause: &TaskCause) -> Markup {
    let remedy = &cause.remedy;
    html! {
        (printable(&cause.text)) " " small.code { "[" (cause.code) "]" }
        @if !remedy.is_empty() {
            " " span.remedy {
                "Remedy: " (printable(&remedy.before))
                @if let Some(command) = &remedy.command { "run " (copyable(command)) (printable(&remedy.after)) }
            }
        }
    }
}

/// A click copies it, or without scripts selects it.
pub fn copyable(text: &str) -> Markup {
    html! { code.copy tabindex="0" role="button" title="Copy" { (printable(text)) } }
}
