//! `-o json`. These fields are public.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{ImageSetGaps, Report, Row, write_json};
use crate::policy::finding::Outcome;

#[derive(Serialize)]
struct Document<'a> {
    summary: Map<String, Value>,
    #[serde(serialize_with = "one_at_a_time")]
    results: &'a [Row],
    errors: &'a [String],
    warnings: &'a [String],
    skipped: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imageset: Option<&'a ImageSetGaps>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let skipped = report.skipped.iter().flat_map(|(reason, files)| files.iter().map(move |file| (file, reason)));
    let document = Document {
        summary: Outcome::ALL
            .into_iter()
            .map(|outcome| (outcome.name().into(), report.count(outcome).into()))
            .collect(),
        results: &report.rows,
        errors: &report.errors,
        warnings: &report.warnings,
        skipped: skipped.map(|(file, reason)| json!({"file": file, "reason": reason})).collect(),
        imageset: report.image_set.as_ref(),
    };
    write_json(&document, out)
}

fn one_at_a_time<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(result))
}

fn result(row: &Row) -> Value {
    let (origin, finding) = (&row.origin, &row.finding);
    let mut result = json!({
        "file": origin.file, "line": row.line, "kind": origin.kind, "namespace": origin.namespace, "name": origin.name,
        "owner": origin.owner, "path": finding.path, "innerPath": finding.inner, "type": finding.kind,
        "outcome": row.outcome(), "from": finding.from, "to": row.to(), "code": finding.verdict.code,
        "message": finding.message(),
    });
    for lookup in &row.lookups {
        result[lookup.source] =
            json!({"status": lookup.status, "message": lookup.problem.as_deref().unwrap_or_default()});
    }
    if let Value::Object(fields) = &mut result {
        fields.retain(|_, value| !value.is_null());
    }
    result
}
