//! `-o junit`: a suite for each file or namespace, and a case for each reference.

use std::collections::HashMap;
use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::row::Row;
use super::summary::{Entries, Report};
use super::text::totals;
use crate::syntax::document::text::printable;

/// A suite starts with its counts, so all cases are held until the end.
pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let names_clusters = report.clusters.len() > 1;
    let mut junit = quick_junit::Report::new("mirrorgate");
    let mut rows = report.rows(entries).peekable();
    while let Some(name) = rows.peek().map(|(row, _)| suite_name(row, names_clusters)) {
        let mut suite = TestSuite::new(&name);
        let mut uses = HashMap::<String, usize>::new();
        while let Some((row, is_failure)) = rows.next_if(|(row, _)| suite_name(row, names_clusters) == name) {
            let mut title = format!("{} {}", row.origin.title(), row.finding.location());
            // GitLab shows only one of the cases that share a name.
            let use_number = *uses.entry(title.clone()).and_modify(|count| *count += 1).or_insert(1);
            if use_number > 1 {
                title.push_str(&format!(" ({use_number})"));
            }
            suite.add_test_case(case(&name, &title, status(&row, is_failure)));
        }
        suite.test_cases.shrink_to_fit();
        junit.add_test_suite(suite);
    }
    drop(rows);
    for error in &report.errors {
        junit.add_test_suite(alone(
            "not checked",
            error,
            with_text(TestCaseStatus::non_success(NonSuccessKind::Error), error),
        ));
    }
    for warning in &report.not_listed {
        junit.add_test_suite(alone("not checked", warning, with_text(TestCaseStatus::skipped(), warning)));
    }
    // Jenkins fails a build whose report has no case.
    if junit.test_suites.is_empty() {
        let status = match report.objects {
            0 => with_text(TestCaseStatus::skipped(), &totals(report)),
            _ => TestCaseStatus::success(),
        };
        junit.add_test_suite(alone("mirrorgate", "no reference was found", status));
    }
    // The library hides the kind of a failed write, such as a closed pipe. A flush shows it again.
    junit.serialize(&mut *out).or_else(|cause| out.flush().and(Err(io::Error::other(cause))))
}

fn suite_name(row: &Row, names_clusters: bool) -> String {
    let origin = &row.origin;
    let name = origin.file.as_deref().unwrap_or(&origin.namespace);
    let cluster = origin.cluster.as_ref().filter(|_| names_clusters).map(|cluster| format!("{cluster}: "));
    printable(&(cluster.unwrap_or_default() + if name.is_empty() { "cluster-wide" } else { name })).into_owned()
}

fn status(row: &Row, is_failure: bool) -> TestCaseStatus {
    if is_failure {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(row.finding.verdict.code().name());
        return with_text(status, &row.sentence());
    }
    let skipped = row.accepted.as_ref().map(|acceptance| with_text(TestCaseStatus::skipped(), &acceptance.sentence()));
    skipped.unwrap_or_else(TestCaseStatus::success)
}

/// Jenkins shows the attribute, and GitLab the element's text.
fn with_text(mut status: TestCaseStatus, text: &str) -> TestCaseStatus {
    status.set_message(&*printable(text)).set_description(&*printable(text));
    status
}

fn case(suite: &str, title: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(&*printable(title), status);
    case.set_classname(suite);
    case
}

fn alone(name: &str, title: &str, status: TestCaseStatus) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.add_test_case(case(name, title, status));
    suite
}
