//! `-o sarif`: SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Report, Row, write_json};
use crate::policy::codes::Code;
use crate::policy::finding::Outcome;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<&Row> = report.rows.iter().filter(|row| row.is_notable() || report.is_failure(row)).collect();
    let used = Code::ALL.iter().filter(|code| rows.iter().any(|row| row.finding.verdict.code == **code));
    let rules: Vec<Value> = used.map(|code| json!({"id": code, "shortDescription": {"text": code.text()}})).collect();
    let errors: Vec<Value> =
        report.errors.iter().map(|error| json!({"level": "error", "message": {"text": error}})).collect();
    let tool = json!({"driver": {"name": "mirrorgate", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let invocations = json!([{"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": errors}]);
    let runs = [Run { tool, invocations, results: Results { report, rows } }];
    write_json(&Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs }, out)
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
struct Run<'a> {
    tool: Value,
    invocations: Value,
    results: Results<'a>,
}

/// Built one at a time, since a cluster can have very many.
struct Results<'a> {
    report: &'a Report,
    rows: Vec<&'a Row>,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows.iter().map(|row| result(self.report, row)))
    }
}

fn result(report: &Report, row: &Row) -> Value {
    let level = match row.outcome() {
        _ if report.is_failure(row) => "error",
        Outcome::Rewritten | Outcome::Deferred if !row.has_remark() => "note",
        _ => "warning",
    };
    let name = format!("{} {}", row.origin.title(), row.finding.path);
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": name}]});
    if let Some(file) = &row.origin.file {
        let uri = utf8_percent_encode(file.trim_start_matches("./"), ESCAPED_IN_PATH).to_string();
        location["physicalLocation"] = json!({"artifactLocation": {"uri": uri}, "region": {"startLine": row.line}});
    }
    json!({"ruleId": row.finding.verdict.code, "level": level, "message": {"text": row.sentence()}, "locations": [location]})
}
