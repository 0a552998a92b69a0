//! `-o junit`: a suite for each file or namespace, and a case for each reference.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, Row};
use crate::document::text::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let group = |row: &Row| printable(row.origin.file.as_ref().unwrap_or(&row.origin.namespace)).into_owned();
    let mut junit = quick_junit::Report::new("mirrorgate");
    for rows in report.rows.chunk_by(|a, b| group(a) == group(b)) {
        let mut suite = TestSuite::new(group(&rows[0]));
        for row in rows {
            let mut status = TestCaseStatus::success();
            if report.is_failure(row) {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_type(row.finding.verdict.code.name()).set_message(&*printable(&row.sentence()));
            }
            let name = format!("{} {}", row.origin.title(), row.finding.location());
            let mut case = TestCase::new(&*printable(&name), status);
            case.set_classname(group(row));
            suite.add_test_case(case);
        }
        junit.add_test_suite(suite);
    }
    for error in &report.errors {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(&*printable(error));
        let mut suite = TestSuite::new("not checked");
        suite.add_test_case(TestCase::new(&*printable(error), status));
        junit.add_test_suite(suite);
    }
    junit.serialize(out).map_err(io::Error::other)
}
