//! `-o json`. These fields are public.

use std::io::{self, Write};

use serde::ser::{SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use super::row::Row;
use super::streaming::OneAtATime;
use super::summary::{Entries, Report, now};
use crate::engine::model::outcome::Outcome;

pub fn write(report: &mut Report, entries: Entries<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::pretty(&mut *out);
    let mut document = serializer.serialize_map(None)?;
    if report.is_of_clusters() {
        document.serialize_entry("time", &now())?;
        document.serialize_entry("version", env!("CARGO_PKG_VERSION"))?;
        if let [only] = report.clusters.as_slice() {
            document.serialize_entry("cluster", &only.name)?;
            only.mode.iter().try_for_each(|mode| document.serialize_entry("mode", mode))?;
        }
        document.serialize_entry("clusters", &report.clusters)?;
    }
    let is_rendered = report.is_rendered;
    let results = report.rows(entries).map(|(row, _)| result(&row, is_rendered));
    document.serialize_entry("results", &OneAtATime::new(results))?;
    let counts = Outcome::ALL.map(|outcome| (outcome.name().into(), report.count(outcome).into()));
    document.serialize_entry("summary", &Map::from_iter(counts))?;
    document.serialize_entry("errors", &report.errors)?;
    document.serialize_entry("warnings", &report.warnings)?;
    let skipped = report.skipped.iter().flat_map(|(skip, files)| files.iter().map(|file| (file, skip.reason())));
    let skipped = skipped.map(|(file, reason)| json!({"file": file, "reason": reason}));
    document.serialize_entry("skipped", &OneAtATime::new(skipped))?;
    report.image_set.iter().try_for_each(|gaps| document.serialize_entry("imageset", gaps))?;
    document.end()?;
    writeln!(out)
}

fn result(row: &Row, is_rendered: bool) -> Value {
    let origin = &row.origin;
    let finding = &row.finding;
    let mut result = json!({
        "cluster": origin.cluster,
        "file": origin.file, "line": row.line, "kind": origin.kind, "namespace": origin.namespace, "name": origin.name,
        "owner": origin.owner, "path": finding.path, "innerPath": finding.inner, "type": finding.kind,
        "outcome": row.outcome(), "from": finding.from, "to": row.to(), "code": finding.verdict.code(),
        "message": finding.message(), "accepted": row.accepted.as_deref(),
    });
    if is_rendered || !origin.via.is_empty() {
        result["via"] = json!(origin.via);
    }
    for lookup in &row.lookups {
        result[lookup.source.name()] =
            json!({"status": lookup.status, "message": lookup.problem.as_deref().unwrap_or_default()});
    }
    if let Value::Object(fields) = &mut result {
        fields.retain(|_, value| !value.is_null());
    }
    result
}
