//! `-o sarif`: SARIF 2.1.0, for code scanning.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::row::Row;
use super::streaming::{OneAtATime, write_json};
use super::summary::{Entries, Report};
use crate::model::codes::Code;
use crate::model::outcome::Outcome;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let runs = [Run(RefCell::new((report, entries)))];
    write_json(&Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs }, out)
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

/// The results come first, since the rules and the errors are known only after them.
struct Run<'a>(RefCell<(&'a mut Report, Entries<'a>)>);

impl Serialize for Run<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (report, entries) = &mut *self.0.borrow_mut();
        let (mut run, mut codes) = (serializer.serialize_map(None)?, HashSet::new());
        let rows = report.rows(entries).filter(|(row, is_failure)| row.is_notable() || *is_failure);
        let rows = rows.inspect(|(row, _)| _ = codes.insert(row.finding.verdict.code()));
        run.serialize_entry("results", &OneAtATime::new(rows.map(|(row, is_failure)| result(&row, is_failure))))?;
        let used = Code::ALL.iter().filter(|code| codes.contains(code));
        let rules: Vec<Value> =
            used.map(|code| json!({"id": code, "shortDescription": {"text": code.text()}})).collect();
        let driver = json!({"name": "mirrorgate", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
        run.serialize_entry("tool", &json!({"driver": driver}))?;
        let errors: Vec<Value> =
            report.errors.iter().map(|error| json!({"level": "error", "message": {"text": error}})).collect();
        let invocation = json!({"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": errors});
        run.serialize_entry("invocations", &[invocation])?;
        run.end()
    }
}

fn result(row: &Row, is_failure: bool) -> Value {
    let level = match row.outcome() {
        _ if is_failure => "error",
        Outcome::Rewritten | Outcome::Deferred if !row.has_remark() => "note",
        _ => "warning",
    };
    let name = format!("{} {}", row.origin.title(), row.finding.path);
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": name}]});
    if let Some(file) = &row.origin.file {
        let uri = utf8_percent_encode(file.trim_start_matches("./"), ESCAPED_IN_PATH).to_string();
        location["physicalLocation"] = json!({"artifactLocation": {"uri": uri}, "region": {"startLine": row.line}});
    }
    json!({"ruleId": row.finding.verdict.code(), "level": level, "message": {"text": row.sentence()}, "locations": [location]})
}
