//! The report for people.

use std::io::{self, Write};

use super::paint::{BAD, CAUTION, GOOD, HEADING, QUIET, paint, style_of};
use super::replicas::merged;
use super::row::LookupSource;
use super::row::{Origin, Row, label_of};
use super::summary::{Entries, Report};
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::{counted, printable};

const STILL_STORED: &str = "it is stored as it was written. mirrorgate repoint moves objects, and repoint --pods heals \
                                Pods that cannot start; in enforce mode, other Pods follow when they are replaced";

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_of_files = report.files.is_some();
    let names_clusters = report.clusters.len() > 1;
    let rows = report.rows(entries).map(|(row, _)| row).filter(Row::is_notable);
    if is_of_files {
        by_file(rows, out)?;
    } else {
        by_owner(rows, names_clusters, out)?;
    }
    if let Some(gaps) = &report.image_set {
        for collision in &gaps.collisions {
            writeln!(out, "{} {}", paint(CAUTION, "collision:"), printable(collision))?;
        }
        if report.not_rendered > 0 {
            let count = counted(report.not_rendered, "source");
            writeln!(out, "{} {count} not rendered, so the image set may lack more", paint(CAUTION, "incomplete:"))?;
        }
        for remark in &gaps.by_hand {
            writeln!(out, "{} {}", paint(BAD, "by hand:"), printable(remark))?;
        }
        match gaps.additions.as_str() {
            "" if gaps.is_fatal || gaps.lacks_something => writeln!(out)?,
            "" => writeln!(out, "There is nothing to add to the image set.\n")?,
            additions => writeln!(out, "{}\n{additions}", paint(HEADING, "# Add to the ImageSetConfiguration:"))?,
        }
    }
    write_skipped(report, out)?;
    for cluster in report.clusters.iter().filter(|_| names_clusters) {
        writeln!(out, "{}", printable(&cluster.sentence()))?;
    }
    if report.is_of_clusters() && report.count(Outcome::Rewritten) > 0 {
        writeln!(out, "{}", paint(QUIET, &format!("to rewrite: {STILL_STORED}")))?;
    }
    writeln!(out, "{}", totals(report))
}

fn write_skipped(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for (skip, files) in &report.skipped {
        let reason = skip.reason();
        let is_named = report.is_verbose || skip.is_notable();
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
        origin.described_via().iter().try_for_each(|via| writeln!(out, "  {}", paint(QUIET, via)))?;
        while let Some(row) = rows.next_if(|row| row.origin.file == origin.file && row.origin.via == origin.via) {
            write_row(&row, &format!("{file}:{}  {}", row.line.unwrap_or(1), row.origin.title()), out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn by_owner(rows: impl Iterator<Item = Row>, names_clusters: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = merged(rows).peekable();
    while let Some(origin) = rows.peek().map(|same| same.row.origin.clone()) {
        let cluster = origin.cluster.as_ref().filter(|_| names_clusters).map(|name| format!("{name}: "));
        let namespace = &origin.namespace;
        let heading = if namespace.is_empty() { "cluster-wide".into() } else { format!("namespace {namespace}") };
        writeln!(out, "{}", paint(HEADING, &(cluster.unwrap_or_default() + &heading)))?;
        let is_beside = |other: &Origin| (&other.cluster, &other.namespace) == (&origin.cluster, namespace);
        while let Some(same) = rows.next_if(|same| is_beside(&same.row.origin)) {
            write_row(&same.row, &same.title(), out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_row(row: &Row, place: &str, out: &mut dyn Write) -> io::Result<()> {
    let outcome = row.outcome();
    let width = label_of(Outcome::Rewritten, row.origin.cluster.is_some()).len();
    let indent = " ".repeat(width + 4);
    writeln!(out, "  {}  {}", paint(style_of(outcome), &format!("{:width$}", row.label())), printable(place))?;
    let to = row.to().map(|to| format!(" -> {to}")).unwrap_or_default();
    if !row.finding.from.is_empty() {
        writeln!(out, "{indent}{}{}", printable(&row.finding.from), printable(&to))?;
    }
    let verdict = &row.finding.verdict;
    let is_routine = matches!(outcome, Outcome::Rewritten | Outcome::Deferred)
        && verdict.code().outcome() != Outcome::Deferred
        && !row.has_remark();
    if !is_routine {
        let remedy = format!("{} [{}]", row.message(), verdict.code().name());
        writeln!(out, "{indent}{}", paint(QUIET, &remedy))?;
    }
    for lookup in &row.lookups {
        let style = if lookup.is_failure { BAD } else { CAUTION };
        lookup.problem.iter().try_for_each(|problem| writeln!(out, "{indent}{}", paint(style, problem)))?;
    }
    row.accepted.iter().try_for_each(|acceptance| writeln!(out, "{indent}{}", paint(GOOD, &acceptance.sentence())))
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
