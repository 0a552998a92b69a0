//! The report of `check` and `audit` in a terminal.

use std::io::{self, Write};

use anstyle::Style;

use super::paint::{BAD, CAUTION, HEADING, QUIET, paint};
use super::replicas::merged;
use super::row::{LookupSource, Row, label_of};
use super::summary::{Entries, ImageSetGaps, Report};
use super::tasks::{Tasks, Weight};
use super::terminal::Terminal;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::counted;

/// Of each reference, without `-v`.
const FIRST_PLACES: usize = 2;

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let tasks = gather(report, entries);
    let assessment = report.assess(tasks.into_sorted());
    let terminal = &mut Terminal::new(out);
    for task in assessment.tasks.iter().filter(|task| task.cause.weight != Weight::Fine) {
        terminal.task(task)?;
    }
    if let Some(gaps) = &report.image_set {
        write_additions(report, gaps, terminal)?;
    }
    write_skipped(report, terminal)?;
    for cluster in report.clusters.iter().filter(|_| report.clusters.len() > 1) {
        terminal.say(0, Style::new(), &cluster.sentence())?;
    }
    terminal.say(0, Style::new(), &totals(report))?;
    terminal.verdict(&assessment)
}

fn gather(report: &mut Report, entries: Entries<'_>) -> Tasks {
    let mut tasks = Tasks::new(if report.is_verbose { usize::MAX } else { FIRST_PLACES });
    let is_told =
        |row: &Row, is_failure: bool| is_failure || row.is_notable() || row.finding.verdict.code() == Code::Exempt;
    if report.is_of_clusters() {
        let rows = report.rows(entries).filter(|(row, is_failure)| is_told(row, *is_failure));
        for same in Vec::from_iter(merged(rows.map(|(row, _)| row))) {
            let origin = &same.row.origin;
            let cluster = origin.cluster.as_ref().filter(|_| report.clusters.len() > 1).map(|name| format!("{name}: "));
            let namespace =
                if origin.namespace.is_empty() { String::new() } else { format!(" in {}", origin.namespace) };
            report
                .add_to(&mut tasks, &same.row, same.count, || cluster.unwrap_or_default() + &same.title() + &namespace);
        }
        return tasks;
    }
    for entry in entries {
        let Some((row, _)) = report.count_in(entry).filter(|(row, is_failure)| is_told(row, *is_failure)) else {
            continue;
        };
        report.add_to(&mut tasks, &row, 1, || {
            let origin = &row.origin;
            let via = origin.described_via().filter(|_| report.is_verbose).map(|via| format!(", {via}"));
            let file = origin.file.as_deref().unwrap_or_default();
            format!("{file}:{}  {}{}", row.line.unwrap_or(1), origin.title(), via.unwrap_or_default())
        });
    }
    tasks
}

fn write_additions(report: &Report, gaps: &ImageSetGaps, terminal: &mut Terminal<'_>) -> io::Result<()> {
    for collision in &gaps.collisions {
        terminal.say(0, CAUTION, &format!("collision: {collision}"))?;
    }
    if report.not_rendered > 0 {
        let count = counted(report.not_rendered, "source");
        terminal.say(0, CAUTION, &format!("incomplete: {count} not rendered, so the image set may lack more"))?;
    }
    for remark in &gaps.by_hand {
        terminal.say(0, BAD, &format!("by hand: {remark}"))?;
    }
    match gaps.additions.as_str() {
        "" if gaps.is_fatal || gaps.lacks_something => writeln!(terminal.out),
        "" => writeln!(terminal.out, "There is nothing to add to the image set.\n"),
        additions => writeln!(terminal.out, "{}\n{additions}", paint(HEADING, "# Add to the ImageSetConfiguration:")),
    }
}

fn write_skipped(report: &Report, terminal: &mut Terminal<'_>) -> io::Result<()> {
    for (skip, files) in &report.skipped {
        let is_named = report.is_verbose || skip.is_notable();
        let hint = if is_named { "" } else { " (-v lists them)" };
        terminal.say(0, QUIET, &format!("skipped {}: {}{hint}", counted(files.len(), "file"), skip.reason()))?;
        for file in files.iter().filter(|_| is_named) {
            terminal.say(2, QUIET, file)?;
        }
    }
    Ok(())
}

pub fn totals(report: &Report) -> String {
    let label = |outcome| label_of(outcome, report.is_of_clusters());
    let outcomes = Outcome::ALL.map(|outcome| format!("{} {}", report.count(outcome), label(outcome)));
    let files = report.files.map(|files| format!(" in {}", counted(files, "file"))).unwrap_or_default();
    let mut line = format!("{}{files}: {}", counted(report.objects, "object"), outcomes.join(", "));
    if report.accepted > 0 {
        line.push_str(&format!("; {} accepted", report.accepted));
    }
    for source in LookupSource::ALL {
        let counts = report.lookups.iter().filter(|((counted_for, _), _)| *counted_for == source);
        let counts: Vec<String> = counts.map(|((_, status), count)| format!("{count} {status}")).collect();
        if !counts.is_empty() {
            line += &format!("; {}: {}", source.name(), counts.join(", "));
        }
    }
    if !report.errors.is_empty() {
        line.push_str(&format!("; {} not checked", counted(report.errors.len(), "input")));
    }
    let kinds = report.not_listed.len();
    if kinds > 0 {
        line.push_str(&format!("; {} not listed", counted(kinds, "kind")));
    }
    line
}
