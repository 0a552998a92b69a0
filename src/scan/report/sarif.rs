//! `-o sarif`: SARIF 2.1.0, for code scanning.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::row::{Origin, Row};
use super::streaming::{OneAtATime, write_json};
use super::summary::{Entries, Report};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::hash::short_hash;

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
        let mut run = serializer.serialize_map(None)?;
        let mut codes = HashSet::new();
        let rows = report.rows(entries).filter(|(row, is_failure)| row.is_notable() || *is_failure);
        let rows = rows.inspect(|(row, _)| _ = codes.insert(row.finding.verdict.code()));
        run.serialize_entry("results", &OneAtATime::new(rows.map(|(row, is_failure)| result(&row, is_failure))))?;
        let used = Code::ALL.iter().filter(|code| codes.contains(code));
        let rules: Vec<Value> = used.map(|code| rule(*code)).collect();
        let driver = json!({"name": "mirrorgate", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
        run.serialize_entry("tool", &json!({"driver": driver}))?;
        let notify = |level: &'static str| move |text: &String| json!({"level": level, "message": message(text)});
        let gaps = report.errors.iter().map(notify("error")).chain(report.not_listed.iter().map(notify("warning")));
        let gaps = Vec::from_iter(gaps);
        let invocation = json!({"executionSuccessful": report.errors.is_empty(), "toolExecutionNotifications": gaps});
        run.serialize_entry("invocations", &[invocation])?;
        run.end()
    }
}

fn rule(code: Code) -> Value {
    let text = json!({"text": code.text()});
    json!({"id": code, "shortDescription": text, "fullDescription": text, "help": text})
}

fn result(row: &Row, is_failure: bool) -> Value {
    let level = match row.outcome() {
        _ if is_failure => "error",
        Outcome::Rewritten | Outcome::Deferred if !row.has_remark() => "note",
        _ => "warning",
    };
    let name = format!("{} {}", row.origin.title(), row.finding.path);
    let uri = utf8_percent_encode(&artifact(&row.origin), ESCAPED_IN_PATH).to_string();
    let location = json!({
        "logicalLocations": [{"fullyQualifiedName": name}],
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": row.line.unwrap_or(1)}},
    });
    let mut result = json!({
        "ruleId": row.finding.verdict.code(), "level": level, "message": message(&row.sentence()), "locations": [location],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint(row)},
    });
    if let Some(acceptance) = &row.accepted {
        result["suppressions"] =
            json!([{"kind": "external", "status": "accepted", "justification": acceptance.reason}]);
    }
    result
}

/// GitHub refuses a result that is in no file, so a stored object is given a path. A Pod's is that of its owner.
fn artifact(origin: &Origin) -> String {
    let Some(cluster) = &origin.cluster else {
        return origin.file.as_deref().unwrap_or_default().trim_start_matches("./").into();
    };
    // oc names a context PROJECT/CLUSTER/USER, and changes it with the project.
    let cluster = if let [_, name, _] = Vec::from_iter(cluster.split('/'))[..] { name } else { cluster };
    let parts = [cluster, &origin.namespace, &origin.outermost().replacen(' ', "/", 1)];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("/")
}

/// It stays the same when lines move or a Pod is replaced, so that an alert that was dismissed does not come back.
fn fingerprint(row: &Row) -> String {
    let origin = &row.origin;
    let finding = &row.finding;
    let place: [&str; 4] = [&artifact(origin), &origin.namespace, &origin.outermost(), &origin.via.join("\n")];
    short_hash(&json!([place, finding.location(), finding.verdict.code(), finding.from]).to_string())
}

/// In SARIF, `{0}` is a placeholder, so braces are doubled.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}
