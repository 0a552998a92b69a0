//! The report for people.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::paint::{BAD, CAUTION, HEADING, QUIET, paint, style_of};
use super::row::Row;
use super::summary::{Entries, Report};
use crate::document::text::{counted, printable};
use crate::model::outcome::Outcome;

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_of_files = report.files.is_some();
    let rows = report.rows(entries).map(|(row, _)| row).filter(Row::is_notable);
    if is_of_files {
        by_file(rows, out)?;
    } else {
        by_owner(rows, out)?;
    }
    if let Some(gaps) = &report.image_set {
        for collision in &gaps.collisions {
            writeln!(out, "{} {}", paint(CAUTION, "collision:"), printable(collision))?;
        }
        match gaps.additions.as_str() {
            "" => writeln!(out, "There is nothing to add to the image set.\n")?,
            additions => writeln!(out, "{}\n{additions}", paint(HEADING, "# Add to the ImageSetConfiguration:"))?,
        }
    }
    write_skipped(report, out)?;
    writeln!(out, "{}", totals(report))
}

fn write_skipped(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for (reason, files) in &report.skipped {
        let is_named = report.is_verbose || report.notable_skips.contains(reason);
        let hint = if is_named { "" } else { " (-v lists them)" };
        writeln!(out, "{}", paint(QUIET, &format!("skipped {}: {reason}{hint}", counted(files.len(), "file"))))?;
        files.iter().filter(|_| is_named).try_for_each(|file| writeln!(out, "  {}", paint(QUIET, file)))?;
    }
    Ok(())
}

fn by_file(rows: impl Iterator<Item = Row>, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = rows.peekable();
    while let Some(origin) = rows.peek().map(|row| row.origin.clone()) {
        let file = origin.file.as_deref().unwrap_or_default();
        writeln!(out, "{}", paint(HEADING, file))?;
        while let Some(row) = rows.next_if(|row| row.origin.file == origin.file) {
            write_row(&row, &format!("{file}:{}  {}", row.line.unwrap_or(1), row.origin.title()), out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn by_owner(rows: impl Iterator<Item = Row>, out: &mut dyn Write) -> io::Result<()> {
    let mut namespaces = BTreeMap::<String, BTreeMap<(String, String, String), (Row, usize)>>::new();
    for row in rows {
        let origin = &row.origin;
        let owner = origin.owner.clone().unwrap_or_else(|| format!("{} {}", origin.kind, origin.name));
        let key = (owner, row.finding.path.clone(), row.sentence());
        namespaces.entry(origin.namespace.clone()).or_default().entry(key).or_insert((row, 0)).1 += 1;
    }
    for (namespace, rows) in namespaces {
        let heading = if namespace.is_empty() { "cluster-wide".into() } else { format!("namespace {namespace}") };
        writeln!(out, "{}", paint(HEADING, &heading))?;
        for ((owner, ..), (row, count)) in rows {
            let replicas = row.origin.owner.as_ref().map(|_| format!(" ({})", counted(count, &row.origin.kind)));
            write_row(&row, &(owner + &replicas.unwrap_or_default()), out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_row(row: &Row, place: &str, out: &mut dyn Write) -> io::Result<()> {
    let outcome = row.outcome();
    writeln!(out, "  {}  {}", paint(style_of(outcome), &format!("{:9}", outcome.name())), printable(place))?;
    let to = row.to().map(|to| format!(" -> {to}")).unwrap_or_default();
    if !row.finding.from.is_empty() {
        writeln!(out, "{:13}{}{}", "", printable(&row.finding.from), printable(&to))?;
    }
    let verdict = &row.finding.verdict;
    let is_routine = matches!(outcome, Outcome::Rewritten | Outcome::Deferred)
        && verdict.code().outcome() != Outcome::Deferred
        && !row.has_remark();
    if !is_routine {
        let remedy = format!("{} [{}]", row.finding.message(), verdict.code().name());
        writeln!(out, "{:13}{}", "", paint(QUIET, &remedy))?;
    }
    row.problems().try_for_each(|problem| writeln!(out, "{:13}{}", "", paint(BAD, problem)))
}

fn totals(report: &Report) -> String {
    let outcomes = Outcome::ALL.map(|outcome| format!("{} {}", report.count(outcome), outcome.name()));
    let files = report.files.map(|files| format!(" in {}", counted(files, "file"))).unwrap_or_default();
    let mut line = format!("{}{files}: {}", counted(report.objects, "object"), outcomes.join(", "));
    for source in ["imageset", "registry"] {
        let counts = report.lookups.iter().filter(|((counted_for, _), _)| *counted_for == source);
        let counts: Vec<String> = counts.map(|((_, status), count)| format!("{count} {status}")).collect();
        line.extend((!counts.is_empty()).then(|| format!("; {source}: {}", counts.join(", "))));
    }
    line.extend(
        (!report.errors.is_empty()).then(|| format!("; {} not checked", counted(report.errors.len(), "input"))),
    );
    line
}
