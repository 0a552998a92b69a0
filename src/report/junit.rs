//! `-o junit`: a suite for each file or namespace, and a case for each reference.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::row::Row;
use super::summary::{Entries, Report};
use crate::document::text::printable;

/// A suite starts with its counts, so all cases are held until the end.
pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let group = |row: &Row| printable(row.origin.file.as_ref().unwrap_or(&row.origin.namespace)).into_owned();
    let mut junit = quick_junit::Report::new("mirrorgate");
    let mut rows = report.rows(entries).peekable();
    while let Some(name) = rows.peek().map(|(row, _)| group(row)) {
        let mut suite = TestSuite::new(&name);
        while let Some((row, is_failure)) = rows.next_if(|(row, _)| group(row) == name) {
            let mut status = TestCaseStatus::success();
            if is_failure {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_type(row.finding.verdict.code().name()).set_message(&*printable(&row.sentence()));
            }
            let title = format!("{} {}", row.origin.title(), row.finding.location());
            let mut case = TestCase::new(&*printable(&title), status);
            case.set_classname(&name);
            suite.add_test_case(case);
        }
        junit.add_test_suite(suite);
    }
    drop(rows);
    for error in &report.errors {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(&*printable(error));
        let mut suite = TestSuite::new("not checked");
        suite.add_test_case(TestCase::new(&*printable(error), status));
        junit.add_test_suite(suite);
    }
    // The library hides the kind of a failed write, such as a closed pipe. A flush shows it again.
    junit.serialize(&mut *out).or_else(|cause| out.flush().and(Err(io::Error::other(cause))))
}
